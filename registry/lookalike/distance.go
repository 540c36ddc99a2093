package lookalike

import "math/bits"

// A letterSet has a bit for each character of a name, whatever its case, but for separators.
type letterSet uint64

func lettersOf(name string) (set letterSet) {
	for _, c := range []byte(name) {
		set |= bitOf(c)
	}
	return set &^ (bitOf('-') | bitOf('_') | bitOf('.'))
}

// bitOf drops the bit of ASCII that tells the cases apart. It has no branch, since it runs for most bytes of a list.
func bitOf(c byte) letterSet { return 1 << (c>>1&32 | c&31) }

// within reports whether so many edits could turn one set into the other. It
// spares nearly every name of the list the cost of [distance].
func (a letterSet) within(edits int, b letterSet) bool {
	return bits.OnesCount64(uint64(a&^b)) <= edits && bits.OnesCount64(uint64(b&^a)) <= edits
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b (optimal string alignment).
func distance(a, b string) int {
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, old, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := old[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			row[j] = min(old[j]+1, row[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
