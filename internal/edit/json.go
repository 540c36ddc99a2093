package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// A JSON is a document whose top level is an object. It may have comments and
// trailing commas. What is added to it is laid out like what stands beside it.
type JSON struct {
	text string
	root hujson.Value
}

// A Path leads to a value through the names of members and the decimal indexes of elements.
type Path []string

// With returns the path that goes on from p.
func (p Path) With(steps ...string) Path { return slices.Concat(p, steps) }

// At returns the path to an element of the array at p.
func (p Path) At(index int) Path { return p.With(strconv.Itoa(index)) }

func (p Path) String() string { return strings.Join(p, ".") }

// ParseJSON reads a document. Blank text counts as an empty object.
func ParseJSON(text string) (*JSON, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}" + LineEnd(text)
	}
	doc := &JSON{}
	if err := doc.load(text); err != nil {
		return nil, err
	}
	if doc.root.Value.Kind() != '{' {
		return nil, errors.New("the top level is not an object")
	}
	return doc, nil
}

func (d *JSON) load(text string) error {
	// The parser wants a line end after a last comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		// The parser's own words may quote a value, which may be a credential.
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return fmt.Errorf("not valid JSON at %s", place)
	}
	d.text, d.root = text, root
	return nil
}

func (d *JSON) String() string { return d.text }

// Empty reports whether the document has neither a member nor a comment.
func (d *JSON) Empty() bool { return strings.Trim(d.text, "{}"+blanks) == "" }

// Has reports whether a value stands at path.
func (d *JSON) Has(path Path) bool {
	_, depth := d.follow(path)
	return depth == len(path)
}

// Decode stores the value at path as [json.Unmarshal] does. Without one it does nothing.
func (d *JSON) Decode(path Path, target any) error {
	value, depth := d.follow(path)
	if depth < len(path) {
		return nil
	}
	plain := value.Clone()
	plain.Standardize()
	err := json.Unmarshal(plain.Pack(), target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s holds an unexpected %s", strings.Trim(path.With(wrong.Field).String(), "."), wrong.Value)
	}
	return err
}

// Set puts a value at path, and makes the objects that lead there. An equal value is left as it is.
func (d *JSON) Set(path Path, value any) error {
	found, depth := d.follow(path)
	if depth == len(path) {
		if d.holds(path, value) {
			return nil
		}
		parent, _ := d.follow(path[:max(depth-1, 0)])
		return d.replace(parent, found, value)
	}
	if found.Value.Kind() != '{' {
		return fmt.Errorf("%s is not an object", path[:depth])
	}
	for _, name := range slices.Backward(path[depth+1:]) {
		value = map[string]any{name: value}
	}
	return d.insert(found, &path[depth], value)
}

// Append adds a value to the array at path, which it makes if need be.
func (d *JSON) Append(path Path, value any) error {
	switch found, depth := d.follow(path); {
	case depth < len(path):
		return d.Set(path, []any{value})
	case found.Value.Kind() != '[':
		return fmt.Errorf("%s is not an array", path)
	default:
		return d.insert(found, nil, value)
	}
}

// Remove takes out the value at path, and then each container above it that
// this leaves without a value or a comment. The top level stays.
func (d *JSON) Remove(path Path) error {
	if len(path) == 0 || !d.Has(path) {
		return nil
	}
	above := path[:len(path)-1]
	parent, _ := d.follow(above)
	if err := d.cut(parent, locate(parent, path[len(above)])); err != nil {
		return err
	}
	if parent, _ = d.follow(above); strings.Trim(d.inside(parent), blanks) != "" {
		return nil
	}
	if err := d.load(splice(d.text, parent.StartOffset+1, parent.EndOffset-1, "")); err != nil {
		return err
	}
	return d.Remove(above)
}

func (d *JSON) holds(path Path, value any) bool {
	var has, wanted any
	data, err := json.Marshal(value)
	return errors.Join(err, json.Unmarshal(data, &wanted), d.Decode(path, &has)) == nil && reflect.DeepEqual(has, wanted)
}

// follow returns the last value that exists along path, and how many steps lead to it.
func (d *JSON) follow(path Path) (value *hujson.Value, depth int) {
	value = &d.root
	for depth, step := range path {
		index := locate(value, step)
		if index < 0 {
			return value, depth
		}
		value = entries(value)[index].value
	}
	return value, len(path)
}

// An entry is a member of an object or an element of an array.
type entry struct {
	start int // of the name, or of an element's value
	name  string
	value *hujson.Value
}

func entries(container *hujson.Value) []entry {
	var list []entry
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			member := &c.Members[i]
			list = append(list, entry{member.Name.StartOffset, member.Name.Value.(hujson.Literal).String(), &member.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, entry{c.Elements[i].StartOffset, strconv.Itoa(i), &c.Elements[i]})
		}
	}
	return list
}

// locate returns the index of the entry that step names, or -1. Of two members
// with one name the last counts, as it does for the programs that read them.
func locate(container *hujson.Value, step string) int {
	for i, e := range slices.Backward(entries(container)) {
		if e.name == step {
			return i
		}
	}
	return -1
}
