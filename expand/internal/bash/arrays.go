package bash

import (
	"slices"
	"strconv"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// An element is one word of a=(…), expanded.
type element struct {
	index *trace.Word // of [index]=word, or nil
	word  trace.Word
}

// assignment performs name=value or name=(…).
func (sh *shell) assignment(a *ast.Assign) {
	t := target{name: a.Name}
	if a.Value == nil {
		sh.assignArray(t, sh.elements(a.Array), a.Append)
		return
	}
	if a.Index != nil {
		index := sh.text(a.Index)
		t.index = &index
	}
	sh.store(t, sh.assignedText(a.Value), a.Append)
}

func (sh *shell) assignedText(value *ast.Word) trace.Word {
	return flatten(sh.expand(value.Parts, true)).At(sh.Source.Locate(value.Span))
}

func (sh *shell) elements(words []*ast.Word) (elements []element) {
	for _, word := range words {
		if a := assignOf(word); a != nil && a.Value != nil && a.Index != nil {
			index := sh.text(a.Index)
			elements = append(elements, element{&index, sh.elementText(a.Value)})
			continue
		}
		for _, field := range sh.appendExpanded(nil, word, false) {
			elements = append(elements, element{word: field})
		}
	}
	return elements
}

// elementText expands the value of [key]=value. In a map, only newer versions
// of bash expand a tilde there.
func (sh *shell) elementText(value *ast.Word) trace.Word {
	if len(sh.tildes(value.Parts, true)) > len(value.Parts) {
		if choice, _ := sh.Choose(2); choice == 1 {
			e := expansion{shell: sh}
			e.parts(value.Parts, literal)
			return flatten(e.chunks)
		}
	}
	return sh.assignedText(value)
}

// arrayArgument expands the a=(…) of a declaration and keeps it for the builtin.
// It returns the argument as text that would assign the same.
func (sh *shell) arrayArgument(a *ast.Assign) trace.Word {
	elements := sh.elements(a.Array)
	if sh.arrays == nil {
		sh.arrays = map[string][]element{}
	}
	sh.arrays[a.Name] = elements
	words := make([]trace.Word, len(elements))
	for i, e := range elements {
		words[i] = programs.Quote(e.word, trace.Bash)
	}
	opening := a.Name + "=("
	if a.Append {
		opening = a.Name + "+=("
	}
	return trace.Concat(trace.Text(opening), trace.Join(words, " "), trace.Text(")")).At(sh.Source.Locate(a.Span))
}

func (sh *shell) assignArray(t target, elements []element, appends bool) {
	if t = sh.dereference(t); t.built != nil {
		sh.assignUnknown(*t.built, sh.Hole("an array", trace.Computed))
	}
	if t.name == "" {
		return
	}
	old := sh.Get(walk.VariableKey(t.name))
	array := state.Value{Kind: state.List}
	if old.Kind == state.Map || t.name == "BASH_CMDS" || t.name == "BASH_ALIASES" {
		array.Kind, elements = state.Map, paired(elements)
	}
	if appends {
		array.Items = slices.Clone(itemsOf(sh.lookup(t.name, sh.Span)))
	}
	sh.Budget.Spend(len(elements) + len(array.Items)/8)
	next := nextIndex(array) // an element without a subscript follows the one before it
	for _, e := range elements {
		e.word = sh.conformed(e.word, old.Flags)
		switch sh.assigned(target{name: t.name, index: e.index}, e.word); {
		case e.index != nil && array.Kind == state.Map:
			array = sh.withElement(array, *e.index, e.word)
		case e.index != nil:
			index := sh.calculate(*e.index)
			array, next = sh.withElement(array, index.word(sh.Span), e.word), int(index.value)
		case next < nextIndex(array):
			array = sh.withElement(array, trace.Text(strconv.Itoa(next)), e.word)
		default:
			array.Items = append(array.Items, state.Item{Index: next, Word: e.word})
		}
		next++
	}
	if array.Flags = old.Flags &^ state.Any; old.Flags&state.ReadOnly == 0 {
		sh.Set(walk.VariableKey(t.name), array)
	}
}

// paired reads the elements of a map that are given as key value key value.
func paired(elements []element) (pairs []element) {
	for i := 0; i < len(elements); i++ {
		pair := elements[i]
		if pair.index == nil {
			pair = element{index: &elements[i].word}
			if i++; i < len(elements) {
				pair.word = elements[i].word
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func itemsOf(value state.Value) []state.Item {
	switch {
	case isOpaque(value):
		return []state.Item{{Word: anyWords(value.Text)}}
	case value.Kind == state.Text:
		return []state.Item{{Word: value.Text}}
	}
	return value.Items
}

func nextIndex(list state.Value) int {
	if len(list.Items) == 0 {
		return 0
	}
	return list.Items[len(list.Items)-1].Index + 1
}

// withElement returns an array with one element set.
func (sh *shell) withElement(old state.Value, subscript, word trace.Word) state.Value {
	array := state.Value{Kind: max(old.Kind, state.List)}
	if old.Kind != state.Inherited {
		array.Items = slices.Clone(itemsOf(old))
	}
	sh.Budget.Spend(len(array.Items) / 4)
	item, known := sh.itemAt(array, subscript)
	if item.Word = word; !known || !array.Counted() {
		// The word is in there somewhere, and no place is certain any more.
		if array.Counted() {
			array.Items = slices.Insert(array.Items, 0, state.Item{Word: anyWords(sh.Hole("an array with an unknown subscript", trace.Computed))})
		}
		item.Index = nextIndex(array)
		array.Items = append(array.Items, item)
		return array
	}
	array.Items = slices.DeleteFunc(array.Items, func(other state.Item) bool { return samePlace(item, other) })
	at := slices.IndexFunc(array.Items, func(other state.Item) bool { return other.Index > item.Index })
	if at < 0 {
		at = len(array.Items)
	}
	array.Items = slices.Insert(array.Items, at, item)
	return array
}

// itemAt returns the place in an array that a subscript names.
func (sh *shell) itemAt(array state.Value, subscript trace.Word) (place state.Item, known bool) {
	if array.Kind == state.Map {
		place.Key, known = subscript.Known()
		return place, known
	}
	index := sh.calculate(subscript)
	if place.Index = int(index.value); place.Index < 0 {
		place.Index += nextIndex(array)
	}
	return place, index.known
}

func samePlace(a, b state.Item) bool { return a.Index == b.Index && a.Key == b.Key }
