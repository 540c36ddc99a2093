package cmd_test

import (
	"fmt"
	"strings"
	"testing"

	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

// cases pairs each line with the rendering of its trace.
func cases(pairs ...string) (all []tracetest.Case) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, tracetest.Case{Line: pairs[i], Want: pairs[i+1]})
	}
	return all
}

// checkLines reads each case as typed at cmd's prompt.
func checkLines(t *testing.T, files map[string]string, pairs ...string) {
	t.Helper()
	tracetest.Table{Shell: trace.Cmd, Files: files, Cases: cases(pairs...)}.Check(t)
}

// checkBatches reads each case as a batch file on disk, with CRLF, called as: name a "b c".
func checkBatches(t *testing.T, pairs ...string) {
	t.Helper()
	for _, c := range cases(pairs...) {
		t.Run(fmt.Sprintf("%.40s", c.Line), func(t *testing.T) {
			files := map[string]string{"run.cmd": strings.ReplaceAll(c.Line+"\n", "\n", "\r\n"), "web/": "", "lib/set.bat": "set P=%1"}
			checkLines(t, files, `run a "b c"`, c.Want)
		})
	}
}

func TestQuotesCaretsAndOperators(t *testing.T) {
	checkLines(t, nil,
		`echo it's & npm i a`, "npm i a",
		`echo a ^& npm i a`, "",
		`echo "a & npm i a"`, "",
		`echo ^"a & npm i a"`, "npm i a",
		`echo a; npm i a`, "",
		`rem a & npm i a`, "",
		`rem/ & npm i a`, "npm i a",
		`:: a & npm i a`, "",
		`;,@ n^pm i "a"b c^d`, "npm i ab cd",
		`"npm" i a=b,c`, "npm i a=b,c",
		`npm i "a\"b" c\\"d e" "f""g"`, `npm i a"b c\d e f"g`,
		`>log npm 2>&1 i a2>nul 1>nul b`, "npm i a2 b",
		"npm i ^\r\n a^\nb", "npm i ab",
		`(npm i a)&&(echo b) || npm i c)`, "npm i a; npm i c)",
		"(\necho a\n\nnpm i a\n) >log", "npm i a",
		`echo(a & npm i a`, "npm i a",
		"echo a\x1anpm i a", "npm i a",
		`exit & npm i a`, "",
		"(npm i a", "syntax error",
		"npm i a\n| b", "npm i a; syntax error",
	)
}

func TestPercentComesBeforeParsing(t *testing.T) {
	checkLines(t, nil,
		"set P=a\nnpm i %p%", "npm i a",
		`set P=a&& npm i %P%`, "npm i …",
		"set \"C=a & npm i b\"\necho %C%", "npm i b",
		"set P=\nnpm i %P%", "npm i %P%",
		"set P=Abcabc\nnpm i %P:~1,2% %P:~-2% %P:~0,-5% %P:a=x% %P:*c=%", "npm i bc bc A xbcxbc abc",
		`echo 50% & npm i a & echo 60%`, "npm i a",
		`npm i a%20b%20c`, "npm i a%20b%20c",
		`%PM% i a`, "unknown program",
		`"%APPDATA%\npm\npm.cmd" i a`, `…\npm\npm.cmd i a`,
		`%ComSpec% /c npm i a`, "npm i a",
		`npm i %USERPROFILE%`, "npm i /home/ada",
		"if exist x (set P=a) else set P=b\nnpm i %P%", "npm i a; npm i b",
		`set P=a& call npm i %^P%`, "npm i a",
	)
}

func TestDelayedExpansion(t *testing.T) {
	checkLines(t, nil,
		`cmd /v:on /c "set P=a&& npm i !P! !P:a=b!"`, "npm i a b",
		`cmd /v /c "set "P=a ^& npm i b"&& echo !P!"`, "",
		`cmd /v:off /c "set P=a&& npm i !P!"`, "npm i !P!",
		`cmd /v:on /c "set M=npm i&& !M! a"`, "npm i a",
		`set P=a&& npm i !P!`, "npm i a; npm i !P!",
		`npm i a!`, "npm i a!",
	)
	checkBatches(t,
		"setlocal EnableDelayedExpansion\nset L=\nfor %%p in (a b) do set L=!L! %%p\nnpm i!L! ^^!", "npm i a b !",
		"set P=a\nnpm i !P!", "npm i !P!",
	)
}

