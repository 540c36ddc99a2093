package policy_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/tool"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// A rig is a home directory with a project, and stand-in registries.
type rig struct {
	tb            testing.TB
	world         *standin.World
	home, project string
	options       policy.Options
}

// newRig writes the files, named from the project, and fetches the malware data.
func newRig(tb testing.TB, files map[string]string) *rig {
	home, err := filepath.EvalSymlinks(tb.TempDir())
	r := &rig{tb: tb, world: standin.Start(), home: filepath.ToSlash(home)}
	tb.Cleanup(r.world.Close)
	r.project = r.home + "/project"
	err = cmp.Or(err, os.MkdirAll(r.project+"/.git", 0o755))
	for name, text := range files {
		path := filepath.Join(r.project, name)
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(strings.ReplaceAll(text, "{{world}}", r.world.URL)), 0o644))
	}
	if err != nil {
		tb.Fatal(err)
	}
	// A request for any other host ends at a closed port of this machine.
	env := []string{"HOME=" + r.home, "XDG_CACHE_HOME=" + r.home + "/.cache", "XDG_CONFIG_HOME=" + r.home + "/.config", "HTTP_PROXY=http://127.0.0.1:1", "HTTPS_PROXY=http://127.0.0.1:1"}
	r.options = policy.Options{
		Host: host.Host{Files: host.Disk{}, Env: env, OS: runtime.GOOS}, Project: r.project,
		Registry: r.world.Registry(spec.NPM), Index: r.world.Registry(spec.PyPI),
		Packagist: r.world.Registry(spec.Composer), JSR: r.world.Registry(spec.JSR),
	}
	r.update()
	return r
}

// update fetches the malware data.
func (r *rig) update() {
	for _, report := range malware.Update(r.tb.Context(), malware.UpdateOptions{CacheDir: r.home + "/.cache/curfew", From: r.world.URL + "/osv", Getenv: r.options.Host.Getenv}) {
		if report.Err != nil {
			r.tb.Fatal(report.Err)
		}
	}
	r.world.TakeRequests()
}

func (r *rig) judge() *policy.Judge {
	judge, err := policy.New(r.options)
	if err != nil {
		r.tb.Fatal(err)
	}
	return judge
}

func (r *rig) check(specs ...string) policy.Report {
	return r.judge().Check(r.tb.Context(), r.project, specs)
}

func (r *rig) call(command string) policy.Verdict {
	return r.judge().Call(r.tb.Context(), tool.Call{Kind: tool.Shell, Dir: r.project, Command: command})
}

// summary gives each finding as its decision and code: "deny:too-young pass:deprecated".
func summary(findings []finding.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, f.Decision.String()+":"+string(f.Code))
	}
	return strings.Join(parts, " ")
}

func noticed(notices []finding.Notice, code finding.Code) (finding.Notice, bool) {
	for _, notice := range notices {
		if notice.Code == code {
			return notice, true
		}
	}
	return finding.Notice{}, false
}
