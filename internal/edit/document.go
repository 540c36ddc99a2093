package edit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Document is a settings file of any format, as text and as a tree. Each edit
// splices the text and reads it again, so the two never disagree. Where the format
// has comments, what an edit adds is marked as curfew's.
type Document struct {
	format format
	text   string
	root   *Node

	original string
	touched  []Path
	// restore undoes what was done to the text so that all its lines end in "\n".
	restore func(string) string
}

// A format reads one kind of file, and edits what is not inside brackets. Each edit returns the new text.
type format interface {
	parse(text string) (*Node, error)
	// brackets is how the format writes values in [] and {}.
	brackets() *syntax
	// insert adds a value under the container at the first depth steps of path.
	insert(d *Document, path Path, depth int, value any) (string, error)
	replace(d *Document, old *Node, value any) string
	cut(d *Document, parent, child *Node) string
	// disposable reports whether a container that has lost a child goes too.
	disposable(n *Node) bool
}

// A checked format has a library that gives a second opinion on what a text means.
type checked interface {
	decode(text string) (any, error)
}

// ErrNotList is the error of [Document.Append] where another value stands.
var ErrNotList = errors.New("is not an array")

// newDocument reads a format that is made of lines.
func newDocument(f format, text string) (*Document, error) {
	d := &Document{format: f, restore: func(text string) string { return text }}
	_, isTOML := f.(tomlFormat) // in which a carriage return alone ends no line
	switch end := LineEnd(text); {
	case text == "" || strings.HasSuffix(text, "\n"):
	case !isTOML && strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		text = strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\r", "\n") + "\n"
		d.restore = strings.NewReplacer("\n", "\r").Replace
	default:
		text += end
		d.restore = func(text string) string {
			if last := text[lineStart(text, max(len(text)-1, 0)):]; strings.Contains(last, owner) {
				return text // what is appended to the file must not join a marker
			}
			return strings.TrimSuffix(text, end)
		}
	}
	d.original = text
	if err := d.load(takeOver(text)); err != nil {
		return nil, err
	}
	if library, ok := f.(checked); ok {
		if _, err := library.decode(text); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Document) load(text string) error {
	root, err := d.format.parse(text)
	if err == nil {
		d.text, d.root = text, root
	}
	return err
}

// Get returns the value at path.
func (d *Document) Get(path ...string) *Node { return d.root.Get(path...) }

// Has reports whether a value stands at path.
func (d *Document) Has(path Path) bool { return d.Get(path...).Exists() }

// Set puts a value at path, and makes the tables that lead there.
func (d *Document) Set(path Path, value any) error {
	d.touched = append(d.touched, path)
	found, depth := d.root.follow(path)
	if depth < len(path) {
		if found.Kind != Table && found.Kind != Empty {
			return fmt.Errorf("%s is not an object", path[:depth])
		}
		return d.insert(path, depth, value)
	}
	if parent := d.Get(path[:max(depth-1, 0)]...); parent.bracketed {
		text, err := d.layoutIn(parent).encode(value)
		if err != nil {
			return err
		}
		return d.load(splice(d.text, found.from, found.to, text))
	}
	if len(found.Children) > 0 && !found.bracketed {
		return fmt.Errorf("%s holds more than one value", path)
	}
	return d.load(d.format.replace(d, found, value))
}

// Append adds a value to the list at path, which it makes if need be.
func (d *Document) Append(path Path, value any) error {
	f, repeats := d.format.(lines)
	switch found := d.Get(path...); {
	case found.Kind == Missing:
		return d.Set(path, []any{value})
	case found.Kind == Table, found.Kind == Scalar && (!repeats || f.joins):
		return fmt.Errorf("%s %w", path, ErrNotList)
	default:
		d.touched = append(d.touched, path)
		return d.insert(path, len(path), []any{value})
	}
}

// insert takes the one element of value if all of path exists.
func (d *Document) insert(path Path, depth int, value any) error {
	container := d.Get(path[:depth]...)
	var text string
	var err error
	switch {
	case !container.bracketed:
		text, err = d.format.insert(d, path, depth, value)
	case depth == len(path):
		text, err = d.insertInBrackets(container, nil, value.([]any)[0])
	default:
		text, err = d.insertInBrackets(container, &path[depth], nested(path[depth+1:], value))
	}
	if err != nil {
		return err
	}
	return d.load(text)
}

func nested(path Path, value any) any {
	for _, name := range slices.Backward(path) {
		value = map[string]any{name: value}
	}
	return value
}

// Remove takes out the value at path, and then each container above it that
// this leaves without a value or a comment. The top level stays.
func (d *Document) Remove(path Path) error {
	for len(path) > 0 && d.Get(path...).Kind != Missing {
		if err := d.Cut(path); err != nil {
			return err
		}
		path = path[:len(path)-1]
		left := d.Get(path...)
		if left.bracketed && strings.Trim(d.inside(left), blanks) != "" || !left.bracketed && !d.format.disposable(left) {
			break
		}
	}
	return nil
}

// Cut takes out the value at path, and nothing above it.
func (d *Document) Cut(path Path) error {
	d.touched = append(d.touched, path)
	above := path[:len(path)-1]
	parent := d.Get(above...)
	index := parent.locate(path[len(above)])
	switch {
	case index < 0:
		return nil
	case !parent.bracketed:
		return d.load(d.format.cut(d, parent, parent.Children[index]))
	}
	if err := d.load(d.cutFromBrackets(parent, index)); err != nil {
		return err
	}
	if parent = d.Get(above...); strings.Trim(d.inside(parent), blanks) == "" {
		return d.load(splice(d.text, parent.from+1, parent.to-1, ""))
	}
	return nil
}

// Text returns the edited text. It fails if, to the format's library, the edits
// have changed more than they were meant to, as one through a YAML alias may.
func (d *Document) Text() (string, error) {
	if library, ok := d.format.(checked); ok && len(d.touched) > 0 {
		before, _ := library.decode(d.original) // it was checked when it was opened
		after, err := library.decode(d.text)
		if err != nil || !slices.Equal(d.untouched(before), d.untouched(after)) {
			return "", errors.New("it is written in a way that curfew cannot edit safely")
		}
	}
	return d.restore(d.text), nil
}

// maxValues bounds the work on a file whose aliases multiply.
const maxValues = 200_000

// untouched lists the scalars of a decoded document that no edit was meant for.
func (d *Document) untouched(document any) []string {
	isIndex := func(step string) bool { return strings.Trim(step, "0123456789") == "" }
	name := func(path Path) string { return strings.Join(slices.DeleteFunc(slices.Clone(path), isIndex), "\x00") }
	touched := map[string]bool{}
	for _, path := range d.touched {
		touched[name(path)] = true
	}
	var scalars []string
	budget := maxValues
	var walk func(path Path, value any)
	walk = func(path Path, value any) {
		if budget--; budget < 0 || touched[name(path)] {
			return
		}
		switch v := value.(type) {
		case nil:
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(path.With(key), v[key])
			}
		case []map[string]any:
			for _, item := range v {
				walk(path, item)
			}
		case []any:
			for _, item := range v {
				walk(path, item)
			}
		default:
			scalars = append(scalars, fmt.Sprintf("%q %T %v", path, v, v))
		}
	}
	walk(nil, document)
	return scalars
}

// invalid names the faulty line, and quotes nothing: settings hold credentials.
func invalid(format string, line int) error { return &SyntaxError{format, line} }

// A SyntaxError says where a text stops being valid.
type SyntaxError struct {
	Format string
	Line   int // 0 if it is unknown
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return "not valid " + e.Format
	}
	return fmt.Sprintf("not valid %s at line %d", e.Format, e.Line)
}
