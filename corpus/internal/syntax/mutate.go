package syntax

import (
	"math/rand/v2"
	"strings"
)

// fragments are pieces of syntax, to be dropped where they may not belong.
var fragments = []string{
	"'", `"`, "`", `\`, "\\\n", "\n", "\r\n", "\t", " ", "#", " #", "=", "+=", "!", "$", "$'", `$"`,
	"(", ")", "()", "((", "))", "$(", "$((", "$[", "<(", ">(", "=(", "@(", "[", "]", "{", "}", "${", "${x:-", "${x/", "${#", "${x[",
	";", ";;", ";&", ";;&", "&", "&&", "|", "||", "|&",
	"<", ">", ">>", "<>", ">|", "&>", ">&", "<&", "2>", " 2>&1 ", " {fd}>", "<<<", "<<", " <<E ", " <<-'E' ", "\nE\n",
	" ! ", " { ", "; } ", " [[ ", " ]] ", " == ", " =~ ", " -f ", " in ", " x=1 ", " x[1]=", " x=(", "; declare ", "; f() ",
	"; if ", "; then ", "; elif ", "; else ", "; fi ", "; while ", "; for ", "; for x ", "; select ", "; do ", "; done ",
	"; case ", "; esac ", " esac ", "; function ", "; coproc ", "; time ",
}

// frames put a command, at the %, inside each construct.
var frames = []string{
	"(%)", "{ %; }", "{ %\n} >x", "! %", "time -p %", "% &", "x=$(%)", `: "$(%)"`, ": `%`", "cat <(%)", ": ${x:-%}", `: "${x#%}"`,
	"if %; then :; elif :; then :; else :; fi", "while :; do %; done", "until %\ndo :\ndone", "for x in %; do :; done",
	"for x do %; done", "for ((;;)) { %; }", "select x in a; do %; done", "case x in a|b) %;; (*) ;; esac", ": $(case x in x) %\nesac)",
	"f() { %; }", "function f { %; }", "coproc %", "coproc c { %; }", "x=(%)", "declare -a x=([1]=a %)", "x[%]=1",
	"[[ % ]]", "[[ -n $(%) && ( a == b || ! c =~ ^(d|e)$ ) ]]", "((%))", ": $((1 + $(%)))", "cat <<E\n%\nE", ": $(cat <<'E'\n%\nE\n)",
}

// Mutations returns count commands, each a few random edits away from one of
// the given commands. The same seed gives the same mutations.
func Mutations(commands []string, count int, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	mutations := make([]string, count)
	for i := range mutations {
		text := pick(commands)
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text) + 1)
			if next := strings.IndexAny(text[at:], " \n'\"`$(){};&|<>"); next >= 0 && random.IntN(4) > 0 {
				at += next // most edits inside a plain word change nothing
			}
			switch before, after := text[:at], text[at:]; random.IntN(10) {
			case 0:
				text = before
			case 1:
				text = before + after[min(1+random.IntN(3), len(after)):]
			case 2:
				other := pick(commands)
				text = before + other[random.IntN(len(other)+1):]
			case 3, 4, 5:
				text = strings.Replace(pick(frames), "%", text, 1)
			default:
				text = before + pick(fragments) + after
			}
		}
		mutations[i] = text
	}
	return mutations
}
