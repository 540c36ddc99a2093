package jobs

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"curfew/corpus/realtool"
	"curfew/expand/host"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type files map[string]string

type project struct {
	*testing.T
	Runner
}

func newProject(t *testing.T, choice Choice, content files) project {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and sh")
	}
	p := project{t, Runner{Choice: choice, Host: host.Local(), Project: t.TempDir(), StateDir: t.TempDir(), Session: "../s", Now: time.Now()}}
	p.write(content)
	return p
}

func (p project) path(name string) string { return filepath.Join(p.Project, name) }

func (p project) write(content files) {
	for name, text := range content {
		must(p.T, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		must(p.T, os.WriteFile(p.path(name), []byte(text), 0o755))
	}
}

// install makes a real tool one of the project's own.
func (p project) install(name string) {
	must(p.T, os.MkdirAll(p.path("node_modules/.bin"), 0o755))
	must(p.T, os.Symlink(realtool.Find(p.T, name), p.path("node_modules/.bin/"+name)))
}

// wantFormatted writes a file, runs the job, and compares what is then in the file.
func (p project) wantFormatted(name, text, want string) {
	p.Helper()
	p.write(files{name: text})
	outcome := p.AfterWrite(p.Context(), p.path(name))
	if got, _ := os.ReadFile(p.path(name)); string(got) != want || outcome != (Outcome{}) {
		p.Errorf("%s holds %q after %+v, want %q", name, got, outcome, want)
	}
}

func TestPrettier(t *testing.T) {
	t.Parallel()
	p := newProject(t, Choice{Format: true}, files{"web/package.json": `{"prettier": {"semi": false}}`, ".prettierignore": "web/vendor.js\n"})
	p.install("prettier")
	const ugly, pretty = "let  a=1;", "let a = 1\n"
	p.write(files{"web/i.js": ugly})
	p.wantFormatted("web/--check $(a) [id] *.js", ugly, pretty)
	p.wantFormatted("web/vendor.js", ugly, ugly)
	p.wantFormatted("unconfigured.js", ugly, ugly)
	if got, _ := os.ReadFile(p.path("web/i.js")); string(got) != ugly {
		t.Error("a file's name was taken for a pattern")
	}
}

func TestGofmt(t *testing.T) {
	realtool.Find(t, "gofmt")
	p := newProject(t, Choice{Format: true}, files{"api/go.mod": "module api"})
	p.wantFormatted("api/a/a.go", "package  a", "package a\n")
	p.wantFormatted("loose.go", "package  a", "package  a")
}

func TestRuff(t *testing.T) {
	realtool.Find(t, "ruff")
	p := newProject(t, Choice{Format: true}, files{"pyproject.toml": "[tool.black]\n", "app/pyproject.toml": "\uFEFF[tool.ruff.format]\r\nquote-style = 'single'\r\n"})
	p.wantFormatted("app/a.py", `a="b"`, "a = 'b'\n")
	p.wantFormatted("b.py", `a="b"`, `a="b"`)
}

func TestFormatterTroubleIsAMessage(t *testing.T) {
	realtool.Find(t, "sleep")
	for script, want := range map[string]string{
		"": "curfew did not format a.js: prettier is not installed.",
		"#!/bin/sh\nprintf 'bad\\033[0m\\nmore'; exit 2": `curfew did not format a.js: prettier failed: bad\u{1B}[0m.`,
		"#!/bin/sh\nexec sleep 600":                      "curfew did not format a.js: prettier took too long, and was stopped.",
	} {
		p := newProject(t, Choice{Format: true}, files{".prettierrc": "", "a.js": ""})
		if script != "" {
			p.write(files{"node_modules/.bin/prettier": script})
		}
		ctx, cancel := context.WithCancel(t.Context())
		if strings.Contains(script, "sleep") {
			time.AfterFunc(50*time.Millisecond, cancel)
		}
		if got := p.AfterWrite(ctx, p.path("a.js")); got != (Outcome{Message: want}) {
			t.Errorf("got %+v, want the message %q", got, want)
		}
		cancel()
	}
}

func TestFileOutsideIsLeftAlone(t *testing.T) {
	p := newProject(t, Choice{Format: true}, files{".prettierrc": ""})
	outside := newProject(t, Choice{}, files{"a.js": ""})
	must(t, os.Symlink(outside.path("a.js"), p.path("a.js")))
	if got := p.AfterWrite(t.Context(), p.path("a.js")); got != (Outcome{}) {
		t.Errorf("got %+v, so a formatter was looked for", got)
	}
}

func TestRealTypeScript(t *testing.T) {
	t.Parallel()
	const options = `"compilerOptions": {"lib": ["es5"], "types": [], "skipLibCheck": true}`
	p := newProject(t, Choice{Typecheck: true}, files{
		"web/tsconfig.json":     `{"files": [], /* as starter kits have it */ "references": [{"path": "./tsconfig.app.json"}]}`,
		"web/tsconfig.app.json": `{"include": ["src"], ` + options + `}`,
	})
	p.install("tsc")
	p.StartTurn()
	p.write(files{"web/src/a.ts": "let a: number = 'b'"})
	if got := p.EndTurn(t.Context(), false); !strings.Contains(got.Block, "\nweb/src/a.ts(1,5): error TS2322") {
		t.Errorf("got %+v, want the error", got)
	}
	if got := p.EndTurn(t.Context(), true); got != (Outcome{}) {
		t.Errorf("the second stop got %+v, want nothing", got)
	}
}

func TestOnlyChangedProgramsAreChecked(t *testing.T) {
	p := newProject(t, Choice{Typecheck: true}, files{
		"a/tsconfig.json": "{}", "a/x.ts": "", "b/tsconfig.json": "{}", "b/x.ts": "",
		"node_modules/.bin/tsc": "#!/bin/sh\necho \"x.ts(1,1): error TS1 in ${5#$PWD/}\"; exit 2",
	})
	if got := p.EndTurn(t.Context(), false); got.Block == "" {
		t.Error("a turn whose start is not known was not checked")
	}
	for _, tc := range []struct {
		what, want string
		act        func()
	}{
		{"nothing", "", func() {}},
		{"other files", "", func() { p.write(files{"a/README.md": "", "a/node_modules/x.ts": "", "x.ts": ""}) }},
		{"a new file", "b/tsconfig.json", func() { p.write(files{"b/src/y.tsx": ""}) }},
		{"an interruption", "a/tsconfig.json", func() { p.write(files{"a/y.ts": ""}); p.StartTurn() }},
		{"a deletion", "a/tsconfig.json", func() { must(t, os.Remove(p.path("a/x.ts"))) }},
		{"a write that left no trace", "b/tsconfig.json", func() { p.AfterWrite(t.Context(), p.path("b/x.ts")) }},
	} {
		p.EndTurn(t.Context(), true)
		p.StartTurn()
		tc.act()
		if got := p.EndTurn(t.Context(), false).Block; !strings.HasSuffix(got, tc.want) || (got == "") != (tc.want == "") {
			t.Errorf("after %s: got %q, want errors in %q", tc.what, got, tc.want)
		}
	}
}

func TestTroubleOfTheCompilerDoesNotBlock(t *testing.T) {
	for script, want := range map[string]string{
		"exit 3": "exit status 3",
		"echo 'error TS18003: No inputs were found'; exit 2": "error TS18003: No inputs were found",
	} {
		p := newProject(t, Choice{Typecheck: true}, files{"tsconfig.json": "{}", "node_modules/.bin/tsc": "#!/bin/sh\n" + script})
		if got := p.EndTurn(t.Context(), false); got != (Outcome{Message: "curfew did not check the types: tsc failed: " + want + "."}) {
			t.Errorf("got %+v, want a message with %q", got, want)
		}
	}
}

func TestTimerKeepsSessionsApart(t *testing.T) {
	p := newProject(t, Choice{Timer: true}, nil)
	at := func(session string, seconds int) Runner {
		r := p.Runner
		r.Session, r.Now = session, r.Now.Add(time.Duration(seconds)*time.Second)
		return r
	}
	at("one", 0).StartTurn()
	at("two", 70).StartTurn()
	for _, tc := range []struct {
		runner Runner
		again  bool
		want   string
	}{
		{at("one", 72), false, "This turn took 1m 12s."},
		{at("two", 73), false, "This turn took 3.0s."},
		{at("two", 75), true, "This turn took 5.0s."},
		{at("two", 900), false, ""},
		{at("three", 1), false, ""},
	} {
		if got := tc.runner.EndTurn(t.Context(), tc.again); got.Message != tc.want {
			t.Errorf("session %s: got %+v, want %q", tc.runner.Session, got, tc.want)
		}
	}
}
