package recipe

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// Always is the version from which something holds that every version has.
const Always = "0"

// Names is a setting that lists the exceptions to the delay, or the packages
// whose install scripts have been reviewed.
type Names struct {
	// Yes makes it a table, in which a name with this value is excepted or approved.
	// No is the value for a package whose scripts stay off, if the table has one.
	Yes, No any
	// Field is the key under each name that holds the value, if there is one.
	Field string
	// OrList is set when the table may also be a list of the names.
	OrList bool
	// Denials is set for a list of the packages whose scripts stay off.
	Denials bool
	// Required is set when the tool is lax without the list, so that it must exist even if empty.
	Required bool
	// Own are the project's own packages, which are approved with those of the rules.
	Own []native.Pattern

	// Globs and Versions are the first versions that take a star and name@version, or "" if none does.
	Globs, Versions string
	// TakesGlob rules out the patterns that would mean something else to the tool. It may be nil.
	TakesGlob func(pattern string) bool
	// Prefixed is set when each name starts with its ecosystem, as in npm:x.
	Prefixed bool
	// Ecosystems narrows the tool's own. Most is the number of names that it takes, or 0.
	Ecosystems []spec.Ecosystem
	Most       int
}

// NoLeadingStar is the test for a tool whose star crosses a slash, so that *-ui would cover scoped names too.
func NoLeadingStar(pattern string) bool { return !strings.HasPrefix(pattern, "*") }

func only(patterns []native.Pattern, ecosystems []spec.Ecosystem) []native.Pattern {
	return slices.DeleteFunc(slices.Clone(patterns), func(p native.Pattern) bool { return !slices.Contains(ecosystems, p.Ecosystem) })
}

func (n Names) ecosystems(s *Step) []spec.Ecosystem {
	if n.Ecosystems != nil {
		return n.Ecosystems
	}
	return s.recipe.Ecosystems()
}

// patterns returns those that the rules let through and those that they keep off.
func (n Names) patterns(s *Step) (yes, no []native.Pattern) {
	switch {
	case !s.Asked:
		return nil, nil
	case s.Feature == native.Exemptions:
		return only(s.Rules.Exempt, n.ecosystems(s)), nil
	case n.Denials:
		return only(s.Rules.Deny, n.ecosystems(s)), nil
	default:
		return append(only(s.Rules.Allow, n.ecosystems(s)), n.Own...), only(s.Rules.Deny, n.ecosystems(s))
	}
}

func (n Names) Wanted(s *Step) bool {
	yes, no := n.patterns(s)
	return s.On && (n.Required || len(yes) > 0 || n.No != nil && len(no) > 0)
}

// An entry is a name that the rules want in the setting.
type entry struct {
	pattern native.Pattern
	name    string
	value   any
}

func (n Names) entries(s *Step) []entry {
	if !s.On {
		return nil
	}
	yes, no := n.patterns(s)
	if n.No == nil {
		no = nil
	}
	var entries []entry
	for i, p := range slices.Concat(no, yes) { // denials first, for a tool that takes the first match
		e := entry{p, n.spell(p), n.Yes}
		if i < len(no) {
			e.value = n.No
		}
		if n.Most > 0 && len(entries) == n.Most {
			s.Remark(native.Remark{Kind: native.Unsupported, Message: fmt.Sprintf("%s takes %d names at most, so the later ones are left out.", s.Use.Title, n.Most)})
			break
		}
		if !slices.ContainsFunc(entries, func(old entry) bool { return old.pattern == p }) && n.takes(s, p) {
			entries = append(entries, e)
		}
	}
	return entries
}

func (n Names) spell(p native.Pattern) string {
	name := p.Name
	if n.Prefixed {
		name = string(p.Ecosystem) + ":" + name
	}
	if p.Version != "" {
		name += "@" + p.Version
	}
	return name
}

