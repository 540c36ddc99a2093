package walk

import (
	"cmp"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// Walk runs a command from a state, which may be nil.
func (f *Frame) Walk(s *state.State, command ast.Command) Outcome {
	if s == nil {
		return Outcome{}
	}
	f.Budget.Spend(1)
	switch c := command.(type) {
	case *ast.List:
		outcome := Outcome{OK: s}
		for _, next := range c.Commands {
			outcome = f.Walk(f.After(outcome), next)
		}
		return outcome
	case *ast.Chain:
		return f.chain(s, c)
	case *ast.Not:
		outcome := f.testing().Walk(s, c.Command)
		return Outcome{OK: outcome.Fail, Fail: outcome.OK}
	case *ast.If:
		return f.conditional(s, c)
	case *ast.While:
		return f.while(s, c)
	case *ast.Subshell:
		return f.Subshell(s, func(inner *Frame, s *state.State) Outcome { return inner.Walk(s, c.Body) })
	case *ast.Background:
		return f.Background(s, c.Command)
	case *ast.Pipeline:
		return f.pipeline(s, c)
	}
	return f.dialect.Command(f, s, command)
}

func (f *Frame) testing() *Frame {
	if f.Tested {
		return f
	}
	inner := *f
	inner.Tested = true
	return &inner
}

// Taken returns the state in which a branch starts: that of the outcome which
// leads to it. On the line every branch counts, so the other serves if need be.
func (f *Frame) Taken(leads, other *state.State) *state.State {
	if f.OnDisk() {
		return leads
	}
	return cmp.Or(leads, other)
}

func (f *Frame) chain(s *state.State, c *ast.Chain) Outcome {
	first := f.testing().Walk(s, c.First)
	// A state that skips a link waits here, so that it is joined once and not at every link.
	oks, fails := []*state.State{first.OK}, []*state.State{first.Fail}
	for i, link := range c.Links {
		frame := f
		if i < len(c.Links)-1 {
			frame = f.testing()
		}
		leads, skips := &fails, &oks
		if link.OnSuccess {
			leads, skips = skips, leads
		}
		start := state.Join(&f.Budget, *leads...)
		if start == nil {
			start = f.Taken(nil, state.Join(&f.Budget, *skips...))
		}
		*leads = (*leads)[:0]
		outcome := frame.Walk(start, link.Command)
		oks, fails = append(oks, outcome.OK), append(fails, outcome.Fail)
	}
	return Outcome{state.Join(&f.Budget, oks...), state.Join(&f.Budget, fails...)}
}

func (f *Frame) conditional(s *state.State, c *ast.If) Outcome {
	var outcomes []Outcome
	tested := Outcome{Fail: s}
	for _, branch := range c.Branches {
		tested = f.testing().Walk(f.Taken(tested.Fail, tested.OK), branch.Condition)
		outcomes = append(outcomes, f.Walk(f.Taken(tested.OK, tested.Fail), branch.Body))
	}
	otherwise := Outcome{OK: tested.Fail}
	if c.Else != nil {
		otherwise = f.Walk(f.Taken(tested.Fail, tested.OK), c.Else)
	}
	outcome := f.Join(append(outcomes, otherwise)...)
	// In PowerShell an error in a condition skips every branch, so even exits can be passed.
	if f.Shell == trace.PowerShell && outcome == (Outcome{}) {
		outcome.Fail = f.Taken(nil, s)
	}
	return outcome
}

// exits gathers the outcomes with which code leaves a process or a function early.
type exits struct{ outcomes []Outcome }

// Exit ends the process with an outcome. Nothing follows it.
func (f *Frame) Exit(outcome Outcome) Outcome {
	f.exits.outcomes = append(f.exits.outcomes, outcome)
	return Outcome{}
}

// Complete runs one complete command of a script, which [Frame.Abort] may cut short.
func (f *Frame) Complete(s *state.State, command ast.Command) Outcome {
	inner := *f
	inner.aborts = new(exits)
	outcome := inner.Walk(s, command)
	return f.Join(append(inner.aborts.outcomes, outcome)...)
}

// Abort notes that the complete command, or else the subshell, may end in a state.
func (f *Frame) Abort(s *state.State) {
	if f.aborts != nil {
		f.aborts.outcomes = append(f.aborts.outcomes, Outcome{Fail: s})
	}
}

var exitTrap = state.Key{Space: state.Trap, Name: "EXIT"}

// Subshell runs body in a process of its own, which starts as a copy of this one.
func (f *Frame) Subshell(s *state.State, body func(*Frame, *state.State) Outcome) Outcome {
	inner := *f
	inner.loop, inner.exits, inner.call = nil, new(exits), f.call.inSubshell()
	inner.aborts = inner.exits
	outcome := body(&inner, s.Set(exitTrap))
	outcome = f.Join(append(inner.exits.outcomes, outcome)...)
	if outcome.OK == nil && outcome.Fail == nil {
		return Either(s) // it never ends, but something may stop it
	}
	return outcome.Map(func(end *state.State) *state.State { return s.After(inner.dialect.End(&inner, end)) })
}

// Background runs a command that the shell does not wait for.
func (f *Frame) Background(s *state.State, command ast.Command) Outcome {
	return f.Detach(s, func(inner *Frame, s *state.State) Outcome { return inner.Walk(s, command) })
}

// Detach runs body in a subshell that the shell does not wait for.
func (f *Frame) Detach(s *state.State, body func(*Frame, *state.State) Outcome) Outcome {
	inner := *f
	inner.background = true
	inner.forks++
	outcome := inner.Subshell(s, body)
	return Outcome{OK: state.Join(&f.Budget, s, outcome.OK, outcome.Fail)}
}

// LastPipe is the option under which the last command of a pipeline runs in the
// shell itself.
var LastPipe = state.Key{Space: state.Option, Name: "lastpipe"}

func (f *Frame) pipeline(s *state.State, c *ast.Pipeline) Outcome {
	var input state.Slot
	for i, command := range c.Commands {
		inner := *f.testing()
		inner.forks++
		if i > 0 {
			inner.descriptors, s = f.descriptors.push(s, Stdin, input)
		}
		run := func(inner *Frame, s *state.State) Outcome { return inner.Walk(s, command) }
		if i < len(c.Commands)-1 {
			var outcome Outcome
			outcome, input = inner.Capture(s, run)
			s = f.After(outcome)
			continue
		}
		outcome := inner.Subshell(s, run)
		if s.Get(LastPipe) != nil {
			outcome = f.Join(outcome, run(&inner, s))
		}
		s = f.After(outcome)
	}
	return Either(s)
}
