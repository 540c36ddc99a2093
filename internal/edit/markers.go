package edit

import (
	"slices"
	"strings"
)

// The comments that mark what curfew has written: a block of lines, or in YAML one line.
const (
	owner      = "curfew"
	blockStart = "# >>> " + owner + " managed block"
	blockEnd   = "# <<< " + owner + " managed block"
	lineMark   = "# managed by " + owner
)

// takeOver makes depcurfew's markers curfew's.
func takeOver(text string) string {
	for _, marker := range [...]string{blockStart, blockEnd, lineMark} {
		text = strings.ReplaceAll(text, strings.Replace(marker, owner, "dep"+owner, 1), marker)
	}
	return text
}

func isMarker(line, marker string) bool { return strings.HasPrefix(strings.TrimSpace(line), marker) }

// A lineIndex knows where each line of a text starts, and which lines are marked.
type lineIndex struct {
	starts []int
	// inBlock includes the line that ends a block. A marker without its partner marks nothing.
	inBlock, marked []bool
}

func indexLines(text string) lineIndex {
	var x lineIndex
	offset, opened, announced := 0, -1, false
	for line := range strings.Lines(text) {
		x.starts, x.inBlock = append(x.starts, offset), append(x.inBlock, false)
		x.marked = append(x.marked, announced || strings.Contains(line, lineMark))
		offset, announced = offset+len(line), isMarker(line, lineMark)
		if isMarker(line, blockStart) {
			opened = len(x.starts)
		} else if isMarker(line, blockEnd) && opened >= 0 {
			for ; opened < len(x.starts); opened++ {
				x.inBlock[opened] = true
			}
			opened = -1
		}
	}
	x.starts, x.inBlock, x.marked = append(x.starts, offset), append(x.inBlock, false), append(x.marked, false)
	return x
}

// at returns the index of the line that holds an offset.
func (x lineIndex) at(offset int) int {
	i, found := slices.BinarySearch(x.starts, offset)
	if !found {
		i--
	}
	return i
}

// annotate gives each node under root its line, and says whether it is managed.
// With inherit, the mark on a key covers all that stands under it.
func annotate(root *Node, text string, inherit bool) *Node {
	x := indexLines(text)
	var walk func(parent *Node)
	walk = func(parent *Node) {
		for _, n := range parent.Children {
			if n.Line > 0 {
				continue // an alias has led here before
			}
			line := x.at(n.start)
			n.Line, n.Managed = line+1, x.inBlock[line] || x.marked[line] || inherit && parent.Managed
			walk(n)
		}
	}
	walk(root)
	return root
}

// insertManaged puts lines at the start of a line, in a block.
func insertManaged(text string, at int, lines ...string) string {
	if x := indexLines(text); !x.inBlock[x.at(at)] {
		lines = slices.Concat([]string{blockStart}, lines, []string{blockEnd})
	}
	return tidyBlocks(insertLines(text, at, lines...))
}

// replaceManaged gives an entry a new value, and puts its lines in a block.
func replaceManaged(text string, old *Node, value string) string {
	text = splice(text, old.from, old.to, value)
	if old.Managed {
		return text
	}
	text = insertLines(text, nextLine(text, old.from+len(value)), blockEnd)
	return tidyBlocks(insertLines(text, lineStart(text, old.start), blockStart))
}

// tidyBlocks joins the blocks that touch, and drops the markers of one that has no setting.
func tidyBlocks(text string) string {
	var kept []string
	// The indexes of a start with only comments after it, and of an end with only blank lines after it.
	opened, closed := -1, -1
	for line := range strings.Lines(text) {
		switch starts, ends := isMarker(line, blockStart), isMarker(line, blockEnd); {
		case ends && opened >= 0:
			kept, opened = slices.Delete(kept, opened, opened+1), -1
			continue
		case starts && closed >= 0:
			kept, closed = slices.Delete(kept, closed, closed+1), -1
			continue
		case starts:
			opened = len(kept)
		case ends:
			closed = len(kept)
		case isMarker(line, "#"):
			closed = -1
		case strings.TrimSpace(line) != "":
			opened, closed = -1, -1
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "")
}

// cutLines takes out the lines of an entry, and its marker. A person's comment after it stays.
func cutLines(text string, n *Node) string {
	start, end := lineStart(text, n.start), nextLine(text, n.to)
	var kept string
	comment, _, _ := strings.Cut(text[n.to:end], lineMark)
	if comment = strings.TrimSpace(comment); comment != "" {
		kept = indentAt(text, start) + comment + LineEnd(text)
	}
	if above := lineStart(text, max(start-1, 0)); isMarker(text[above:start], lineMark) {
		start = above
	}
	return tidyBlocks(splice(text, start, end, kept))
}

// TookOver reports whether the document had depcurfew's markers, which are now curfew's.
func (d *Document) TookOver() bool { return takeOver(d.original) != d.original }
