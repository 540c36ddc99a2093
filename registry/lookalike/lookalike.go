// Package lookalike finds the popular package that a name may be mistaken for.
//
// It judges the name alone. A package that the registry shows to be
// established is no look-alike, whatever it is called.
package lookalike

import (
	_ "embed"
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

// Of returns the popular package that p looks like. There is none for a
// package that is popular itself, nor on JSR and Packagist.
func Of(p spec.Package) (popular spec.Package, found bool) {
	var name string
	switch p.Ecosystem {
	case spec.NPM:
		name = imitated(npmNames, p.Name, affixesOf(spec.NPM))
	case spec.PyPI:
		name = imitated(pypiNames, p.Ecosystem.Normalize(p.Name), affixesOf(spec.PyPI))
	case spec.JSR, spec.Composer:
	}
	return spec.Package{Ecosystem: p.Ecosystem, Name: name}, name != ""
}

// affixesOf returns the words that squatters put before or after a name.
func affixesOf(e spec.Ecosystem) []string {
	if e == spec.PyPI {
		return []string{"py", "python"}
	}
	return []string{"js"}
}

// imitated returns the closest name of the list, and of several the most popular.
func imitated(list names.List, name string, affixes []string) string {
	s := newSuspect(name)
	if list.Lengths(len(s.squashed), len(s.squashed)).Contains(name) {
		return ""
	}
	best, closest := names.Entry{}, unlike
	search := func(length, edits int, judge func(names.Entry) likeness) {
		for entry := range list.Lengths(length-edits, length+edits).All {
			if l := judge(entry); l < closest || l == closest && l != unlike && entry.Rank() < best.Rank() {
				best, closest = entry, l
			}
		}
	}
	search(len(s.squashed), s.mostEdits, s.resembles)
	for _, affix := range affixes {
		for _, stem := range [...]string{strings.TrimPrefix(s.squashed, affix), strings.TrimSuffix(s.squashed, affix)} {
			if stem != s.squashed {
				search(len(stem), 1, newSuspect(stem).isStemOf)
			}
		}
	}
	return best.Name
}
