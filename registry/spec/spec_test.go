package spec

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParseRegistrySpecs(t *testing.T) {
	tests := []struct {
		parse       func(string) Spec
		text        string
		want        Spec
		exact, at99 string
	}{
		{Parse, "lodash", Spec{Ecosystem: NPM, Name: "lodash"}, "", "lodash@9.9.9"},
		{Parse, "JSONStream@", Spec{Ecosystem: NPM, Name: "JSONStream"}, "", "JSONStream@9.9.9"},
		{Parse, "@a/b@v1.2.3+x", Spec{Ecosystem: NPM, Name: "@a/b", Range: "v1.2.3+x"}, "1.2.3", "@a/b@9.9.9"},
		{Parse, "a@>=1 <2", Spec{Ecosystem: NPM, Name: "a", Range: ">=1 <2"}, "", "a@9.9.9"},
		{Parse, "a@next", Spec{Ecosystem: NPM, Name: "a", Tag: "next"}, "", "a@9.9.9"},
		{Parse, "npm:a@1", Spec{Ecosystem: NPM, Name: "a", Range: "1"}, "", "npm:a@9.9.9"},
		{Parse, "b@npm:@s/a@1.0.0", Spec{Ecosystem: NPM, Name: "@s/a", Alias: "b", Range: "1.0.0"}, "1.0.0", "b@npm:@s/a@9.9.9"},
		{Parse, "b@npm:x", Spec{Ecosystem: NPM, Name: "x", Alias: "b"}, "", "b@npm:x@9.9.9"},
		{ParseYarn, "b@npm:^1", Spec{Ecosystem: NPM, Name: "b", Range: "^1"}, "", "b@npm:9.9.9"},
		{Parse, "jsr:@std/path@^1", Spec{Ecosystem: JSR, Name: "@std/path", Range: "^1"}, "", "jsr:@std/path@9.9.9"},
		{Parse, "@std/path@jsr:^1", Spec{Ecosystem: JSR, Name: "@std/path", Range: "^1"}, "", "@std/path@jsr:9.9.9"},
		{ParseDeno, "jsr:/@std/http@1/file-server", Spec{Ecosystem: JSR, Name: "@std/http", Range: "1"}, "", "jsr:@std/http@9.9.9/file-server"},
		{ParseDeno, "npm:cowsay/cowthink", Spec{Ecosystem: NPM, Name: "cowsay"}, "", "npm:cowsay@9.9.9/cowthink"},
		{Parse, "pypi:Acme_Db", Spec{Ecosystem: PyPI, Name: "acme-db"}, "", "pypi:Acme_Db==9.9.9"},
		{
			ParsePython, "a.b [X, y_z] (==1.0) ; os_name == 'nt'",
			Spec{Ecosystem: PyPI, Name: "a-b", Range: "==1.0", Extras: []string{"x", "y-z"}, Marker: "os_name == 'nt'"},
			"1.0", "a.b[x,y-z]==9.9.9",
		},
		{ParsePython, "ruff@0.3", Spec{Ecosystem: PyPI, Name: "ruff", Range: "0.3"}, "0.3", "ruff@9.9.9"},
		{ParsePython, "ruff@latest", Spec{Ecosystem: PyPI, Name: "ruff"}, "", "ruff@9.9.9"},
		{ParsePython, "a@^1.2", Spec{Ecosystem: PyPI, Name: "a", Range: "^1.2"}, "", "a@9.9.9"},
		{ParsePython, "a==1.*", Spec{Ecosystem: PyPI, Name: "a", Range: "==1.*"}, "", "a==9.9.9"},
		{Parse, "composer:Acme/Log=v1.2", Spec{Ecosystem: Composer, Name: "acme/log", Range: "v1.2"}, "v1.2", "composer:acme/log:9.9.9"},
		{ParseComposer, "a/b >=1.0,<2.0", Spec{Ecosystem: Composer, Name: "a/b", Range: ">=1.0,<2.0"}, "", "a/b:9.9.9"},
		{ParseComposer, "a/b:dev-main#abc", Spec{Ecosystem: Composer, Name: "a/b", Range: "dev-main#abc"}, "", "a/b:9.9.9"},
	}
	for _, tt := range tests {
		got := tt.parse(tt.text)
		tt.want.Raw, tt.want.Kind = tt.text, Registry
		if diff := cmp.Diff(tt.want, got, cmpopts.IgnoreUnexported(Spec{})); diff != "" {
			t.Errorf("%q (-want +got):\n%s", tt.text, diff)
		}
		if exact, _ := got.Exact(); exact != tt.exact {
			t.Errorf("%q pins %q, want %q", tt.text, exact, tt.exact)
		}
		if at := got.At("9.9.9"); at != tt.at99 {
			t.Errorf("%q at 9.9.9 is %q, want %q", tt.text, at, tt.at99)
		}
	}
}

