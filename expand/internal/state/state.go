// Package state holds what a shell may know at one point of a command line.
//
// A State is immutable, so a branch forks it for free. Where branches meet, their
// states are joined name by name: a name then has a few possible values, and the
// paths that led there are never enumerated.
package state

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/grammar"
)

// A Key names one thing in a [State].
type Key struct {
	Space Space
	Name  string
}

// A Space is a set of names.
type Space uint8

// The spaces. All but File belong to one shell process.
const (
	Variable Space = iota
	Function
	Alias
	Hashed // the program that a name has been tied to
	Option // a Text value means on
	Trap
	Descriptor
	Scoped // a PowerShell variable, which is never part of the environment
	Saved  // what a local variable hides
	Own    // the working directory, the arguments and the like
	File   // by path; also pipes
)

// A State maps keys to their possible values. The zero State is the start of a
// line, and a nil *State is a point that cannot be reached.
type State struct {
	process, files *node
}

// Get returns the possible values under a key.
func (s *State) Get(key Key) Slot {
	if key.Space == File {
		return s.files.get(key)
	}
	return s.process.get(key)
}

// Set returns the state with other values under a key. A nil state stays nil.
func (s *State) Set(key Key, values ...Value) *State {
	if s == nil {
		return nil
	}
	if len(values) == 1 && values[0].Kind == Inherited && values[0].Flags == 0 {
		values = nil
	}
	switch {
	case s.Get(key).same(values):
		return s
	case key.Space == File:
		return &State{s.process, s.files.set(key, values)}
	}
	return &State{s.process.set(key, values), s.files}
}

// All yields the names of a space that start with prefix and that the line has
// touched, in order.
func (s *State) All(space Space, prefix string) iter.Seq2[string, Slot] {
	root := s.process
	if space == File {
		root = s.files
	}
	return func(yield func(string, Slot) bool) { root.each(Key{space, prefix}, yield) }
}

// After returns the state of this process once a child has ended in another:
// only the files have changed.
func (s *State) After(child *State) *State {
	switch {
	case child == nil:
		return nil
	case child.files == s.files:
		return s
	}
	return &State{s.process, child.files}
}

// Join returns a state that covers all the given ones, or nil if none can be reached.
func Join(budget *grammar.Budget, states ...*State) *State {
	switch len(states) {
	case 0:
		return nil
	case 1:
		return states[0]
	}
	// Neighbours differ least, so halving keeps a long list of branches from being quadratic.
	half := len(states) / 2
	joined, _ := combine(budget, Join(budget, states[:half]...), Join(budget, states[half:]...), func(_ Key, a, b Slot) Slot {
		return a.Union(b)
	})
	return joined
}

// Grow is [Join] for one more round of a loop, and reports whether next added
// anything. With widen set, what still changes gains a hole that covers all
// later rounds, so that the loop's state comes to rest.
func Grow(budget *grammar.Budget, start, next *State, widen bool) (grown *State, changed bool) {
	return combine(budget, start, next, func(key Key, a, b Slot) Slot {
		union := a.Union(b)
		switch finite := key.Space == Function || key.Space == Option || key.Space == Descriptor; {
		case !widen || finite || union.same(a):
			return union
		case a.IsOpen():
			return a
		}
		return union.openedInLoop()
	})
}

// openedInLoop is Opened, but a counter stays a number.
func (s Slot) openedInLoop() Slot {
	if s.IsOpen() {
		return s
	}
	opened := s.Opened("a value that changes in a loop", nil)
	if !slices.ContainsFunc(s, func(v Value) bool { return v.Kind != Text || !IsNumber(v.Text) }) {
		last := &opened[len(opened)-1]
		last.Text = trace.Unknown(trace.Hole{Cause: last.Text.Hole().Cause, Source: trace.Number})
	}
	return opened
}

// IsNumber reports whether a word is sure to be nothing but digits.
func IsNumber(word trace.Word) bool {
	for text, hole := range word.Pieces() {
		if strings.Trim(text, "0123456789") != "" || hole != nil && hole.Source != trace.Number {
			return false
		}
	}
	return word.Size() > 0
}

// Changes returns the keys of a process under which after has a value that before lacks.
func Changes(budget *grammar.Budget, before, after *State) (keys []Key) {
	if after == nil {
		return nil
	}
	combine(budget, before, after.After(before), func(key Key, a, b Slot) Slot {
		if !a.Union(b).same(a) {
			keys = append(keys, key)
		}
		return a
	})
	return keys
}

func combine(budget *grammar.Budget, a, b *State, slots func(Key, Slot, Slot) Slot) (combined *State, changed bool) {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b), a == nil && b != nil
	}
	visit := func(key Key, first, second Slot) Slot {
		if budget.Spend(1); first.same(second) {
			return first
		}
		for _, value := range second {
			budget.SpendBytes(value.Size()/8 + 4*len(first))
		}
		slot := slots(key, first, second)
		changed = changed || !slot.same(first)
		return slot
	}
	combined = &State{merge(a.process, b.process, visit), merge(a.files, b.files, visit)}
	if !changed {
		return a, false
	}
	return combined, true
}
