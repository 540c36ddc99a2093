package cmd

import (
	"errors"
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

// maxRounds is how often a jump back is followed with the values as they are.
const maxRounds = 16

// A reader goes through a text whose lines may jump to one another. It always
// takes the earliest line that waits, so ways that part meet again as one.
type reader struct {
	current int
	waiting []arrival
	loops   map[int]*loopHead
}

// An arrival is an offset in the text, with the outcome of what came before.
type arrival struct {
	at      int
	outcome walk.Outcome
	back    bool
}

// A loopHead is a line that a later one jumps back to.
type loopHead struct {
	last   *state.State // in which it was last read
	rounds int
}

func (r *reader) arrive(at int, outcome walk.Outcome) {
	if outcome != (walk.Outcome{}) {
		r.waiting = append(r.waiting, arrival{at, outcome, at <= r.current})
	}
}

// next removes the earliest arrivals, and returns them as one.
func (r *reader) next(f *walk.Frame) walk.Outcome {
	f.Budget.Spend(len(r.waiting) / 8)
	r.current = slices.MinFunc(r.waiting, func(a, b arrival) int { return a.at - b.at }).at
	var outcomes []walk.Outcome
	back := false
	r.waiting = slices.DeleteFunc(r.waiting, func(a arrival) bool {
		if a.at == r.current {
			outcomes, back = append(outcomes, a.outcome), back || a.back
		}
		return a.at == r.current
	})
	if outcome := f.Join(outcomes...); !back {
		return outcome
	}
	return walk.Either(r.again(f, f.After(f.Join(outcomes...))))
}

// again returns the state for one more round of a loop, or nil if the last round covers it.
func (r *reader) again(f *walk.Frame, s *state.State) *state.State {
	head := r.loops[r.current]
	if head == nil {
		if r.loops == nil {
			r.loops = map[int]*loopHead{}
		}
		head = new(loopHead)
		r.loops[r.current] = head
	}
	head.rounds++
	exact := head.rounds < maxRounds && f.OnDisk() && f.CanUnroll(maxRounds)
	grown, changed := state.Grow(&f.Budget, head.last, s, !exact)
	if !changed {
		return nil
	}
	if head.last = grown; exact {
		head.last = s
	}
	return head.last
}

// lines runs the frame's source from an offset, one complete command at a time.
func (p place) lines(f *walk.Frame, s *state.State, from int) walk.Outcome {
	p.reader = &reader{current: -1}
	f = f.Speaking(p)
	var ends []walk.Outcome
	for p.reader.arrive(from, walk.Outcome{OK: s}); len(p.reader.waiting) > 0; {
		before := p.reader.next(f)
		if s = f.After(before); s == nil || p.reader.current >= len(f.Source.Text) {
			ends = append(ends, before)
			continue
		}
		ends = append(ends, p.fork(f, s, ast.Span{}, func(sh *shell) walk.Outcome { return sh.line(before) }))
	}
	return f.Join(ends...)
}

// line runs the reader's command. Its outcome is empty unless the text ends there.
func (sh *shell) line(before walk.Outcome) walk.Outcome {
	at, guessed := sh.reader.current, false
	expand := func(line string, i int) (text string, width int) {
		text, width = sh.percent(line, i, at)
		guessed = guessed || !isKnown(text)
		return text, width
	}
	command, next, err := grammar.Cmd(sh.Source.Text, at, grammar.CmdConfig{Expand: expand, Budget: &sh.Budget})
	switch {
	case err != nil:
		// A fault ends a batch file, but unknown text may have held what is missing.
		if sh.unparsed(at, err); sh.batch != nil && !guessed {
			return sh.Failed()
		}
		sh.reader.arrive(next, sh.Failed())
	case command == nil:
		sh.reader.arrive(next, before)
	default:
		sh.reader.arrive(next, sh.Walk(sh.State, command))
	}
	return walk.Outcome{}
}

// unparsed notes a gap for the source from an offset on.
func (sh *shell) unparsed(from int, err error) {
	if limit, ok := errors.AsType[grammar.LimitError](err); ok {
		panic(limit)
	}
	text := sh.Source.Text
	// Which lines belong to the faulty command is not known, and a variable may name a program.
	names := strings.NewReplacer("%", " ", "!", " ").Replace(text[from:])
	for name := range strings.FieldsSeq(names) {
		if value := sh.State.Get(sh.knownKey(name)); value != nil {
			for _, v := range value {
				sh.Budget.SpendBytes(v.Size())
				names += " " + v.Text.String()
			}
		}
	}
	sh.Unparsed(names, sh.Source.Locate(ast.Span{Start: from, End: len(text)}), "cmd would refuse the text: "+err.Error())
}

// commandLine runs the source as the text after /c, which may lose a pair of quotes.
func (sh *shell) commandLine(alwaysStrip bool) walk.Outcome {
	text := strings.TrimLeft(sh.Source.Text, blanks)
	inner, ok := strings.CutPrefix(text, `"`)
	if !ok {
		return sh.lines(sh.Frame, sh.State, 0)
	}
	quoted, after := inner, ""
	if last := strings.LastIndexByte(inner, '"'); last >= 0 {
		quoted, after = inner[:last], inner[last+1:]
	}
	// The quotes stay around the name of a program that has a blank in it.
	var kept walk.Outcome
	if !alwaysStrip && strings.ContainsAny(quoted, blanks) && !strings.ContainsAny(quoted, `"&<>()@^|`) {
		if _, found := sh.findProgram(quoted); found && isKnown(quoted) {
			return sh.lines(sh.Frame, sh.State, 0)
		}
		if hasDrive(quoted) || strings.HasPrefix(quoted, "%") || strings.HasPrefix(quoted, markEdge) {
			kept = sh.mayBeProgram(quoted)
		}
	}
	return sh.Join(kept, sh.lines(sh.Reading(sh.Inline(quoted+after, sh.Source.Span)), sh.State, 0))
}

// mayBeProgram reads a line with its quotes, if they hold a path that cannot be looked up.
func (sh *shell) mayBeProgram(path string) walk.Outcome {
	if strings.ContainsAny(path[strings.LastIndexAny(path, `\/`)+1:], blanks) {
		return walk.Outcome{}
	}
	return sh.lines(sh.Frame, sh.State, 0)
}

// readInput runs the lines on standard input, as cmd /k does after its own.
func (sh *shell) readInput() walk.Outcome {
	input := sh.Input(walk.Stdin)
	if input == nil {
		return sh.Either()
	}
	source := sh.Nested(*input)
	sh.Redirect(walk.Stdin, state.Value{Kind: state.Unset})
	return sh.lines(sh.Reading(source), sh.State, 0)
}

// child runs text as another cmd would that this one starts. The frame must be a subshell's.
func (sh *shell) child(f *walk.Frame, s *state.State, text string, within trace.Span) walk.Outcome {
	f.Budget.Descend()
	defer f.Budget.Ascend()
	inner := place{process: sh.process, reread: true}
	return inner.fork(f.Reading(f.Inline(text, within)), s.Set(delayedKey), ast.Span{}, func(sh *shell) walk.Outcome {
		return sh.commandLine(false)
	})
}
