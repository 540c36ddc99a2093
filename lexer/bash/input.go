package bash

import (
	"slices"
	"strings"
)

// eof is what peek returns at the end of the text.
const eof = -1

// An Input is a text and a position in it. It is a value: a copy is a bookmark.
type Input struct {
	text string // from some point on, with the aliases being read put in front
	pos  int
	size int // of the original text

	aliases []openAlias // outermost first
}

// An openAlias is one whose text is still being read.
type openAlias struct {
	name       string
	remaining  int  // bytes of input that follow its text
	start, end int  // of the word that it replaced
	blank      bool // its text ends in a blank, so the next word may be an alias too
}

// NewInput returns the start of a text.
func NewInput(text string) Input { return Input{text: text, size: len(text)} }

// Done reports whether all the text has been read.
func (in *Input) Done() bool { return in.pos >= len(in.text) }

// Rest returns the text that is left.
func (in *Input) Rest() string { return in.text[in.pos:] }

// Remaining returns how many bytes are left.
func (in *Input) Remaining() int { return len(in.text) - in.pos }

// inAlias reports whether the next byte comes from an alias.
func (in *Input) inAlias() bool {
	return len(in.aliases) > 0 && in.Remaining() > in.aliases[0].remaining
}

// offset returns the position in the original text. All of an alias's text
// stands where its name stood.
func (in *Input) offset() int {
	if in.inAlias() {
		return in.aliases[0].start
	}
	return in.size - in.Remaining()
}

// endOffset is offset for the end of a token.
func (in *Input) endOffset() int {
	if in.inAlias() {
		return in.aliases[0].end
	}
	return in.size - in.Remaining()
}

// peek returns the next byte. It steps over line continuations, which the
// shell removes everywhere but in single quotes, comments and quoted heredocs.
func (in *Input) peek() int {
	for in.pos < len(in.text) {
		c := in.text[in.pos]
		if c != '\\' || !strings.HasPrefix(in.text[in.pos+1:], "\n") {
			return int(c)
		}
		in.pos += 2
	}
	return eof
}

// accept steps over text if it comes next.
func (in *Input) accept(text string) bool {
	start := in.pos
	for i := range len(text) {
		if in.peek() != int(text[i]) {
			in.pos = start
			return false
		}
		in.pos++
	}
	return true
}

// acceptAny steps over the first of texts that comes next, and returns it.
func (in *Input) acceptAny(texts ...string) string {
	for _, text := range texts {
		if in.accept(text) {
			return text
		}
	}
	return ""
}

// at reports whether text comes next.
func (in *Input) at(text string) bool {
	ahead := *in
	return ahead.accept(text)
}

// take steps over the bytes that belong, and returns them.
func (in *Input) take(belongs func(c int) bool) string {
	start, end := in.pos, in.pos
	for c := in.peek(); c != eof && belongs(c); c = in.peek() {
		in.pos++
		end = in.pos
	}
	in.pos = end
	return strings.ReplaceAll(in.text[start:end], "\\\n", "")
}

// line steps over the rest of the line and its line feed, and returns the former.
func (in *Input) line() string {
	line, _, found := strings.Cut(in.Rest(), "\n")
	if in.pos += len(line); found {
		in.pos++
	}
	return line
}

// skipBlanks steps over blanks and a comment.
func (in *Input) skipBlanks() {
	for isBlank(in.peek()) {
		in.pos++
	}
	if in.peek() == '#' {
		comment, _, _ := strings.Cut(in.Rest(), "\n")
		in.pos += len(comment)
	}
}

// closeAliases forgets the aliases that have been read to their end, and
// reports whether the last of them ended in a blank.
func (in *Input) closeAliases() (blank bool) {
	for n := len(in.aliases); n > 0 && in.Remaining() <= in.aliases[n-1].remaining; n-- {
		blank = blank || in.aliases[n-1].blank
		in.aliases = in.aliases[:n-1]
	}
	return blank
}

// expandAlias replaces the word just scanned, which started at start, with the
// text of its alias. An alias is not expanded while its own text is read.
func (s *scanner) expandAlias(start int) bool {
	name := s.last().Value
	if s.Alias == nil || slices.ContainsFunc(s.aliases, func(a openAlias) bool { return a.name == name }) {
		return false
	}
	text, ok := s.Alias(name)
	if !ok {
		return false
	}
	s.Budget.SpendBytes(len(text) + s.Remaining()/bytesPerUnitCopied)
	s.tokens = s.tokens[:len(s.tokens)-1]
	blank := strings.TrimRight(text, " \t") != text
	s.aliases = append(slices.Clip(s.aliases), openAlias{name, s.Remaining(), start, s.endOffset(), blank})
	// The alias's last word ends with it: a 2 there is no descriptor of a > that follows.
	if text != "" && !endsWord(int(text[len(text)-1])) && !endsInEscape(text) && (s.at("<") || s.at(">") || s.at("(")) {
		text += " "
	}
	s.text, s.pos = text+s.Rest(), 0
	return true
}

// bytesPerUnitCopied discounts text that is only copied, against text that is scanned.
const bytesPerUnitCopied = 16

func isBlank(c int) bool { return c == ' ' || c == '\t' }

func isDigit(c int) bool { return '0' <= c && c <= '9' }

func isNameStart(c int) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isNamePart(c int) bool { return isNameStart(c) || isDigit(c) }

func isName(text string) bool {
	return text != "" && !isDigit(int(text[0])) && !strings.ContainsFunc(text, func(c rune) bool { return !isNamePart(int(c)) })
}

// endsWord reports whether c ends an unquoted word.
func endsWord(c int) bool {
	switch c {
	case eof, ' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>':
		return true
	}
	return false
}
