package bash

import (
	"slices"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// getopts sets a variable to the next option among some arguments.
func (sh *shell) getopts(args []trace.Word) walk.Outcome {
	if len(args) < 2 {
		return sh.Either()
	}
	letters, name, given := args[0], args[1], args[2:]
	if len(given) == 0 {
		given = listOf(sh.positional(sh.Span), false).words
	}
	next := number{1, true} // a shell does not inherit it
	if value := sh.Get(walk.VariableKey("OPTIND")); value.Kind != state.Inherited {
		next = decimal(scalar(value))
	}
	if next.known && next.value >= 1 && !slices.ContainsFunc(given, trace.Word.Splits) {
		rest := given[min(next.value-1, int64(len(given))):]
		if letter, used, ok := nextOption(letters, rest); ok {
			sh.assign(target{name: "OPTIND"}, trace.Text(strconv.Itoa(len(given)-len(rest)+used+1)))
			sh.assignTo(name, trace.Text(letter))
			if used == 2 {
				sh.assign(target{name: "OPTARG"}, rest[1])
			} else {
				sh.Set(walk.VariableKey("OPTARG"), state.Value{Kind: state.Unset}, state.TextOf(trace.Word{}))
			}
			return sh.Decided(letter != "?")
		}
	}
	sh.assign(target{name: "OPTIND"}, number{}.word(sh.Span))
	sh.assignTo(name, sh.Hole("an option that getopts finds", trace.Computed))
	sh.assign(target{name: "OPTARG"}, sh.Hole("the value of an option", trace.Computed))
	for _, word := range sh.sample(given) {
		sh.Add(walk.VariableKey("OPTARG"), state.TextOf(word))
	}
	return sh.Either()
}

// nextOption returns the letter that rest starts with, or "?" at the end of the
// options, and how many words that uses up. It fails on grouped letters and on
// mistakes, which the shells treat in different ways.
func nextOption(letters trace.Word, rest []trace.Word) (letter string, used int, ok bool) {
	if len(rest) == 0 || rest[0].Is("") || rest[0].Is("-") || strings.IndexFunc(rest[0].Prefix(), func(r rune) bool { return r != '-' }) == 0 {
		return "?", 0, true
	}
	word, _ := rest[0].Known()
	spec, _ := letters.Known()
	switch letter = strings.TrimPrefix(word, "-"); {
	case letter == "-":
		return "?", 1, true
	case len(letter) != 1 || letter == ":" || letter == "?" || !strings.Contains(spec, letter):
		return "", 0, false
	case strings.Contains(spec, letter+":"):
		return letter, 2, len(rest) > 1
	}
	return letter, 1, true
}
