// Package names is the format of the lists of popular names.
package names

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A List has a line "name rank" for each package, ordered by the length of the
// squashed name. It is searched as it lies in the binary, with nothing to load.
type List string

// New makes a list of names that are given from the most popular down.
func New(ranked []string) List {
	lines := make([]string, len(ranked))
	for i, name := range ranked {
		lines[i] = fmt.Sprintf("%s %d\n", name, i+1)
	}
	slices.SortFunc(lines, func(a, b string) int { return cmp.Or(cmp.Compare(lengthOf(a), lengthOf(b)), cmp.Compare(a, b)) })
	return List(strings.Join(lines, ""))
}

// IsSeparator reports whether c stands between the words of a name.
func IsSeparator(c rune) bool { return c == '-' || c == '_' || c == '.' }

// Squash returns a name in lower case and without separators.
func Squash(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), IsSeparator), "")
}

func lengthOf(line string) int {
	name, _, _ := strings.Cut(line, " ")
	return len(Squash(name))
}

// Lengths returns the part of l whose squashed names have from shortest to longest bytes.
func (l List) Lengths(shortest, longest int) List { return l[l.start(shortest):l.start(longest+1)] }

func (l List) start(length int) int {
	return sort.Search(len(l), func(i int) bool {
		return lengthOf(string(l[strings.LastIndexByte(string(l[:i]), '\n')+1:])) >= length
	})
}

// Contains reports whether l has exactly this name.
func (l List) Contains(name string) bool {
	return strings.HasPrefix(string(l), name+" ") || strings.Contains(string(l), "\n"+name+" ")
}

// An Entry is one line of a list.
type Entry struct{ Name, rank string }

// Rank is 1 for the most popular package.
func (e Entry) Rank() int {
	rank, _ := strconv.Atoi(strings.TrimSpace(e.rank)) // New wrote it
	return rank
}

// All yields each entry.
func (l List) All(yield func(Entry) bool) {
	for line := range strings.Lines(string(l)) {
		space := strings.IndexByte(line, ' ')
		if !yield(Entry{line[:space], line[space+1:]}) {
			return
		}
	}
}
