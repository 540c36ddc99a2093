package walk

import (
	"slices"
	"strconv"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// maxRecursion is how often code may be active at once before its arguments
// become unknown.
const maxRecursion = 4

// A call is a function or a script that is running.
type call struct {
	outer   *call
	code    *state.Block
	args    []trace.Word
	entry   *state.State
	forks   int
	depth   int    // of the nearest function, which owns the local variables
	returns *exits // nil where "return" ends a subshell
	process bool   // it is a whole shell, which "return" does not leave
	blurred bool   // it stands for all deeper recursion
}

func (c *call) inSubshell() *call {
	inner := *c
	inner.returns = nil
	return &inner
}

// InFunction reports whether variables can be local.
func (f *Frame) InFunction() bool { return f.call.depth > 0 }

// Return leaves a function or a sourced script. Outside one it fails.
func (f *Frame) Return(outcome Outcome) Outcome {
	switch {
	case f.call.process:
		return Either(f.After(outcome))
	case f.call.returns == nil:
		return f.Exit(outcome)
	}
	f.call.returns.outcomes = append(f.call.returns.outcomes, outcome)
	return Outcome{}
}

// A Body runs the code of a call, with the arguments that it is to be read with.
type Body func(frame *Frame, s *state.State, args []trace.Word) Outcome

// CallFunction runs a function, which may have local variables.
func (st *Step) CallFunction(code *state.Block, args []trace.Word, body Body) Outcome {
	inner := *st
	inner.edit().loop = nil
	return inner.enter(code, args, st.call.depth+1, body)
}

// CallScript runs a script in this process, as source does.
func (st *Step) CallScript(source *state.Source, args []trace.Word, body Body) Outcome {
	return st.enter(wholeOf(source), args, st.call.depth, body)
}

// CallBlock runs code whose dialect keeps its scopes itself, and which may
// leave the loops around the call.
func (st *Step) CallBlock(code *state.Block, args []trace.Word, body Body) Outcome {
	return st.enter(code, args, st.call.depth, body)
}

func wholeOf(source *state.Source) *state.Block {
	return &state.Block{Body: ast.Span{End: len(source.Text)}, Source: source}
}

// enter runs code that may call itself. Recursion is read as a loop is: once
// it repeats itself or goes deep, one more call with what has changed made
// unknown stands for all the rest.
func (st *Step) enter(code *state.Block, args []trace.Word, depth int, body Body) Outcome {
	st.Budget.Descend()
	defer st.Budget.Ascend()
	if outcome, ok := st.recall(code, args); ok {
		return outcome
	}
	s := st.State
	entered := &call{outer: st.call, code: code, args: args, entry: s, forks: st.forks, depth: depth, returns: new(exits)}
	if last, active := st.call.find(code); last != nil {
		repeats := slices.EqualFunc(args, last.args, trace.Word.Equal)
		if repeats && st.forks > last.forks && !slices.ContainsFunc(args, hasHole) {
			st.recorder.forkBomb(st.Span)
		}
		if last.blurred {
			return Either(s)
		}
		if entered.blurred = repeats || active >= maxRecursion; entered.blurred {
			s, _ = state.Grow(&st.Budget, last.entry, s, true)
		}
		if entered.blurred && !repeats {
			args = []trace.Word{trace.Unknown(trace.Hole{Span: st.Span, Cause: "the arguments of a recursive call", Splits: true})}
		}
	}
	frame := st.Reading(code.Source)
	frame.call = entered
	outcome := body(frame, s, args)
	ends := slices.Concat(entered.returns.outcomes, []Outcome{outcome})
	for i := 0; i < len(ends) && depth > 0 && depth > st.call.depth; i++ {
		ends[i] = ends[i].Map(frame.dropLocals)
	}
	outcome = st.Join(ends...)
	st.remember(code, entered.args, outcome)
	return outcome
}

func hasHole(word trace.Word) bool { return word.Hole() != nil }

// find returns the latest running call of some code, and how many there are.
func (c *call) find(code *state.Block) (last *call, active int) {
	for ; c != nil; c = c.outer {
		if c.code.Same(code) {
			if active++; last == nil {
				last = c
			}
		}
	}
	return last, active
}

func savedPrefix(depth int) string { return strconv.Itoa(depth) + ":" }

// MakeLocal has a variable get its present value back when the function
// returns, and reports whether that was not arranged already.
func (st *Step) MakeLocal(name string) (isNew bool) {
	key := state.Key{Space: state.Saved, Name: savedPrefix(st.call.depth) + name}
	saved := st.State.Get(key)
	if saved != nil && !slices.ContainsFunc(saved, isNotSaved) {
		return false
	}
	values := slices.Clone(st.State.Get(state.Key{Space: state.Variable, Name: name}).Values())
	for i := range values {
		values[i].Flags |= state.Outer
	}
	st.Set(key, state.Slot(values).Union(append(slices.DeleteFunc(slices.Clone(saved), isNotSaved), values[0]))...)
	return true
}

// Hidden returns the values that a local variable of a calling function hides.
func (st *Step) Hidden(name string) (values []state.Value) {
	for depth := 1; depth < st.call.depth; depth++ {
		for _, value := range st.State.Get(state.Key{Space: state.Saved, Name: savedPrefix(depth) + name}) {
			value.Flags &^= state.Outer
			values = append(values, value)
		}
	}
	return values
}

func isNotSaved(v state.Value) bool { return v.Flags&(state.Outer|state.Any) == 0 }

// dropLocals ends the local variables of the function that is running.
func (f *Frame) dropLocals(s *state.State) *state.State {
	prefix := savedPrefix(f.call.depth)
	for name, saved := range s.All(state.Saved, prefix) {
		f.Budget.Spend(6)
		s = restore(s, VariableKey(name[len(prefix):]), saved).Set(state.Key{Space: state.Saved, Name: name})
	}
	return s
}

// restore gives a variable its saved values back. On the ways that did not make
// it local, it keeps those that it has.
func restore(s *state.State, key state.Key, saved state.Slot) *state.State {
	var values state.Slot
	for _, value := range saved {
		if !isNotSaved(value) {
			value.Flags &^= state.Outer
			values = append(values, value)
		}
	}
	if len(values) < len(saved) {
		values = values.Union(s.Get(key))
	}
	return s.Set(key, values...)
}
