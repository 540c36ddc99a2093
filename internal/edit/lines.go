package edit

import (
	"errors"
	"fmt"
	"strings"
)

// ParseNPMRC reads a file in the format of .npmrc. A key that ends in [] makes a list.
func ParseNPMRC(text string) (*Document, error) {
	return newDocument(lines{read: readNPMRC, write: writeNPMRC}, text)
}

// ParseINI reads a file as pip reads its settings: keys in sections, under their
// names in lower case and with hyphens.
func ParseINI(text string) (*Document, error) {
	return newDocument(lines{read: readINI, write: writeINI, joins: true}, text)
}

// ParseRequirements reads a requirements file of pip. Each long option that starts
// a line is a list, under its name with the dashes.
func ParseRequirements(text string) (*Document, error) {
	return newDocument(lines{read: readRequirements, write: writeRequirement}, text)
}

// lines is a format with one setting on a line, in which a list repeats its key or has commas.
type lines struct {
	read  func(text string, root *Node) error
	write func(key, value string, listed bool) string
	// joins is set when a key stands once, and a list has commas between its elements.
	joins bool
}

func (lines) brackets() *syntax { return nil }

func (f lines) parse(text string) (*Node, error) {
	root := &Node{Kind: Table}
	root.section = &section{table: root}
	err := f.read(text, root)
	return annotate(root, text, false), err
}

func (f lines) insert(d *Document, path Path, depth int, value any) (string, error) {
	last := len(path) - 1
	var added []string
	list, listed := value.([]any)
	if !listed || f.joins {
		list = []any{joined(value)}
	}
	for _, item := range list {
		added = append(added, f.write(path[last], fmt.Sprint(item), listed))
	}
	switch table := d.Get(path[:last]...); {
	case table.section != nil:
		return insertManaged(d.text, table.section.next, added...), nil
	case depth == 0 && last == 1:
		return appendSection(d.text, "["+path[0]+"]", added), nil
	default:
		return "", errors.New(path[:last].String() + " is not a section")
	}
}

func joined(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	var texts []string
	for _, item := range list {
		texts = append(texts, fmt.Sprint(item))
	}
	return strings.Join(texts, ",")
}

// replace leaves a new list unmarked, since it may hold a person's entries.
func (lines) replace(d *Document, old *Node, value any) string {
	text := joined(value)
	if before := strings.TrimRight(d.text[old.start:old.from], spaces); !strings.ContainsAny(before, "=:") {
		text = "=" + text // a key that stood alone
	}
	if _, isList := value.([]any); isList {
		return splice(d.text, old.from, old.to, text)
	}
	return replaceManaged(d.text, old, text)
}

func (lines) cut(d *Document, _, child *Node) string {
	if child.Kind == List {
		child = child.last() // one line at a time
	}
	return cutEntry(d.text, child)
}

func (lines) disposable(n *Node) bool { return isBareHeader(n) }

// scalarIn returns the value in a range of a line that starts at start, without the blanks around it.
func scalarIn(text string, start, from, to int) *Node {
	from = to - len(strings.TrimLeft(text[from:to], spaces))
	value := strings.TrimRight(text[from:to], blanks)
	return &Node{Kind: Scalar, Text: value, start: start, from: from, to: from + len(value)}
}

// addRepeated adds a value to the list of its key. An earlier single value starts that list.
func addRepeated(table *Node, key string, value *Node) {
	list := table.Get(key)
	if list.Kind != List {
		single := list
		list = table.add(&Node{Kind: List, Name: key, start: value.start})
		if single.Exists() {
			list.add(single)
		}
	}
	list.add(value)
}

func readNPMRC(text string, root *Node) error {
	x := indexLines(text)
	for i, start := range x.starts[:len(x.starts)-1] {
		line := text[start:endOfLine(text, start)]
		if strings.HasPrefix(line, "[") && strings.HasSuffix(strings.TrimSpace(line), "]") {
			break // what stands in a section is no setting
		}
		if strings.TrimSpace(line) != "" && !isMarker(line, blockEnd) {
			root.section.passed(x.starts[i+1], x.inBlock[i])
		}
		line = line[:strings.IndexAny(line+"#", "#;")]
		key, _, hasValue := strings.Cut(line, "=")
		end := start + len(strings.TrimRight(line, spaces))
		value := scalarIn(text, start, min(start+len(key)+1, end), end)
		if value.Text = strings.Trim(value.Text, `"'`); !hasValue {
			value.Text = "true"
		}
		key, listed := strings.CutSuffix(strings.Trim(key, spaces+`"'`), "[]")
		switch value.Name = key; {
		case key == "":
		case listed || root.Get(key).Kind == List:
			addRepeated(root, key, value)
		default:
			root.add(value)
		}
	}
	return nil
}

func writeNPMRC(key, value string, listed bool) string {
	if listed {
		key += "[]"
	}
	return key + "=" + value
}

// readINI follows Python's configparser: a line that is indented further than its
// key continues the value, and only whole lines are comments.
func readINI(text string, root *Node) error {
	x := indexLines(text)
	var table, value *Node
	for i, start := range x.starts[:len(x.starts)-1] {
		line := scalarIn(text, start, start, endOfLine(text, start))
		closing, separator := strings.LastIndexByte(line.Text, ']'), strings.IndexAny(line.Text, "=:")
		switch {
		case line.Text == "" || line.Text[0] == '#' || line.Text[0] == ';':
			continue
		case value != nil && len(indentAt(text, start)) > len(indentAt(text, value.start)):
			value.Text, value.to = strings.TrimSpace(value.Text+"\n"+line.Text), line.to
		case line.Text[0] == '[' && closing > 1:
			line.Kind, line.Name, line.Text = Table, line.Text[1:closing], ""
			table, value = root.add(line), nil
			table.section = &section{table: table, depth: 1}
		case table != nil && separator > 0:
			value = table.add(scalarIn(text, start, line.from+separator+1, line.to))
			key := strings.ToLower(strings.TrimSpace(line.Text[:separator]))
			value.Name = strings.TrimPrefix(strings.ReplaceAll(key, "_", "-"), "--")
		default:
			return invalid("INI", i+1)
		}
		// A new key goes last, where no indented line can become a part of its value.
		table.section.next = x.starts[i+1]
	}
	return nil
}

func writeINI(key, value string, _ bool) string { return key + " = " + value }

// readRequirements puts new options at the top, or after the last --only-binary,
// since its :all: takes back each --no-binary before it.
func readRequirements(text string, root *Node) error {
	x := indexLines(text)
	root.section.next = afterPreamble(text)
	for i := 0; i < len(x.starts)-1; i++ {
		start := x.starts[i]
		for i < len(x.starts)-2 && strings.HasSuffix(text[start:endOfLine(text, x.starts[i])], `\`) && !isMarker(text[x.starts[i]:], "#") {
			i++
		}
		line, _, _ := strings.Cut(strings.ReplaceAll(text[start:endOfLine(text, x.starts[i])], "\t", " "), " #")
		option := strings.TrimLeft(line, " ")
		end := strings.IndexAny(option, "= ")
		if !strings.HasPrefix(option, "--") || end < 0 {
			continue
		}
		value := scalarIn(text, start, start+len(line)-len(option)+end+1, start+len(line))
		value.Text = strings.Trim(value.Text, blanks+`\"'`)
		addRepeated(root, option[:end], value)
		if option[:end] == "--only-binary" || x.inBlock[i] {
			root.section.next = x.starts[i+1]
		}
	}
	return nil
}

func writeRequirement(key, value string, _ bool) string { return key + "=" + value }
