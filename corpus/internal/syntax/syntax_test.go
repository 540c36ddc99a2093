package syntax

import (
	"slices"
	"testing"

	"curfew/corpus/realtool"
)

// corners says, for each rule that is easy to get wrong, which shells accept it.
var corners = []struct {
	command    string
	bash, dash bool
}{
	{"a | b && ! c; d &", true, true},
	{"a <<E\n$(b)\nE\n", true, true},
	{"for x\n; do a; done", false, true},
	{"case a in (esac) esac", true, true},
	{"a $(case b in c) esac)", true, true},
	{"x=(a) y[1]=2", true, false},
	{"x=1 >f y=(a)", false, false},
	{"declare >f y=(a)", false, false},
	{"a <<<b <(c) |& d", true, false},
	{"for x in a; { b; }", true, false},
	{"for + do a; done", true, false},
	{"! ! a", true, false},
	{"a $(!)", false, false},
	{"a.b() { c; }", true, false},
	{"f() a", false, true},
	{"coproc a} b", true, true},
	{"coproc a# { b; }", true, false},
	{"coproc coproc a", false, true},
	{"a <(())", true, false},
	{"a $((${))", true, false},
	{"a $((b) )", true, false},
	{`a $(("))`, false, true},
	{"a ${x:}", true, false},
	{"a ${'}", false, true},
	{`a "${x:-<(}"`, false, true},
	{"a <<E\n$(\nE\n)", false, true},
	{"a <<${", false, true},
	{"[[ a =~ && b ]]", true, true},
	{"[[ a b ]]", false, true},
	{"[[ ]]", false, true},
}

func judges(t *testing.T) []Judge {
	t.Helper()
	return []Judge{{Path: realtool.Find(t, "bash")}, {Path: realtool.Find(t, "dash"), POSIX: true}}
}

func TestCorners(t *testing.T) {
	for _, judge := range judges(t) {
		for _, c := range corners {
			v, err := judge.Verdict(c.command)
			if want := c.bash && !judge.POSIX || c.dash && judge.POSIX; err != nil || (v.Shell == "") != want || !v.Agrees() {
				t.Errorf("%s should accept: %t; got %q, %v", judge.Path, want, v, err)
			}
		}
	}
}

func TestMutations(t *testing.T) {
	commands := []string{`cd "$HOME/web" && npm ci 2>&1 | tail -5`, "git commit -m \"$(cat <<'E'\nIt's done\nE\n)\"", "x=${y:-z} a 'b c'"}
	mutations := Mutations(commands, 1000, 1)
	if !slices.Equal(mutations, Mutations(commands, 1000, 1)) || slices.Equal(mutations, Mutations(commands, 1000, 2)) {
		t.Error("the seed does not decide the mutations")
	}
	verdicts, err := judges(t)[0].Compare(mutations)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range verdicts {
		if !v.Agrees() {
			t.Errorf("%q", v)
		}
	}
	if tally := Count(verdicts); tally.Rejected < tally.Commands/3 || tally.Rejected == tally.Commands {
		t.Errorf("the mutations test little: %s", tally)
	}
}

func TestADisagreementIsFoundAndShrunk(t *testing.T) {
	wrongDialect := Judge{Path: realtool.Find(t, "bash"), POSIX: true}
	v, err := wrongDialect.Verdict("cd web && cat <<<hello | wc -l")
	if err == nil {
		v, err = wrongDialect.Shrink(v)
	}
	if err != nil || v.Agrees() || len(v.Command) > len("<<<x") {
		t.Errorf("got %q, %v", v, err)
	}
}
