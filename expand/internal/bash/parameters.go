package bash

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A parameter is the value of a $ expansion, on its way through the operator.
type parameter struct {
	words  []trace.Word // one, unless it is a list
	list   bool         // $@, $*, ${a[@]} or ${a[*]}
	star   bool         // a list that quotes join into one word
	sparse bool         // an array whose indices have gaps
	set    truth
}

func single(word trace.Word, set truth) parameter {
	return parameter{words: []trace.Word{word}, set: set}
}

// parameter expands ${…}.
func (e *expansion) parameter(p *ast.Param, role role) {
	span := e.Source.Locate(p.Span)
	if p.Op == ast.BadOp || e.posix() && p.Index != nil {
		e.badSubstitution(p, span)
		return
	}
	t := target{name: p.Name}
	if p.Index != nil {
		index := e.text(p.Index)
		t.index = &index
	}
	var value parameter
	if p.Indirect {
		t, value = e.indirect(p, t, span)
	} else {
		value = e.read(t, span)
	}
	switch p.Op {
	case ast.NoOp:
	case "-", ":-", "=", ":=", "+", ":+", "?", ":?":
		if e.fallback(p, t, value, role) {
			return
		}
		if p.Op[0] == ':' && !value.list {
			value = e.notEmpty(t, value, p.Op == ":?")
		}
	default:
		value = e.operate(p, value, span)
	}
	if p.Length {
		value = lengthOf(value, span)
	}
	e.addParameter(value, role)
}

// notEmpty marks an unknown value that has passed an operator's test for
// emptiness. After ${x:?} that lasts, since the shell ends otherwise.
func (sh *shell) notEmpty(t target, value parameter, lasts bool) parameter {
	word := value.words[0]
	if word.Hole() == nil || word.Size() > 1 {
		return value
	}
	hole := *word.Hole()
	hole.NotEmpty = true
	value.words = []trace.Word{trace.Unknown(hole)}
	if key := walk.VariableKey(t.name); lasts && t.index == nil && nameLength(t.name) > 0 && sh.State.Get(key) == nil {
		sh.Set(key, state.TextOf(value.words[0]))
	}
	return value
}

// badSubstitution deals with a form that bash refuses. It may be one of zsh's.
func (e *expansion) badSubstitution(p *ast.Param, span trace.Span) {
	for _, arg := range p.Args {
		if text := e.text(arg).Prefix(); p.Name == "" && strings.IndexAny(text, "(=~^+") == 0 && !e.posix() {
			e.Unparsed(e.Source.Text, span, "the command uses syntax of zsh")
		}
	}
	e.abort()
	e.add(trace.Unknown(trace.Hole{Span: span, Cause: "an expansion that bash does not have"}), expanded)
}

func (e *expansion) addParameter(value parameter, role role) {
	separator := trace.Text(" ")
	if len(value.words) > 1 && (value.star || e.posix()) {
		separator = e.separators()
		if text, ok := separator.Known(); ok {
			_, size := utf8.DecodeRuneInString(text)
			separator = trace.Text(text[:size])
		}
	}
	if value.star && role == quoted {
		e.add(trace.Word{}, quoted)
		for i, word := range value.words {
			if i > 0 {
				e.add(separator, quoted)
			}
			e.add(flatten(chunksOf(word)), quoted)
		}
		return
	}
	if value.list && len(value.words) == 0 {
		e.emptyLists++
	}
	for i, word := range value.words {
		if i > 0 {
			e.chunks = append(e.chunks, chunk{text: separator.Prefix(), hole: separator.Hole(), role: boundary})
		}
		e.add(word, role)
	}
}

func chunksOf(word trace.Word) (chunks []chunk) {
	for text, hole := range word.Pieces() {
		chunks = append(chunks, chunk{text: text, hole: hole})
	}
	return chunks
}

// read returns the value of a parameter or of one of its elements.
func (sh *shell) read(t target, span trace.Span) parameter {
	if n, err := strconv.Atoi(t.name); err == nil && n > 0 {
		return elementAt(sh.positional(span), n-1, "the argument $"+t.name, span)
	}
	switch t.name {
	case "@", "*":
		return listOf(sh.positional(span), t.name == "*")
	case "#":
		return lengthOf(listOf(sh.positional(span), false), span)
	}
	t = sh.dereference(t)
	value := sh.lookup(t.name, span)
	switch {
	case t.index == nil && value.Kind == state.Map:
		return sh.element(value, trace.Text("0"), span)
	case t.index == nil:
		return elementAt(value, 0, "an element of "+t.name, span)
	case t.index.Is("@"), t.index.Is("*"):
		return listOf(value, t.index.Is("*"))
	}
	return sh.element(value, *t.index, span)
}

// positional returns the shell's arguments as a list.
func (sh *shell) positional(span trace.Span) state.Value {
	value := sh.Get(argumentsKey)
	if value.Kind == state.Inherited {
		value.Text = trace.Unknown(trace.Hole{Span: span, Cause: "the shell's arguments", Source: trace.Inherited})
	}
	return value
}

// isOpaque reports whether not even the shape of a value is known.
func isOpaque(value state.Value) bool {
	return value.Kind == state.Inherited || value.Flags&state.Any != 0
}

