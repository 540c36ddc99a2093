package edit

import (
	"slices"
	"strings"
)

// A yamlScanner reads YAML's blocks. The library's own tree is of no use for
// editing, since it does not say where a value ends.
type yamlScanner struct {
	scanner
	anchors map[string]*Node
}

func (s *yamlScanner) column() int { return s.at - lineStart(s.text, s.at) }

// seesMark reports whether an indicator such as "-" comes next, with a blank after it.
func (s *yamlScanner) seesMark(mark string) bool {
	rest, ok := strings.CutPrefix(s.text[s.at:], mark)
	return ok && (rest == "" || strings.IndexByte(blanks, rest[0]) >= 0)
}

// within moves to the next text, and reports whether that is at a column or further in.
func (s *yamlScanner) within(column int) bool {
	s.skipGap()
	endsDocument := s.column() == 0 && (s.seesMark("---") || s.seesMark("..."))
	return !s.done() && !endsDocument && s.column() >= column
}

func (s *yamlScanner) word() string {
	from := s.at
	s.at += strings.IndexAny(s.text[s.at:]+" ", blanks)
	return s.text[from:s.at]
}

// node reads the value after a key or a dash that stands at a column.
func (s *yamlScanner) node(column int, afterKey bool) *Node {
	if s.depth++; s.depth > maxDepth {
		return s.fail()
	}
	defer func() { s.depth-- }()
	var anchor string
	end := s.at
	for s.skip(spaces); s.sees("&") || s.sees("!"); s.skip(spaces) {
		if name, ok := strings.CutPrefix(s.word(), "&"); ok {
			anchor = name
		}
		end = s.at
	}
	n := &Node{Kind: Empty, from: end, to: end}
	// A list may stand as far out as its key.
	if s.within(column+1) || afterKey && s.within(column) && s.seesMark("-") {
		n = s.content(column)
	} else {
		s.at = end
	}
	s.anchors[anchor] = n
	return n
}

func (s *yamlScanner) content(column int) *Node {
	from := s.at
	switch _, isKey := s.key(); {
	case isKey:
		s.at = from
		return s.block(Table)
	case s.seesMark("-"):
		return s.block(List)
	case s.sees("[") || s.sees("{"):
		return s.value()
	case s.sees(`"`) || s.sees("'"):
		return s.scalar("")
	case s.sees("*"):
		target, ok := s.anchors[s.word()[1:]]
		if !ok {
			return s.fail()
		}
		alias := *target
		if !alias.bracketed {
			alias.from, alias.to = from, s.at
		}
		return &alias
	default:
		return s.unquoted(column)
	}
}

// key reads a key with its colon. Without one it does not move.
func (s *yamlScanner) key() (name string, ok bool) {
	probe := *s
	switch {
	case s.seesMark("-") || strings.IndexByte("[{|>", s.text[s.at]) >= 0:
		return "", false
	case s.sees(`"`) || s.sees("'"):
		name = probe.quoted()
		probe.skip(spaces)
	default:
		for end := endOfLine(s.text, s.at); probe.at < end && !probe.seesMark(":") && !probe.seesComment(); {
			probe.at++
		}
		name = strings.TrimRight(s.text[s.at:probe.at], spaces)
	}
	if !probe.seesMark(":") {
		return "", false
	}
	s.at = probe.at + 1
	return name, true
}

// block reads the keys, or the dashes, that stand at the scanner's column.
func (s *yamlScanner) block(kind Kind) *Node {
	n, column := &Node{Kind: kind, from: s.at}, s.column()
	for s.within(column) && s.column() == column && (kind == Table || s.seesMark("-")) {
		start := s.at
		name, ok := s.key()
		if kind == List {
			s.at++
		} else if !ok {
			return s.fail()
		}
		child := s.node(column, kind == Table)
		child.start, child.Name, n.to = start, name, s.at
		n.add(child)
	}
	if s.err != nil {
		return &Node{}
	}
	s.at = n.to
	// What a merge key brings in comes first, so that the table's own keys count.
	if merged := n.Get("<<"); merged.Kind == Table {
		n.Children = slices.Concat(merged.Children[:min(len(merged.Children), maxDepth)], n.Children)
	}
	return n
}

// unquoted reads a plain or a block scalar, with the lines that continue it.
func (s *yamlScanner) unquoted(column int) *Node {
	literal := s.sees("|") || s.sees(">")
	n := s.scalar("")
	for at := nextLine(s.text, s.at); at < len(s.text) && s.err == nil; at = nextLine(s.text, at) {
		line := strings.TrimSpace(s.text[at:nextLine(s.text, at)])
		if line == "" {
			continue
		}
		if len(indentAt(s.text, at)) <= column || !literal && line[0] == '#' {
			break
		}
		n.Text, n.to = s.text[n.from:endOfLine(s.text, at)], endOfLine(s.text, at)
	}
	if s.err == nil {
		s.at = n.to
	}
	return n
}
