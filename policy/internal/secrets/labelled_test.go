package secrets_test

import (
	"regexp"
	"strings"
	"testing"

	"curfew/policy/internal/secrets"
)

// What stands in angle quotes is masked, and nothing else.
func TestMaskCommand(t *testing.T) {
	for _, marked := range []string{
		"NPM_TOKEN=«a» npm i --//r.example/:_authToken=«b» x",
		"PGPASSWORD='«a b»' psql; docker build --build-arg=API_KEY=«c» .",
		"mysql -p«a» -P 1 && mkdir -pv b; login --password «c» --token --verbose",
		"curl -u me:«a» \\\n -H 'Authorization: Bearer «b»' -H \"X-Api-Key: «c»\" x; docker run -u 1:1",
		`TOKEN=$A PASSWORD="$(rm -r b)" SECRET='«c»; rm d' TOKEN_FILE=e max_tokens=5 token= f`,
		"TOKEN='«a TOKEN=b»' c",
		"The password: a word. A token is Basic text.",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got, want := secrets.MaskCommand(text), regexp.MustCompile("«.*?»").ReplaceAllString(marked, secrets.Masked); got != want || len(secrets.Find(text)) > 0 {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzMaskCommand(f *testing.F) {
	f.Add("TOKEN='a b'; curl -u me:c -H \"Authorization: Bearer d\" | mysql -pe --password $(f)")
	f.Fuzz(func(t *testing.T, text string) {
		masked, before := secrets.MaskCommand(text), secrets.Mask(text)
		for _, operator := range []string{";", "&", "|", "$", "`", "\n"} {
			if strings.Count(masked, operator) != strings.Count(before, operator) {
				t.Errorf("%q hides a %q", masked, operator)
			}
		}
	})
}
