package argv_test

import (
	"fmt"
	"strings"
	"testing"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

const (
	spec     = `all,a verbose,v version user,u= color=? editor=~ groups,G=* pair=2`
	noptSpec = `save save-dev global registry= tag=~ loglevel= color{always} browser=?
		D>--save-dev g>--global d>--loglevel,info reg>--registry quiet>--loglevel,warn local>--no-global`
)

// words splits at blanks. "?" is a quoted hole and "*" an unquoted one.
func words(line string) []trace.Word {
	var all []trace.Word
	for field := range strings.FieldsSeq(line) {
		var b trace.Builder
		for _, r := range field {
			if r == '?' || r == '*' {
				b.AddHole(&trace.Hole{Splits: r == '*'})
			} else {
				b.AddText(string(r))
			}
		}
		all = append(all, b.Word())
	}
	return all
}

func show(line argv.Line) string {
	var parts []string
	for _, option := range line.Options {
		text := option.Name
		if option.Negated {
			text = "!" + text
		}
		if option.Unknown {
			text += "?"
		}
		if option.HasValue {
			text += "=" + option.Value.String()
		}
		parts = append(parts, text)
	}
	parts = append(parts, fmt.Sprint(line.Operands))
	if len(line.Opaque) > 0 {
		parts = append(parts, fmt.Sprint("opaque", line.Opaque))
	}
	return strings.Join(parts, " ")
}

func TestAPrefixOfAnOptionAndItsLongerKin(t *testing.T) {
	table := argv.Table{Style: argv.Optparse, Spec: `requirement= requirements-from-script= require-hashes`}
	if got, want := show(table.Parse(words("--requirem a --require b"))), "requirement=a require? [b]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParse(t *testing.T) {
	tests := []struct {
		style      argv.Style
		line, want string
	}{
		{argv.Getopt, "-av x -uroot y", "all verbose user=root [x y]"},
		{argv.Getopt, "-vu root --us=a --user -v", "verbose user=root user=a user=-v []"},
		{argv.Getopt, "--ver x --verb", "ver? verbose [x]"},
		{argv.Getopt, "--color x --color=y", "color color=y [x]"},
		{argv.Getopt, "--editor x --editor -a", "editor=x editor all []"},
		{argv.Getopt, "-G a b -v c --groups=d e", "groups=a groups=b verbose groups=d [c e]"},
		{argv.Getopt, "--pair a b c", "pair=a pair=b [c]"},
		{argv.Getopt, "- -- -a --", "[- -a --]"},
		{argv.Getopt, "-u=x -u", "user==x user []"},
		{argv.Getopt, "-u? --user=? a?", "user=… user=… [a…]"},
		{argv.Getopt, "? --? -a? -u *", "all user=… […] opaque[… --… -a… …]"},
		{argv.Getopt | argv.Leading, "-a x -v", "all [x -v]"},
		{argv.Clap, "-u=x --us y", "user=x us? [y]"},
		{argv.Clap | argv.Negatable, "--no-all --no-such", "!all no-such? []"},
		{0, "-user x -av", "user=x av? []"},

		{argv.Nopt, "-Dg x", "save-dev global [x]"},
		{argv.Nopt, "-save --D ---global", "save save-dev global []"},
		{argv.Nopt, "--reg a --regis=b -d x", "registry=a registry=b loglevel=info [x]"},
		{argv.Nopt, "--qui --loc", "loglevel=warn !global []"},
		{argv.Nopt, "--save false --no-glo false --no-no-save", "!save global save []"},
		{argv.Nopt, "--save=x --no-registry y", "save !registry [x y]"},
		{argv.Nopt, "--new x --new=y --sa", "new? new?=y sa? [x]"},
		{argv.Nopt, "--tag --save --registry --save", "tag save registry=--save []"},
		{argv.Nopt, "--registry --- --save", "registry [--save]"},
		{argv.Nopt, "--color always --color x --browser y --browser -g", "color=always color browser=y browser global [x]"},
		{argv.Nopt, "--save=? --save ?", "save=… save […] opaque[… …]"},
	}
	for _, test := range tests {
		table := argv.Table{Style: test.style, Spec: spec}
		if test.style == argv.Nopt {
			table.Spec = noptSpec
		}
		if got := show(table.Parse(words(test.line))); got != test.want {
			t.Errorf("style %b, %s:\n got %s\nwant %s", test.style, test.line, got, test.want)
		}
	}
}

func TestIndexes(t *testing.T) {
	table := argv.Table{Style: argv.Getopt, Spec: spec}
	line := table.ParseFrom(words("tool x -u root -- y"), 1)
	user, _ := line.Last("user")
	got := fmt.Sprint(user.Start, user.End, line.OperandAt, line.End, line.Dashes)
	if want := "2 4 [1 5] 4 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReadings(t *testing.T) {
	table := argv.Table{Style: argv.Clap | argv.Leading, Spec: spec}
	for line, want := range map[string]string{
		"--new a b":    "new? [a b] | new?=a [b]",
		"--new=a b":    "new?=a [b]",
		"--new -v a b": "new? verbose [a b]",
	} {
		var got []string
		for _, reading := range table.Readings(words(line), 0) {
			got = append(got, show(reading))
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%s: got %q, want %s", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(uint16(argv.Getopt), "-avu root --col=? -- x")
	f.Add(uint16(argv.Nopt), "-Dg --no-sa=* --reg")
	f.Fuzz(func(t *testing.T, style uint16, text string) {
		table := argv.Table{Style: argv.Style(style), Spec: spec + " " + noptSpec}
		args := words(text)
		for _, line := range table.Readings(args, 0) {
			if len(line.Operands) != len(line.OperandAt) || line.End > len(args) {
				t.Fatalf("inconsistent line %+v", line)
			}
			for _, option := range line.Options {
				if option.Start >= option.End || option.End > len(args) {
					t.Fatalf("%+v lies outside %d words", option, len(args))
				}
			}
		}
	})
}

func Example() {
	sudo := argv.Table{Style: argv.Getopt | argv.Leading, Spec: `user,u= login,i preserve-env,E=?`}
	line := sudo.Parse(trace.Texts("-iuroot", "npm", "-g"))
	user, _ := line.Value("user")
	fmt.Println(user, line.Has("login"), line.Operands)
	// Output: root true [npm -g]
}
