package expand_test

import (
	"testing"

	"curfew/expand"
	"curfew/expand/trace"
)

func FuzzPowerShell(f *testing.F) {
	for _, seed := range []string{
		"$p = 'a', \"b$(1 + 0x2)`u{6e}\"; n`pm i @p $p[-1].Trim() -t:$p ‘c’ –D --% %X% \"d e\"\n<# a #> @\"\n$p\n\"@ | iex",
		`function f { [CmdletBinding()] param([Alias('n')][ValidateSet(1)][int]$x = 2, [switch]$s) process { return $x } }; 1 | f -n 010 -s:$true`,
		`:o foreach ($i in 1..3) { switch -regex ($i) { '(?<a>\d)' { continue o } default { break } } }; do { $i-- } until ($i -le 0)`,
		`trap { continue }; try { throw 'a' } catch [IO.IOException] { exit } finally { $a ??= $b ? 1.5kb : -not $c }`,
		`$h = [ordered]@{ a = @(1; 2) }; $h.a[0] += 1; $h.Remove('a'); $h.GetEnumerator() | ? Key -like a* | % { '{0}' -f $_ } | select -f 1`,
		`si Env:\A 1; rni env:A B; ni alias: -n x -va npm; pushd ~\w*; cd -; gci -r | ri; 'a' > x.ps1; . .\x; ipmo ./x.psm1`,
		`saps cmd '/c', "npm i a&b" -wo . ; pwsh -e bgBwAG0A; [Diagnostics.Process]::Start('npm', ('a', 'b')); wsl wslpath -u C:\a &`,
		`class A { static [void] M($x) { & $x } }; [A]::M({ $y }.GetNewClosure()); 'a-b' -replace '(a)', '${1}$&' -split '-', 2 -join [char]97`,
		`$l = [Collections.ArrayList]@(); $l.Insert(0, 'a'.PadLeft(2, 'b').Substring(1)); $l | Add-Member x 1; $ExecutionContext.InvokeCommand.ExpandString('$l')`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		checkTrace(t, line, func() *trace.Trace { return expand.Run(line, onWindows(bareDisk{}, trace.PowerShell, `C:\work`)) })
	})
}

func BenchmarkPowerShell(b *testing.B) {
	for b.Loop() {
		runBare(`git status; Get-ChildItem -Force | Select-Object -First 20`, trace.PowerShell)
	}
}
