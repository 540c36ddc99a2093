package python

import (
	"slices"
	"strings"

	"curfew/managers/internal/core"
)

// An Answer is the set of things that a setting may say about a package. It has
// several members where the line may or may not have set a variable.
type Answer uint8

// What a setting may say.
const (
	Unsaid Answer = 1 << iota
	Yes
	No
)

// A Selection holds what a pair of opposite settings, such as --no-binary and
// --only-binary, say about each package. The zero Selection says nothing.
type Selection struct {
	all   Answer
	named map[string]Answer
	// unknown are the values that may have said anything.
	unknown core.Values
}

// Of returns what is said about the package with a normalised name.
func (s *Selection) Of(name string) Answer {
	if answer, ok := s.named[name]; ok {
		return answer
	}
	if s.all == 0 {
		return Unsaid
	}
	return s.all
}

// Set gives the answer for one package, or for all that have none of their own
// if name is "". Unless it is sure, the earlier answer stays possible.
func (s *Selection) Set(name string, answer Answer, sure bool) {
	name = Name(name)
	if !sure {
		answer |= s.Of(name)
	}
	switch {
	case name == "":
		s.all = answer
	case s.named == nil:
		s.named = map[string]Answer{name: answer}
	default:
		s.named[name] = answer
	}
}

// Switch gives the answer for all packages if a boolean setting is on.
func (s *Selection) Switch(values core.Values, answer Answer) {
	if slices.ContainsFunc(s.Known(values), func(value core.Value) bool { return IsTrue(value.String()) }) {
		s.Set("", answer, values.Surely(IsTrue))
	}
}

// Known returns the possible values of a setting that are known, and notes the
// others, which make a question of any package that is wanted.
func (s *Selection) Known(values core.Values) core.Values {
	var known core.Values
	for _, value := range values.Possible() {
		if value.Hole() == nil {
			known = append(known, value)
		} else {
			s.unknown = append(s.unknown, value)
		}
	}
	return known
}

// List applies a setting that lists packages as pip's do: ":all:" stands for
// every package, and ":none:" takes back what the setting has listed so far.
func (s *Selection) List(values core.Values, answer Answer) {
	for _, value := range s.Known(values) {
		for _, name := range Fields(value.String()) {
			s.item(name, answer, len(values.Possible()) == 1)
		}
	}
}

func (s *Selection) item(name string, answer Answer, sure bool) {
	kept := Unsaid | Yes | No
	if sure {
		kept = 0
	}
	switch name {
	case ":all:":
		s.Set("", answer, sure)
		s.each(func(old Answer) Answer { return old&kept | answer })
	case ":none:":
		if s.all&answer != 0 {
			s.all = s.all&(kept|^answer) | Unsaid
		}
		s.each(func(old Answer) Answer {
			if old&answer == 0 {
				return old
			}
			return old&(kept|^answer) | s.Of("")
		})
	default:
		if Name(name) != "" {
			s.Set(name, answer, sure)
		}
	}
}

func (s *Selection) each(change func(Answer) Answer) {
	for name, old := range s.named {
		s.named[name] = change(old)
	}
}

// Fields splits a list of names at commas and blanks.
func Fields(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// IsTrue reports whether text is one of the words that these tools take for true.
func IsTrue(text string) bool {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1", "y", "yes", "t", "true", "on":
		return true
	}
	return false
}
