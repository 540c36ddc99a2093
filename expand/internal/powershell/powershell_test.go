package powershell_test

import (
	"strings"
	"testing"

	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

// check reads a table with a line, an arrow and the rendering of its trace in
// each row. In a line, ´ is a backtick and ⏎ a line end.
func check(t *testing.T, files map[string]string, rows string) {
	t.Helper()
	table := tracetest.Table{Shell: trace.PowerShell, Files: files}
	for row := range strings.Lines(strings.TrimSpace(rows)) {
		line, want, _ := strings.Cut(strings.NewReplacer("´", "`", "⏎", "\n").Replace(row), "→")
		table.Cases = append(table.Cases, tracetest.Case{Line: strings.TrimSpace(line), Want: strings.TrimSpace(want)})
	}
	table.Check(t)
}

func TestArgumentsOfPrograms(t *testing.T) {
	check(t, nil, `
		n´pm i ‘a b’ “c” d'e'"f"               → npm i a b c def
		$p = 'a'; npm i $p $p/b "$p.c" --x=$p  → npm i a a/b a.c --x=a
		npm i $null @() ('a', 'b') (1 + 2)     → npm i a b 3
		npm i a, b                             → npm i a b; npm i a, b
		npm -Da.b -c:'d' ~/e                   → npm -Da .b -c:d /home/ada/e
		$h = @{ tag = 'a' }; npm i @h          → npm i -tag:a
		$env:P = 'a'; npm --% i %P% "b c" $d;  → npm i a b c $d;; npm i a "b c" $d;
		npm i $env:P $undefined                → npm i … …
		npm i 'a" "b'                          → npm i a" "b; npm i a b
		& $tool i a                            → unknown program
		& "$dir\npm.cmd" i a                   → …\npm.cmd i a
		& (Get-Command npm).Source i a         → …/npm i a
		git show stash@{0}; echo npm i a       →
		npm i a; if (                          → syntax error`)
}

func TestAShimReadsItsArgumentsAgain(t *testing.T) {
	check(t, nil, `
		yarn 'a&npm' i b      → npm i b
		yarn 'a & npm' i b    →
		yarn.exe 'a&npm' i b  →
		pip 'a&npm' i b       →`)
}

func TestExpressions(t *testing.T) {
	check(t, nil, `
		npm ('a' + 1) (1 + '2') ('ab' * 2) (7 % 4 * 2 - 1)        → npm a1 3 abab 5
		npm ('{1}{0}{{' -f 'a', 'b') (('a', 'b') -join '-')       → npm ba{ a-b
		npm ('aXb' -replace 'x(.)', '$1$1') ('a,b' -split ',')    → npm abb a b
		npm (-join 'cba'[-1..-3]) ([char]97) ([string](1, 2))     → npm abc a 1 2
		npm ' a '.Trim() 'abc'.Substring(1).ToUpper()             → npm a BC
		npm ($null ?? 'a') (1 -lt 2 ? 'b' : 'c') ('a', 'b' -ne 'a') → npm a b b
		$a, $b = 1, 2, 3; $a++; $b += 4; npm $a $b                → npm 2 2 3 4
		$h = @{ a = @{ b = 1 } }; $h.a['c'] = 2; npm $h.a.b $h.a.c → npm 1 2
		$a = @{ x = 1 }; $b = $a; $b.x = 2; npm $a.x              → npm 1; npm 2
		$l = [Collections.ArrayList]@(); [void]$l.Add('a'); npm $l → npm a
		if ('a1' -match '\d') { npm $Matches[0] }                 → npm 1
		$p = 'a'; $p = ('b', [int]'x')[0]; npm $p                 → npm a; npm b
		iex ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('bnBtIGE='))) → npm a
		$ExecutionContext.InvokeCommand.ExpandString('$(npm a)')  → npm a`)
}

func TestControlFlow(t *testing.T) {
	check(t, nil, `
		if ($false) { npm a } elseif (npm b) { npm c } else { npm d }   → npm a; npm b; npm c; npm d
		$p = if ($x) { 'a' } else { 'b' }; npm $p                       → npm a; npm b
		foreach ($p in 'a', 'b') { npm $p }; foreach ($p in @()) { npm c } → npm a; npm b; npm c
		:o foreach ($p in 1, 2) { foreach ($q in 3, 4) { npm $p $q; continue o } } → npm 1 3; npm 2 3
		foreach ($p in 1, 2) { 3, 4 | % { npm $p $_; break } }          → npm 1 3
		for ($i = 0; $i -lt 3; $i++) { npm $i }                         → npm 0; npm 1; npm 2
		do { $p = 'a' } until ($x); npm $p                              → npm a
		switch ('a') { a { $p = 1 } default { $p = 2 } }; npm $p        → npm 1; npm 2
		try { git x; $p = 1 } catch { $p = 2 }; npm $p                  → npm 1; npm 2
		function f { try { return } finally { $script:p = 1 } }; f; npm $p → npm 1
		trap { npm a; continue }; npm b                                 → npm b; npm a
		exit; npm a                                                     →
		class A { [void] M() { npm a } }                                → npm a`)
}

func TestFunctionsScopesAndAliases(t *testing.T) {
	check(t, nil, `
		function f($Name, [switch]$Dev) { npm $Name $Dev $args }; f -d a b    → npm a True b
		function f { param([Alias('x')]$Name = 'a') npm $Name }; f; f -X:b    → npm a; npm b
		function f { npm @args }; f i -D a                                    → npm i -D a
		function f($a, $b) { npm $b }; $h = @{ b = 1 }; f @h; f @other        → npm 1; npm …
		function f { 'a'; return 'b'; 'c' }; npm (f)                          → npm a b
		filter f { npm $_ }; 1, 2 | f                                         → npm 1; npm 2
		function f { param([Parameter(ValueFromPipeline)]$p) process { npm $p } }; 1, 2 | f → npm 1; npm 2
		$p = 1; & { $p = 2 }; npm $p; . { $p = 3 }; npm $p; & { $global:p = 4 }; npm $p → npm 1; npm 3; npm 4
		function f($n) { npm $n; f ($n + 1) }; f 1                            → npm 1; npm 2; npm 3; npm 4; npm …
		function npm { }; npm a                                               →
		sal n npm; n a; Set-Item alias:m npm; m b; $function:g = 'npm c'; g   → npm a; npm b; npm c
		Set-Alias $name npm                                                   → unknown program
		sv p a; npm (gv p -ValueOnly) $variable:p                             → npm a a`)
}

func TestPipelines(t *testing.T) {
	check(t, nil, `
		'a', 'b' | ? { $_ -ne 'a' } | % { npm $_ }                   → npm b
		1..5 | select -Skip 1 -First 2 | % { npm b } { npm $_ } { npm e } → npm b; npm 2; npm 3; npm e
		('a', 'b').ForEach({ npm $_ })                               → npm a; npm b
		gc list | % { npm $_ }                                       → npm …
		gci | Format-Table @{ e = { npm a } }                        → npm a
		1 | % { $p = 'a'; 1; $p = 'b' } | % { npm $p }               → npm b; npm a
		$p = 'a'; 1, 2 | % { npm $p; 1 } | % { $p = 'b' }            → npm a; npm b
		$p = 0; 1, 2 | % { $null = npm $p; $_ } | % { $p = $_ }      → npm 0; npm 2; npm 1
		'npm a' | bash; 'npm b' > x.ps1; ./x.ps1                     → npm a; npm b`)
}

func TestNestedCode(t *testing.T) {
	check(t, map[string]string{"web/": ""}, `
		iex 'npm a'; 'npm b' | iex; & ([scriptblock]::Create('npm c'))   → npm a; npm b; npm c
		icm { npm $args } -ArgumentList a; Start-Job { npm b }           → npm a; npm b
		iex $code                                                        → unknown script
		irm example.com | iex                                            → piped script
		wget example.com | iex                                           → piped script
		iex (iwr example.com).Content                                    → piped script
		iwr example.com -OutFile a.ps1; . ./a.ps1                        → piped script
		saps npm 'a "b c"', d -WorkingDirectory web                      → npm a b c d in web
		Start-Process "http://localhost:$port"                           →
		[Diagnostics.Process]::Start('npm', 'a b')                       → npm a b
		cd web; [Diagnostics.Process]::Start('npm', 'a')                 → npm a
		$p = New-Object Diagnostics.Process; $p.StartInfo.FileName = 'npm'; $p.Start() → npm
		(New-Object -ComObject WScript.Shell).Run('npm a')               → npm a
		pwsh -nop -wd web -c npm a; powershell /ep bypass npm b          → npm a in web; npm b
		pwsh -e bgBwAG0AIABhAA==; pwsh { npm b }; 'npm c' | pwsh -       → npm a; npm b; npm c
		pwsh -cwa 'npm $args' a; pwsh -v -c npm b                        → npm a`)
}

func TestLocations(t *testing.T) {
	check(t, map[string]string{"web/src/": ""}, `
		cd web\src; npm a; cd..; npm b; sl -LiteralPath ..; npm c   → npm a in web/src; npm b in web; npm c
		pushd web; pushd src; popd; npm a; popd; popd; npm b        → npm a in web; npm b
		cd web; cd -; npm a                                         → npm a
		cd missing && npm a                                         → npm a in missing
		$back = pwd; cd web; cd $back; cd Env:; npm a               → npm a
		cd (Join-Path $PWD web src); npm a                          → npm a in web/src
		mkdir new | cd; npm a                                       → npm a in new
		cd w* && npm a; cd x* && npm b                              → npm a in web; npm b in web/x…
		.venv\Scripts\activate; . .venv\Scripts\Activate.ps1; npm a → npm a`)
}

func TestTheEnvironmentDrive(t *testing.T) {
	check(t, nil, `
		${env:A} = 1; si Env:\B 2; ni env: -n C -va 3; npm $env:a $env:B $env:C → npm 1 2 3
		$env:A = 1; cpi Env:A Env:B; rni Env:A C; npm $env:A $env:B $env:C      → npm 1 1
		cd Env:; Set-Content A 1; npm (gc env:A) (gi Env:A).Value               → npm 1 1
		[Environment]::SetEnvironmentVariable('A', 1); bash -c 'npm $A'         → npm 1`)
}

func TestScriptsOnDisk(t *testing.T) {
	check(t, map[string]string{
		"web/":        "",
		"add.ps1":     "\ufeffparam($Name, [switch]$Dev)\r\nif ($Dev) { npm -D $Name } else { npm $Name }\r\n",
		"move.ps1":    "$p = 'inner'; cd $PSScriptRoot/web; exit; npm never",
		"unknown.ps1": "& $env:TOOL",
		"lib.psm1":    "function f { npm $args }",
	}, `
		.\add.ps1 a; ./add -Dev b; pwsh -File add.ps1 -Name c -Dev:$true → npm a; npm -D b; npm -D c
		add.ps1 a                                                        →
		$p = 'outer'; .\move.ps1; npm $p                                 → npm outer in web
		. .\move.ps1; npm $p                                             → npm inner in web
		.\unknown.ps1                                                    → unknown program on disk
		Import-Module ./lib.psm1; f a                                    → npm a
		. .\missing.ps1; npm a                                           → npm a; npm a in …`)
}

func TestNumbersAndTypes(t *testing.T) {
	check(t, nil, `
		npm (1kb) (1.50) (7 / 2) (1 -shl 3) 1.10 010                     → npm 1024 1.5 3.5 8 1.10 010
		function f($v) { npm $v "a@$v" }; f 1.10                         → npm 1.10 a@1.1
		[string[]]$l = 'a'; $l = 'b'; $l += 'c'; [int]$n = 1; $n = '07'; npm $l $n → npm b c 7
		[int]$n = 1; rv n; $n = 'a'; npm $n                              → npm a
		[ValidateSet('a')]$p = 'a'; $p = 'b'; npm $p                     → npm a; npm b
		$p = 'a'; & { $p += 'b'; npm $p }                                → npm ab; npm b
		$p = 'a'; npm $p==1 ([ordered]@{ z = 'y' })[0]                   → npm a ==1 y`)
}

func TestKeptCode(t *testing.T) {
	check(t, map[string]string{"web/": "", "lib.psm1": "$p = 'inner'; function f { npm $p }"}, `
		$p = 'a'; $b = { npm $p $args }.GetNewClosure(); $p = 'b'; & $b c     → npm a c
		$p = 'outer'; ipmo ./lib.psm1; f; npm $p                              → npm inner; npm outer
		class A { static [void] M($x) { npm $x } }; cd web; [A]::M('a')       → npm a in web
		$p = 'a'; $o | Add-Member ScriptMethod M { npm $p }; $p = 'b'; $o.M() → npm b
		$p = 1; & { (gv p).Value = 2 }; npm $p                                 → npm 2`)
}

func TestWhereVersionsAndSystemsDiffer(t *testing.T) {
	check(t, map[string]string{"web/a.tgz": "", "Tools/Add.cmd": "npm %1", "Tools/Run.ps1": "npm b"}, `
		npm '' a                               → npm  a; npm a
		npm w*/*.tgz '*'                       → npm w*/*.tgz *; npm web/a.tgz *
		cd WEB && npm a                        → npm a in web
		.\TOOLS\add a; tools\run               → npm a; npm b
		$env:PATH += ";$PWD\Tools"; Run        → npm b
		npm (wsl wslpath -u 'C:\a b')          → npm /mnt/c/a b`)
}
