package recipe

import (
	"slices"

	"curfew/internal/edit"
	"curfew/managers/native"
)

// A Step is the planning of one setting.
type Step struct {
	*Scene
	Setting
	// Asked is set when the rules ask for the setting's feature, and On if it is not retired either.
	Asked, On bool

	recipe  *Recipe
	planner *Planner
	sheet   *sheet
	owned   []string // what the record is to say of the setting
}

// pathIn returns where the value stands in a document, or would go.
func (s *Step) pathIn(doc *edit.Document) edit.Path {
	if above := s.Key[:len(s.Key)-1]; s.Short && doc.Get(above...).Kind != edit.Table {
		return above
	}
	return s.Key
}

// At returns the path of the setting's value, or of one below it.
func (s *Step) At(below ...string) edit.Path { return s.pathIn(s.sheet.doc).With(below...) }

// Node returns the setting's value as it is now.
func (s *Step) Node() *edit.Node { return s.sheet.doc.Get(s.At()...) }

// Owns reports whether curfew wrote a value, which the record knows as text.
func (s *Step) Owns(n *edit.Node, text string) bool {
	return n.Managed || s.planner.record.has(s.sheet.Path, s.Key, text)
}

// Claim makes a value curfew's, by the record if no comment marks it.
func (s *Step) Claim(n *edit.Node, text string) {
	if !n.Managed {
		s.owned = append(s.owned, text)
	}
}

// Edit makes one edit, unless an earlier one has failed.
func (s *Step) Edit(change func(*edit.Document) error) {
	if s.sheet.Problem == "" {
		s.sheet.check(change(s.sheet.doc))
	}
}

// Set puts a value at a path. On the way to it, a value that says nothing, or only "on", makes room for a table.
func (s *Step) Set(path edit.Path, value any) {
	s.Edit(func(doc *edit.Document) error {
		for depth := 1; depth < len(path); depth++ {
			n := doc.Get(path[:depth]...)
			if n.Kind == edit.List && len(n.Children) == 0 || n.Kind == edit.Scalar && slices.Contains([]string{"true", "null", "~"}, n.Text) {
				if err := doc.Set(path[:depth], map[string]any{}); err != nil {
					return err
				}
			}
		}
		return doc.Set(path, value)
	})
}

// Remove takes out a value, and the containers that it leaves empty.
func (s *Step) Remove(path edit.Path) {
	s.Edit(func(doc *edit.Document) error { return doc.Remove(path) })
}

// line returns where the setting, or an entry of it, stood before any edit.
func (s *Step) line(entry string) int {
	n := s.sheet.original.Get(s.pathIn(s.sheet.original)...)
	for _, child := range n.Children {
		if entry != "" && (child.Name == entry || child.Text == entry) {
			return child.Line
		}
	}
	return n.Line
}

// Changed notes a change of the setting, or of the entry of it with this name.
func (s *Step) Changed(entry, found, wanted string) {
	s.sheet.Changes = append(s.sheet.Changes, native.Change{
		Tool: s.Use.Tool, Feature: s.Feature, Key: s.At().String(), Line: s.line(entry), Found: found, Wanted: wanted,
	})
}

// Remark adds a remark about the setting.
func (s *Step) Remark(remark native.Remark) {
	remark.Feature, remark.Key = s.Feature, s.Key.String()
	if s.sheet != nil && s.sheet.Problem == "" && remark.Place.File == "" && s.Node().Exists() {
		remark.Place = native.Place{File: s.sheet.Path, Line: s.line(remark.Entry)}
	}
	s.planner.remark(s.Scene, remark)
}

// RemarkAt adds a remark about a value below the setting's.
func (s *Step) RemarkAt(n *edit.Node, remark native.Remark) {
	remark.Place = native.Place{File: s.sheet.Path, Line: n.Line}
	s.Remark(remark)
}