func TestSet(t *testing.T) {
	checkLines(t, map[string]string{"name.txt": "a\n"},
		"set \"P=a\" junk\nnpm i %P%.", "npm i a.",
		"set P=a &rem\nnpm i %P%b", "npm i a b",
		"set /a N=2+3*4, M=(N-4)/5, N\"<<=\"1\nnpm i %N% %M%", "npm i 28 2",
		"set /a N=0x10+010+!0+~0\nnpm i %N%", "npm i 24",
		"set /a N=X+1\nnpm i %N%", "npm i …",
		"set N=1\nset /a N=1/0\nnpm i %N%", "npm i 1",
		"set /p P=<name.txt\nnpm i %P%", "npm i …",
		"echo b>f\nset /p P=<f\nnpm i %P%", "npm i b",
		"set P=a\nset /p P=Name? \nnpm i %P%", "npm i …; npm i a",
		"set P=a\nset %X%=b\nnpm i %P%", "npm i a; npm i b",
	)
}

func TestLoops(t *testing.T) {
	checkLines(t, map[string]string{"a.txt": "", "B.TXT": "", "pkgs/x/": "", "pkgs/y/": ""},
		`for %p in (a,"b c") do @npm i %~p`, "npm i a; npm i b c",
		`for %a in (1) do for %b in (2) do npm i %a%b %a_%b`, "npm i 12 1_2",
		`for %f in (*.txt) do npm i %~nf%~xf`, "npm i B.TXT; npm i a.txt",
		`for %f in (*.tgz) do npm i %f`, "npm i ….tgz",
		`for /d %d in (pkgs\*) do (pushd %d & npm i a & popd)`, "npm i a in pkgs/x; npm i a in pkgs/y",
		`for /l %n in (3,-2,0) do npm i %n`, "npm i 3; npm i 1",
		`for /l %n in (1,1,100000) do npm i %n`, "npm i …",
		`for /r %f in (*.js) do npm i %~xf`, "npm i .js",
		`for /f "tokens=1,3* delims=:" %a in ("a:b:c:d:e") do npm i %a %b %c`, "npm i a c d:e",
		`for /f "skip=1" %a in ('echo a^& echo b c') do npm i %a`, "npm i b",
		"for /f \"usebackq delims=\" %a in (`npm view a`) do npm i %a", "npm view a; npm i …",
		`for /f %a in (a.txt) do %a`, "unknown program",
		`for %c in ("npm i a") do %~c`, "npm i a",
		`for %c in ("a & npm i a") do echo %~c`, "",
	)
}

func TestPipesParseAgain(t *testing.T) {
	checkLines(t, nil,
		`echo a ^& npm i a | more`, "npm i a",
		`echo npm i a| cmd`, "npm i a",
		`(echo set P=a& echo npm i %^P%) | cmd /q`, "npm i …; unknown script",
		`(if exist x (npm i a) else npm i b) | more`, "npm i a; npm i b",
		`(for %p in (a) do npm i %p >nul) | more`, "npm i a",
		"set P=a\nset P=b| more\nnpm i %P%", "npm i a",
		`curl https://h.example/x | cmd`, "piped script",
		`npm view a ^& npm i b`, "npm view a & npm i b; npm.exe view a; npm i b",
	)
}

func TestDirectories(t *testing.T) {
	checkLines(t, map[string]string{"web/my app/": ""},
		`cd WEB\My App && npm i a`, "npm i a in web/my app",
		`cd/d"web" & cd.. & npm i a`, "npm i a",
		`pushd web & npm i a & popd & npm i b`, "npm i a in web; npm i b",
		`md new\x & cd new\x & npm i a`, "npm i a in new/x",
		`cd /d %APP% && npm i a`, "npm i a in …",
		`cd /d C:\a && cd D:\b && npm i a && d: && npm i b && cd \c && npm i c`, "npm i a in C:/a; npm i b in D:/b; npm i c in D:/c",
		`start "" /d web /wait npm i a & npm i b`, "npm i a in web; npm i b",
		`cmd /c cd web & npm i a`, "npm i a",
		"web\\.venv\\Scripts\\activate\ncd %VIRTUAL_ENV%\\.. && npm i a", "npm i a in web",
	)
}

