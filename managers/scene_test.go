package managers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers"
	"curfew/managers/intent"
)

var noon = time.Date(2026, time.June, 15, 12, 0, 0, 0, time.UTC)

// A scene is a project and a home with their files, in which lines are read.
type scene struct {
	files map[string]string // those of the home start with "~/", and "-> path" makes a symlink
	env   []string
	// lines holds what each command line means, in the words of describe.
	lines map[string]string
}

func (s scene) reader(tb testing.TB) managers.Reader {
	root, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	home := filepath.ToSlash(root)
	dir := home + "/app"
	for name, text := range s.files {
		path := filepath.Join(dir, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			path = filepath.Join(home, rest)
		}
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(text, "-> "); ok && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		tb.Fatal(err)
	}
	env := append([]string{"HOME=" + home, "PATH=" + home + "/bin"}, s.env...)
	return managers.Reader{Host: host.Host{Files: host.Disk{}, Env: env, OS: "linux"}, Dir: dir, Now: noon}
}

func readLine(reader managers.Reader, line string) []intent.Intent {
	return reader.Read(expand.Run(line, expand.Options{Shell: trace.Bash, Host: reader.Host, Dir: reader.Dir, Launcher: reader.Launch}))
}

func (s scene) check(t *testing.T) {
	t.Helper()
	reader := s.reader(t)
	for line, want := range s.lines {
		var facts []string
		for _, in := range readLine(reader, line) {
			facts = append(facts, describe(in, reader.Dir)...)
		}
		got := strings.NewReplacer(reader.Dir+"/", "", reader.Host.Home(), "~").Replace(strings.Join(facts, " "))
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
	}
}

// describe lists what a policy could object to: each package with what is unusual
// about it in brackets, and then all else.
func describe(in intent.Intent, start string) []string {
	var facts []string
	for _, p := range in.Packages {
		facts = append(facts, p.Spec+describePackage(p))
	}
	if len(in.Packages) > 0 && !in.Dir.Is(start) {
		facts = append(facts, "in:"+in.Dir.String())
	}
	if in.Global {
		facts = append(facts, "global")
	}
	if len(in.Unknowns) > 0 {
		facts = append(facts, "unknown")
	}
	for _, o := range in.Overrides {
		fact := [...]string{"delay", "exempt", "scripts-on", "protection-off"}[o.Kind]
		if o.Seconds != nil {
			plain, _ := new(apd.Decimal).Reduce(o.Seconds)
			fact += ":" + plain.Text('f')
		}
		facts = append(facts, strings.Join(append([]string{fact}, o.Names...), ":"))
	}
	for _, change := range in.Changes {
		facts = append(facts, "changed("+change.What+")")
	}
	for _, unread := range in.Unread {
		facts = append(facts, "unread("+unread.File+": "+unread.Cause+")")
	}
	return facts
}

func describePackage(p intent.Package) string {
	var notes []string
	note := func(holds bool, text string) {
		if holds {
			notes = append(notes, text)
		}
	}
	note(p.Choice.Tag != "", "tag="+p.Choice.Tag)
	note(p.Choice.Highest, "highest")
	note(p.Choice.Lowest, "lowest")
	note(p.Choice.Prereleases == intent.Allowed, "pre")
	note(p.Choice.Prereleases == intent.Refused, "final")
	note(p.Choice.Stability != "", p.Choice.Stability)
	note(p.Choice.PreferStable, "prefer-stable")
	note(p.FromSource, "build")
	note(!p.Choice.Before.IsZero(), fmt.Sprint(noon.Sub(p.Choice.Before).Hours(), "h"))
	note(p.Registry.URL != "" || p.Registry.Unknown, "from="+describeRegistry(p.Registry))
	for _, extra := range p.Extra {
		note(true, "or="+describeRegistry(extra))
	}
	note(p.Scripts == intent.ScriptsOff, "off")
	note(p.Scripts == intent.ScriptsApproved, "approved")
	note(p.MayBeMissing, "maybe")
	if notes == nil {
		return ""
	}
	return "[" + strings.Join(notes, " ") + "]"
}

func describeRegistry(r intent.Registry) string {
	text := r.URL
	if r.Unknown {
		text = "?"
	}
	if r.Vouched {
		text += " vouched"
	}
	return strings.TrimSpace(text + " " + r.Authorization.Reveal())
}
