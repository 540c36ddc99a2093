package bash

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// A context says how the parts of a word are read, and what ends them.
type context struct {
	ends        string // the bytes that end the parts, outside any nesting
	opens, shut byte   // a pair of brackets that nest, or 0
	unclosed    string // the fault if the text ends first, or "" if it may
	// quoted is set where plain text is not split and is no pattern.
	quoted bool
	// escapes holds what a backslash quotes, or "" for every byte.
	escapes string
	quotes  quoting
	dollars dollars
	// processes is set where <( and >( nest. They run only if the text is not quoted.
	processes bool
}

// A dollars says what the forms that start with $ do in a context, where that is
// not the usual.
type dollars uint8

const (
	// looseDollars is where bash finds the end by counting parentheses, even
	// those inside ${ } and $[ ].
	looseDollars   dollars = iota + 1
	heredocDollars         // $'…' is not decoded
	noDollars              // they are text, and so are backquotes
)

// A quoting says what quotes do in a context.
type quoting uint8

const (
	realQuotes quoting = iota
	noQuotes           // they are text
	// softQuotes is where bash pairs single quotes up, yet keeps them and
	// expands what is between them, as in "${x:-'$(run)'}".
	softQuotes
)

const (
	wordEnds      = " \t\n;&|()<>"
	doubleEscapes = "$`\"\\"
)

var (
	inWord       = context{ends: wordEnds}
	inRegex      = context{ends: " \t\n;&()<>"}
	inGroup      = context{ends: ")", opens: '(', shut: ')', unclosed: "( lacks its )", dollars: looseDollars}
	inDouble     = context{ends: `"`, unclosed: `a " is not closed`, quoted: true, escapes: doubleEscapes, quotes: noQuotes}
	inTemplate   = context{quoted: true, escapes: "$`\\", quotes: noQuotes, dollars: heredocDollars}
	inArithmetic = context{ends: ")", opens: '(', shut: ')', unclosed: "(( lacks its ))", quoted: true, escapes: doubleEscapes, quotes: softQuotes, dollars: looseDollars}
	inOldArith   = context{ends: "]", opens: '[', shut: ']', unclosed: "$[ lacks its ]", quoted: true, escapes: doubleEscapes, quotes: softQuotes}
	inIndex      = context{ends: "]", opens: '[', shut: ']', unclosed: "[ lacks its ]", processes: true}
	inBraces     = context{ends: "}", unclosed: "${ lacks its }", processes: true}
)

// word scans one word, and returns the type of its first token.
func (s *scanner) word(place place) plexer.TokenType {
	first := len(s.tokens)
	s.emit(WordOpen, "", s.offset())
	if (place.allowsAssignment() || place == inDeclaration) && s.assignment(first, place) {
		return Assign
	}
	s.restOfWord(first)
	return s.tokens[first].Type
}

// restOfWord scans to the end of the word whose WordOpen is at index first.
func (s *scanner) restOfWord(first int) {
	for s.parts(inWord); s.processSubstitution() || s.patternGroup(); {
		s.parts(inWord)
	}
	if len(s.tokens) == first+2 && s.last().Type == Literal {
		s.collapse(first, Word, s.last().Value)
		return
	}
	s.emit(Close, "", s.offset())
}

// patternGroup scans the parentheses of @(a|b), if they come next.
func (s *scanner) patternGroup() bool {
	last := s.last()
	if !s.ExtGlob || last.Type != Literal || strings.IndexByte("?*+@!", last.Value[len(last.Value)-1]) < 0 {
		return false
	}
	return s.group()
}

// group scans parentheses that are part of a word, if they come next.
func (s *scanner) group() bool {
	start := s.offset()
	if !s.accept("(") {
		return false
	}
	s.emit(Literal, "(", start)
	s.parts(inGroup)
	s.pos++
	s.emit(Literal, ")", s.offset())
	return true
}

// assignment scans name=value, name[index]=value or name=(words) if one comes
// next. In a declaration only the last of them differs from a plain word.
// Whatever it scans of something else is left as the start of a word.
func (s *scanner) assignment(first int, place place) bool {
	before, start := s.Input, s.offset()
	if !isNameStart(s.peek()) {
		return false
	}
	name := s.take(isNamePart)
	if !s.POSIX && place != inDeclaration && s.peek() == '[' {
		return s.indexedAssignment(first, name, place)
	}
	isArray := s.at("=(") || s.at("+=(")
	if place == inDeclaration && (s.POSIX || !isArray) || !s.at("=") && (s.POSIX || !s.at("+=")) {
		s.Input = before
		return false
	}
	s.tokens = s.tokens[:first]
	s.emit(Assign, name, start)
	s.assignedValue(place)
	return true
}

// indexedAssignment goes on from the "[" after a name. Blanks inside the
// brackets do not end the word, even if no "=" follows.
func (s *scanner) indexedAssignment(first int, name string, place place) bool {
	s.pos++
	s.emit(Literal, name+"[", s.tokens[first].Pos.Offset)
	if place != inLateAssignments {
		s.parts(inIndex)
	} else {
		s.parts(context{ends: wordEnds + "]", opens: '[', shut: ']'})
	}
	if !s.accept("]") {
		return false
	}
	if !s.at("=") && !s.at("+=") {
		s.emit(Literal, "]", s.offset())
		return false
	}
	s.tokens[first].Type, s.tokens[first].Value = Assign, name
	s.tokens[first+1].Type = IndexOpen
	s.emit(Close, "", s.offset())
	s.assignedValue(place)
	return true
}

