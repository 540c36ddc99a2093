package manageroracle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/managers/native"
)

// auditedProject has each kind of value that PDM hashes, and a delay for PDM and for uv.
const auditedProject = `[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dependencies = ["script-lib", "old-lib>=1,<2; platform_release != 'é: \"'", "week-lib @ {{world}}/files/week_lib-1.0.0-py3-none-any.whl"]
[dependency-groups]
Dev_Tools = ["other-lib"]
[tool.uv]
exclude-newer = "3 days"
exclude-newer-package = {Old_Lib = false}
[tool.pdm.resolution]
exclude-newer = "3d"
allow-prereleases = false
[[tool.pdm.source]]
name = "pypi"
url = "{{world}}/pypi/simple/"
[tool.poetry]
package-mode = false
[[tool.poetry.source]]
name = "world"
url = "{{world}}/pypi/simple/"
`

// TestAuditedLockfiles has the real managers lock a package without a wheel and one
// from a URL, and then changes the delay under those that record it.
func TestAuditedLockfiles(t *testing.T) {
	for manager, recordsDelay := range map[intent.Manager]bool{intent.UV: true, intent.PDM: true, intent.Poetry: false} {
		t.Run(string(manager), func(t *testing.T) {
			program := realtool.Find(t, string(manager))
			t.Parallel()
			world := standin.Start()
			defer world.Close()
			environment := scratchEnvironment(t, program, "--without-pip")
			tool := pythonTool(t, program, "VIRTUAL_ENV="+environment, "PDM_PYTHON="+environment+"/bin/python", "LANG=C.UTF-8")
			tool.Files["pyproject.toml"] = auditedProject
			if manager != intent.PDM { // only PDM has to meet the escapes
				tool.Files["pyproject.toml"] = strings.Replace(auditedProject, `; platform_release != 'é: \"'`, "", 1)
			}
			dir := oracle.ReadAfter(t, world, tool, oracle.Words(string(manager)+" lock"), string(manager)+" sync").Dir.String()
			reader := managers.Reader{Host: host.Host{Files: host.Disk{}, OS: runtime.GOOS}, Dir: dir, Now: time.Now()}

			var got []string
			for _, entry := range reader.Lockfiles(dir)[0].Packages {
				if entry.Package.Name != "app" {
					got = append(got, fmt.Sprint(entry.Package.Name, " ", entry.Source, " ", entry.RunsCode))
				}
			}
			want := []string{"old-lib registry false", "other-lib registry false", "script-lib registry true", "week-lib remoteTarball false"}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}

			use := native.Use{Tool: manager, Dir: dir}
			if flaws := reader.Flaws(use); len(flaws) > 0 {
				t.Errorf("a fresh lockfile has the flaws %+v", flaws)
			}
			path := filepath.Join(dir, "pyproject.toml")
			text, _ := os.ReadFile(path)
			if err := os.WriteFile(path, []byte(strings.ReplaceAll(string(text), `newer = "3`, `newer = "4`)), 0o600); err != nil {
				t.Fatal(err)
			}
			if flaws := reader.Flaws(use); recordsDelay != (len(flaws) == 1 && flaws[0].Kind == native.StaleLockfile) {
				t.Errorf("under another delay the flaws are %+v", flaws)
			}
		})
	}
}