func TestParseKinds(t *testing.T) {
	for kind, texts := range map[Kind][]string{
		Git: {
			"user/repo", "user/repo#semver:^1", "a@user/repo", "github:u/r", "GIT+SSH://git@h.example/r", "git@h.example:u/r.git",
			"a@git@h.example:u/r", "gist:123", "pypi:git+https://h.example/r@main#egg=a", "pypi:a[x] @ git+ssh://git@h.example/r",
		},
		RemoteTarball: {"https://h.example/a.tgz", "a@http://h.example/a", "pypi:https://u:p@h.example/a.whl", "pypi:a @ https://h.example/a.zip ; os_name=='nt'"},
		File:          {"a.tgz", "./a.tar.gz", "a@file:a.tar", `C:\a.TGZ`, "pypi:a-1.0-py3-none-any.whl", "pypi:a-1+cpu.whl", "pypi:dist/a.zip[x]", "pypi:a @ file:///a.whl"},
		Directory:     {".", "..", "~/a", "/a", "a/b/c", "@s/a/b", "a/", "link:../a", "a@portal:b", "a@../b", "pypi:.", "pypi:.[dev]", "pypi:src/a", "pypi:a@../b"},
		Workspace:     {"a@workspace:*", "workspace:^"},
		Other:         {"a@catalog:", "a@patch:a@1#p", "cargo:serde", "pypi:hg+https://h.example/r", "composer:php", "composer:ext-json:*"},
		Invalid: {
			"", "a b", "@scope", "@s/..", "_a", "a@b c", "a%2fb", "a?b", "lödash", "npm:", "jsr:path", "b@npm:a@github:u/r",
			"pypi:", "pypi:-a", "pypi:a b", "pypi:a>>1", "pypi:a[x", "pypi:a@>=x", "pypi:a~=1",
			"composer:log", "composer:a/b/c", "composer:../b", "composer:a/b:nonsense", "composer:a/b:^1@never", strings.Repeat("a", 5000),
		},
	} {
		for _, text := range texts {
			got := Parse(text)
			if got.Kind != kind {
				t.Errorf("Parse(%q) is %s, want %s", text, got.Kind, kind)
			}
			if explained := got.Problem != ""; explained != (kind == Invalid || kind == Other) {
				t.Errorf("Parse(%q) has the problem %q", text, got.Problem)
			}
		}
	}
}

func TestMaybeGit(t *testing.T) {
	for text, want := range map[string]bool{
		"https://h.example/u/r": true, "https://h.example/r#a.tgz": true, "https://h.example/a.tgz?x=1": false,
		"pypi:https://h.example/a.whl": false, "lodash": false,
	} {
		if got := Parse(text).MaybeGit(); got != want {
			t.Errorf("Parse(%q).MaybeGit() = %v", text, got)
		}
	}
}

// FuzzParse holds that the spec offered in place of another asks for that version of that package.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a@npm:@s/b@^1 || 2.x", "pypi:a[b]>=1,!=2.*;x", "composer:a/b:1 - 2@beta", "@s/a@jsr:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := Parse(text)
		if s.Kind != Registry || len(text) > maxLength/2 {
			return
		}
		r, err := s.Ecosystem.ParseRange(s.Range)
		if err != nil {
			t.Fatalf("%q has the unreadable range %q", text, s.Range)
		}
		r.Contains("1.2.3")
		again := Parse(s.At("1.2.3"))
		if version, _ := again.Exact(); version != "1.2.3" || again.Package() != s.Package() {
			t.Errorf("%q at 1.2.3 is %q, read as %+v", text, s.At("1.2.3"), again)
		}
	})
}
