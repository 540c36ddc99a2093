package bash

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// How far a pattern is followed on disk before its matches are unknown.
const (
	maxMatches     = 256
	maxDirectories = 32
)

// glob returns the paths that a field matches, or else the field.
func (sh *shell) glob(field []chunk, span trace.Span) []trace.Word {
	word := fieldOf(field).At(span)
	mayMatch := func(c chunk) bool { return c.role != quoted && strings.ContainsAny(c.text, "*?[(") }
	if !slices.ContainsFunc(field, mayMatch) || sh.option("noglob") {
		return []trace.Word{word}
	}
	p := patternOf(field)
	if p.known && p.isPlain() {
		return []trace.Word{word}
	}
	word.Pattern = word.String()
	if !p.known || sh.Absolute(word).Hole() != nil {
		return []trace.Word{word}
	}
	paths, ok := sh.matchPaths(p.text)
	if !ok {
		hole := trace.Hole{Span: span, Cause: "the files that match " + word.Pattern, Splits: true}
		fixed := word.Pattern[:strings.LastIndexByte(word.Pattern[:strings.IndexAny(word.Pattern, "*?[(")], '/')+1]
		unknown := trace.Concat(trace.Text(fixed), trace.Unknown(hole)).At(span)
		unknown.Pattern = word.Pattern
		return []trace.Word{unknown}
	}
	if len(paths) == 0 && !sh.option("nullglob") {
		return []trace.Word{word}
	}
	words := trace.Texts(paths...)
	for i := range words {
		words[i].Span, words[i].Pattern = span, word.Pattern
	}
	sh.Budget.Spend(3 * len(words))
	return words
}

// matchPaths matches a pattern against the files, one part of the path at a time.
func (sh *shell) matchPaths(text string) (paths []string, ok bool) {
	ignores := sh.Get(walk.VariableKey("GLOBIGNORE")).Text.Size() > 0 && !sh.posix()
	if ignores || sh.option("nocaseglob") || strings.Contains(text, "**") && sh.option("globstar") {
		return nil, false
	}
	paths = []string{""}
	parts, read := strings.Split(text, "/"), 0
	for i, part := range parts {
		p, slash := pattern{part, true}, "/"
		if i == len(parts)-1 {
			slash = ""
		}
		if !p.isPlain() {
			if read += len(paths); read > maxDirectories {
				return nil, false
			}
			if paths, ok = sh.matchNames(paths, p); !ok {
				return nil, false
			}
			p.text = ""
		}
		for j := range paths {
			paths[j] += p.unescaped() + slash
		}
	}
	if len(paths) > maxMatches {
		return nil, false
	}
	if (pattern{parts[len(parts)-1], true}).isPlain() {
		paths = slices.DeleteFunc(paths, func(name string) bool {
			kind := sh.Kind(trace.Text(name))
			return kind == host.Missing || strings.HasSuffix(name, "/") && kind != host.Dir
		})
	}
	return paths, true
}

// matchNames returns each directory with each of its names that matches.
func (sh *shell) matchNames(dirs []string, p pattern) (paths []string, ok bool) {
	matches := sh.compile(p)
	if matches == nil {
		return nil, false
	}
	hidden := strings.HasPrefix(p.unescaped(), ".") || sh.option("dotglob")
	for _, dir := range dirs {
		names, _ := sh.Files().ReadDir(sh.Absolute(trace.Text(dir + ".")).Prefix())
		if sh.Budget.Spend(maxDirectories); len(names) > maxMatches*maxDirectories {
			return nil, false
		}
		for _, name := range names {
			if (hidden || name[0] != '.') && matches(name) {
				paths = append(paths, dir+name)
			}
		}
	}
	return paths, true
}
