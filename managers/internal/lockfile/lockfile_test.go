package lockfile

import (
	"fmt"
	"strings"
	"testing"

	"curfew/registry/spec"
)

// The current formats are tested on what the real managers write, in the corpus.
// These are the older ones, each with top → @s/mid → low.
var samples = []struct{ name, text string }{
	{"package-lock.json", `{"lockfileVersion":1,"dependencies":{"top":{"version":"1.0.0","requires":{"m":"npm:@s/mid@^2"}},
		"git":{"version":"github:a/b#c"},"m":{"version":"npm:@s/mid@2.0.0","requires":{"low":"3"},"dependencies":{"low":{"version":"3.0.0"}}}}}`},
	{"package-lock.json", `{"lockfileVersion":2,"packages":{"":{"version":"9.0.0"},"ui":{"version":"9.0.0"},"node_modules/ui":{"link":true},
		"node_modules/top":{"version":"1.0.0","dependencies":{"m":"npm:@s/mid@2"}},
		"node_modules/m":{"name":"@s/mid","version":"2.0.0","optionalDependencies":{"low":"*"}},"node_modules/m/node_modules/low":{"version":"3.0.0"}}}`},
	{"pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /top/1.0.0_p@1.0.0:\n    dependencies:\n      m: /@s/mid/2.0.0\n" +
		"  /@s/mid/2.0.0:\n    dependencies:\n      low: 3.0.0_p@1.0.0\n  /low/3.0.0:\n    dev: false\n"},
	{"pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n  /top@1.0.0(p@1.0.0):\n    dependencies:\n      '@s/mid': 2.0.0(p@1.0.0)\n" +
		"  /@s/mid@2.0.0:\n    dependencies:\n      low: 3.0.0\n  /low@3.0.0:\n    dev: false\n  github.com/a/b/c:\n    name: b\n"},
	{"yarn.lock", "# yarn lockfile v1\n\ntop@^1, top@1:\n  version \"1.0.0\"\n  dependencies:\n    \"@s/mid\" \">=2 <3\"\n\n" +
		"\"@s/mid@>=2 <3\", \"@s/mid@2\":\n  version \"2.0.0\"\n  dependencies:\n    low \"3\"\n\nlow@3:\n  version \"3.0.0\"\n\n\"g@a/b\":\n  version \"1.0.0\"\n"},
	{"deno.lock", `{"version":"3","packages":{"npm":{"top@1.0.0_p@1.0.0":{"dependencies":{"m":"@s/mid@2.0.0"}},
		"@s/mid@2.0.0":{"dependencies":{"low":"low@3.0.0"}},"low@3.0.0":{}}}}`},
}

func TestParse(t *testing.T) {
	for _, sample := range samples {
		for _, text := range []string{sample.text, strings.ReplaceAll(sample.text, "\n", " \r\n"), strings.ReplaceAll(sample.text, "\n", "\r")} {
			entries, err := Parse(sample.name, text)
			var labels []string
			for _, entry := range entries {
				labels = append(labels, entry.Label(entry.Version))
			}
			if got, want := fmt.Sprint(labels, err), "[top@1.0.0 @s/mid@2.0.0 low@3.0.0] <nil>"; got != want {
				t.Errorf("%s\n got %s\nwant %s", text, got, want)
				continue
			}
			chain := Chain(entries, 2, func(p spec.Package) bool { return p.Name == "top" })
			if got := fmt.Sprint(chain); got != "[top @s/mid low]" {
				t.Errorf("%s\nhas the chain %s", text, got)
			}
		}
	}
}

func TestProblems(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"package-lock.json", "{\n<<<<<<< HEAD\n}", "it is not valid JSON"},
		{"package-lock.json", strings.Repeat("[", 20_000_000), "it is not valid JSON"},
		{"package-lock.json", `{"lockfileVersion":9}`, "version 9 of its format is not known"},
		{"pnpm-lock.yaml", "lockfileVersion: '12.0'", "version 12.0 of its format is not known"},
		{"pnpm-lock.yaml", "words", "it does not name the version of its format"},
		{"yarn.lock", "<<<<<<< HEAD\n", "it is in neither of Yarn's formats"},
		{"deno.lock", `{"version":"6"}`, "version 6 of its format is not known"},
		{"bun.lockb", "\x00", "its format is binary"},
	} {
		if _, err := Parse(test.name, test.text); fmt.Sprint(err) != test.want {
			t.Errorf("%s: got %v, want %s", test.name, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "deno.lock"} {
			entries, _ := Parse(name, text)
			for i := range entries {
				if chain := Chain(entries, i, func(spec.Package) bool { return false }); chain[len(chain)-1] != entries[i].String() {
					t.Errorf("the chain %q does not end with entry %d", chain, i)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	const count = 2000
	hash := strings.Repeat("A", 88)
	var npm, pnpm strings.Builder
	for i := range count {
		fmt.Fprintf(&npm, `,"node_modules/p%d":{"version":"1.0.0","resolved":"https://r.example/p/-/p-1.0.0.tgz",`+
			`"integrity":"sha512-%s","dependencies":{"p%d":"^1.0.0"}}`, i, hash, i+1)
		fmt.Fprintf(&pnpm, "  p%d@1.0.0:\n    resolution: {integrity: sha512-%s}\n    dependencies:\n      p%d: 1.0.0\n", i, hash, i+1)
	}
	for name, text := range map[string]string{
		"package-lock.json": `{"lockfileVersion":3,"packages":{"":{}` + npm.String() + "}}",
		"pnpm-lock.yaml":    "lockfileVersion: '9.0'\npackages:\n" + pnpm.String(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if entries, err := Parse(name, text); len(entries) != count {
					b.Fatal(len(entries), err)
				}
			}
		})
	}
}
