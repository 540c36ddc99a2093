package state

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"curfew/expand/trace"
	"curfew/grammar"
)

// A model is what a State should hold, kept the plain way.
type model map[string]string

func (m model) change(t *rapid.T, s *State) (model, *State) {
	changed := maps.Clone(m)
	for range rapid.IntRange(0, 40).Draw(t, "changes") {
		name, text := rapid.StringMatching("[a-c]{1,3}").Draw(t, "name"), rapid.StringMatching("[xy]").Draw(t, "text")
		changed[name], s = text, s.Set(Key{Variable, name}, TextOf(trace.Text(text)))
	}
	return changed, s
}

func TestJoinHoldsTheValuesOfBothBranches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, start := model{}.change(t, new(State).Set(Key{Function, "a"}, Value{Kind: Code}))
		left, a := base.change(t, start)
		right, b := base.change(t, start)
		var names []string
		for name, slot := range Join(new(grammar.Budget), a, b).All(Variable, "") {
			var got []string
			for _, value := range slot {
				got = append(got, value.Text.String())
			}
			if want := slices.Compact([]string{left[name], right[name]}); !slices.Equal(got, want) {
				t.Fatalf("%s is %q, want %q", name, got, want)
			}
			names = append(names, name)
		}
		maps.Copy(left, right)
		if want := slices.Sorted(maps.Keys(left)); !slices.Equal(names, want) {
			t.Fatalf("names %q, want %q", names, want)
		}
	})
}

func TestJoinTouchesOnlyWhatChanged(t *testing.T) {
	s := new(State)
	for i := range 10_000 {
		s = s.Set(Key{Variable, strconv.Itoa(i)}, Value{Kind: Unset})
	}
	var budget grammar.Budget
	Join(&budget, s, s.Set(Key{Variable, "5000"}, Value{Kind: Text}))
	if budget.Spent() > 100 {
		t.Errorf("joining one change among 10,000 names took %d units", budget.Spent())
	}
}

func TestWideningComesToRest(t *testing.T) {
	key := Key{Variable, "i"}
	counted := func(n int) *State { return new(State).Set(key, TextOf(trace.Text(strconv.Itoa(n)))) }
	s, changed := Grow(new(grammar.Budget), counted(0), counted(1), true)
	if slot := s.Get(key); !changed || !slot.IsOpen() || !IsNumber(slot[len(slot)-1].Text) {
		t.Fatalf("a counter became %v, changed %t", slot, changed)
	}
	if _, changed = Grow(new(grammar.Budget), s, counted(2), true); changed {
		t.Error("a further value changed a widened state")
	}
}
