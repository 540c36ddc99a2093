package walk_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/internal/tracetest"
	"curfew/expand/trace"
)

// lastNPM returns the last run of npm in a line.
func lastNPM(t *testing.T, line string, options expand.Options) *trace.Command {
	t.Helper()
	for _, command := range slices.Backward(expand.Run(line, options).Commands) {
		if command.Program() == "npm" {
			return command
		}
	}
	t.Fatalf("%s: npm does not run", line)
	return nil
}

func TestEnvironment(t *testing.T) {
	options := tracetest.Table{}.Options(t)
	for line, want := range map[string]string{
		`A=1; B=2 npm`:                         "B=[2] true",
		`export A=1; x && A=2; npm`:            "A=[2 1] true",
		`x && export A=1; npm`:                 "A=[1] false",
		`A=1 sudo B=2 npm`:                     "A=[1] false, B=[2] true",
		`A=1 env -i B=2 npm`:                   "B=[2] true",
		`A=1 env -u A npm`:                     "A=[] false",
		`A=1; export B=$X; sh -c npm`:          "B=[…] true",
		`for a in 1 2; do A=$a npm; done`:      "A=[1 2] true",
		`f() { local -x A=1; }; f; B=2 :; npm`: "",
	} {
		var got []string
		for v := range lastNPM(t, line, options).Env.Variables() {
			got = append(got, fmt.Sprint(v.Name, "=", v.Values, " ", v.Certain))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestFilesAreAsTheLineLeftThem(t *testing.T) {
	options := tracetest.Table{Files: map[string]string{"rc": "a\n", "old/f": "a\n", "link": "-> old"}}.Options(t)
	for _, c := range []struct{ line, file, want string }{
		{`npm`, "rc", "a\n"},
		{`echo b >>rc; npm`, "rc", "a\nb\n"},
		{`npm; echo b >rc`, "rc", "a\n"},
		{`echo b >link/f; npm`, "old/f", "b\n"},
		{`mkdir -p n/m && mv rc n/m && npm`, "n/m/rc", "a\n"},
		{`x >rc; npm`, "rc", "unknown"},
		{`x && echo b >rc; npm`, "rc", "unknown"},
		{`rm rc; npm`, "rc", "missing"},
		{`rm -r old; mkdir old; npm`, "old/f", "missing"},
		{`rm old; npm`, "old/f", "a\n"},
	} {
		files := lastNPM(t, c.line, options).Files
		got, err := files.ReadText(options.Dir+"/"+c.file, 100)
		if _, unknown := errors.AsType[*trace.UnknownFileError](err); unknown {
			got = "unknown"
		} else if err != nil && files.Kind(options.Dir+"/"+c.file) == host.Missing {
			got = "missing"
		}
		if got != c.want {
			t.Errorf("%s: %s is %q (%v), want %q", c.line, c.file, got, err, c.want)
		}
	}
}

func TestProcessSubstitutionsCanBeRead(t *testing.T) {
	command := lastNPM(t, `npm <(echo a)`, tracetest.Table{}.Options(t))
	if got, err := command.Files.ReadText(command.Args[1].String(), 100); got != "a\n" {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestValuesThatCannotBeEmpty(t *testing.T) {
	options := tracetest.Table{}.Options(t)
	for line, want := range map[string]bool{
		`npm "$X"`: false, `npm "${X?}"`: false, `npm "${X:?}"`: true, `: "${X:?}"; npm "$X"`: true, `: "${X:+a}"; npm "$X"`: false,
	} {
		if got := lastNPM(t, line, options).Args[1].Hole().NotEmpty; got != want {
			t.Errorf("%s: NotEmpty is %t", line, got)
		}
	}
}

func TestSpansLeadBackToTheLine(t *testing.T) {
	options := tracetest.Table{Files: map[string]string{"s.sh": "npm i a"}}.Options(t)
	for line, want := range map[string]string{
		`ls; sudo npm i a`:           "a",
		`sh -c 'ls; eval "npm i a"'`: "a",
		"sh <<E\nls\nnpm i a\nE":     "a",
		"x `npm i a`":                "a",
		`sh -c "npm i \a"`:           `\a`,
		`sh -c 'npm i 'a`:            `'npm i 'a`,
		`ls; sh s.sh`:                "sh s.sh",
		"alias p='npm i a'\nls; p":   "p",
	} {
		span := lastNPM(t, line, options).Args[2].Span
		if got := line[span.Start:span.End]; got != want {
			t.Errorf("%s: the package stands at %q, want %q", line, got, want)
		}
	}
}

func TestWhereACommandRuns(t *testing.T) {
	options := tracetest.Table{Files: map[string]string{"s.sh": "nice npm i a"}}.Options(t)
	command := lastNPM(t, `sudo sh s.sh >log &`, options)
	if via := command.Via(); !slices.Equal(via, []string{"sudo", "sh", "nice"}) || !command.Background {
		t.Errorf("via %v, background %t", via, command.Background)
	}
	if want := (trace.Origin{File: options.Dir + "/s.sh", OnDisk: true}); command.Origin != want {
		t.Errorf("origin %v, want %v", command.Origin, want)
	}
}

func TestForkBombs(t *testing.T) {
	options := tracetest.Table{}.Options(t)
	for line, want := range map[string]bool{
		`:(){ :|:& };:`:                                    true,
		`a() { b & b; }; b() { a; }; a`:                    true,
		`echo 'sh b & sh b' >b; sh b`:                      true,
		`f() { x | y || f; }; f`:                           false,
		`f() { ls | while read d; do f "$d"; done; }; f .`: false,
	} {
		if got := len(expand.Run(line, options).ForkBombs) > 0; got != want {
			t.Errorf("%s: fork bomb is %t", line, got)
		}
	}
}