// takes reports whether the tool can express a pattern, and says why if it cannot.
// A pattern is never widened to fit.
func (n Names) takes(s *Step, p native.Pattern) bool {
	since, what, instead := Always, "", ""
	if strings.Contains(p.Name, "*") {
		since, what, instead = n.Globs, "such a pattern", " List the packages by name."
		if n.TakesGlob != nil && !n.TakesGlob(p.Name) {
			since = ""
		}
	} else if p.Version != "" {
		since, what = n.Versions, "a single version"
	}
	lead := fmt.Sprintf("%s is left out of %s: %s", p, s.Key, s.Use.Title)
	switch {
	case since == "":
		s.Remark(native.Remark{Kind: native.Unsupported, Entry: p.String(), Message: lead + " does not take " + what + " there." + instead})
	case s.Before(since):
		s.Remark(native.Remark{Kind: native.Unsupported, Entry: p.String(), Since: since, Message: lead + " takes " + what + " from " + since + " on."})
	default:
		return true
	}
	return false
}

// pattern reads a name of the file.
func (n Names) pattern(s *Step, name string) native.Pattern {
	p := native.Pattern{Ecosystem: n.ecosystems(s)[0]}
	if prefix, rest, ok := strings.Cut(name, ":"); ok && n.Prefixed {
		p.Ecosystem, name = spec.Ecosystem(prefix), rest
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name, p.Version = name[:at], name[at+1:]
	}
	if p.Name = p.Ecosystem.Normalize(name); name == all || name == "true" {
		p.Name = "*"
	}
	return p
}

func covers(patterns []native.Pattern, p native.Pattern) bool {
	return slices.ContainsFunc(patterns, func(wide native.Pattern) bool {
		matches, _ := path.Match(wide.Name, p.Name)
		return matches && wide.Ecosystem == p.Ecosystem && (wide.Version == "" || wide.Version == p.Version)
	})
}

func (n Names) isTable(s *Step) bool {
	return n.Yes != nil && (!n.OrList || s.Node().Kind != edit.List)
}

// items leaves out the names of a table that lack the field.
func (n Names) items(s *Step) []item {
	items := s.items()
	if n.Field == "" {
		return items
	}
	for i := range items {
		items[i].node = items[i].node.Get(n.Field)
	}
	return slices.DeleteFunc(items, func(it item) bool { return !it.node.Exists() })
}

// text returns an item as people, and the record, are told of it.
func (n Names) text(s *Step, name string, value any) string {
	if !n.isTable(s) || n.OrList {
		return name
	}
	return fmt.Sprint(name, ": ", value)
}

func (n Names) pathOf(s *Step, name string) edit.Path {
	if n.Field != "" {
		return s.At(name, n.Field)
	}
	return s.At(name)
}

func (n Names) Plan(s *Step) {
	if !n.prepare(s) {
		return
	}
	entries := n.entries(s)
	wanted := map[native.Pattern]bool{}
	for _, e := range entries {
		wanted[e.pattern] = true
	}
	present := map[native.Pattern]item{}
	for _, it := range n.items(s) {
		present[n.pattern(s, it.name)] = it
	}
	for _, e := range entries {
		n.want(s, e, present[e.pattern])
	}
	for _, it := range slices.Backward(n.items(s)) {
		if !wanted[n.pattern(s, it.name)] {
			n.unwanted(s, it)
		}
	}
	n.require(s)
}

// prepare deals with a switch that stands in the place of the names, and reports whether names can go there.
func (n Names) prepare(s *Step) bool {
	switch old := s.Node(); {
	case old.Kind != edit.Scalar || s.Feature != native.Scripts || old.Text != "true" && old.Text != "false":
	case !s.On:
		return false
	case old.Text == "false" && (n.Yes != nil || n.Prefixed):
		if yes, _ := n.patterns(s); len(yes) > 0 {
			s.Remark(native.Remark{Kind: native.Stricter, Message: s.At().String() + " is false, which is stricter than the policy, and stays."})
		}
		return false
	case n.Yes != nil:
		s.Changed("", old.Text, "{}")
		s.Set(s.At(), map[string]any{})
	default:
		s.Changed("", old.Text, emptyList)
		s.Set(s.At(), []any{})
	}
	return true
}