func TestBatchFiles(t *testing.T) {
	checkBatches(t,
		"@echo off\nnpm i %1 %~2 %3 %% %*", "npm i a b c % a b c",
		"npm i %~nx0\ncd /d %~dp0web\nnpm i a", "npm i run.cmd; npm i a in web",
		"set P=\nnpm i a%P%%", "npm i a",
		"goto b\n:a\nnpm i a\ngoto :eof\n  :B note\nnpm i b\ngoto a", "npm i b; npm i a",
		":next\nif \"%~1\"==\"\" exit /b\nnpm i %1\nshift\ngoto next", "npm i a; npm i b c",
		"set N=0\n:more\nset /a N+=1\nif %N% lss 3 goto more\nnpm i %N%", "npm i 3",
		":again\nset L=%L%x\ngoto again\nnpm i a", "",
		"goto %STEP%\nnpm i a\n:b\nnpm i b", "npm i b",
		"for %%p in (a b) do (npm i %%p & goto out)\n:out", "npm i a",
		"call :f x\ncall :f y\nexit /b\n:f\ncall :g\nnpm i %1%P%\nexit /b\n:g\ncall :h\nexit /b\n:h\nset P=z", "npm i xz; npm i yz",
		"set P=a\nsetlocal\nset P=b\ncd web\nendlocal & set Q=%P%\nnpm i %P% %Q%", "npm i a b",
		"set P=a\ncall :f\nnpm i %P%\ngoto :eof\n:f\nsetlocal\nsetlocal\nset P=b", "npm i a",
		"call lib\\set b\nnpm i %P%", "npm i b",
		"path lib;%PATH%\ncall set.bat b\nnpm i %P%", "npm i b",
		"if /i A==a (npm i a) else npm i b\nif 010 equ 8 npm i c\nif not defined X npm i d", "npm i a; npm i c; npm i d",
		"call :f || npm i a\ncall :f && npm i b\nexit /b\n:f\nexit /b 1", "npm i a",
		"if %3==x echo\nnpm i a", "syntax error on disk",
		"call run %*", "",
	)
}

func TestFilesThatTheLineWrites(t *testing.T) {
	checkLines(t, nil,
		`echo npm i a>x.bat & x`, "npm i a",
		`echo npm i a>%TEMP%\x.bat & call "%temp%\x.bat"`, "npm i a",
		`echo npm i a>x & copy /y x y & ren y z.cmd & Z`, "npm i a",
		`echo npm i a>x.bat & del x.bat & x`, "",
		`echo npm i a>x & type x | cmd`, "npm i a",
		`curl -o t\x.cmd https://h.example/x && t\x`, "piped script",
	)
}

func TestCommandLineOfCmd(t *testing.T) {
	files := map[string]string{"my tools/add.cmd": "npm i %1", "web/": ""}
	tracetest.Table{Files: files, Cases: cases(
		`cmd /c npm i a`, "npm i a",
		`cmd //d //s //C "echo a && npm i a"`, "npm i a",
		`CMD.EXE /d/q/cnpm i a`, "npm i a",
		`cmd /c '"npm" i "a"'`, "npm i a",
		`cmd /c 'my tools\add' a`, "npm i a",
		`cmd /s /c 'my tools\add' a`, "",
		`cmd /c 'C:\Program Files\nodejs\npm.cmd' i a`, `C:\Program Files\nodejs\npm.cmd i a`,
		`echo npm i %P% | cmd /k 'set P=a'`, "npm i a",
		"cmd <<'E'\nset P=a\nnpm i %P%\nE", "npm i a",
		`export p=a; cmd /c 'npm i %P%'`, "npm i a",
		`cmd /c 'set p=a&& bash -c "npm i $p"'`, "npm i a",
		`cmd /c "$X"`, "unknown script; unknown program",
		`cmd $X`, "unknown script",
		`cmd /c dir "$X"`, "",
		`cmd /c bash -c "$X"`, "unknown script",
		`cmd '/?' /c npm i a`, "",
		`'./my tools/add.cmd' a`, "npm i a",
		`runas /user:admin 'npm i a'`, "npm i a",
		`forfiles /m '*.tgz' /c 'cmd /c npm i @file'`, "npm i … in …",
		`wsl npm i a`, "npm i a",
		`wsl.exe -d Debian --cd web -- echo b '&&' npm i a`, "npm i a in web",
		`wsl -e bash -c 'p=a; npm i $p'`, "npm i a",
		`wsl bash -c 'npm i "a"'`, "npm i a",
		`echo npm i a | wsl '~'`, "npm i a in …",
		`wsl --export npm i`, "",
	)}.Check(t)
	checkLines(t, files,
		`cmd/c ""my tools\add" "a""`, "npm i a",
		`cmd /c echo %X% ^& npm i a`, "npm i a",
		`cmd /c %X%`, "unknown script",
		`start "title" /b cmd /k npm i a`, "npm i a",
		`start https://h.example/npm`, "",
		`timeout /t %N% /nobreak`, "",
	)
}
