package walk

import (
	"cmp"

	"curfew/ast"
	"curfew/expand/internal/state"
)

const (
	// maxUnrolled is how many times nested loops may repeat their code between them.
	maxUnrolled = 256
	// maxDecidedRounds bounds the rounds of a while loop whose condition is known.
	maxDecidedRounds = 16
)

// A loop gathers the states that leave its body early.
type loop struct {
	outer             *loop
	breaks, continues []*state.State
}

// Break leaves the given number of loops. Outside any it does nothing.
func (f *Frame) Break(s *state.State, levels int) Outcome {
	if l := f.enclosing(levels); l != nil {
		l.breaks = append(l.breaks, s)
		return Outcome{}
	}
	return Either(s)
}

// Continue goes to the next round of the loop that is the given number of levels out.
func (f *Frame) Continue(s *state.State, levels int) Outcome {
	if l := f.enclosing(levels); l != nil {
		l.continues = append(l.continues, s)
		return Outcome{}
	}
	return Either(s)
}

func (f *Frame) enclosing(levels int) *loop {
	l := f.loop
	for ; levels > 1 && l != nil && l.outer != nil; levels-- {
		l = l.outer
	}
	return l
}

// A Round runs a loop's body once.
type Round func(*Frame, *state.State) Outcome

func (f *Frame) looping(rounds int) *Frame {
	inner := *f
	inner.loop = &loop{outer: f.loop}
	inner.unrolled *= rounds
	return &inner
}

// round returns the state in which the next round starts.
func (f *Frame) round(s *state.State, body Round) *state.State {
	if s == nil {
		return nil
	}
	outcome := body(f, s)
	next := state.Join(&f.Budget, append(f.loop.continues, outcome.OK, outcome.Fail)...)
	f.loop.continues = nil
	return next
}

func (f *Frame) leave(s *state.State) Outcome {
	return Either(state.Join(&f.Budget, append(f.loop.breaks, s)...))
}

// CanUnroll reports whether a loop of that many rounds may be given to [Frame.Unroll].
func (f *Frame) CanUnroll(rounds int) bool {
	return rounds <= 1 || f.unrolled*rounds <= maxUnrolled && !f.starved() && (f.unrolled == 1 || !f.frugal())
}

// Unroll runs a loop whose rounds are known.
func (f *Frame) Unroll(s *state.State, rounds []Round) Outcome {
	inner := f.looping(max(len(rounds), 1))
	for _, body := range rounds {
		s = inner.round(s, body)
	}
	return inner.leave(s)
}

// Repeat runs a loop whose body may run any number of times.
func (f *Frame) Repeat(s *state.State, body Round) Outcome {
	inner := f.looping(1)
	return inner.leave(inner.settle(s, body, f.frugal()))
}

// settle runs a body until it starts from a state that covers every round.
// Whatever still changes after the first round, or at once with widen, becomes
// unknown, so that takes only a few.
func (f *Frame) settle(s *state.State, body Round, widen bool) *state.State {
	for changed := s != nil; changed; widen = true {
		s, changed = state.Grow(&f.Budget, s, f.round(s, body), widen)
	}
	return s
}

// while follows a loop round by round for as long as its condition is known to
// hold, as it is where a loop counts or works through its arguments.
func (f *Frame) while(s *state.State, c *ast.While) Outcome {
	decided, first := true, true
	body := func(inner *Frame, s *state.State) Outcome {
		condition := *inner.testing()
		condition.deciding = true
		tested := condition.Walk(s, c.Condition)
		decided = decided && tested.Fail == nil
		inner.loop.breaks = append(inner.loop.breaks, tested.Fail)
		if first {
			tested.OK, first = inner.Taken(tested.OK, tested.Fail), false
		}
		next := inner.round(tested.OK, func(inner *Frame, s *state.State) Outcome { return inner.Walk(s, c.Body) })
		if c.Step != nil {
			return inner.testing().Walk(next, c.Step)
		}
		return Either(next)
	}
	if f.frugal() || !f.CanUnroll(maxDecidedRounds) {
		return f.Repeat(s, body)
	}
	inner, entry := f.looping(maxDecidedRounds), s
	for n := 0; n < maxDecidedRounds && decided && s != nil; n++ {
		if next := inner.round(s, body); decided || next == nil {
			s = next
		} else {
			s = state.Join(&f.Budget, s, next)
		}
	}
	inner.unrolled = f.unrolled
	last := inner.settle(s, body, true)
	// On the line, what follows a loop counts even if the loop never ends.
	return Either(f.Taken(inner.leave(nil).OK, cmp.Or(last, entry)))
}
