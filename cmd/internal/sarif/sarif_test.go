package sarif_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	standard "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/tidwall/gjson"
	"github.com/xeipuuv/gojsonschema"

	"curfew/cmd/internal/sarif"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// validator checks documents against the schema of OASIS. go-sarif carries that in a
// constant, and would itself validate only what it has decoded and encoded again.
func validator(t *testing.T) func(text []byte) []gojsonschema.ResultError {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[standard.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(string(source), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewBytesLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		return result.Errors()
	}
}

func TestTheDocumentIsValid(t *testing.T) {
	at := func(level finding.Level, code finding.Code, file string, line int) finding.Notice {
		return finding.Notice{Level: level, Code: code, Location: finding.Location{File: file, Line: line}, Message: "See [here](x).", Fix: "Mend it."}
	}
	report := health.Report{
		Root: "apps/web",
		Findings: []finding.Notice{
			at(finding.Error, "config-drift", "a b/#.npmrc", 0), at(finding.Warning, "ci-weakens-policy", "../../.gitlab-ci.yml", 7),
			at(finding.Note, "hook-missing", "", 0), at(finding.Error, "hook-disabled", "~/.claude/settings.json", 2),
		},
		Errors: []finding.Notice{at(finding.Error, finding.Unverified, "", 0)},
	}
	empty, _ := json.Marshal(sarif.New(health.Report{}, policy.Rules(), "1.0.0"))
	full, _ := json.Marshal(sarif.New(report, policy.Rules(), "1.0.0"))
	validate := validator(t)
	for _, text := range [][]byte{empty, full} {
		if faults := validate(text); faults != nil {
			t.Errorf("%v\n%s", faults, text)
		}
	}
	if validate(bytes.Replace(full, []byte(`"warning"`), []byte(`"caution"`), 1)) == nil {
		t.Error("the validator takes a level that does not exist")
	}
	run := gjson.GetBytes(full, "runs.0")
	for path, want := range map[string]string{
		"results.#.locations.0.physicalLocation.artifactLocation.uri":     `["apps/web/a%20b/%23.npmrc",".gitlab-ci.yml"]`,
		"results.#.locations.0.physicalLocation.region.startLine":         `[1,7]`,
		"results.0.message.text":                                          `"See \\[here\\](x). Mend it."`,
		"invocations.0.executionSuccessful":                               `false`,
		"invocations.0.toolExecutionNotifications.#.descriptor.id":        `["unverified","hook-missing","hook-disabled"]`,
		"tool.driver.rules." + run.Get("results.0.ruleIndex").Raw + ".id": `"config-drift"`,
	} {
		if got := run.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
