package bash

import (
	"slices"
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// specialParameters are those whose name is one byte that is no letter.
const specialParameters = "@*#?-$!0123456789"

// dollar scans whatever starts with "$".
func (s *scanner) dollar(in context, start int) {
	s.pos++
	dollarQuotes := !s.POSIX && in.quotes != noQuotes
	switch c := s.peek(); {
	case isNameStart(c):
		s.emit(Variable, s.take(isNamePart), start)
	case c != eof && strings.IndexByte(specialParameters, byte(c)) >= 0:
		s.pos++
		s.emit(Variable, s.text[s.pos-1:s.pos], start)
	case s.accept("{"):
		s.parameter(in, start)
	case s.at("(("):
		s.arithmetic(start)
	case s.accept("("):
		s.substitution("$(", start)
	case !s.POSIX && s.accept("["):
		s.enclosed(ArithOpen, inOldArith, start)
	case dollarQuotes && s.accept("'"):
		text, closed := s.dollarQuoted()
		if !closed {
			s.fail("a $' is not closed")
		}
		s.emit(Quoted, text, start)
	case dollarQuotes && c == '"':
		s.doubleQuotes(start)
	default:
		s.emitText(in, "$", start)
	}
}

// enclosed scans parts and the one byte that closes them.
func (s *scanner) enclosed(kind plexer.TokenType, in context, start int) {
	s.Budget.Descend()
	s.emit(kind, "", start)
	s.parts(in)
	s.pos++
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

// arithmetic scans $(( )). Where the parentheses do not close as a pair, it is
// a command that starts with a subshell, which bash parses only when it runs.
func (s *scanner) arithmetic(start int) {
	s.accept("(")
	first, from := len(s.tokens), s.pos
	s.accept("(")
	s.withoutAliases(func() {
		if s.enclosed(ArithOpen, inArithmetic, start); s.accept(")") {
			s.collapse(len(s.tokens)-1, Close, "")
			return
		}
		s.enclosed(ArithOpen, inArithmetic, start)
		s.deferCommand(first, s.text[from:s.pos-1])
	})
}

// deferCommand replaces the tokens from index first on with a command that is
// parsed when it runs.
func (s *scanner) deferCommand(first int, command string) {
	s.heredocs = slices.DeleteFunc(s.heredocs, func(doc heredoc) bool { return doc.token >= first })
	s.collapse(first, Backquote, command)
}

func (s *scanner) atProcessSubstitution() bool {
	return !s.POSIX && (s.at("<(") || s.at(">("))
}

func (s *scanner) processSubstitution() bool {
	if c := s.peek(); c != '<' && c != '>' || !s.atProcessSubstitution() {
		return false
	}
	start := s.offset()
	s.substitution(s.acceptAny("<(", ">("), start)
	return true
}

// substitution scans the commands after "$(", "<(" or ">(". Its Close holds
// their text, since bash expands the aliases in them only when they run.
func (s *scanner) substitution(opener string, start int) {
	s.Budget.Descend()
	s.emit(SubstOpen, opener, start)
	outer, text := s.heredocs, ""
	s.heredocs = nil
	if s.POSIX {
		s.commands(endAtParen)
	} else {
		from := s.pos
		s.withoutAliases(func() { s.commands(endAtParen) })
		text = s.text[from:s.pos]
	}
	if !s.accept(")") {
		s.fail(opener + " lacks its )")
	}
	s.heredocs = append(s.heredocs, outer...)
	s.emit(Close, text, s.offset())
	s.Budget.Ascend()
}

// parameter scans what follows "${". A form that the shell will refuse when it
// runs gets an empty operator.
func (s *scanner) parameter(outer context, start int) {
	if c := s.peek(); !s.POSIX && (isBlank(c) || c == '\n' || c == '|') {
		s.inlineCommand(start)
		return
	}
	s.Budget.Descend()
	s.emit(ParamOpen, s.parameterPrefix(), start)
	start = s.offset()
	s.emit(Name, s.parameterName(), start)
	if start = s.offset(); !s.POSIX && s.accept("[") {
		s.subscript(start)
	}
	if s.peek() != '}' {
		s.parameterOperation(outer)
	}
	s.pos++
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

// inlineCommand scans bash 5.3's ${ command; }.
func (s *scanner) inlineCommand(start int) {
	s.accept("|")
	first, from := len(s.tokens), s.pos
	s.withoutAliases(func() { s.enclosed(ParamOpen, inBraces, start) })
	s.deferCommand(first, s.text[from:s.pos-1])
}

// parameterPrefix steps over the # of ${#name} or the ! of ${!name}. Each is
// also the name of a parameter.
func (s *scanner) parameterPrefix() string {
	ahead := s.Input
	prefix := ahead.acceptAny("#", "!")
	if prefix == "" || prefix == "!" && s.POSIX {
		return ""
	}
	if isNamePart(ahead.peek()) || ahead.parameterName() != "" && (ahead.peek() == '}' || prefix == "!") {
		s.accept(prefix)
		return prefix
	}
	return ""
}

func (in *Input) parameterName() string {
	switch c := in.peek(); {
	case isDigit(c):
		return in.take(isDigit)
	case isNameStart(c):
		return in.take(isNamePart)
	case c == '$' && (in.at("$(") || in.at("${") || in.at("$'") || in.at("$[")):
		return ""
	case c != eof && strings.IndexByte(specialParameters, byte(c)) >= 0:
		in.pos++
		return in.text[in.pos-1 : in.pos]
	}
	return ""
}

// subscript scans the index of ${name[index]}. The "}" ends it even without a "]".
func (s *scanner) subscript(start int) {
	s.emit(IndexOpen, "[", start)
	in := inBraces
	in.ends = "[]}"
	for depth := 1; ; {
		s.parts(in)
		start = s.offset()
		bracket := s.acceptAny("[", "]")
		if bracket == "[" {
			depth++
		} else if depth--; depth == 0 || bracket == "" {
			break
		}
		s.emit(Literal, bracket, start)
	}
	s.emit(Close, "", s.offset())
}

func (s *scanner) parameterOperation(outer context) {
	start, in := s.offset(), inBraces
	op := s.acceptAny(":-", ":=", ":?", ":+", "-", "=", "?", "+")
	if op != "" && outer.quoted {
		in.quoted, in.escapes, in.quotes = true, doubleEscapes+"}", softQuotes
	}
	if op == "" {
		op = s.acceptAny("##", "#", "%%", "%")
	}
	if op == "" && !s.POSIX {
		op = s.acceptAny("//", "/#", "/%", "/", "^^", "^", ",,", ",", ":", "@", "*")
	}
	s.emit(Operator, op, start)
	if op == ":" {
		in.quoted, in.quotes = true, softQuotes
	}
	if op == ":" || strings.HasPrefix(op, "/") {
		s.firstArgument(in, op)
	}
	s.argument(in)
}

// firstArgument scans the pattern of ${name/pattern/text} or the offset of
// ${name:offset:length}, and the separator if there is one.
func (s *scanner) firstArgument(in context, op string) {
	separator := op[:1]
	if start := s.offset(); op == "//" && s.accept("/") {
		s.emit(Literal, "/", start)
	}
	in.ends = separator + "}"
	s.argument(in)
	if start := s.offset(); s.accept(separator) {
		s.emit(Operator, separator, start)
	}
}

// argument scans the text after an operator. Unquoted, it may hold a process
// substitution.
func (s *scanner) argument(in context) {
	if in.quoted || s.POSIX {
		s.parts(in)
		return
	}
	in.ends += "<>"
	for {
		if s.parts(in); s.processSubstitution() {
			continue
		}
		start := s.offset()
		angle := s.acceptAny("<", ">")
		if angle == "" {
			return
		}
		s.emit(Literal, angle, start)
	}
}
