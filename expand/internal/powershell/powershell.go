// Package powershell is what PowerShell adds to the shared walk: its values,
// scopes and expressions, the objects that its pipelines carry, the binding of
// parameters, and the cmdlets and .NET methods that decide what else runs.
//
// An operation is worked out only where its result is sure. Anything else,
// including whatever would be an error, gives an unknown value.
package powershell

import (
	"errors"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

// Dialect implements [walk.Dialect]. A value of it says where in a process some
// code stands, and the zero value is the top.
type Dialect struct {
	scope  int // how many scopes lie around the present one
	script int // the scope that $script: names
	out    *sink
	around *enclosure
	// faults gathers the states in which an error may reach the nearest try.
	faults *[]*state.State
	// turns gathers the states after each object that a stage of the nearest pipeline has dealt with.
	turns *[]*state.State
	// next is for the one command that is about to run.
	next connections
}

// connections are what the text around a command hands to it.
type connections struct {
	input     *state.Value // the list of objects that is piped in, or nil
	redirects []trace.Redirect
}

// A shell is one step of the walk, with PowerShell's ways of evaluating things.
type shell struct {
	*walk.Step
	connections
	here Dialect
	at   ast.Span
	// ended is set once nothing can follow, as after $(exit).
	ended bool
	// risky is set once something has run that may have thrown an error.
	risky bool
	// refused is the state after a failure, where that differs from success.
	refused *state.State
}

// fork reads a command as [walk.Frame.Fork] does.
func (d Dialect) fork(f *walk.Frame, s *state.State, at ast.Span, read func(*shell)) walk.Outcome {
	return d.decide(f, s, at, func(sh *shell) walk.Outcome {
		if read(sh); sh.refused != nil {
			return walk.Outcome{OK: sh.State, Fail: sh.refused}
		}
		return sh.Either()
	})
}

// decide is fork for a command that gives its own outcome.
func (d Dialect) decide(f *walk.Frame, s *state.State, at ast.Span, read func(*shell) walk.Outcome) walk.Outcome {
	if s == nil {
		return walk.Outcome{}
	}
	return f.Fork(s, at, func(step *walk.Step) walk.Outcome {
		sh := &shell{Step: step, connections: d.next, here: d, at: at}
		sh.here.next = connections{}
		outcome := read(sh)
		if sh.risky && d.faults != nil {
			*d.faults = append(*d.faults, s, sh.State)
		}
		if sh.ended {
			return walk.Outcome{}
		}
		return outcome
	})
}

// What a process is started with.
var (
	argumentsKey = state.Key{Space: state.Own, Name: "arguments"}
	startKey     = state.Key{Space: state.Own, Name: "first directory"}
)

// Start implements [walk.Dialect].
func (Dialect) Start(step *walk.Step, start walk.Start) {
	step.Set(startKey, state.TextOf(step.LogicalDir()))
	if len(start.Args) > 0 {
		step.Set(argumentsKey, state.ListOf(start.Args))
	}
}

// Script implements [walk.Dialect].
func (d Dialect) Script(f *walk.Frame, s *state.State) walk.Outcome {
	script := parse(f, f.Source)
	if script == nil {
		return walk.Either(s)
	}
	return d.fork(f, s, script.Span, func(sh *shell) {
		sh.runBlock(script, sh.processArguments(sh.Get(argumentsKey).Words()), call{kind: aScript, dot: true})
	})
}

// parse returns the tree of a source, or notes a gap and returns nil.
func parse(f *walk.Frame, source *state.Source) *ast.ScriptBlock {
	script, err := grammar.PowerShell(source.Text, &f.Budget)
	unparsed(f, source, err)
	return script
}

func unparsed(f *walk.Frame, source *state.Source, err error) {
	if limit, ok := errors.AsType[grammar.LimitError](err); ok {
		panic(limit)
	}
	if err != nil {
		whole := source.Locate(ast.Span{End: len(source.Text)})
		f.Reading(source).Unparsed(source.Text, whole, "PowerShell would refuse the text: "+err.Error())
	}
}

// End implements [walk.Dialect].
func (Dialect) End(_ *walk.Frame, s *state.State) *state.State { return s }

// Command implements [walk.Dialect].
func (d Dialect) Command(f *walk.Frame, s *state.State, command ast.Command) walk.Outcome {
	switch c := command.(type) {
	case *ast.Labeled:
		return f.Speaking(d.within(&enclosure{kind: aLoop, label: c.Label})).Walk(s, c.Loop)
	case *ast.Try:
		if c.Resumes {
			return walk.Either(d.trap(f, s, c))
		}
		return walk.Either(d.try(f, s, c))
	case *ast.Truth:
		return d.decide(f, s, c.Span, func(sh *shell) walk.Outcome {
			if truth := truthOf(sh.valueOf(c.Command)); truth != maybe {
				return sh.Decided(truth == yes)
			}
			return sh.Either()
		})
	}
	return d.fork(f, s, command.Pos(), func(sh *shell) { sh.statement(command) })
}

func (sh *shell) statement(command ast.Command) {
	switch c := command.(type) {
	case *ast.Invocation:
		sh.invocation(c)
	case *ast.Stream:
		sh.pipeline(c)
	case *ast.Redirected:
		sh.redirected(c)
	case *ast.Emit:
		sh.expressionStatement(c)
	case *ast.Store:
		sh.assignment(c)
	case *ast.Function:
		sh.define(c.Name, sh.codeOf(c.Body))
	case *ast.For:
		sh.forEach(c)
	case *ast.Switch:
		sh.switchStatement(c)
	case *ast.Jump:
		sh.jump(c)
	case *ast.Class:
		sh.class(c)
	default:
		panic("PowerShell has no such command")
	}
}

// run runs a command within this step, as code that stands at a place.
func (sh *shell) run(place Dialect, command ast.Command) {
	if !sh.ended && command != nil {
		sh.resume(sh.Speaking(place).Walk(sh.State, command))
	}
}

// resume goes on from the outcome of code that ran within this step.
func (sh *shell) resume(outcome walk.Outcome) { sh.goOn(sh.After(outcome)) }

// goOn goes on from any of some states, which may be nil.
func (sh *shell) goOn(states ...*state.State) {
	s := state.Join(&sh.Budget, states...)
	if sh.ended = s == nil; s != nil {
		sh.State = s
	}
}

// reached returns the present state, or nil if the step has ended.
func (sh *shell) reached() *state.State {
	if sh.ended {
		return nil
	}
	return sh.State
}

// aside traces what code would run, and returns the state after it. The step
// goes on as if it had not run.
func (sh *shell) aside(code func()) *state.State {
	before, ended := sh.State, sh.ended
	code()
	after := sh.reached()
	sh.State, sh.ended = before, ended
	return after
}

// perhaps takes in code that may or may not run.
func (sh *shell) perhaps(code func()) { sh.goOn(sh.reached(), sh.aside(code)) }

// when runs code as far as a condition allows. On the line every branch counts,
// so code that is ruled out is traced all the same.
func (sh *shell) when(condition truth, code func()) {
	switch {
	case condition == yes:
		code()
	case condition == maybe:
		sh.perhaps(code)
	case !sh.OnDisk():
		sh.aside(code)
	}
}

// either reads the step once with each of two values.
func (sh *shell) either(first, second func() state.Value) state.Value {
	switch choice, ok := sh.Choose(2); {
	case !ok:
		var a, b state.Value
		sh.goOn(sh.aside(func() { a = first() }), sh.aside(func() { b = second() }))
		return sh.unknown("one of too many possible values", a, b)
	case choice == 0:
		return first()
	}
	return second()
}

// otherwise has the step read twice, and reports whether this is the second time.
// That serves where versions or systems differ.
func (sh *shell) otherwise() bool {
	choice, _ := sh.Choose(2)
	return choice == 1
}

// gap notes that the code which runs here is not known.
func (sh *shell) gap(code state.Value) {
	if word := sh.text(code); word.Hole() != nil {
		sh.Nested(trace.Unknown(*word.Hole()))
		sh.unsettle("an unknown script")
		sh.emit(sh.unknown("the output of an unknown script", code))
	}
}
