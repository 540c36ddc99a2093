package config

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"curfew/registry/spec"
)

// maxPatterns bounds the work of comparing each allow entry with each deny entry.
const maxPatterns = 2000

// A Pattern names packages of one ecosystem. A star stands for any text without a slash.
type Pattern struct {
	Text    string // as written
	Name    string // normalised and prefixed, as [spec.Package.String] gives a name
	Version string // "" for every version
	Line    int    // in its file

	ecosystem spec.Ecosystem
}

// Ecosystem returns the one whose packages the pattern names.
func (p Pattern) Ecosystem() spec.Ecosystem { return p.ecosystem }

// Patterns is a list of a policy.
type Patterns []Pattern

// Match reports whether the list covers a package at all its versions.
func (list Patterns) Match(name string) bool { return list.MatchVersion(name, "") }

// MatchVersion reports whether the list covers one version of a package.
func (list Patterns) MatchVersion(name, version string) bool {
	return name != "" && slices.ContainsFunc(list, func(p Pattern) bool {
		ecosystem, _ := cutEcosystem(name)
		return p.ecosystem == ecosystem && globMatches(p.Name, name) &&
			(p.Version == "" || version != "" && p.ecosystem.Compare(p.Version, version) == 0)
	})
}

// Texts returns the distinct entries as they were written. The result is never nil.
func (list Patterns) Texts() []string {
	texts := []string{}
	for _, pattern := range list {
		if !slices.Contains(texts, pattern.Text) {
			texts = append(texts, pattern.Text)
		}
	}
	return texts
}

func globMatches(glob, name string) bool {
	if !strings.Contains(glob, "*") {
		return glob == name
	}
	matches, err := path.Match(glob, name)
	return matches && err == nil
}

// Overlap reports whether some name matches both the list and a pattern.
func (list Patterns) Overlap(p Pattern) bool { return slices.ContainsFunc(list, p.overlaps) }

// overlaps reports whether some name matches both patterns.
func (p Pattern) overlaps(other Pattern) bool {
	scope, name, _ := strings.Cut(p.Name, "/")
	otherScope, otherName, _ := strings.Cut(other.Name, "/")
	return p.ecosystem == other.ecosystem && (name == "") == (otherName == "") &&
		partsOverlap(scope, otherScope) && partsOverlap(name, otherName)
}

// partsOverlap takes globs without a slash. If both have a star, whatever lies
// between their ends can be put into the stars, so only the ends have to agree.
func partsOverlap(a, b string) bool {
	if !strings.Contains(a, "*") || !strings.Contains(b, "*") {
		return globMatches(a, b) || globMatches(b, a)
	}
	headA, tailA := a[:strings.IndexByte(a, '*')], a[strings.LastIndexByte(a, '*')+1:]
	headB, tailB := b[:strings.IndexByte(b, '*')], b[strings.LastIndexByte(b, '*')+1:]
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) &&
		(strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}

// What the entries of a list may name.
const (
	namesOnly       = false
	namesOrVersions = true
)

func readPatterns(v value, versions bool) Patterns {
	items := v.texts()
	if len(items) > maxPatterns {
		v.fault("has more than " + strconv.Itoa(maxPatterns) + " entries")
		return nil
	}
	var list Patterns
	for _, item := range items {
		switch pattern, fault := parsePattern(item.json.Str); {
		case fault != "":
			item.reject(fault)
		case pattern.Version != "" && !versions:
			item.reject("names a version, which only cooldown.exclude may")
		default:
			pattern.Line = item.line()
			list = append(list, pattern)
		}
	}
	return list
}

// ParsePattern reads one entry of a list.
func ParsePattern(text string) (pattern Pattern, ok bool) {
	pattern, fault := parsePattern(text)
	return pattern, fault == ""
}

func parsePattern(text string) (pattern Pattern, fault string) {
	ecosystem, rest := cutEcosystem(text)
	name, version, pinned := cutVersion(ecosystem, rest)
	switch {
	case name != "" && strings.Trim(name, "*/") == "":
		return Pattern{}, "would cover every package"
	case !isNamePattern(ecosystem, name):
		return Pattern{}, "is not a package name such as lodash, @acme/*, jsr:@std/fs, pypi:requests or composer:acme/log"
	case pinned && (strings.Contains(name, "*") || !ecosystem.ValidVersion(version)):
		return Pattern{}, "does not name one exact version of one package"
	}
	return Pattern{Text: text, ecosystem: ecosystem, Name: ecosystem.Package(name).String(), Version: version}, ""
}

func cutEcosystem(text string) (ecosystem spec.Ecosystem, rest string) {
	prefix, rest, found := strings.Cut(text, ":")
	if ecosystem = spec.Ecosystem(prefix); found && slices.Contains([]spec.Ecosystem{spec.JSR, spec.PyPI, spec.Composer}, ecosystem) {
		return ecosystem, rest
	}
	return spec.NPM, text
}

// cutVersion takes name@version, or the ecosystem's own way of pinning.
func cutVersion(ecosystem spec.Ecosystem, text string) (name, version string, found bool) {
	switch at := strings.LastIndexByte(text, '@'); {
	case at > 0:
		return text[:at], text[at+1:], true
	case ecosystem == spec.PyPI:
		return strings.Cut(text, "==")
	case ecosystem == spec.Composer:
		return strings.Cut(text, ":")
	default:
		return text, "", false
	}
}

func isNamePattern(ecosystem spec.Ecosystem, name string) bool {
	const lower = "abcdefghijklmnopqrstuvwxyz0123456789*._-"
	const mixed = lower + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	isPart := func(part, alphabet, notFirst string) bool {
		return part != "" && len(part) <= 214 && strings.Trim(part, alphabet) == "" && !strings.Contains(notFirst, part[:1])
	}
	scope, rest, scoped := strings.Cut(name, "/")
	switch {
	case ecosystem == spec.PyPI:
		return isPart(name, mixed, "._-") && strings.TrimRight(name, "._-") == name
	case ecosystem == spec.Composer:
		return isPart(scope, lower, "._-") && isPart(rest, lower, "._-")
	case scoped:
		return strings.HasPrefix(scope, "@") && isPart(scope[1:], mixed+"~", "._") && isPart(rest, mixed+"~", "._")
	default:
		return ecosystem == spec.NPM && isPart(name, mixed+"~", "._")
	}
}
