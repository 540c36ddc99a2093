package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// random makes up a value, so that no credential stands in the source.
func random(size int) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	source, value := rand.New(rand.NewPCG(1, uint64(size))), make([]byte, size)
	for i := range value {
		value[i] = letters[source.IntN(len(letters))]
	}
	return string(value)
}

func TestEveryFormatIsFoundAndItsPlaceholderIsNot(t *testing.T) {
	for _, f := range formats {
		for prefix := range strings.FieldsSeq(f.prefixes) {
			for _, before := range []string{"", "KEY=", `a\n`, "Bearer%20"} {
				text := before + prefix + random(f.min) + ". More"
				if got := Find(text); len(got) != 1 || got[0].Kind != f.kind || Mask(text) != before+"***. More" {
					t.Errorf("%s gives %v and %s", text, got, Mask(text))
				}
			}
			for _, body := range []string{strings.Repeat("x", f.min), random(f.min - 1), random(f.min-7) + "EXAMPLE"} {
				if got := Find(prefix + body); len(got) > 0 && got[0].Kind == f.kind {
					t.Errorf("%s gives %v", prefix+body, got)
				}
			}
		}
	}
}

func TestMask(t *testing.T) {
	const begin, end = "-----BEGIN EC PRIVATE" + " KEY-----", "-----END EC PRIVATE KEY-----"
	fill := strings.NewReplacer("PW", random(12), "K40", random(40), "K86", random(86))
	for text, want := range map[string]string{
		begin + "\nK86\nPW==\n" + end:                           begin + "***" + end,
		`"` + begin + `\nK86\n` + end:                           `"` + begin + "***" + end,
		begin + "\n...\n" + end:                                 "",
		`grep "` + begin + `" *.pem`:                            "",
		"redis://:PW@cache.acme.test:6379":                      "redis://:***@cache.acme.test:6379",
		"postgres://app:P@PW@10.0.0.4/app":                      "postgres://app:***@10.0.0.4/app",
		"postgres://a:PW@db/x mysql://a:PW@127.0.0.1":           "",
		"postgres://a:PW@[::1]:5432/x":                          "",
		"postgres://a:${DB}@a.test x://a:$DB@a.test":            "",
		"x://a:password@a.test x://a:<pw>@a.test":               "",
		"x://a:%s@a.test x://a:%DB%@a.test":                     "",
		"https://a.test:8080/@scope":                            "",
		"aws_secret_access_key = K40":                           "aws_secret_access_key = ***",
		"AccountName=a;AccountKey=K86==;":                       "AccountName=a;AccountKey=***;",
		"Server=tcp:a.test,1433;User Id=a;Password=PW;":         "Server=tcp:a.test,1433;User Id=a;Password=***;",
		"jdbc:mysql://a.test/app?user=a&password=PW":            "jdbc:mysql://a.test/app?user=a&password=***",
		"app:PW@tcp(a.test:3306)/app":                           "app:***@tcp(a.test:3306)/app",
		"mysql://a:P#PW@a.test":                                 "mysql://a:***@a.test",
		"app:PW@tcp(db:3306)/app":                               "",
		"https://a.test:8080?to=ada@a.test":                     "",
		"https://a.test?font=Inter:wght@400..700":               "",
		"x://scott:tiger@a.test ASIAOCEANIAREGIONSEU":           "",
		"Server=localhost;Password=PW;":                         "",
		"connect(host=config.host, password=config.password)":   "",
		"connect(host=self.host, password=self.pw, port=1)":     "",
		"sk-learn-is-a-library-for-machine-learning task-K40":   "",
		"npm_config_registry hf_hub_download_with_a_long_name_": "",
	} {
		text = fill.Replace(text)
		if want == "" {
			want = text
		}
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]bool{
		"PGPASSWORD": true, "DB_PASS": true, "--api-key": true, "MYSQL_PWD": true, "npm.token": true,
		"PWD": false, "--password-stdin": false, "KEY": false, "BYPASS": false, "": false,
	} {
		if got := Named(name); got != want {
			t.Errorf("Named(%q) = %v", name, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("x://a:ghp_" + random(36) + "@a.test;Pwd=a -----BEGIN PRIVATE KEY")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, match := range Find(text) {
			if match.Start < end || match.End <= match.Start || match.End > len(text) {
				t.Fatalf("%q gives %v", text, match)
			}
			end = match.End
		}
	})
}

func BenchmarkFindInOneMegabyte(b *testing.B) {
	for name, line := range map[string]string{
		"code":   "\tconst session = await fetch(`https://api.acme.test/data/${id}`, { password: input.password }); // skip the hooks\n",
		"base64": random(4000) + "\n",
		"starts": "sk- ghp_ AKIA ://a:@ ;Pwd= ",
	} {
		text := strings.Repeat(line, 1<<20/len(line))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Find(text)
			}
		})
	}
}
