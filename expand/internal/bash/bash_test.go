package bash_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// A reading pins what a line may hand to the program x. Each start of x is its
// arguments joined by commas, then its directory if that has changed, then the
// variable V if that is exported. Starts are sorted and joined by " | ", and a
// gap adds "gap".
type reading struct{ line, want string }

// newHome returns a home directory with a.txt, b.txt, web, and link, which leads to lib/deep.
func newHome(t *testing.T) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	for _, fault := range []error{
		err, os.MkdirAll(home+"/lib/deep", 0o755), os.Mkdir(home+"/web", 0o755), os.Symlink("lib/deep", home+"/link"),
		os.WriteFile(home+"/a.txt", nil, 0o644), os.WriteFile(home+"/b.txt", nil, 0o644),
	} {
		if fault != nil {
			t.Fatal(fault)
		}
	}
	return home
}

func spell(command *trace.Command, home string) string {
	var b strings.Builder
	b.WriteString(trace.Join(command.Args[1:], ",").String())
	if !command.Dir.Is(home) {
		b.WriteString(" in " + command.Dir.String())
	}
	for variable := range command.Env.Variables() {
		if variable.Name == "V" && len(variable.Values) > 0 {
			if b.WriteString(" V=" + trace.Join(variable.Values, "/").String()); !variable.Certain {
				b.WriteString("?")
			}
		}
	}
	return strings.ReplaceAll(b.String(), home, "~")
}

func check(t *testing.T, shell trace.Shell, readings []reading) {
	t.Helper()
	home := newHome(t)
	options := expand.Options{Shell: shell, Dir: home, Host: host.Host{Files: host.Disk{}, Env: []string{"HOME=" + home}, OS: "linux"}}
	for _, r := range readings {
		result := expand.Run(r.line, options)
		var got []string
		for _, command := range result.Commands {
			if command.Program() == "x" {
				got = append(got, spell(command, home))
			}
		}
		slices.Sort(got)
		if got = slices.Compact(got); len(result.Gaps) > 0 {
			got = append(got, "gap")
		}
		if diff := cmp.Diff(r.want, strings.Join(got, " | ")); diff != "" {
			t.Errorf("%q (-want +got):\n%s", r.line, diff)
		}
	}
}

func TestWords(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`x 'a b' "c"\ d $'\x65' ""`, "a b,c d,e,"},
		{`x {a,b}{1..2} {03..7..2} {a}`, "a1,a2,b1,b2,03,05,07,{a}"},
		{`x ~ ~/a "~" v=~:~ ~+`, "~,~/a,~,v=~:~,~"},
		{`x *.txt '*'.txt none* [!a].txt`, "a.txt,b.txt,*.txt,none*,b.txt"},
		{`GLOBIGNORE=a.txt; x *.txt`, "…"},
		{`x $(echo a b) "$(printf '%s\n\n' c)" $(y)`, "a,b,c,…"},
		{`x "$(printf '%s-%s' $(y) b)"`, "…"},
		{`n=2; x $((n ** 3 + 16#a)) $((n++, n)) $[n > 2 ? 1 : 0]`, "18,3,1"},
		{`x $OUTSIDE "a${OUTSIDE}b"`, "…,a…b"},
	})
}

func TestParameters(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`v=; x ${v:-a b} "${v-c}" ${v:+d} ${v:=e} $v`, "a,b,,e,e"},
		{`v=a.b.c; x ${v#*.} ${v##*.} ${v%.*} ${v%%.*} ${#v}`, "b.c,c,a.b,a,5"},
		{`v=abab; x ${v/a/c} ${v//a} ${v/#a/c} ${v/%b/c} ${v:1:2} ${v: -1}`, "cbab,bb,cbab,abac,ba,b"},
		{`v=abc; x ${v^} ${v^^} ${v^^[ac]} ${v@U}`, "Abc,ABC,AbC,ABC"},
		{`v=A; shopt -s nocasematch; x ${v/a/b}`, "…"},
		{`v=w; w=a; x ${!v}`, "a"},
		{`set -- a 'b c'; x "$@" $* "$*" "${@:2}" $#`, "a,b c,a,b,c,a b c,b c,2"},
		{`set -- a b; IFS=-; v=$* w=$@; x "$v" "$w"`, "a-b,a b"},
		{`IFS=' ,'; v=' a , b,,c,'; x $v`, "a,b,,c"},
		{`a=([3]=c [1]=a b); x "${a[@]}" ${!a[*]} ${a[-1]} ${#a[@]}`, "a,b,c,1,2,3,c,3"},
		{`a=(v=~/b); x "${a/\~/tilde}"`, "v=tilde/b"},
		{`v='$w'; w=a; x ${v@P}`, "a"},
		{`declare -A m=([k]=a); m[l m]=b; x ${m[k]} ${m[l m]}`, "a,b"},
		{`[[ left-pad =~ ^(.*)-(.*)$ ]]; x "${BASH_REMATCH[@]}"`, "left-pad,left,pad"},
		{`[[ $OUTSIDE =~ (.*) ]]; x "${BASH_REMATCH[1]}"`, "…"},
	})
}

