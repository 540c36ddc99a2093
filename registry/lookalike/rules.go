package lookalike

import (
	"iter"
	"slices"
	"strings"

	"curfew/registry/lookalike/internal/names"
)

// The more popular a name, the looser an imitation of it counts. Far down the
// list, the loose rules mostly hit honest packages.
const (
	famous    = 500
	prominent = 5000
)

// A likeness is a way to resemble a name. Lower is closer.
type likeness int

const (
	punctuation likeness = iota // date_fns
	oneEdit                     // lodahs
	wordOrder                   // parser-body
	affixed                     // fastifyjs
	twoEdits                    // typescirpts
	unlike
)

// A suspect is a name under examination, with what every comparison needs of it.
type suspect struct {
	name, squashed string
	letters        letterSet
	mostEdits      int // that any rank allows
}

func newSuspect(name string) *suspect {
	s := &suspect{name: strings.ToLower(name), squashed: names.Squash(name), letters: lettersOf(name)}
	s.mostEdits = s.allowance(1)
	return s
}

// allowance returns how many edits may lie between s and a name of that rank.
func (s *suspect) allowance(rank int) int {
	switch length := len(unscoped(s.name)); {
	case length < 4, length < 6 && rank > prominent:
		return 0
	case length >= 9 && rank <= prominent, length >= 8 && rank <= famous:
		return 2
	}
	return 1
}

func (s *suspect) resembles(entry names.Entry) likeness {
	if !s.letters.within(s.mostEdits, lettersOf(entry.Name)) {
		return unlike
	}
	popular, squashed := strings.ToLower(entry.Name), names.Squash(entry.Name)
	sameScope := scope(popular) == scope(s.name)
	switch {
	case squashed == s.squashed:
		return punctuation
	case len(unscoped(popular)) < 4:
		return unlike
	case sameScope && scope(popular) != "" && entry.Rank() > prominent:
		return unlike // only a scope's owner can publish in it
	}
	allowed, edits := s.allowance(entry.Rank()), distance(s.name, popular)
	switch {
	case allowed > 0 && (edits == 1 || len(squashed) >= 8 && distance(s.squashed, squashed) == 1):
		return oneEdit
	case sameScope && slices.Equal(slices.Sorted(words(popular)), slices.Sorted(words(s.name))):
		return wordOrder
	case edits <= allowed && !differInShortWord(s.name, popular):
		return twoEdits
	}
	return unlike
}

// isStemOf judges what is left of a name without its affix.
func (s *suspect) isStemOf(entry names.Entry) likeness {
	if !s.letters.within(1, lettersOf(entry.Name)) || len(entry.Name) < 4 || entry.Rank() > prominent {
		return unlike
	}
	switch edits := distance(s.squashed, names.Squash(entry.Name)); {
	case edits == 0:
		return affixed
	case edits == 1 && len(entry.Name) >= 6:
		return twoEdits
	}
	return unlike
}

// differInShortWord reports whether two names are the same but for one short
// word, as pytest-xml and pytest-html are. Two edits make that another word.
func differInShortWord(a, b string) bool {
	x, y := slices.Collect(words(a)), slices.Collect(words(b))
	if scope(a) != scope(b) || len(x) != len(y) {
		return false
	}
	differing, short := 0, false
	for i := range x {
		if x[i] != y[i] {
			differing, short = differing+1, max(len(x[i]), len(y[i])) <= 5 && distance(x[i], y[i]) > 1
		}
	}
	return differing == 1 && short
}

// scope returns the "@scope/" of a name, or "".
func scope(name string) string { return name[:strings.IndexByte(name, '/')+1] }

func unscoped(name string) string { return name[len(scope(name)):] }

func words(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(unscoped(name), names.IsSeparator)
}
