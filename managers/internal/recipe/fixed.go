package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/native"
)

// A Switch is a setting with one strict value, a string or a boolean.
type Switch struct{ Strict any }

func (Switch) Wanted(*Step) bool { return true }

func (w Switch) holds(n *edit.Node) bool { return strings.EqualFold(n.Text, fmt.Sprint(w.Strict)) }

func (w Switch) Plan(s *Step) {
	old := s.Node()
	switch owned := old.Exists() && s.Owns(old, old.Text); {
	case s.On && !w.holds(old):
		s.Changed("", old.Text, fmt.Sprint(w.Strict))
		s.Set(s.At(), w.Strict)
		s.Claim(s.Node(), fmt.Sprint(w.Strict))
	case s.On && owned:
		s.Claim(old, old.Text)
	case owned:
		s.Changed("", old.Text, "")
		s.Remove(s.At())
	}
}

func (w Switch) Found(s *Step, rules *native.Rules) {
	if w.holds(s.Node()) && !s.IfSet {
		s.enforced(rules)
	}
}

func (w Switch) String() string { return fmt.Sprintf("`%#v`", w.Strict) }

// enforced adds the step's features to rules.
func (s *Step) enforced(rules *native.Rules) {
	for _, feature := range [...]native.Feature{s.Feature, s.Also} {
		if feature == native.Scripts {
			rules.ScriptsOff = true
		} else if feature != "" && !slices.Contains(rules.Denied, feature) {
			rules.Denied = append(rules.Denied, feature)
		}
	}
}

// Absent is a setting that must go, since it takes the place of another.
type Absent struct{}

func (Absent) Wanted(*Step) bool { return false }

func (Absent) Plan(s *Step) {
	for s.On && s.sheet.Problem == "" && s.Node().Exists() {
		s.Changed("", cmp.Or(s.Node().Text, "a list"), "")
		s.empty()
		s.Remove(s.At())
	}
}

// empty takes the elements out of a list one by one, so that the comments between them stay.
func (s *Step) empty() {
	for i := range slices.Backward(s.Node().Children) {
		s.Edit(func(doc *edit.Document) error { return doc.Cut(s.At().At(i)) })
	}
}

func (Absent) Found(*Step, *native.Rules) {}

func (Absent) String() string { return "taken out" }

// Nothing is a list of what is allowed, which must be empty.
type Nothing struct{}

func (Nothing) Wanted(*Step) bool { return true }

func isEmptyList(n *edit.Node) bool { return n.Kind == edit.List && len(n.Children) == 0 }

func (Nothing) Plan(s *Step) {
	old := s.Node()
	switch owned := isEmptyList(old) && s.Owns(old, emptyList); {
	case s.On && !isEmptyList(old):
		found := ""
		if old.Exists() {
			found = "a list that is not empty" // its entries are addresses, which may hold credentials
		}
		s.Changed("", found, emptyList)
		s.empty()
		s.Set(s.At(), []any{})
		s.Claim(s.Node(), emptyList)
	case s.On && owned:
		s.Claim(old, emptyList)
	case owned:
		s.Changed("", emptyList, "")
		s.Remove(s.At())
	}
}

func (Nothing) Found(s *Step, rules *native.Rules) {
	if isEmptyList(s.Node()) {
		s.enforced(rules)
	}
}

func (Nothing) String() string { return "`" + emptyList + "`" }

const emptyList = "[]"

// Everything is a list of packages, as pip has them, that must hold the word for all.
type Everything struct{}

const all = ":all:"

func (Everything) Wanted(*Step) bool { return true }

func (Everything) Plan(s *Step) {
	has := slices.IndexFunc(s.items(), func(it item) bool { return it.name == all })
	switch {
	case s.On && has < 0:
		s.Changed("", "", all)
		if s.Node().Exists() {
			s.append(all)
		} else {
			s.Set(s.At(), all)
		}
		s.Claim(s.find(all).node, all)
	case has < 0 || !s.Owns(s.find(all).node, all):
	case s.On:
		s.Claim(s.find(all).node, all)
	default:
		s.Changed(all, all, "")
		s.drop(s.find(all), false)
	}
}

func (Everything) Found(s *Step, rules *native.Rules) {
	if s.find(all).node.Exists() {
		s.enforced(rules)
	}
}

func (Everything) String() string { return "`" + all + "`" }
