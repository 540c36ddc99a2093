package edit

import (
	"encoding/json"
	"slices"
	"strings"
)

// A syntax is one way of writing values in brackets. JSON, JSON5, TOML and YAML differ little in that.
type syntax struct {
	name      string
	comment   string // what starts one that runs to the end of its line
	separator byte   // between a key and its value
	// key writes a key. It is nil for JSON, which its encoder writes.
	key func(name string) string
}

// maxDepth keeps nesting from exhausting the stack.
const maxDepth = 200

// A scanner finds where values start and end. It takes some text that its format
// does not, so a library judges what is valid. After a fault it is at the end.
type scanner struct {
	*syntax
	text  string
	at    int
	depth int
	err   error
}

func (s *scanner) fail() *Node {
	if s.err == nil {
		s.err = invalid(s.name, 1+strings.Count(s.text[:min(s.at, max(len(s.text)-1, 0))], "\n"))
	}
	s.at = len(s.text)
	return &Node{}
}

func (s *scanner) done() bool            { return s.at >= len(s.text) }
func (s *scanner) sees(text string) bool { return strings.HasPrefix(s.text[s.at:], text) }
func (s *scanner) skip(set string)       { s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], set)) }

func (s *scanner) take(text string) bool {
	if !s.sees(text) {
		return false
	}
	s.at += len(text)
	return true
}

// skipGap passes over blanks and comments.
func (s *scanner) skipGap() {
	for s.skip(blanks); ; s.skip(blanks) {
		switch {
		case s.sees(s.comment):
			s.at = nextLine(s.text, s.at)
		case s.comment == "//" && s.take("/*"):
			end := strings.Index(s.text[s.at:], "*/")
			if end < 0 {
				s.fail()
				return
			}
			s.at += end + len("*/")
		default:
			return
		}
	}
}

func (s *scanner) value() *Node {
	switch {
	case s.sees("["):
		return s.container(List, "]")
	case s.sees("{"):
		return s.container(Table, "}")
	default:
		return s.scalar(",]}")
	}
}

func (s *scanner) container(kind Kind, closing string) *Node {
	if s.depth++; s.depth > maxDepth {
		return s.fail()
	}
	n := &Node{Kind: kind, start: s.at, from: s.at, bracketed: true}
	s.at++
	for s.skipGap(); !s.take(closing); s.skipGap() {
		start, name := s.at, ""
		if kind == Table {
			name = s.scalar(",]}" + string(s.separator)).Text
			if s.skipGap(); !s.take(string(s.separator)) {
				return s.fail()
			}
			s.skipGap()
		}
		child := s.value()
		child.start, child.Name = start, name
		n.add(child)
		if s.skipGap(); !s.take(",") && !s.sees(closing) {
			return s.fail()
		}
	}
	s.depth--
	n.to = s.at
	return n
}

// scalar reads a string, or else up to a comment, the line's end or one of the stops.
func (s *scanner) scalar(stops string) *Node {
	n := &Node{Kind: Scalar, start: s.at, from: s.at}
	if s.sees(`"`) || s.sees("'") {
		n.Text = s.quoted()
		n.to = s.at
		return n
	}
	for !s.done() && strings.IndexByte(stops+"\r\n", s.text[s.at]) < 0 && !s.seesComment() {
		s.at++
	}
	if n.Text = strings.TrimRight(s.text[n.from:s.at], spaces); n.Text == "" {
		return s.fail()
	}
	n.to = n.from + len(n.Text)
	if s.name == yamlName && slices.Contains([]string{"True", "TRUE", "False", "FALSE", "Null", "NULL"}, n.Text) {
		n.Text = strings.ToLower(n.Text)
	}
	return n
}

func (s *scanner) seesComment() bool {
	if s.name == yamlName && s.at > 0 && strings.IndexByte(blanks, s.text[s.at-1]) < 0 {
		return false
	}
	return s.sees(s.comment) || s.comment == "//" && s.sees("/*")
}

func (s *scanner) quoted() string {
	quote := s.text[s.at : s.at+1]
	escapes := quote == `"` || s.comment == "//"
	closing := quote
	if long := strings.Repeat(quote, 3); s.name == tomlName && s.sees(long) {
		closing = long
	}
	s.at += len(closing)
	from := s.at
	for !s.done() {
		switch {
		case escapes && s.sees(`\`), !escapes && s.name == yamlName && s.sees("''"):
			s.at = min(s.at+2, len(s.text))
		case s.sees(closing) && (closing == quote || !s.sees(closing+quote)):
			text := s.text[from:s.at]
			s.at += len(closing)
			if escapes && strings.Contains(text, `\`) {
				_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // an escape that JSON lacks stays as it is written
			}
			return text
		default:
			s.at++
		}
	}
	s.at = from
	s.fail()
	return ""
}
