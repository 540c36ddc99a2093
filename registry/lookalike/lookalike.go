// Package lookalike finds the popular package that a name may be mistaken for.
//
// It judges the name alone. A package that the registry shows to be
// established is no look-alike, whatever it is called.
package lookalike

import (
	_ "embed"
	"slices"
	"strings"

	"curfew/registry/lookalike/internal/names"
	"curfew/registry/spec"
)

//go:generate go run ./internal/generate

var (
	//go:embed npm.txt
	npmNames names.List
	//go:embed pypi.txt
	pypiNames names.List
)

// prominent is the rank up to which a name is worth a looser imitation. Far
// down the list, the looser rules mostly hit honest packages.
const prominent = 5000

// Of returns the popular package that p looks like. There is none for a
// package that is popular itself, nor on JSR and Packagist.
func Of(p spec.Package) (popular spec.Package, found bool) {
	var name string
	switch p.Ecosystem {
	case spec.NPM:
		name = imitated(npmNames, p.Name, npmAffixes())
	case spec.PyPI:
		name = imitated(pypiNames, p.Ecosystem.Normalize(p.Name), pypiAffixes())
	case spec.JSR, spec.Composer:
	}
	return spec.Package{Ecosystem: p.Ecosystem, Name: name}, name != ""
}

// affixes are the words that squatters add to a name.
type affixes struct{ before, after []string }

func npmAffixes() affixes  { return affixes{[]string{"js"}, []string{"js"}} }
func pypiAffixes() affixes { return affixes{[]string{"py", "python"}, []string{"py", "python"}} }

// A likeness is a way to resemble a name. Lower is closer.
type likeness int

const (
	punctuation likeness = iota // crossenv
	oneEdit                     // lodahs
	wordOrder                   // nmap-python
	affixed                     // nodemonjs
	twoEdits                    // typescirpts
	unlike
)

// A suspect is a name under examination, with what every comparison needs of it.
type suspect struct {
	name, squashed string
	letters        letterSet
	stems          []string // squashed, less one affix
}

func imitated(list names.List, name string, added affixes) string {
	s := suspect{name: strings.ToLower(name), squashed: names.Squash(name), letters: lettersOf(name)}
	s.stems = added.stems(s.squashed)
	length := len(s.squashed)
	best, closest := names.Entry{}, unlike
	consider := func(part names.List, judge func(names.Entry) likeness) {
		for entry := range part.All {
			if l := judge(entry); l < closest || l == closest && l != unlike && entry.Rank() < best.Rank() {
				best, closest = entry, l
			}
		}
	}
	if list.Lengths(length, length).Contains(name) {
		return ""
	}
	edits := allowance(name)
	consider(list.Lengths(length-edits, length+edits), s.resembles)
	for _, stem := range s.stems {
		consider(list.Lengths(len(stem), len(stem)), func(entry names.Entry) likeness {
			if entry.Rank() <= prominent && allowance(entry.Name) > 0 && names.Squash(entry.Name) == stem {
				return affixed
			}
			return unlike
		})
	}
	return best.Name
}

func (a affixes) stems(squashed string) (stems []string) {
	for _, affix := range a.before {
		if stem, ok := strings.CutPrefix(squashed, affix); ok {
			stems = append(stems, stem)
		}
	}
	for _, affix := range a.after {
		if stem, ok := strings.CutSuffix(squashed, affix); ok {
			stems = append(stems, stem)
		}
	}
	return stems
}

func (s *suspect) resembles(entry names.Entry) likeness {
	letters, edits := lettersOf(entry.Name), allowance(s.name)
	if !s.letters.within(edits, letters) {
		return unlike
	}
	popular := strings.ToLower(entry.Name)
	if letters == s.letters && names.Squash(popular) == s.squashed {
		return punctuation
	}
	if allowance(popular) == 0 {
		return unlike
	}
	if entry.Rank() > prominent {
		edits = s.obscureAllowance(popular)
	}
	switch d := distance(s.name, popular); {
	case d == 1 && edits >= 1:
		return oneEdit
	case letters == s.letters && scope(popular) == scope(s.name) && slices.Equal(sortedWords(popular), sortedWords(s.name)):
		return wordOrder
	case d <= edits:
		return twoEdits
	}
	return unlike
}

// allowance returns how many edits may lie between a name and one that it imitates.
func allowance(name string) int {
	switch length := len(name) - len(scope(name)); {
	case length < 4:
		return 0
	case length < 9:
		return 1
	}
	return 2
}

// obscureAllowance is for a popular name that is not prominent. Short names
// are often one edit apart by chance, and so are the packages of one scope.
func (s *suspect) obscureAllowance(popular string) int {
	owner := scope(s.name)
	if len(s.name)-len(owner) < 6 || owner != "" && owner == scope(popular) {
		return 0
	}
	return 1
}

// scope returns the "@scope/" of a name, or "".
func scope(name string) string { return name[:strings.IndexByte(name, '/')+1] }

func sortedWords(name string) []string {
	words := strings.FieldsFunc(name[len(scope(name)):], names.IsSeparator)
	slices.Sort(words)
	return words
}
