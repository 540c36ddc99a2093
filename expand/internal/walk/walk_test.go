package walk_test

import (
	"fmt"
	"strings"
	"testing"

	"curfew/expand"
	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

func TestBranches(t *testing.T) {
	tracetest.Table{Files: map[string]string{"web/": ""}, Cases: []tracetest.Case{
		{Line: `true || npm i a; false && npm i b`, Want: "npm i a; npm i b"},
		{Line: `if x; then P=a; elif y; then P=b; else P=c; fi; npm i $P`, Want: "npm i a; npm i b; npm i c"},
		{Line: `x && P=a || P=b; npm i $P $P`, Want: "npm i a a; npm i b b"},
		{Line: `P=a; (P=b); P=c | x; P=d & npm i $P`, Want: "npm i a"},
		{Line: `cd web || npm i a; npm i b`, Want: "npm i a in web; npm i b in web"},
		{Line: `cd missing; npm i a`, Want: "npm i a in missing; npm i a"},
		{Line: `cd missing || exit; npm i a`, Want: "npm i a in missing"},
		{Line: `npm i "$(cd web && pwd)"`, Want: "npm i web"},
		{Line: `exit; npm i a`},
		{Line: `(exit); return; npm i a`, Want: "npm i a"},
		{Line: `$SUDO npm i a`, Want: "npm i a; unknown program"},
	}}.Check(t)
}

func TestTooManyValuesBecomeAHole(t *testing.T) {
	var line strings.Builder
	line.WriteString("P=0")
	for i := 1; i < 20; i++ {
		fmt.Fprintf(&line, "; x && P=%d", i)
	}
	options := tracetest.Table{}.Options(t)
	got := tracetest.Render(expand.Run(line.String()+"; npm i $P", options), options.Dir)
	if strings.Count(got, "npm") != 17 || !strings.HasSuffix(got, "npm i …") {
		t.Errorf("want 16 known values and then a hole, got %s", got)
	}
}

func TestLoopsAndRecursion(t *testing.T) {
	tracetest.Table{Cases: []tracetest.Case{
		{Line: `for p in a b; do npm i $p; done`, Want: "npm i a; npm i b"},
		{Line: `for p in a b; do npm i $p; break; done`, Want: "npm i a"},
		{Line: `for x in 1 2; do for p in a b; do continue 2; done; npm i c; done; npm i $p`, Want: "npm i a"},
		{Line: `for p in a $X; do npm i "$p"; done`, Want: "npm i a; npm i …"},
		{Line: `P=a; while x; do npm i $P; P=b; done`, Want: "npm i a; npm i b"},
		{Line: `P=a; while x; do P=${P}a; done; npm i $P`, Want: "npm i a; npm i aa; npm i aaa; npm i …"},
		{Line: `for i in {1..100000}; do sh -c "sleep $i"; done`},
		{Line: `f() { f; npm i a; }; f`, Want: "npm i a"},
		{Line: `f() { npm i $1; f ${1}a; }; f a`, Want: "npm i a; npm i aa; npm i aaa; npm i aaaa; npm i …"},
		{Line: `P=a; f() { x || return; local P=b; }; f; npm i $P`, Want: "npm i a"},
		{Line: `P=a; f() { x || local P; P=b; }; f; npm i $P`, Want: "npm i a; npm i b"},
	}}.Check(t)
}

func TestDescriptors(t *testing.T) {
	tracetest.Table{Cases: []tracetest.Case{
		{Line: `{ echo npm; echo x >&2; echo y >/dev/null; } | xargs -I% % i a`, Want: "npm i a"},
		{Line: `{ echo -n 'npm '; echo i a >&2; } 2>&1 | sh`, Want: "npm i a"},
		{Line: `exec 3<<<'npm i a'; sh <&3`, Want: "npm i a"},
		{Line: `sh /dev/fd/4 4<<<'npm i a'`, Want: "npm i a"},
		{Line: `echo x | { exec <<<'npm i a'; bash /dev/stdin; }`, Want: "npm i a"},
		{Line: `(exec >s.sh; echo npm i a); sh s.sh`, Want: "npm i a"},
		{Line: `echo 'xnpm i a' | { head -c 1; sh; }`, Want: "unknown script"},
		{Line: `echo npm i a > >(sh)`, Want: "piped script"},
	}}.Check(t)
}

func TestScripts(t *testing.T) {
	tracetest.Table{
		Files: map[string]string{
			"add.sh":     "#!/usr/bin/env -S bash -e\nnpm i \"$@\"\n",
			"crlf.sh":    "\ufeffif x; then\r\n  npm i a\r\nfi\r\n",
			"vague.sh":   "eval \"$CODE\"\nnpm i $X\n",
			"self.sh":    "case $1 in one) sh \"$0\" two ;; two) npm i a; sh \"$0\" two ;; esac\n",
			"options.sh": "while [ $# -gt 0 ]; do case $1 in -p) P=$2; shift ;; esac; shift; done\nnpm i $P\n",
			"strict.sh":  "set -e\ncd missing\nnpm i a\n",
			"bin/tool":   "cd \"$(dirname \"$0\")/..\" && npm i a\n",
			"tool.py":    "#!/usr/bin/python3\nnpm i a\n",
		},
		Cases: []tracetest.Case{
			{Line: `./add.sh a; sh add.sh b; . add.sh c`, Want: "npm i a; npm i b; npm i c"},
			{Line: `cat crlf.sh | bash; bash <crlf.sh`, Want: "npm i a"},
			{Line: `sh vague.sh`, Want: "npm i …; unknown script on disk"},
			{Line: `sh self.sh one`, Want: "npm i a"},
			{Line: `sh options.sh -v -p a`, Want: "npm i a"},
			{Line: `bash strict.sh`, Want: "npm i a in missing"},
			{Line: `PATH=$PWD/bin:$PATH tool`, Want: "npm i a"},
			{Line: `./tool.py; sh missing.sh; "$D/missing.sh"; make-script >s.sh; sh s.sh`},
			{Line: `echo 'npm i b' >add.sh; sh add.sh a`, Want: "npm i b"},
			{Line: `echo 'npm i b' >>add.sh; sh add.sh a`, Want: "npm i a; npm i b"},
			{Line: `x && echo 'npm i b' >add.sh; sh add.sh a`, Want: "npm i b; npm i a"},
			{Line: `cp add.sh c.sh; sh c.sh a`, Want: "npm i a"},
			{Line: `sed -i s/x/y/ add.sh; sh add.sh a`, Want: "npm i a; unknown script on disk; unknown program on disk"},
			{Line: `echo "$X" >s.sh; sh s.sh`, Want: "unknown script"},
			{Line: `bash "$X"`, Want: "unknown script"},
			{Line: `sh -c "npm i a; ls $X"`, Want: "npm i a; unknown script"},
			{Line: `. missing.sh; npm i a`, Want: "npm i a; npm i a in …"},
			{Line: `sh -c 'npm i a &>b c'`, Want: "npm i a c; npm i a"},
		},
	}.Check(t)
}

// Each function calls two earlier ones, so there are far too many paths to follow.
func TestALongScriptIsReadToItsEnd(t *testing.T) {
	var script strings.Builder
	script.WriteString("f0() { :; }; f1() { :; }\n")
	for i := 2; i < 40; i++ {
		fmt.Fprintf(&script, "f%d() { x && V=%d; f%d \"$V\"; f%d; }\n", i, i, i-1, i-2)
	}
	script.WriteString("f39\nfor p in a b; do npm i $p; done\n")
	tracetest.Table{
		Files: map[string]string{"long.sh": script.String()},
		Cases: []tracetest.Case{{Line: "bash long.sh", Want: "npm i a; npm i b"}},
	}.Check(t)
}

func TestLimitsKeepWhatWasFound(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("x $(", depth) + "npm i b" + strings.Repeat(")", depth) }
	tracetest.Table{Cases: []tracetest.Case{
		{Line: "npm i a\n" + nested(190), Want: "npm i a; npm i b"},
		{Line: "npm i a\n" + nested(201), Want: "npm i a; limit"},
		{Line: "npm i a; x " + strings.Repeat("{a,b}", 30), Want: "npm i a; limit"},
		{Line: "npm i a #" + strings.Repeat("x", 1<<20), Want: "limit"},
	}}.Check(t)
}

func TestLauncher(t *testing.T) {
	launcher := func(command *trace.Command) []trace.Launch {
		if command.Program() != "runner" {
			return nil
		}
		script, dir := trace.Text(`runner; npm i $FROM`), trace.Text("/web")
		return []trace.Launch{{
			Script: &script, Args: command.Args[1:], Dir: &dir, Origin: trace.Origin{File: "tasks.json", OnDisk: true},
			Env: []trace.Assignment{{Name: trace.Text("FROM"), Value: trace.Text("a")}},
		}}
	}
	tracetest.Table{Launcher: launcher, Cases: []tracetest.Case{
		{Line: `runner "b'; npm i c" "$X"`, Want: "npm i a in /web; npm i a b'; npm i c … in /web"},
	}}.Check(t)
}
