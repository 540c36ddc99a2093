package edit

import (
	"errors"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"curfew/internal/bounded"
)

const tomlName = "TOML"

// ParseTOML reads a TOML document.
func ParseTOML(text string) (*Document, error) { return newDocument(tomlFormat{}, text) }

type tomlFormat struct{}

// A section is a header with the lines under it, or the lines before the first header.
type section struct {
	table *Node
	depth int // the length of the header's path
	// next is where a new line goes: after the last managed one, or else after the last.
	next    int
	managed bool
}

// passed notes a line of the section that ends before next.
func (s *section) passed(next int, managed bool) {
	if managed || !s.managed {
		s.next, s.managed = next, managed
	}
}

func (tomlFormat) brackets() *syntax {
	return &syntax{name: tomlName, comment: "#", separator: '=', key: tomlKey}
}

const keyLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

func tomlKey(name string) string {
	if name != "" && strings.Trim(name, keyLetters) == "" {
		return name
	}
	return new(syntax).inline(name)
}

func dottedKey(path Path) string {
	var keys []string
	for _, name := range path {
		keys = append(keys, tomlKey(name))
	}
	return strings.Join(keys, ".")
}

func (tomlFormat) decode(text string) (document any, err error) {
	if err = bounded.TOML(text, &document); errors.Is(err, bounded.ErrTooComplex) {
		return nil, err
	} else if err != nil {
		fault, _ := errors.AsType[toml.ParseError](err)
		return nil, invalid(tomlName, fault.Position.Line)
	}
	return document, nil
}

func (f tomlFormat) parse(text string) (*Node, error) {
	s, x := &scanner{syntax: f.brackets(), text: text}, indexLines(text)
	root := &Node{Kind: Table}
	root.section = &section{table: root, next: afterPreamble(text)}
	current := root.section
	for s.skipGap(); !s.done(); s.skipGap() {
		start := s.at
		if s.sees("[") {
			current = s.header(root)
		} else {
			s.assign(current)
		}
		if s.skip(spaces); !s.done() && !s.sees("#") && s.at != endOfLine(text, s.at) {
			s.fail()
		}
		current.passed(nextLine(text, s.at), x.inBlock[x.at(start)])
	}
	return annotate(root, text, false), s.err
}

func (s *scanner) dottedKey() (path Path) {
	for more := true; more && len(path) < maxDepth; more = s.take(".") {
		s.skip(spaces)
		path = append(path, s.scalar(".=]").Text)
		s.skip(spaces)
	}
	return path
}

// descend returns the table at a path, and makes those that are missing as parts of a section.
func descend(table *Node, path Path, start int, in *section) *Node {
	for _, name := range path {
		if i := table.locate(name); i >= 0 {
			table = table.Children[i]
		} else {
			table = table.add(&Node{Kind: Table, Name: name, start: start, section: in})
		}
		if table.Kind == List && len(table.Children) > 0 {
			table = table.last()
		}
	}
	return table
}

func (s *scanner) header(root *Node) *section {
	start, closing := s.at, "]"
	if s.at++; s.take("[") {
		closing = "]]"
	}
	path := s.dottedKey()
	if !s.take(closing) {
		s.fail()
	}
	parent, name := descend(root, path[:len(path)-1], start, nil), path[len(path)-1]
	table := parent.Get(name)
	if table.Kind == Missing {
		table = parent.add(&Node{Kind: Table, Name: name, start: start})
	}
	if closing == "]]" {
		table.Kind = List
		table = table.add(&Node{Kind: Table})
	}
	table.start, table.from, table.to = start, start, s.at
	table.section = &section{table: table, depth: len(path)}
	return table.section
}

func (s *scanner) assign(in *section) {
	start, path := s.at, s.dottedKey()
	if !s.take("=") {
		s.fail()
	}
	s.skip(spaces)
	value := s.value()
	value.start, value.Name = start, path[len(path)-1]
	descend(in.table, path[:len(path)-1], start, in).add(value)
}

// insert writes a key into its table's section. A table that has none gets one at
// the end, unless dotted keys have begun it.
func (f tomlFormat) insert(d *Document, path Path, depth int, value any) (string, error) {
	table := d.Get(path[:depth]...)
	if table.Kind != Table {
		return "", errors.New(path[:depth].String() + " holds tables")
	}
	if in := table.section; in != nil && (in.table != table || depth == len(path)-1) {
		return insertManaged(d.text, in.next, f.lines(dottedKey(path[in.depth:]), value)...), nil
	}
	last := len(path) - 1
	return appendSection(d.text, "["+dottedKey(path[:last])+"]", f.lines(tomlKey(path[last]), value)), nil
}

func appendSection(text, header string, lines []string) string {
	if text != "" {
		text += LineEnd(text)
	}
	return insertManaged(text, len(text), slices.Insert(lines, 0, header)...)
}

// lines gives each element of a list a line, so that a later change is one line of a diff.
func (f tomlFormat) lines(key string, value any) []string {
	list, _ := value.([]any)
	if len(list) == 0 {
		return []string{key + " = " + f.brackets().inline(value)}
	}
	lines := []string{key + " = ["}
	for _, item := range list {
		lines = append(lines, defaultIndent+f.brackets().inline(item)+",")
	}
	return append(lines, "]")
}

// replace leaves a new list unmarked, since it may hold a person's entries.
func (f tomlFormat) replace(d *Document, old *Node, value any) string {
	if _, isList := value.([]any); isList {
		return splice(d.text, old.from, old.to, f.brackets().inline(value))
	}
	return replaceManaged(d.text, old, f.brackets().inline(value))
}

func (tomlFormat) cut(d *Document, _, child *Node) string { return cutEntry(d.text, child) }

// cutEntry also takes out the blank line that appendSection has put before a header.
func cutEntry(text string, n *Node) string {
	if n.section == nil {
		return cutLines(text, n)
	}
	start := lineStart(text, n.start)
	above := lineStart(text, max(start-1, 0))
	if isMarker(text[above:start], blockStart) {
		start, above = above, lineStart(text, max(above-1, 0))
	}
	if strings.TrimSpace(text[above:start]) != "" {
		return cutLines(text, n)
	}
	gap := start - above
	return cutLines(splice(text, above, start, ""), &Node{start: n.start - gap, to: n.to - gap})
}

func (tomlFormat) disposable(n *Node) bool { return isBareHeader(n) }

// isBareHeader reports whether a table has a header of curfew's with no line under it.
func isBareHeader(n *Node) bool {
	return n.Managed && n.section != nil && n.section.table == n && !slices.ContainsFunc(n.Children, func(child *Node) bool {
		return child.Kind == Scalar || child.bracketed || child.section == n.section
	})
}
