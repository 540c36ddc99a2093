package expand_test

import (
	"io/fs"
	"testing"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// bareDisk has only the working directory, so that no input reads this machine's files.
type bareDisk struct{}

func (bareDisk) Kind(path string) host.Kind {
	if path == "/" || path == "/project" {
		return host.Dir
	}
	return host.Missing
}

func (bareDisk) ReadText(string, int) (string, error) { return "", fs.ErrNotExist }
func (bareDisk) ReadDir(string) ([]string, error)     { return nil, nil }
func (bareDisk) RealPath(path string) (string, error) { return path, nil }

func runBare(line string, shell trace.Shell) *trace.Trace {
	machine := host.Host{Files: bareDisk{}, Env: []string{"HOME=/project"}, OS: "linux"}
	return expand.Run(line, expand.Options{Shell: shell, Host: machine, Dir: "/project"})
}

func FuzzRun(f *testing.F) {
	for i, seed := range []string{
		`p=a; for x in {1..3} "${p:-b}"; do npm i ${x/1/$p}$((x*2)) ${p:0:1}; done`,
		`a=(x [5]=y); declare -A m=([k]=v); declare -n r=a; echo "${r[@]:1:2}" ${!m[@]} ${#a} ${a^^} ${a@Q}`,
		"alias s='sudo ' i='npm i'\ns i x; hash -p /bin/npm n; n i y",
		`f() { local v=$1; shift; eval "$v" '"$@"'; return 1; }; f npm i x || trap 'cd -' EXIT`,
		"cat >s.sh <<-E\n\tnpm i \\$1 $(printf '%5s%d' a 1)\n\tE\nbash s.sh x | sh; . ./s.sh",
		`mkdir -p a/b; cd -P a; pushd b; pushd +1; popd -n; CDPATH=/ cd project; ls [a-c]* ~+ ~1`,
		`IFS=, read -ra a <<<'x,y'; mapfile -t b < <(echo z); printf -v c %q "$a"; getopts a: o -ab; set -ef -- $c`,
		`env -iS'-C a X=1 npm i' x; timeout -k1 2 xargs -I{} sh -c 'npm i {}' <<<y; find . -exec su -c {} \;`,
		`while read x; do case $x in a*) break 2;& *) ((i++, j<<=2));; esac; [[ $x =~ (a) ]] && continue; done 3>&1 >&3-`,
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(1+i%3))
	}
	f.Fuzz(func(t *testing.T, line string, shell uint8) {
		dialect := []trace.Shell{trace.Bash, trace.POSIX, trace.AnySh, trace.Zsh}[shell%4]
		checkTrace(t, line, func() *trace.Trace { return runBare(line, dialect) })
	})
}

// checkTrace checks what holds for the reading of any line.
func checkTrace(t *testing.T, line string, read func() *trace.Trace) {
	t.Helper()
	result := read()
	within := func(what string, span trace.Span) {
		if span.Start < 0 || span.Start > span.End || span.End > len(line) {
			t.Fatalf("%s covers %v of %d bytes", what, span, len(line))
		}
	}
	for _, command := range result.Commands {
		within("a command", command.Span)
		for _, arg := range command.Args {
			within("a word", arg.Span)
		}
	}
	for _, gap := range result.Gaps {
		if within("a gap", gap.Span); gap.Cause == "" {
			t.Fatal("a gap has no cause")
		}
	}
	if again := read(); len(again.Commands) != len(result.Commands) || len(again.Gaps) != len(result.Gaps) {
		t.Fatal("a second reading differs")
	}
}
