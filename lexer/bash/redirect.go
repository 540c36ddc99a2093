package bash

import (
	"strings"

	"curfew/lexer"
)

// A heredoc is one whose body has not been read yet.
type heredoc struct {
	token     int // index of the token that will hold the body
	delimiter string
	stripTabs bool
}

// redirection scans a redirection with its target, if one comes next.
func (l *list) redirection() bool {
	before, start := l.Input, l.offset()
	descriptor := l.descriptor()
	op := l.redirectOperator(descriptor)
	if op == "" {
		l.Input = before
		return false
	}
	if descriptor != "" {
		l.emit(Descriptor, descriptor, start)
	}
	l.emit(Redirect, op, start)
	switch op {
	case "<<", "<<-":
		l.heredocDelimiter(op == "<<-")
	case "<&", ">&":
		l.duplicateTarget()
	default:
		l.fileTarget()
	}
	switch {
	case l.place.allowsAssignment():
		l.place = inAssignments
	case l.place == afterProgram:
		l.place = inArguments
	}
	return true
}

// descriptor steps over what may be the 2 of 2> or the {name} of {name}>.
func (s *scanner) descriptor() string {
	if !s.POSIX && s.accept("{") {
		if isNameStart(s.peek()) {
			if name := s.take(isNamePart); s.accept("}") {
				return name
			}
		}
		s.pos = len(s.text) // no operator can follow
		return ""
	}
	digits := s.take(isDigit)
	if s.POSIX && len(digits) > 1 || len(digits) > 9 {
		s.pos = len(s.text)
	}
	return digits
}

func (s *scanner) redirectOperator(descriptor string) string {
	if c := s.peek(); c != '<' && c != '>' && c != '&' || s.atProcessSubstitution() {
		return ""
	}
	if !s.POSIX {
		if s.accept("<<<") {
			return "<<<"
		}
		if descriptor == "" && s.peek() == '&' {
			return s.acceptAny("&>>", "&>")
		}
	}
	return s.acceptAny("<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">")
}

// duplicateTarget scans the word after >& or <&. A "-" there is a word by itself.
func (s *scanner) duplicateTarget() {
	s.skipBlanks()
	if start := s.offset(); !s.POSIX && s.accept("-") {
		s.emit(Word, "-", start)
		return
	}
	s.plainWord()
}

// fileTarget scans the word after an operator. In "> 2>x" there is none.
func (s *scanner) fileTarget() {
	s.skipBlanks()
	before := s.Input
	if descriptor := s.descriptor(); descriptor != "" && s.redirectOperator(descriptor) != "" {
		s.fail("a redirection lacks its file")
	}
	s.Input = before
	s.plainWord()
}

// heredocDelimiter scans the word after << and leaves in its place the token
// that will hold the body.
func (s *scanner) heredocDelimiter(stripTabs bool) {
	s.skipBlanks()
	first, from := len(s.tokens), s.pos
	s.withoutAliases(s.fileTarget)
	source := Input{text: s.text[from:s.pos]}
	delimiter, quoted := source.removeQuotes(s.POSIX)
	s.collapse(first, Template, "")
	if quoted {
		s.last().Type = Heredoc
	}
	s.heredocs = append(s.heredocs, heredoc{first, delimiter, stripTabs})
}

// removeQuotes returns a delimiter without its quotes. Nothing in it is expanded.
func (in *Input) removeQuotes(posix bool) (text string, quoted bool) {
	var b strings.Builder
	inDouble := false
	for c := in.peek(); c != eof; c = in.peek() {
		switch {
		case !inDouble && !posix && in.accept("$'"):
			text, _ := in.dollarQuoted()
			b.WriteString(text)
		case !inDouble && in.accept("'"):
			text, _ := in.singleQuoted()
			b.WriteString(text)
		case !inDouble && !posix && in.accept(`$"`), in.accept(`"`):
			inDouble = !inDouble
		case c == '\\' && in.Remaining() > 1 && (!inDouble || strings.Contains("$`\"\\", in.Rest()[1:2])):
			b.WriteByte(in.text[in.pos+1])
			in.pos += 2
		default:
			b.WriteByte(in.text[in.pos])
			in.pos++
			continue
		}
		quoted = true
	}
	return b.String(), quoted
}

// heredocBodies reads the bodies that start on this line.
func (s *scanner) heredocBodies(ending ending) {
	for _, doc := range s.heredocs {
		token, start := &s.tokens[doc.token], s.offset()
		body, end := s.heredocBody(doc, token.Type == Template, ending)
		*token = lexer.NewToken(token.Type, body, start, max(start, end))
	}
	s.heredocs = nil
}

// heredocBody reads up to the delimiter's line, or else to the end of the text.
func (s *scanner) heredocBody(doc heredoc, joinLines bool, ending ending) (body string, end int) {
	var b strings.Builder
	for end = s.offset(); !s.Done(); end = s.offset() {
		before := s.Input
		line, joined := s.heredocLine(joinLines)
		if line == doc.delimiter && (!joined || !s.POSIX) {
			break
		}
		if doc.stripTabs {
			line = strings.TrimLeft(line, "\t")
		}
		rest, starts := strings.CutPrefix(line, doc.delimiter)
		if starts && rest == "" && (!joined || !s.POSIX) {
			break
		}
		// Inside $( ), bash also takes "EOF)" for the end.
		if starts && ending == endAtParen && !s.POSIX && strings.Contains(rest, ")") {
			s.Input = before
			for doc.stripTabs && s.accept("\t") {
				continue
			}
			s.accept(doc.delimiter)
			break
		}
		b.WriteString(line)
		b.WriteByte('\n')
	}
	return b.String(), end
}

// heredocLine reads one line of a body. joined says that it is several lines
// put together, which dash never takes for the delimiter.
func (s *scanner) heredocLine(joinLines bool) (line string, joined bool) {
	if joinLines {
		s.peek()
	}
	if line = s.line(); !joinLines || !endsInEscape(line) {
		return line, false
	}
	var b strings.Builder
	for ; endsInEscape(line) && !s.Done(); line = s.line() {
		b.WriteString(line[:len(line)-1])
	}
	b.WriteString(line)
	return b.String(), true
}

func endsInEscape(line string) bool {
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
}