func (s *scanner) assignedValue(place place) {
	start := s.offset()
	s.emit(Operator, s.acceptAny("=", "+="), start)
	if !s.POSIX && place != inLateAssignments && s.peek() == '(' {
		s.array()
		return
	}
	s.emit(WordOpen, "", s.offset())
	s.restOfWord(len(s.tokens) - 1)
}

func (s *scanner) array() {
	s.Budget.Descend()
	start := s.offset()
	s.pos++
	s.emit(ArrayOpen, "(", start)
	for {
		if s.skipBlanks(); s.accept("\n") {
			continue
		}
		if !s.atWord() {
			break
		}
		first := len(s.tokens)
		s.emit(WordOpen, "", s.offset())
		if s.peek() != '[' || !s.indexedAssignment(first, "", inAssignments) {
			s.restOfWord(first)
		}
	}
	if !s.accept(")") {
		s.fail("an array lacks its )")
	}
	if !endsWord(s.peek()) {
		s.word(inArguments) // bash allows text after the ")"
	}
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

// parts scans text, quotes and expansions up to what ends them in a context.
func (s *scanner) parts(in context) {
	depth := 0
	for {
		s.plainText(in, &depth)
		c, start := s.peek(), s.offset()
		switch {
		case c == eof && in.unclosed != "":
			s.fail(in.unclosed)
		case c == '\\':
			s.escape(in, start)
		case c == '$':
			s.dollar(in, start)
		case c == '`':
			s.backquote(in, start)
		case c == '\'' && in.quotes != noQuotes:
			s.singleQuotes(in, start)
		case c == '"' && in.quotes != noQuotes:
			s.doubleQuotes(in, start)
		case s.atNestedProcess(in):
			s.nestedProcess(in)
		default:
			return
		}
	}
}

// plainText scans up to the next special byte. depth counts the open brackets.
func (s *scanner) plainText(in context, depth *int) {
	start := s.offset()
	text := s.take(func(c int) bool {
		switch {
		case isNamePart(c):
		case c == '\\', (c == '$' || c == '`') && in.dollars != noDollars:
			return false
		case (c == '<' || c == '>') && s.atNestedProcess(in):
			return false
		case (c == '\'' || c == '"') && in.quotes != noQuotes:
			return false
		case in.opens != 0 && c == int(in.opens):
			*depth++
		case *depth > 0 && c == int(in.shut):
			*depth--
		case (*depth == 0 || in.unclosed == "") && strings.IndexByte(in.ends, byte(c)) >= 0:
			return false
		}
		return true
	})
	if text != "" {
		s.emitText(in, text, start)
	}
}

func (s *scanner) emitText(in context, text string, start int) {
	if in.quoted {
		s.emit(Quoted, text, start)
	} else {
		s.emit(Literal, text, start)
	}
}

func (s *scanner) escape(in context, start int) {
	if s.pos++; s.Done() {
		s.emit(Quoted, `\`, start)
		return
	}
	s.pos++
	text := s.text[s.pos-1 : s.pos]
	if in.escapes != "" && !strings.Contains(in.escapes, text) {
		text = s.text[s.pos-2 : s.pos]
	}
	s.emit(Quoted, text, start)
}

func (s *scanner) singleQuotes(in context, start int) {
	s.pos++
	if in.quotes == softQuotes && s.POSIX {
		s.emit(Quoted, "'", start)
		return
	}
	text, closed := s.singleQuoted()
	switch {
	case !closed:
		s.fail("a ' is not closed")
	case in.quotes == softQuotes:
		s.emit(Template, "'"+text+"'", start)
	default:
		s.emit(Quoted, text, start)
	}
}

func (s *scanner) doubleQuotes(outer context, start int) {
	first, in := len(s.tokens), inDouble
	switch {
	case outer.dollars == noDollars:
		in.dollars = noDollars
	case outer.quotes == softQuotes && outer.processes && !s.POSIX:
		in.escapes = "" // as in "${x:-"a\b"}", which gives ab
	}
	s.pos++
	s.emit(QuoteOpen, "", start)
	s.parts(in)
	s.pos++
	var text strings.Builder
	for _, token := range s.tokens[first+1:] {
		if token.Type != Quoted {
			s.emit(Close, "", s.offset())
			return
		}
		text.WriteString(token.Value)
	}
	s.collapse(first, Quoted, text.String())
}

// backquote scans `command` and removes the level of escapes that the
// backquotes add. What is left is parsed when it runs.
func (s *scanner) backquote(in context, start int) {
	var b strings.Builder
	for s.pos++; s.peek() != '`'; s.pos++ {
		if s.Done() {
			s.fail("a ` is not closed")
		}
		if s.text[s.pos] == '\\' && s.Remaining() > 1 {
			s.pos++
			if c := s.text[s.pos]; c != '$' && c != '`' && c != '\\' && (c != '"' || in != inDouble && (!s.POSIX || !in.quoted)) {
				b.WriteByte('\\')
			}
		}
		b.WriteByte(s.text[s.pos])
	}
	s.pos++
	s.emit(Backquote, b.String(), start)
}
