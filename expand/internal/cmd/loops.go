package cmd

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A row holds the values of a loop's variables for one round.
type row struct {
	values []string
	many   bool // it stands for any number of rounds
}

func (sh *shell) forLoop(c *ast.CmdFor) walk.Outcome {
	spaced := func(word *ast.Word) string { return " " + literal(word) }
	set := strings.Trim(sh.expand(joined(c.Set, spaced)), blanks)
	// The options are parsed with the line, so nothing later is expanded in them.
	options := withoutQuotes(strings.TrimPrefix(joined(c.Options, spaced), " "))
	var rows []row
	switch {
	case strings.Contains(c.Switches, "f"):
		rows = sh.parsedRows(set, unwrapped(strings.TrimPrefix(joined(c.Options, spaced), " ")))
	case strings.Contains(c.Switches, "l"):
		rows = sh.countedRows(fields(set))
	case strings.Contains(c.Switches, "r"):
		rows = sh.treeRows(fields(set), options)
	default:
		rows = sh.listedRows(fields(set), strings.Contains(c.Switches, "d"))
	}
	if !sh.CanUnroll(len(rows)) {
		rows = sh.summed(rows)
	}
	rounds := make([]walk.Round, len(rows))
	for i, row := range rows {
		rounds[i] = sh.round(c, row)
	}
	return sh.Unroll(sh.State, rounds)
}

func (sh *shell) round(c *ast.CmdFor, r row) walk.Round {
	inner := sh.place
	inner.loop, inner.hidden = sh.loop.over(sh.hidden), nil
	for i, value := range r.values {
		inner.loop = &binding{inner.loop, []rune(c.Variable)[0] + rune(i), value}
	}
	once := func(f *walk.Frame, s *state.State) walk.Outcome { return f.Speaking(inner).Walk(s, c.Body) }
	if !r.many {
		return once
	}
	return func(f *walk.Frame, s *state.State) walk.Outcome { return f.Repeat(s, once) }
}

// summed returns one row that stands for too many.
func (sh *shell) summed(rows []row) []row {
	var words []trace.Word
	for _, row := range rows {
		words = append(words, sh.word(strings.Join(row.values, "")))
	}
	value := sh.unknown("the variable of a long loop", state.SourceOf(words...))
	return []row{{slices.Repeat([]string{value}, len(rows[0].values)), true}}
}

func (sh *shell) listedRows(items []string, directories bool) (rows []row) {
	for _, item := range items {
		switch {
		case sh.field(item, false).Splits():
			rows = append(rows, row{[]string{item}, true})
		case strings.ContainsAny(item, "*?"):
			rows = append(rows, sh.matchedRows(withoutQuotes(item), directories)...)
		default:
			rows = append(rows, row{values: []string{item}})
		}
	}
	return rows
}

// matchedRows returns the files that a pattern matches. If it matches none yet,
// an earlier program may make some.
func (sh *shell) matchedRows(pattern string, directories bool) (rows []row) {
	for _, name := range sh.matches(pattern, directories) {
		rows = append(rows, row{values: []string{name}})
	}
	if rows == nil {
		first, last := strings.IndexAny(pattern, "*?"), strings.LastIndexAny(pattern, "*?")
		name := pattern[:first] + sh.unknown("a name that matches "+sh.word(pattern).String(), trace.Computed) + pattern[last+1:]
		rows = []row{{[]string{name}, true}}
	}
	return rows
}

// treeRows returns the rows of for /r, which tries each item in every directory below a root.
func (sh *shell) treeRows(items []string, root string) (rows []row) {
	for _, item := range items {
		below := `\` + sh.unknown("a path that for /r finds", trace.Computed)
		if last := strings.LastIndexAny(item, "*?"); last >= 0 {
			below += withoutQuotes(item[last+1:])
		} else {
			below += `\` + item
		}
		rows = append(rows, row{[]string{strings.TrimRight(sh.fullPath(root), `\/`) + below}, true})
	}
	return rows
}

// countedRows returns the rows of for /l, whose items are the start, the step and the end.
func (sh *shell) countedRows(items []string) (rows []row) {
	var numbers [3]int64
	known := true
	for i, item := range items[:min(len(items), len(numbers))] {
		value, _ := parseNumber(item)
		numbers[i], known = int64(value), known && isKnown(item)
	}
	start, step, end := numbers[0], numbers[1], numbers[2]
	if !known || step == 0 || !sh.CanUnroll(int((end-start)/step+1)) {
		return []row{{[]string{sh.unknown("the counter of a loop", trace.Number)}, true}}
	}
	for n := start; step > 0 && n <= end || step < 0 && n >= end; n += step {
		rows = append(rows, row{values: []string{strconv.FormatInt(n, 10)}})
	}
	return rows
}
