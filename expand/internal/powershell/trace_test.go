package powershell_test

import (
	"slices"
	"strings"
	"testing"

	"curfew/expand"
	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

func last(t *testing.T, line string) (command *trace.Command, dir string) {
	t.Helper()
	options := tracetest.Table{Shell: trace.PowerShell}.Options(t)
	commands := expand.Run(line, options).Commands
	if len(commands) == 0 {
		t.Fatalf("%s: nothing is traced", line)
	}
	return commands[len(commands)-1], options.Dir
}

func TestCmdletsAreTracedInFull(t *testing.T) {
	for line, want := range map[string]string{
		`ri ~\a, b -r -fo -ea 0`:                     "Remove-Item -Recurse -Force -ErrorAction 0 -Path /home/ada/a b",
		`del -Recurse:$false -LP a`:                  "Remove-Item -LiteralPath a",
		`$o = @{ Path = 'a'; rec = $true }; rd @o`:   "Remove-Item -Path a -Recurse",
		`'a' | rm –r`:                                "Remove-Item -Recurse -Path a",
		`gci $HOME | ri -r`:                          "Remove-Item -Recurse -Path /home/ada/…",
		`rm -rf a`:                                   "rm -rf a",
		`sc .\a.json '{}'`:                           "Set-Content -Path ./a.json -Value {}",
		`ri env:\A`:                                  "Remove-Item -Path Env:A",
		`Install-Module Pester -Scope AllUsers`:      "Install-Module -Scope AllUsers Pester",
		`[System.IO.Directory]::Delete('a', $true)`:  "[io.directory]::Delete a True",
		`(gi $HOME).Delete($true)`:                   ".Delete /home/ada True",
		`Microsoft.PowerShell.Management\Get-Item a`: "Get-Item -Path a",
	} {
		command, _ := last(t, line)
		if got := trace.Join(command.Args, " ").String(); got != want || command.Builtin == (line == "rm -rf a") {
			t.Errorf("%s: got %s (builtin: %t), want %s", line, got, command.Builtin, want)
		}
	}
}

func TestParametersKeepTheirPatterns(t *testing.T) {
	for line, want := range map[string]string{
		`ri dist\* -r`:                     "dist/*",
		`ri -LiteralPath dist\*`:           "",
		`gci / -Filter *.log | ri`:         "/*.log",
		`gci /a | ? Length -gt 1 | ri`:     "",
		`gci /a | % { ri $_.FullName -r }`: "/a/*",
	} {
		command, _ := last(t, line)
		if paths, _ := command.Parameter("path", "LiteralPath"); len(paths) != 1 || paths[0].Pattern != want {
			t.Errorf("%s: got %#v, want the pattern %q", line, paths, want)
		}
	}
}

func TestWhatSurroundsACommand(t *testing.T) {
	const line = `.venv/Scripts/Activate.ps1; 'text' | npm i $x 2>>err.log &`
	command, dir := last(t, line)
	variables := slices.Collect(command.Env.Variables())
	if len(variables) != 1 || variables[0].Name != "VIRTUAL_ENV" || !variables[0].Values[0].Is(dir+"/.venv") {
		t.Errorf("the environment is %v", variables)
	}
	if !command.Background || !command.Stdin.Is("text\n") || command.Redirects[0].Mode != trace.Append {
		t.Errorf("got %+v", command)
	}
	if hole := command.Args[2].Hole(); hole.Span.Start != strings.Index(line, "$x") || hole.Cause != "the variable x" {
		t.Errorf("the hole is %+v", hole)
	}
	if command, _ = last(t, "Start-Process npm -Wait"); command.Background || !slices.Equal(command.Via(), []string{"start-process"}) {
		t.Errorf("got %+v", command)
	}
}

func TestGrowthMeetsALimit(t *testing.T) {
	options := tracetest.Table{Shell: trace.PowerShell}.Options(t)
	for _, line := range []string{
		strings.Repeat("(", 100_000),
		strings.Repeat("!", 100_000) + "1",
		"$a" + strings.Repeat(".b", 100_000),
		strings.Repeat("$a=", 100_000) + "1",
		"$a = 'ab'" + strings.Repeat("; $a += $a", 64),
		"$a = 1" + strings.Repeat("; $a = $a, $a", 64),
		"$a = $b" + strings.Repeat(`; $a = "$a$a"`, 64),
	} {
		if gaps := expand.Run(line, options).Gaps; len(gaps) != 1 || gaps[0].Kind != trace.LimitReached {
			t.Errorf("%.30s: got %v", line, gaps)
		}
	}
}

func TestALongScriptIsReadToItsEnd(t *testing.T) {
	const lines = `$files = Get-ChildItem $dir | Where-Object { $_.Length -gt 1kb } | Sort-Object Name
if ($files.Count -gt 0) { $mode = 'some' } else { $mode = 'none' }
foreach ($file in $files) { Write-Host "$mode $($file.Name)" }
try { git status } catch { Write-Warning $_ }
`
	tracetest.Table{
		Shell: trace.PowerShell, Files: map[string]string{"long.ps1": strings.Repeat(lines, 1250) + "npm i a"},
		Cases: []tracetest.Case{{Line: "./long.ps1", Want: "npm i a"}},
	}.Check(t)
}
