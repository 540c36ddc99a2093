package powershell

import (
	"path"
	"strings"

	"curfew/expand/trace"
)

// globbed returns an unquoted argument of a program. Outside Windows, PowerShell
// puts the files that a pattern matches in its place, so both readings count.
func (sh *shell) globbed(word trace.Word) []trace.Word {
	pattern, ok := word.Known()
	if !ok || !hasWildcard(word) || strings.HasPrefix(pattern, "-") {
		return []trace.Word{word}
	}
	word.Pattern = pattern
	files := sh.matches(pattern)
	if len(files) == 0 || !sh.otherwise() {
		return []trace.Word{word}
	}
	words := trace.Texts(files...)
	for i := range words {
		words[i].Pattern = pattern
	}
	return words
}

// matches returns the paths that a pattern with slashes matches. Hidden names are left out.
func (sh *shell) matches(pattern string) (paths []string) {
	dir, last := path.Split(pattern)
	parents := []string{dir}
	if hasWildcard(trace.Text(dir)) {
		sh.Budget.Descend()
		parents = sh.matches(strings.TrimRight(dir, "/"))
		sh.Budget.Ascend()
		for i := range parents {
			parents[i] += "/"
		}
	}
	for _, parent := range parents {
		for _, name := range sh.List(parent + ".") {
			sh.Budget.SpendBytes(len(name) * len(last) / 8)
			if matched, _ := path.Match(strings.ToLower(last), strings.ToLower(name)); matched && (name[0] != '.' || last[0] == '.') {
				paths = append(paths, parent+name)
			}
		}
		if len(paths) > maxMatches {
			return nil
		}
	}
	return paths
}

// maxMatches is how many files a pattern may match before only the pattern is traced.
const maxMatches = 256
