package bash

import (
	"slices"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

func (sh *shell) forLoop(c *ast.For) walk.Outcome {
	var words []trace.Word
	for _, word := range c.Words {
		words = sh.appendFields(words, word)
	}
	// round runs the body with the variable set to any one of some words.
	round := func(words ...trace.Word) walk.Round {
		return func(f *walk.Frame, s *state.State) walk.Outcome {
			assigned := fork(f, s, c.Span, func(sh *shell) walk.Outcome {
				if i, ok := sh.Choose(len(words)); ok {
					sh.setLoopVariable(c.Name, words[i])
				} else {
					sh.setLoopVariable(c.Name, sh.Hole("the variable of a loop", state.SourceOf(words...)))
				}
				return sh.Succeed()
			})
			return f.Walk(assigned.OK, c.Body)
		}
	}
	if len(words) == 0 && !sh.OnDisk() {
		return sh.Repeat(sh.State, round(trace.Word{})) // on the line, the body counts all the same
	}
	if c.Select || slices.ContainsFunc(words, trace.Word.Splits) || !sh.CanUnroll(len(words)) {
		return sh.Repeat(sh.State, round(sh.sample(words)...))
	}
	rounds := make([]walk.Round, len(words))
	for i, word := range words {
		rounds[i] = round(word)
	}
	return sh.Unroll(sh.State, rounds)
}

// setLoopVariable assigns as for does, which points a nameref at each word in turn.
func (sh *shell) setLoopVariable(name string, word trace.Word) {
	if key := walk.VariableKey(name); slices.ContainsFunc(sh.State.Get(key), isReference) && isReference(sh.Get(key)) {
		sh.Set(key, state.Value{Kind: state.Reference, Text: word})
		return
	}
	sh.assign(target{name: name}, word)
}

// sample returns a few words that cover all those of a loop that is not unrolled.
func (sh *shell) sample(words []trace.Word) []trace.Word {
	if len(words) == 0 {
		return []trace.Word{{}}
	}
	if len(words) < state.MaxAlternatives {
		words = slices.Clone(words)
		for i := range words {
			words[i] = oneWord(words[i])
		}
		return words
	}
	if !slices.ContainsFunc(words, func(w trace.Word) bool { return !state.IsNumber(w) }) {
		return []trace.Word{sh.Hole("the variable of a long loop", trace.Number)}
	}
	return []trace.Word{sh.Hole("the variable of a long loop", state.SourceOf(words...))}
}

// caseClause finds the states in which each arm may start, and then runs each arm once.
func caseClause(f *walk.Frame, s *state.State, c *ast.Case) walk.Outcome {
	starts := make([][]*state.State, len(c.Arms))
	outcomes := []walk.Outcome{fork(f, s, c.Span, func(sh *shell) walk.Outcome {
		subject, settled := sh.text(c.Word), false
		for i, arm := range c.Arms {
			matches := sh.matchesAny(subject, arm.Patterns)
			if !sh.OnDisk() || matches != no && !settled {
				starts[i] = append(starts[i], sh.State)
			}
			settled = settled || matches == yes && finalEnd(c.Arms[i:]) != ast.TryNext
		}
		if settled {
			return walk.Outcome{}
		}
		return sh.Succeed()
	})}
	var fallen, retried *state.State
	for i, arm := range c.Arms {
		if len(starts[i]) > 0 {
			starts[i] = append(starts[i], retried)
		}
		outcome := f.Walk(state.Join(&f.Budget, append(starts[i], fallen)...), arm.Body)
		if fallen = nil; arm.End == ast.FallThrough && i+1 < len(c.Arms) {
			fallen = f.After(outcome)
			continue
		}
		if outcomes = append(outcomes, outcome); arm.End == ast.TryNext {
			retried = state.Join(&f.Budget, retried, f.After(outcome))
		}
	}
	return f.Join(outcomes...)
}

// finalEnd returns what the shell does once it has run the first arm and all
// that this falls through to.
func finalEnd(arms []ast.Arm) ast.ArmEnd {
	for _, arm := range arms {
		if arm.End != ast.FallThrough {
			return arm.End
		}
	}
	return ast.Leave
}

func (sh *shell) matchesAny(subject trace.Word, patterns []*ast.Word) truth {
	best := no
	for _, pattern := range patterns {
		best = max(best, sh.matches(subject, sh.pattern(pattern)))
	}
	return best
}

func (sh *shell) coprocess(c *ast.Coprocess) walk.Outcome {
	sh.assign(target{name: c.Name}, sh.Hole("the descriptors of a coprocess", trace.Number))
	sh.Redirect(walk.Stdin, state.TextOf(sh.Hole("the input of a coprocess", trace.Output)))
	return sh.Background(sh.State, c.Command)
}
