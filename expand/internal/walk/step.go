package walk

import (
	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// How many combinations of possible values one command is read with. Past that,
// a further variable with several values is a hole.
const (
	maxCombinations    = 64
	frugalCombinations = 4
)

// A Step is the reading of one command with one choice among the possible
// values of all that it looks at. So code that evaluates words sees a single
// value for each variable, and needs to know nothing of alternatives.
type Step struct {
	*Frame
	State *state.State
	Span  trace.Span // of the command, in the line as given

	at      ast.Span // of the command, in its source
	choices *choices
}

// choices counts through all combinations, like an odometer whose wheels are
// added as the command comes to need them.
type choices struct {
	wheels       []wheel
	used         int
	combinations int
	limit        int
}

type wheel struct{ at, size int }

// Fork reads a command once for each combination of the values that it gets
// through its step, and joins the outcomes.
func (f *Frame) Fork(s *state.State, at ast.Span, read func(*Step) Outcome) Outcome {
	c, span := &choices{limit: maxCombinations}, f.Source.Locate(at)
	f.reached = max(f.reached, span.Start)
	switch {
	case f.starved():
		c.limit = 1
	case f.frugal():
		c.limit = frugalCombinations
	}
	var outcomes []Outcome
	for more := true; more; more = c.advance() {
		f.Budget.Spend(2)
		c.used, c.combinations = 0, 1
		outcomes = append(outcomes, read(&Step{f, s, span, at, c}))
	}
	return f.Join(outcomes...)
}

func (c *choices) advance() bool {
	for n := c.used; n > 0; n-- {
		if last := &c.wheels[n-1]; last.at+1 < last.size {
			last.at++
			c.wheels = c.wheels[:n]
			return true
		}
	}
	return false
}

// Choose picks one of n possibilities, and has the command read again for each
// of the others. It fails once there are too many combinations.
func (st *Step) Choose(n int) (choice int, ok bool) {
	c := st.choices
	if n == 1 {
		return 0, true
	}
	// The first choice is made if any is, so that a lone variable keeps its values.
	if c.combinations*n > c.limit && (c.used > 0 || c.limit == 1) {
		return 0, false
	}
	if c.used == len(c.wheels) {
		c.wheels = append(c.wheels, wheel{size: n})
	}
	c.used, c.combinations = c.used+1, c.combinations*n
	return min(c.wheels[c.used-1].at, n-1), true
}

// Pick returns one of a slot's values, as [Step.Choose] does.
func (st *Step) Pick(slot state.Slot) state.Value {
	values := slot.Values()
	if i, ok := st.Choose(len(values)); ok {
		return values[i]
	}
	return slot.Blur("one of too many possible values")
}

// Get returns the value under a key. For the rest of the step it has no other.
func (st *Step) Get(key state.Key) state.Value {
	slot := st.State.Get(key)
	value := st.Pick(slot)
	if len(slot) > 1 && (value.Flags&state.Any == 0 || slot[len(slot)-1].Text.Equal(value.Text)) {
		st.State = st.State.Set(key, value)
	}
	return value
}

// Set replaces the values under a key.
func (st *Step) Set(key state.Key, values ...state.Value) {
	st.Budget.Spend(3)
	st.State = st.State.Set(key, values...)
}

// Add makes one more value possible under a key.
func (st *Step) Add(key state.Key, value state.Value) {
	st.Set(key, st.State.Get(key).Union(state.Slot{value})...)
}

// Update changes each possible value under a key, without choosing among them.
func (st *Step) Update(key state.Key, change func(state.Value) state.Value) {
	var changed state.Slot
	for _, value := range st.State.Get(key).Values() {
		value = change(value)
		if st.Budget.SpendBytes(value.Size() / 8); changed == nil {
			changed = state.Slot{value}
		} else {
			changed = changed.Union(state.Slot{value})
		}
	}
	st.Set(key, changed...)
}

// Hole returns an unknown word that stands at the command.
func (st *Step) Hole(cause string, source trace.Source) trace.Word {
	return trace.Unknown(trace.Hole{Span: st.Span, Cause: cause, Source: source})
}

// At returns where the command stands in its source.
func (st *Step) At() ast.Span { return st.at }

// Succeed returns the outcome of a command that cannot fail.
func (st *Step) Succeed() Outcome { return Outcome{OK: st.State} }

// Failed returns the outcome of a command that cannot succeed.
func (st *Step) Failed() Outcome { return Outcome{Fail: st.State} }

// Either returns the outcome of a command that may succeed or fail.
func (st *Step) Either() Outcome { return Either(st.State) }

// Decided returns the outcome of a test whose result is known. On the line
// itself that rules nothing out.
func (st *Step) Decided(result bool) Outcome {
	switch {
	case !st.OnDisk() && !st.deciding:
		return st.Either()
	case result:
		return st.Succeed()
	}
	return st.Failed()
}

// edit gives the step a frame of its own, and returns it to be changed.
func (st *Step) edit() *Frame {
	frame := *st.Frame
	st.Frame = &frame
	return st.Frame
}