func listOf(value state.Value, star bool) parameter {
	list := parameter{words: value.Words(), list: true, star: star, set: maybe}
	switch {
	case isOpaque(value):
		list.words = []trace.Word{anyWords(value.Text)}
	case value.Kind == state.Text:
		list.words, list.set = []trace.Word{value.Text}, yes
	case value.Counted():
		list.set = truthOf(len(list.words) > 0)
		list.sparse = value.Kind == state.List && len(value.Items) > 0 && value.Items[len(value.Items)-1].Index >= len(value.Items)
	}
	return list
}

// elementAt returns an element of a list. Text is a list of one.
func elementAt(value state.Value, index int, cause string, span trace.Span) parameter {
	switch {
	case isOpaque(value):
		return single(value.Text, maybe)
	case value.Kind == state.Text && (index == 0 || index == -1):
		return single(value.Text, yes)
	case index < 0 && len(value.Items) > 0 && value.Counted():
		index += value.Items[len(value.Items)-1].Index + 1
	}
	for _, item := range value.Items {
		switch {
		case item.Word.Splits():
			return single(trace.Unknown(trace.Hole{Span: span, Cause: cause, Source: state.SourceOf(value.Words()...)}), maybe)
		case item.Index == index:
			return single(item.Word, yes)
		}
	}
	return single(trace.Word{}, no)
}

// element returns the element of a list or a map that a subscript names.
func (sh *shell) element(value state.Value, subscript trace.Word, span trace.Span) parameter {
	sh.Budget.SpendBytes(len(value.Items))
	const cause = "an element of an array"
	key, known := subscript.Known()
	if value.Kind != state.Map {
		index := sh.calculate(subscript)
		if known = index.known; known {
			return elementAt(value, int(index.value), cause, span)
		}
	}
	if !known || !value.Counted() {
		return single(trace.Unknown(trace.Hole{Span: span, Cause: cause, Source: state.SourceOf(value.Words()...)}), maybe)
	}
	if i := slices.IndexFunc(value.Items, func(item state.Item) bool { return item.Key == key }); i >= 0 {
		return single(value.Items[i].Word, yes)
	}
	return single(trace.Word{}, no)
}

func lengthOf(value parameter, span trace.Span) parameter {
	length := number{int64(len(value.words)), !slices.ContainsFunc(value.words, trace.Word.Splits)}
	if !value.list {
		text, known := value.words[0].Known()
		length = number{int64(utf8.RuneCountInString(text)), known}
	}
	return single(length.word(span), yes)
}

// indirect returns what ${!name} stands for, and its value.
func (sh *shell) indirect(p *ast.Param, t target, span trace.Span) (target, parameter) {
	unknown := trace.Unknown(trace.Hole{Span: span, Cause: "a variable whose name is in " + p.Name, Source: trace.Inherited})
	switch own := sh.Get(walk.VariableKey(t.name)); {
	case t.index != nil && (t.index.Is("@") || t.index.Is("*")):
		return t, keysOf(sh.lookup(sh.dereference(t).name, span), t.index.Is("*"), unknown)
	case (p.Op == "*" || p.Op == "@") && len(p.Args[0].Parts) == 0:
		return t, parameter{words: []trace.Word{anyWords(unknown)}, list: true, set: maybe}
	case own.Kind == state.Reference:
		return t, single(own.Text, yes)
	}
	name := trace.Join(sh.read(t, span).words, " ")
	if t, ok := sh.targetOf(name); ok {
		return t, sh.read(t, span)
	}
	if text, ok := name.Known(); ok && text != "" {
		return target{name: text}, sh.read(target{name: text}, span)
	}
	return target{built: &name}, single(unknown, maybe)
}

func keysOf(value state.Value, star bool, unknown trace.Word) parameter {
	keys := parameter{list: true, star: star, set: maybe}
	if isOpaque(value) || !value.Counted() {
		keys.words = []trace.Word{anyWords(unknown)}
		return keys
	}
	if value.Kind == state.Text {
		keys.words = trace.Texts("0")
	}
	for _, item := range value.Items {
		if value.Kind == state.List {
			item.Key = strconv.Itoa(item.Index)
		}
		keys.words = append(keys.words, trace.Text(item.Key))
	}
	return keys
}

// fallback deals with the operators that depend on whether a parameter is set.
// It reports whether it has added the result in place of the value.
func (e *expansion) fallback(p *ast.Param, t target, value parameter, role role) (replaced bool) {
	missing := value.set.not()
	if p.Op[0] == ':' {
		missing = isEmpty(trace.Join(value.words, " "))
	}
	op := p.Op[len(p.Op)-1]
	used := missing
	if op == '+' {
		used = missing.not()
	}
	if used == maybe && op != '?' {
		if choice, ok := e.Choose(2); ok {
			used = truthOf(choice == 1)
		}
	}
	operand := expansion{shell: e.shell}
	if used != no || !e.OnDisk() {
		// On the line the commands in the operand count in any case, and nothing else of it does.
		before := e.State
		if operand.parts(e.tildes(p.Args[0].Parts, false), role); used == no {
			e.State = before
		}
	}
	switch {
	case op == '?' || used == no && op != '+':
		return false
	case used == maybe:
		operand.chunks = nil
		operand.add(e.Hole("one of too many possible values", trace.Computed), role)
	case used == no:
		operand.chunks = nil
	}
	if op == '=' {
		e.assign(t, flatten(operand.chunks))
		e.add(flatten(operand.chunks), role)
		return true
	}
	e.chunks = append(e.chunks, operand.chunks...)
	return true
}
