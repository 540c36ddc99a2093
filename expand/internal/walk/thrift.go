package walk

import (
	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// As the budget goes, precision gives way, so that a long script is still read to
// its end. What is lost becomes unknown. On disk that asks nothing, so there it
// comes early, in two stages. The line keeps its precision while it keeps pace.
const (
	frugalAfter  = 100_000
	starvedAfter = 700_000
	lineReserve  = 400_000
)

// frugal reports whether code is read with few combinations of values, and calls only once.
func (f *Frame) frugal() bool { return f.OnDisk() && f.Budget.Spent() > frugalAfter || f.starved() }

// starved reports whether code is read with a single value for each name, and no loop unrolled.
func (f *Frame) starved() bool {
	spent := f.Budget.Spent()
	if f.OnDisk() {
		return spent > starvedAfter
	}
	// The part of the line that has been read may use its share of half the budget.
	return spent > lineReserve && spent-lineReserve > f.Budget.Size()/2*f.reached/max(len(f.line), 1)
}

// Reading every call of every function takes time that grows with the number of
// paths through a script, not with its length. So once a reading has become
// frugal, code on disk that has been read with the same arguments is not read
// again. What it changed then becomes unknown, which in such code asks nothing.

// A callKey names some code on disk with its arguments.
type callKey struct {
	file string
	at   ast.Span
	args string
}

// A pastCall is the state before a call and after it.
type pastCall struct {
	before, after *state.State
}

func callKeyOf(code *state.Block, args []trace.Word) callKey {
	return callKey{code.Source.Origin.File, code.Body.Pos(), trace.Join(args, state.HoleMark).String()}
}

// remember notes a call that has been read.
func (st *Step) remember(code *state.Block, args []trace.Word, outcome Outcome) {
	if !st.frugal() || !code.Source.Origin.OnDisk || code.Source.Name == "" {
		return
	}
	if st.calls == nil {
		st.calls = map[callKey]pastCall{}
	}
	st.calls[callKeyOf(code, args)] = pastCall{st.State, st.After(outcome)}
}

// recall stands in for a call that has been read before, if it has.
func (st *Step) recall(code *state.Block, args []trace.Word) (outcome Outcome, ok bool) {
	if st.calls == nil {
		return Outcome{}, false
	}
	past, ok := st.calls[callKeyOf(code, args)]
	if !ok {
		return Outcome{}, false
	}
	again := *st
	again.Print(st.Hole("the output of a function", trace.Output))
	for _, key := range state.Changes(&st.Budget, past.before, past.after) {
		values := again.State.Get(key).Union(past.after.Get(key))
		switch key.Space {
		case state.Variable, state.Scoped:
			again.Set(key, values.Opened("a value that a function sets", nil)...)
		case state.Function:
			again.Set(key, values...)
		default:
		}
	}
	return again.Either(), true
}
