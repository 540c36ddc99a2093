package expand_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

// A watchedDisk is empty, and notes each path that it is asked about.
type watchedDisk struct{ asked []string }

func (d *watchedDisk) missing(path string) error {
	d.asked = append(d.asked, path)
	return fs.ErrNotExist
}

func (d *watchedDisk) Kind(path string) host.Kind {
	_ = d.missing(path)
	return host.Missing
}

func (d *watchedDisk) ReadText(path string, _ int) (string, error) { return "", d.missing(path) }
func (d *watchedDisk) ReadDir(path string) ([]string, error)       { return nil, d.missing(path) }
func (d *watchedDisk) RealPath(path string) (string, error)        { return "", d.missing(path) }

func onWindows(disk host.FS, shell trace.Shell, dir string) expand.Options {
	return expand.Options{Shell: shell, Dir: dir, Host: host.Host{Files: disk, OS: "windows", Env: []string{`UserProfile=C:\Users\Ada`}}}
}

func TestGitBashOnWindows(t *testing.T) {
	for line, want := range map[string]string{
		`cd ~ && npm i a`:                          "npm i a in C:/Users/Ada",
		`cd /d/site && npm i a`:                    "npm i a in D:/site",
		`echo npm i a >New.sh; bash NEW.SH`:        "npm i a",
		`echo npm i a >tools/x.cmd; 'tools\x.cmd'`: "npm i a",
	} {
		if got := tracetest.Render(expand.Run(line, onWindows(new(watchedDisk), trace.Bash, `C:\work`)), "C:/work"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestOtherNetworkSharesAreNotLookedAt(t *testing.T) {
	disk := new(watchedDisk)
	expand.Run(`own & \\far\share\x.cmd & type \\?\UNC\far\share\y | cmd & pushd //far/share & z`, onWindows(disk, trace.Cmd, `\\own\share`))
	if !slices.Contains(disk.asked, "//own/share/own.cmd") || strings.Contains(strings.Join(disk.asked, " "), "far") {
		t.Errorf("looked at %q", disk.asked)
	}
}

func FuzzCmd(f *testing.F) {
	for _, seed := range []string{
		"set \"P=a & b\"\nif /i not \"%P:a=x%\"==\"\" (npm i %P:~1,-1% ^\n c) else >nul 2>&1 echo(%%",
		`cmd /v:on /s /c "set /a N=(1<<2)%3, M+=N&& for /l %i in (1,1,!N!) do @call npm i %i ^^!"`,
		"for /f \"usebackq tokens=1,3-4* delims=: \" %%a in (`echo a:b^|more`) do echo %%~dpnxa %%~$PATH:b",
		":a\r\nsetlocal enabledelayedexpansion\r\nshift /1\r\ncall :b %* %~f0\r\ngoto a\r\n:b\r\nendlocal & exit /b %1",
		`(for /d %d in (*) do pushd %d & d: & cd..\x & popd) | (set /p x=& start "" /d %x% /w wsl -e npm i)`,
		`echo npm i a>x.bat & copy x.bat+nul y & ren y z.cmd & mklink /j l . & l\z & del/q z.cmd & rem ^`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, asBatch bool) {
		line, options := text, onWindows(bareDisk{}, trace.Cmd, `C:\work`)
		if asBatch {
			line, options.Host.Files = `run a "b c" %X%`, batchDisk{text: text}
		}
		checkTrace(t, line, func() *trace.Trace { return expand.Run(line, options) })
	})
}

// A batchDisk has one batch file.
type batchDisk struct {
	bareDisk
	text string
}

func (batchDisk) Kind(path string) host.Kind {
	return map[string]host.Kind{"C:/": host.Dir, "C:/work": host.Dir, "C:/work/run.cmd": host.File}[path]
}

func (d batchDisk) ReadText(path string, _ int) (string, error) {
	if d.Kind(path) != host.File {
		return "", fs.ErrNotExist
	}
	return d.text, nil
}

func TestLongBatchFilesAreReadToTheirEnd(t *testing.T) {
	text := numbered("set V%d=package-%[1]d\r\nif exist f%[1]d call :install %%V%[1]d%%\r\ngoto l%[1]d\r\n:l%[1]d\r\ngit add f%[1]d\r\n", 100_000) +
		"npm i last\r\nexit /b\r\n:install\r\nnpm i %1\r\n"
	result := expand.Run("run", onWindows(batchDisk{text: text}, trace.Cmd, `C:\work`))
	if lines := strings.Count(text, "\n"); lines < 5000 || !strings.HasSuffix(tracetest.Render(result, "C:/work"), "npm i last") {
		t.Errorf("%d lines: gaps %v", lines, result.Gaps)
	}
}

func TestCmdStopsAtItsLimits(t *testing.T) {
	for name, line := range map[string]string{
		"parentheses": strings.Repeat("(", 100_000),
		"conditions":  strings.Repeat("if a==a ", 10_000) + "npm i a",
		"calls":       strings.Repeat("call ", 10_000) + "npm i a",
		"arithmetic":  "set /a n=" + strings.Repeat("-(", 100_000),
		"doubling":    "set a=x\n" + strings.Repeat("set a=%a%%a%\n", 60),
	} {
		if !reachedLimit(runBare(line, trace.Cmd)) {
			t.Errorf("%s: no limit was reached", name)
		}
	}
}

func BenchmarkCmd(b *testing.B) {
	for b.Loop() {
		runBare(`cd /d web && set "CI=1" && npm install --save-exact left-pad >nul 2>&1`, trace.Cmd)
	}
}