// want puts in an entry. One that a person has written already becomes curfew's,
// so that it leaves when it leaves the policy.
func (n Names) want(s *Step, e entry, old item) {
	text := n.text(s, e.name, e.value)
	if old.node == nil {
		if s.Changed("", "", text); n.isTable(s) {
			s.Set(n.pathOf(s, e.name), e.value)
			s.Claim(s.sheet.doc.Get(n.pathOf(s, e.name)...), text)
		} else {
			s.append(e.name)
			s.Claim(s.find(e.name).node, text)
		}
		return
	}
	found, text := n.text(s, old.name, old.node.Text), n.text(s, old.name, e.value)
	switch {
	case found == text:
		s.Claim(old.node, text)
	case e.value == n.Yes && !s.Owns(old.node, found) && (n.No == nil || old.node.Text == fmt.Sprint(n.No)):
		s.Remark(native.Remark{Kind: native.Stricter, Entry: old.name, Message: fmt.Sprintf("%s has %s, which is stricter than the policy, and stays.", s.At(), found)})
	default:
		s.Changed(old.name, found, text)
		s.Set(n.pathOf(s, old.name), e.value)
		s.Claim(s.sheet.doc.Get(n.pathOf(s, old.name)...), text)
	}
}

// lets reports whether an item lets a package through.
func (n Names) lets(s *Step, it item) bool {
	if n.No != nil {
		return it.node.Text == fmt.Sprint(n.Yes)
	}
	if n.isTable(s) && s.Feature == native.Exemptions && !n.OrList {
		return it.node.Text == fmt.Sprint(n.Yes) // any other value is a cutoff of the package's own
	}
	return !n.Denials && it.name != ":none:"
}

// unwanted takes out a name if it is curfew's, or approves scripts that the rules keep off.
func (n Names) unwanted(s *Step, it item) {
	yes, no := n.patterns(s)
	p, found := n.pattern(s, it.name), n.text(s, it.name, it.node.Text)
	switch {
	case s.Owns(it.node, found) || n.lets(s, it) && covers(no, p):
		if s.Changed(it.name, found, ""); n.isTable(s) {
			s.Remove(n.pathOf(s, it.name))
		} else {
			s.drop(s.find(it.name), n.Required)
		}
	case s.Asked && n.lets(s, it) && !covers(yes, p):
		s.Remark(native.Remark{Kind: native.Extra, Entry: it.name, Message: fmt.Sprintf(
			"%s has %s, which the policy does not. It stays, since curfew did not write it.", s.At(), it.name)})
	}
}

// require keeps a list in existence while the rules ask for it.
func (n Names) require(s *Step) {
	made := !s.sheet.original.Has(s.Key) || s.Owns(s.Node(), emptyList)
	switch {
	case !n.Required || !made:
	case s.On && !s.Node().Exists():
		s.Changed("", "", emptyList)
		s.Set(s.At(), []any{})
		fallthrough
	case s.On:
		s.Claim(s.Node(), emptyList)
	case isEmptyList(s.Node()):
		s.Changed("", emptyList, "")
		s.Remove(s.At())
	}
}

func (n Names) Found(s *Step, rules *native.Rules) {
	if old := s.Node(); old.Text == "true" || old.Text == "false" {
		return
	}
	for _, it := range n.items(s) {
		switch p := n.pattern(s, it.name); {
		case n.Denials || n.No != nil && it.node.Text == fmt.Sprint(n.No):
			rules.Deny = append(rules.Deny, p)
		case !n.lets(s, it) || slices.Contains(n.Own, p):
		case s.Feature == native.Exemptions:
			rules.Exempt = append(rules.Exempt, p)
		default:
			rules.Allow = append(rules.Allow, p)
		}
	}
}

func (n Names) String() string {
	forms := []string{"names"}
	for _, form := range [...][2]string{{"patterns", n.Globs}, {"single versions", n.Versions}} {
		if form[1] == Always {
			forms = append(forms, form[0])
		} else if form[1] != "" {
			forms = append(forms, form[0]+" from "+form[1])
		}
	}
	return strings.Join(forms, ", ")
}
