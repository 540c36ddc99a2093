package powershell

import (
	"strings"
	"unicode"
)

// A setting says where a value stands.
type setting uint8

const (
	withCommas     setting = iota // in an expression
	withoutCommas                 // in an expression that a comma ends, as among a method's arguments
	amongArguments                // of a command
)

func (s *scanner) expression(in setting) {
	for s.operand(); s.binaryOperator(in); s.operand() {
		s.skipLines()
	}
	if !s.has("?") || s.has("??=") {
		return
	}
	s.budget.Descend()
	s.take(Question, 1)
	s.skipLines()
	s.expression(in)
	s.expect(Colon, ":")
	s.skipLines()
	s.expression(in)
	s.budget.Ascend()
}

// dashWord returns the letters after a dash, in lower case.
func (s *scanner) dashWord() string {
	probe := *s
	probe.next()
	return strings.ToLower(s.span(probe.at, unicode.IsLetter))
}

// dashOperator moves past a dash and the letters after it, and returns them.
func (s *scanner) dashOperator() string {
	word := s.dashWord()
	s.next()
	s.at += len(s.span(s.at, unicode.IsLetter))
	return "-" + word
}

func (s *scanner) binaryOperator(in setting) bool {
	s.skipBlanks()
	switch start, r, after := s.at, s.peek(), s.second(); {
	case r == ',':
		return in == withCommas && s.accept(Comma, ",")
	case after == '=', s.has("??="), s.has("*>"):
		return false
	case isDash(r) && (s.dashWord() == "" || isBinaryWord(s.dashWord())):
		s.emit(Binary, s.dashOperator(), start)
		return true
	case isOneOf(r, "+*/%"):
		s.take(Binary, 1)
		return true
	}
	return s.accept(Binary, "..") || s.accept(Binary, "??")
}

// operand scans a value with the operators and casts before it.
func (s *scanner) operand() {
	depth := s.budget.Depth()
	for s.prefix() {
		s.budget.Descend()
		s.skipLines()
	}
	s.primary(withCommas)
	s.skipBlanks()
	start := s.at
	if op := s.increment(); op != "" {
		s.emit(Increment, op, start)
	}
	s.budget.Unwind(depth)
}

// increment moves past ++ or --, and returns it.
func (s *scanner) increment() (op string) {
	switch {
	case s.has("++"):
		op = "++"
	case isDash(s.peek()) && isDash(s.second()):
		op = "--"
	default:
		return ""
	}
	s.next()
	s.next()
	return op
}

func (s *scanner) prefix() bool {
	start, r := s.at, s.peek()
	switch op := s.increment(); {
	case op != "":
		s.emit(Unary, op, start)
	case isDash(r) && (s.dashWord() == "" || isUnaryWord(s.dashWord())):
		s.emit(Unary, s.dashOperator(), start)
	case isOneOf(r, "+!,"):
		s.take(Unary, 1)
	case r == '[' && s.startsCast():
		s.attribute()
	default:
		return false
	}
	return true
}

// startsCast reports whether the type that follows has a value after it.
func (s *scanner) startsCast() bool {
	probe := *s
	if probe.at = s.typeEnd(); probe.next() == "(" {
		return true
	}
	probe.skipBlanks()
	r := probe.peek()
	if isDash(r) {
		return probe.dashWord() == "" || isUnaryWord(probe.dashWord())
	}
	return isQuote(r) || isOneOf(r, "$@({[+!") || numberSize(probe.rest()) > 0
}

// typeEnd returns where the name of a type ends: at its ], or at the ( of an attribute.
func (s *scanner) typeEnd() int {
	depth := 0
	name := s.span(s.at, func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth > 0 && (isNamePart(r) || isBlank(r) || isOneOf(r, "[].,`+=\\#"))
	})
	if strings.Trim(name, "[ \t") == "" || !isOneOf(s.runeAt(s.at+len(name)), "](") {
		s.fail("the name of a type is missing or not closed")
	}
	return s.at + len(name)
}

// typeName moves to the end of a type's name, and returns it.
func (s *scanner) typeName() string {
	start := s.at + len("[")
	s.at = s.typeEnd()
	return strings.TrimSpace(s.text[start:s.at])
}

