package repo

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"curfew/corpus/realtool"
	"curfew/expand/host"
)

// A trap is a repository whose settings name programs. Each leaves a mark when it runs.
type trap struct {
	t                *testing.T
	root, dir, marks string
	env              []string
}

func newTrap(t *testing.T) *trap {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	root := t.TempDir()
	p := &trap{t: t, root: root, dir: root + "/project", marks: root + "/marks"}
	p.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
	p.write(root+"/.gitconfig", "[user]\nname = test\nemail = test@example.com\n")
	for _, dir := range []string{p.dir + "/sub", p.dir} {
		p.write(dir+"/.gitattributes", "*.txt filter=Trap\n")
		p.write(dir+"/a.txt", "one\n")
		p.git(dir, "init")
		p.git(dir, "add", ".")
		p.git(dir, "commit", "-m", "Start")
	}
	return p
}

func (p *trap) write(path, text string) {
	p.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		p.t.Fatal(err)
	}
}

func (p *trap) git(dir string, args ...string) {
	p.t.Helper()
	git := exec.CommandContext(p.t.Context(), realtool.Find(p.t, "git"), args...)
	git.Dir, git.Env = dir, p.env
	if out, err := git.CombinedOutput(); err != nil && args[0] != "status" {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// program writes one that leaves a mark, and returns its path.
func (p *trap) program(path string) string {
	p.write(path, "#!/bin/sh\necho ran >>'"+p.marks+"'\nexit 1\n")
	return path
}

func (p *trap) sprung() bool {
	_, err := os.Stat(p.marks)
	return err == nil
}

func TestNoProgramOfTheRepositoryIsStarted(t *testing.T) {
	setting := func(dir, key string) func(*trap) {
		return func(p *trap) { p.git(p.dir+dir, "config", key, p.program(p.root+"/program")) }
	}
	for name, arm := range map[string]func(*trap){
		"fsmonitor":               setting("", "core.fsmonitor"),
		"a clean filter":          setting("", "filter.Trap.clean"),
		"a filter process":        setting("", "filter.Trap.process"),
		"a submodule's fsmonitor": setting("/sub", "core.fsmonitor"),
		"a submodule's filter":    setting("/sub", "filter.Trap.clean"),
		"a hook":                  func(p *trap) { p.program(p.dir + "/.git/hooks/post-index-change") },
		"a hook elsewhere": func(p *trap) {
			p.git(p.dir, "config", "core.hooksPath", filepath.Dir(p.program(p.root+"/hooks/post-index-change")))
		},
		"a required filter in an included file": func(p *trap) {
			p.write(p.root+"/more", "[filter \"Trap\"]\nrequired = true\nclean = "+p.program(p.root+"/program"))
			p.git(p.dir, "config", "include.path", p.root+"/more")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newTrap(t)
			arm(p)
			// With the same size and another time, git has to read the files.
			for _, file := range []string{"/a.txt", "/sub/a.txt"} {
				p.write(p.dir+file, "two\n")
			}
			for _, file := range []string{"/a.txt", "/sub/a.txt", "/.gitattributes"} {
				if err := os.Chtimes(p.dir+file, time.Time{}, time.Unix(1e9, 0)); err != nil {
					t.Fatal(err)
				}
			}
			p.write(p.dir+"/new", "")

			r := Find(host.Host{Files: host.Disk{}, Env: p.env, OS: runtime.GOOS}, p.dir)
			if edits, err := r.Edits(t.Context(), p.dir, nil); err != nil || !slices.Equal(edits, []Edit{{"a.txt", ' ', 'M'}}) {
				t.Errorf("the edits are %q (%v)", edits, err)
			}
			if paths, err := r.Untracked(t.Context(), p.dir, nil, nil); err != nil || !slices.Equal(paths, []string{"new"}) {
				t.Errorf("the untracked files are %q (%v)", paths, err)
			}
			if !r.IsCommit(t.Context(), "HEAD") || p.sprung() {
				t.Fatalf("a program was started: %v", p.sprung())
			}
			if p.git(p.dir, "status"); !p.sprung() {
				t.Error("a plain git status starts nothing either, so this shows nothing")
			}
		})
	}
}

func TestAFilterThatCannotBeTurnedOffIsAnError(t *testing.T) {
	p := newTrap(t)
	p.git(p.dir, "config", "filter.a=b.clean", p.program(p.root+"/program"))
	r := Find(host.Host{Files: host.Disk{}, Env: p.env, OS: runtime.GOOS}, p.dir)
	if _, err := r.Edits(t.Context(), p.dir, nil); err == nil || !strings.Contains(err.Error(), "filter") {
		t.Errorf("the error is %v", err)
	}
}