func TestVariables(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`V=1 x a; x b; V=2; x c; export V; x d; unset V; x e`, "a V=1 | b | c | d V=2 | e"},
		{`set -a; V=1; x a`, "a V=1"},
		{`set -k; x a V=1`, "a V=1"},
		{`set -o posix; V=1 :; x a`, "a V=1"},
		{`declare -n r=V; r=1 x a; x b`, "a V=1 | b"},
		{`declare -n r; for r in a b; do r=1; done; x $a $b`, "1,1"},
		{`v=a; f() { local v=b; x $v; }; f; x $v`, "a | b"},
		{`v=a; f() { local -I v; x $v; }; f`, "a"},
		{`f() { local -; set -a; }; f; V=1; x a`, "a V=1?"},
		{`set -a; export SHELLOPTS; bash -c 'V=1; x a'`, "a V=1"},
		{`declare -i i=1+2; declare -u u=a; x $i $u`, "3,A"},
		{`v=a; (v=b); v=c | :; x $v`, "a"},
		{`y && v=a || v=b; x $v`, "a | b"},
		{`printf -v v %s%s a b; x $v`, "ab"},
		{`read -r a b <<<'1 2 3'; read c <<<'d\ e'; x "$a" "$b" "$c"`, "1,2 3,d e"},
		{`read a b <<<'d\ e'; x "$a"`, "…"},
		{`read -r v <<<~/a:~/b; x $v`, "~/a:~/b"},
		{`mapfile -t a <<<$'b\nc'; x "${a[@]}"`, "b,c"},
		{`getopts ab: o -b c d; x $o $OPTARG $OPTIND`, "b,c,3"},
		{`getopts ab o -ab; x $o`, "…"},
		{`exec {fd}>s; echo x a >&$fd; . ./s; x $fd`, "a | …"},
	})
}

func TestNames(t *testing.T) {
	check(t, trace.Bash, []reading{
		{"shopt -s expand_aliases; alias a='x b'; a c\na d", "b,d"},
		{"alias x='x a'\nx b", "a,b | b"},
		{"v=$(alias a=x\na b)", "b"},
		{"alias a=x\nv=$(a <<E b)\n$(x c)\nE", "b | c"},
		{`hash -p /bin/x a; BASH_CMDS[b]=x; a 1; b 2`, "1 | 2"},
		{`x() { command x "$@" b; }; x a; unset -f x; x c`, "a,b | c"},
		{`env 'BASH_FUNC_f%%=() { x a; }' bash -c f`, "a"},
		{`enable -n cd; cd web; x a`, "a"},
		{`$OUTSIDE`, "gap"},
	})
}

func TestControl(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`for v in a b; do x $v; done`, "a | b"},
		{`for ((i = 0; i < 3; i++)); do x $i; done; x end$i`, "0 | 1 | 2 | end3"},
		{`set -- a b; while [ $# -gt 0 ]; do x $1; shift; done`, "a | b"},
		{`while [ a = b ]; do x a; done`, "a"},
		{`while [ a = a ]; do :; done; x a`, "a"},
		{`case a in a) x a;; b) x b;; esac`, "a | b"},
		{`x a; exit; x b`, "a"},
		{`exit 2>missing/log; x a`, "a"},
		{`shopt -s execfail; exec y; x a`, "a"},
		{"v=a\n: $((1 / 0)); v=b\nx $v", "a | b"},
		{"v=a\n: $((1 / OUTSIDE)); v=b\nx $v", "b"},
		{"readonly r=1; r=2; exit\nx a", "a"},
	})
}

func TestNestedCode(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`eval x '"a b";' x c; eval "$OUTSIDE"`, "a b | c | gap"},
		{`trap 'x $v' EXIT; v=a`, "a"},
		{`echo 'x $1' >s; . ./s a`, "a"},
		{`echo 'x a' >s; set -C; echo 'x b' >s; . ./s`, "a | b"},
		{`{ echo x a >&2; } |& sh`, "a"},
		{`printf 'read v\nexit\nx a\n' | bash`, "gap"},
		{"v=$(cat <<E\nE\nx; a)", " | gap"},
		{`v='a[$(x a)]'; : $((v))`, "a"},
		{`compgen -C x a; mapfile -tc1 -C x <<<b`, "0,b | compgen,a,"},
	})
}

func TestDirectories(t *testing.T) {
	check(t, trace.Bash, []reading{
		{`cd web; x a; cd -; x b`, "a in ~/web | b"},
		{`cd link/..; x a; cd -P link/..; x b`, "a | b in ~/lib"},
		{`cd link; env -u PWD bash -c 'cd ..; x a'`, "a | a in ~/lib"},
		{`CDPATH=~/lib; x $(cd deep)`, "~/lib/deep"},
		{`cd link; env -C . bash -c 'cd ..; x a'`, "a"},
		{`pushd web; DIRSTACK[1]=~/lib; popd; x a`, "a in ~/lib"},
		{`mkdir new; cd new; x a`, "a in ~/new"},
		{`pushd web; pushd ~/lib; x ~1; pushd +1; x a; popd; x b`, "a in ~/web | b | ~/web in ~/lib"},
		{`cd "$OUTSIDE" && x a`, "a in …"},
	})
}

func TestPOSIX(t *testing.T) {
	check(t, trace.POSIX, []reading{
		{`x {a,b} $'c'`, "{a,b},$c"},
		{`v=a; v=b :; x $v`, "b"},
		{`V=1 eval x a`, "a"},
		{`set -- a b; IFS=-; v=$@; x "$v"`, "a-b"},
		{`set -- a; echo 'x $1' >s; . ./s b`, "a"},
		{`echo ':\nx a' | dash`, "a"},
	})
	check(t, trace.AnySh, []reading{{`x {a,b}`, "a,b | {a,b}"}})
}