// attribute scans [int] or [Parameter(Position = 0)].
func (s *scanner) attribute() {
	start := s.at
	if s.emit(Attribute, s.typeName(), start); s.peek() == '(' {
		s.arguments(func() {
			if name := s.span(s.at, isNamePart); name == "" || isDigit(s.peek()) {
				s.expression(withoutCommas)
			} else if s.take(Bare, len(name)); s.ahead(func() bool { return s.accept(Assign, "=") }) {
				s.skipLines()
				s.expression(withoutCommas)
			}
		})
	}
	if s.skipLines(); s.peek() != ']' {
		s.unexpected()
	}
	s.next()
}

// arguments scans those of a method or an attribute.
func (s *scanner) arguments(argument func()) {
	s.enclosed(CallOpen, "(", ")", func() {
		for more := s.peek() != ')'; more; more = s.accept(Separator, ",") {
			s.skipLines()
			argument()
			s.skipLines()
		}
	})
}

// primary scans a value with the members and indexes after it.
func (s *scanner) primary(in setting) {
	depth := s.budget.Depth()
	for s.value(); s.member(in) || s.index(); {
		s.budget.Descend()
	}
	s.budget.Unwind(depth)
}

func (s *scanner) value() {
	switch start, r := s.at, s.peek(); {
	case s.has("$("), s.has("@("):
		s.enclosed(ParenOpen, s.rest()[:2], ")", s.statements)
	case s.has("@{"):
		s.enclosed(TableOpen, "@{", "}", func() { s.separated(s.entry) })
	case r == '(':
		s.condition()
	case r == '{':
		s.scriptBlock()
	case r == '$' && s.startsVariable():
		s.variable()
	case isQuote(r), r == '@' && isQuote(s.second()):
		s.quoted()
	case r == '[':
		name := s.typeName()
		s.next()
		s.emit(Type, name, start)
	case numberSize(s.rest()) > 0:
		s.take(Number, numberSize(s.rest()))
	default:
		s.unexpected()
	}
}

// entry scans key = value in a hashtable.
func (s *scanner) entry() (open bool) {
	if name := s.span(s.at, isNamePart); name != "" && numberSize(s.rest()) < len(name) {
		s.take(Bare, len(name))
	} else {
		s.operand()
	}
	s.expect(Assign, "=")
	s.skipLines()
	return s.statement()
}

func (s *scanner) member(in setting) bool {
	start, op := s.at, "."
	switch {
	case s.has("::"):
		op, s.at = "::", s.at+len("::")
	case s.has("?."):
		s.at += len("?.")
	case s.has(".") && !s.has("..") && (in != amongArguments || s.second() != end && !unicode.IsSpace(s.second())):
		s.next()
	default:
		return false
	}
	s.emit(Member, op, start)
	s.skipLines()
	if name := s.span(s.at, isNamePart); name != "" {
		s.take(Bare, len(name))
		s.skipTypeArguments()
	} else {
		s.value()
	}
	switch s.peek() {
	case '(':
		s.arguments(func() { s.expression(withoutCommas) })
	case '{': // $list.ForEach{ … }
		s.emit(CallOpen, "(", s.at)
		s.scriptBlock()
		s.emit(Close, ")", s.at)
	}
	return true
}

// skipTypeArguments moves past the [int] of $x.Method[int]().
func (s *scanner) skipTypeArguments() {
	if s.peek() == '[' && unicode.IsLetter(s.second()) {
		s.at = s.typeEnd()
		s.next()
	}
}

func (s *scanner) index() bool {
	if s.has("?[") {
		s.next()
	}
	found := s.has("[")
	if found {
		s.enclosed(IndexOpen, "[", "]", func() { s.expression(withCommas) })
	}
	return found
}

// numberSize returns the length of the number that text starts with, or 0.
func numberSize(text string) int {
	at := 0
	digits := func(set string) bool {
		start := at
		for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
			at++
		}
		return at > start
	}
	skip := func(options ...string) bool {
		for _, option := range options {
			if len(text)-at >= len(option) && strings.EqualFold(text[at:at+len(option)], option) {
				at += len(option)
				return true
			}
		}
		return false
	}
	const decimal = "0123456789"
	if !skip("0x", "0b") || !digits(decimal+"abcdefABCDEF") {
		at = 0
		found := digits(decimal)
		if !strings.HasPrefix(text[at:], "..") && skip(".") {
			found = digits(decimal) || found
		}
		if !found {
			return 0
		}
		if plain := at; skip("e+", "e-", "e") && !digits(decimal) {
			at = plain
		}
	}
	skip("ul", "us", "uy", "u", "l", "d", "s", "y", "n")
	skip("kb", "mb", "gb", "tb", "pb")
	return at
}
