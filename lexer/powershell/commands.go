package powershell

import (
	"strings"
	"unicode"
)

// chain scans pipelines with && and || between them. Like statement, it reports
// whether something has to end it.
func (s *scanner) chain() (open bool) {
	for {
		open = s.pipeline()
		if s.skipBlanks(); !s.accept(AndOr, "&&") && !s.accept(AndOr, "||") {
			return !s.accept(Ampersand, "&") && open
		}
		s.skipLines()
	}
}

func (s *scanner) pipeline() (open bool) {
	if !s.startsExpression() {
		s.command()
	} else if s.expression(withCommas); s.assignment() {
		s.budget.Descend()
		defer s.budget.Ascend()
		s.skipLines()
		return s.statement()
	}
	for s.skipBlanks(); s.redirection(); {
		s.skipBlanks()
	}
	for s.ahead(func() bool { return s.has("|") && !s.has("||") }) {
		s.take(Pipe, 1)
		if s.skipLines(); s.startsExpression() {
			s.fail("only the start of a pipeline may be an expression")
		}
		s.command()
	}
	return true
}

func (s *scanner) assignment() bool {
	s.skipBlanks()
	start, op := s.at, ""
	switch r := s.peek(); {
	case s.has("??="):
		op, s.at = "??", s.at+len("??")
	case isDash(r) && s.second() == '=':
		s.next()
		op = "-"
	case isOneOf(r, "+*/%") && s.second() == '=':
		op = s.next()
	case r != '=':
		return false
	}
	s.next()
	s.emit(Assign, op+"=", start)
	return true
}

// startsExpression tells an expression from a command, by its first token.
func (s *scanner) startsExpression() bool {
	switch r := s.peek(); {
	case r == '$':
		return s.startsVariable() || s.second() == '('
	case r == '@':
		return isOneOf(s.second(), "({") || isQuote(s.second())
	case r == '!':
		return !unicode.IsLetter(s.second())
	case isDash(r):
		return !unicode.IsLetter(s.second()) || isUnaryWord(s.dashWord())
	case isDigit(r) || r == '.':
		size := numberSize(s.rest())
		after := s.runeAt(s.at + size)
		return size > 0 && (endsWord(after) || isOneOf(after, "!#%*+./<=>]") || isDash(after))
	default:
		return isQuote(r) || isOneOf(r, "({[,+")
	}
}

func (s *scanner) command() {
	switch after := s.second(); {
	case s.has("&") && after != '&', s.has(".") && (endsWord(after) || after == '$' || isQuote(after)):
		s.take(Command, 1)
		s.skipLines()
		s.argumentValue()
	default:
		s.emit(Command, "", s.at)
		s.bareWord()
	}
	for s.skipBlanks(); !s.atStatementEnd() && !isOneOf(s.peek(), "|&"); s.skipBlanks() {
		s.argument()
	}
}

func (s *scanner) argument() {
	switch {
	case s.redirection(), s.splat():
	case s.has("--%") && endsWord(s.runeAt(s.at+len("--%"))):
		s.verbatim()
	default:
		if found, takesValue := s.parameter(); !found || takesValue {
			s.argumentList()
		}
	}
}

// argumentList scans one value, or several with commas between them.
func (s *scanner) argumentList() {
	s.skipBlanks()
	s.argumentValue()
	for s.skipBlanks(); s.accept(Comma, ","); s.skipBlanks() {
		s.skipLines()
		s.argumentValue()
	}
}

func (s *scanner) argumentValue() {
	switch r, after := s.peek(), s.second(); {
	case isQuote(r), r == '(', r == '{', r == '$' && after == '(', r == '@' && (isOneOf(after, "({") || isQuote(after)):
		s.primary(amongArguments)
	case r == '$' && s.startsVariable() && s.variableStandsAlone():
		s.primary(amongArguments)
	default:
		s.bareWord()
	}
}

// variableStandsAlone tells the value of $x or $x.y from the text $x/y.
func (s *scanner) variableStandsAlone() bool {
	probe := *s
	probe.variableName()
	return endsWord(probe.peek()) || isOneOf(probe.peek(), ".[=") || probe.has("::")
}

func (s *scanner) splat() bool {
	if !s.has("@") {
		return false
	}
	start, name := s.at, s.span(s.at+1, func(r rune) bool { return isNamePart(r) || r == ':' || r == '?' })
	if name == "" || !endsWord(s.runeAt(s.at+1+len(name))) {
		return false
	}
	s.at += 1 + len(name)
	s.emit(Splat, name, start)
	return true
}

// parameter scans -Name or -Name:. A dot ends the name, so -Da.b is two arguments.
func (s *scanner) parameter() (found, takesValue bool) {
	if after := s.second(); !isDash(s.peek()) || !unicode.IsLetter(after) && after != '_' && after != '?' {
		return false, false
	}
	name := s.span(s.at, func(r rune) bool { return !endsWord(r) && !isOneOf(r, ".[:") && !isQuote(r) })
	switch after := s.runeAt(s.at + len(name)); {
	case isQuote(after):
		return false, false
	case after == ':':
		s.take(Parameter, len(name)+1)
		return true, true
	}
	s.take(Parameter, len(name))
	return true, false
}

// verbatim scans --% and the rest of the command, in which only quotes count.
func (s *scanner) verbatim() {
	start, quoted := s.at, false
	for s.at += len("--%"); s.peek() != end && !isLineEnd(s.peek()) && (quoted || !s.has("|") && !s.has("&&")); s.next() {
		quoted = quoted != isDoubleQuote(s.peek())
	}
	s.emit(Verbatim, strings.TrimSpace(s.text[start+len("--%"):s.at]), start)
}

func (s *scanner) redirection() bool {
	size := 0
	if isOneOf(s.peek(), "123456*") {
		size++
	}
	switch rest := s.text[s.at+size:]; {
	case s.has("<"):
		s.fail("PowerShell has no < redirection")
	case strings.HasPrefix(rest, ">&1"), strings.HasPrefix(rest, ">&2"):
		s.take(Merge, size+len(">&1"))
		return true
	case strings.HasPrefix(rest, ">>"):
		size++
	case !strings.HasPrefix(rest, ">"):
		return false
	}
	s.take(Redirect, size+1)
	s.skipBlanks()
	s.argumentValue()
	return true
}
