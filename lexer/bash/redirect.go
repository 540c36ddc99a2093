package bash

import (
	"slices"
	"strings"

	"curfew/lexer"
)

// A heredoc is one whose body has not been read yet.
type heredoc struct {
	token     int // index of the token that will hold the body
	delimiter string
	stripTabs bool
	closes    []int // the Close of each substitution that ended before the body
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
	case l.place <= inRedirections, l.POSIX && l.place == inAssignments:
		l.place = inRedirections
	case l.place.allowsAssignment():
		l.place = inLateAssignments
	default:
		l.place = inArguments
	}
	return true
}

// descriptor steps over what may be the 2 of 2> or the {name} of {name}>.
func (s *scanner) descriptor() string {
	if !s.POSIX && s.accept("{") {
		if isNameStart(s.peek()) {
			name := s.take(isNamePart)
			if s.accept("[") {
				s.take(func(c int) bool { return !endsWord(c) && c != ']' && c != '`' })
				s.accept("]")
			}
			if s.accept("}") {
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
	if s.POSIX && s.atWord() {
		s.emit(WordOpen, "", s.offset())
		s.parts(context{ends: wordEnds, dollars: noDollars})
	} else {
		s.withoutAliases(s.fileTarget)
	}
	source := Input{text: s.text[from:s.pos]}
	delimiter, quoted := source.removeQuotes(s.POSIX)
	s.collapse(first, Template, "")
	if quoted {
		s.last().Type = Heredoc
	}
	s.heredocs = append(s.heredocs, heredoc{token: first, delimiter: delimiter, stripTabs: stripTabs})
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
		case c == '\\' && in.Remaining() > 1 && (!inDouble || strings.IndexByte(doubleEscapes, in.Rest()[1]) >= 0):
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
	pending := slices.Clone(s.heredocs)
	s.heredocs = nil
	// Versions of bash differ on whether a body may lie in an alias's text.
	// With an empty body, the lines count as commands either way.
	if !s.POSIX && s.inAlias() {
		return
	}
	slices.SortStableFunc(pending, func(a, b heredoc) int { return len(b.closes) - len(a.closes) })
	for _, doc := range pending {
		kind, start, from := s.tokens[doc.token].Type, s.offset(), s.pos
		var body string
		var end int
		if s.POSIX {
			body, end = s.posixHeredocBody(doc, kind == Template)
		} else {
			body, end = s.heredocBody(doc, kind == Template, ending)
		}
		s.tokens[doc.token] = lexer.NewToken(kind, body, start, max(start, end))
		for _, at := range doc.closes {
			text := &s.tokens[at].Value
			*text = strings.TrimSuffix(*text, "\n") + "\n" + s.text[from:s.pos]
			s.Budget.SpendBytes(len(*text))
		}
	}
}

// posixHeredocBody reads a body as dash does, which parses it on the way: a
// line inside a substitution, or one with a continuation, is never the delimiter.
func (s *scanner) posixHeredocBody(doc heredoc, expands bool) (body string, end int) {
	var b strings.Builder
	inLine := inTemplate
	inLine.ends = "\n"
	for end = s.offset(); !s.Done(); end = s.offset() {
		if expands {
			s.peek()
		}
		for doc.stripTabs && strings.HasPrefix(s.Rest(), "\t") {
			s.pos++
		}
		from, first := s.pos, len(s.tokens)
		if s.line() == doc.delimiter {
			break
		}
		if expands {
			s.pos = from
			s.withoutAliases(func() { s.parts(inLine) })
			s.tokens = s.tokens[:first]
			s.line()
		}
		b.WriteString(s.text[from:s.pos])
	}
	return b.String(), end
}

// heredocBody reads up to the delimiter's line, or else to the end of the text.
func (s *scanner) heredocBody(doc heredoc, joinLines bool, ending ending) (body string, end int) {
	var b strings.Builder
	for end = s.offset(); !s.Done(); end = s.offset() {
		before := s.Input
		line := s.heredocLine(joinLines)
		if line == doc.delimiter {
			break
		}
		if doc.stripTabs {
			line = strings.TrimLeft(line, "\t")
		}
		rest, starts := strings.CutPrefix(line, doc.delimiter)
		if starts && rest == "" {
			break
		}
		// Inside $( ), bash also takes "EOF)" for the end.
		if starts && ending == endAtParen && strings.Contains(rest, ")") {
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

// heredocLine reads one line of a body, with its continuations if joinLines is set.
func (s *scanner) heredocLine(joinLines bool) (line string) {
	if joinLines {
		s.peek()
	}
	if line = s.line(); !joinLines || !endsInEscape(line) {
		return line
	}
	var b strings.Builder
	for ; endsInEscape(line) && !s.Done(); line = s.line() {
		b.WriteString(line[:len(line)-1])
	}
	b.WriteString(line)
	return b.String()
}

func endsInEscape(line string) bool {
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
}
