package recipe

import (
	"errors"
	"slices"
	"strings"

	"curfew/internal/edit"
)

// An item is one name of a setting, which may be a list, a table or a string with commas.
type item struct {
	name string
	// node is the element, the key's value or the whole string.
	node *edit.Node
	// step leads from the setting to node. It is "" for the whole string.
	step string
}

func (s *Step) items() []item {
	n := s.Node()
	var items []item
	for _, child := range append(slices.Clip(n.Children), n) {
		switch {
		case child != n && n.Kind == edit.Table:
			items = append(items, item{child.Name, child, child.Name})
		case child.Kind == edit.Scalar:
			step := child.Name
			if child == n {
				step = ""
			}
			for _, name := range splitNames(child.Text) {
				items = append(items, item{name, child, step})
			}
		}
	}
	return items
}

// splitNames leaves a range such as "x@1 || 2" whole.
func splitNames(text string) []string {
	var names []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if name = strings.TrimSpace(name); name != "" && name != "null" && name != "~" {
			names = append(names, name)
		}
	}
	return names
}

func (s *Step) find(name string) item {
	for _, it := range slices.Backward(s.items()) {
		if it.name == name {
			return it
		}
	}
	return item{node: &edit.Node{}}
}

// append adds a name to a list, or to a string with commas.
func (s *Step) append(name string) {
	if !s.Node().Exists() {
		s.Set(s.At(), []any{name})
		return
	}
	s.Edit(func(doc *edit.Document) error {
		err := doc.Append(s.At(), name)
		if errors.Is(err, edit.ErrNotList) && s.Node().Kind == edit.Scalar {
			return doc.Set(s.At(), elements(append(splitNames(s.Node().Text), name)))
		}
		return err
	})
}

func elements(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

// drop takes out a name. With keep, a list that this empties stays.
func (s *Step) drop(it item, keep bool) {
	path := s.At()
	if it.step != "" {
		path = path.With(it.step)
	}
	others := slices.DeleteFunc(splitNames(it.node.Text), func(name string) bool { return name == it.name })
	switch {
	case s.Node().Kind != edit.Table && len(others) > 0:
		s.Set(path, elements(others))
	case keep:
		s.Edit(func(doc *edit.Document) error { return doc.Cut(path) })
	default:
		s.Remove(path)
	}
}
