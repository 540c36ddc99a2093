package core

import (
	"slices"
	"strings"
)

// Lines holds the offsets at which the lines of a text end.
type Lines []int

// LinesOf finds the lines of a text.
func LinesOf(text string) Lines {
	var ends Lines
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return ends
}

// At returns the number of the line that holds an offset, counted from 1.
func (l Lines) At(offset int) int {
	before, _ := slices.BinarySearch(l, offset+1)
	return before + 1
}
