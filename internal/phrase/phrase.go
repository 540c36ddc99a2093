// Package phrase words the times, counts and lists in messages.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Age says how old something is, rounded down so that a version that is too
// young never seems old enough.
func Age(d time.Duration) string {
	const year = 365 * day
	switch {
	case d >= 2*year:
		return Count(int(d/year), "year")
	case d >= day:
		return Count(int(d/day), "day")
	case d >= time.Hour:
		return Count(int(d/time.Hour), "hour")
	default:
		return Count(int(max(d, 0)/time.Minute), "minute")
	}
}

// Lasting gives a policy's delay exactly.
func Lasting(d time.Duration) string {
	switch {
	case d%day == 0:
		return Count(int(d/day), "day")
	case d%time.Hour == 0:
		return Count(int(d/time.Hour), "hour")
	default:
		return Count(int(d/time.Minute), "minute")
	}
}

// Count returns a number with its noun, as in "1 day" and "2 days".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Chain shows a run of dependencies, without the middle of a long one.
func Chain(names []string) string {
	const ends = 3
	if len(names) > 2*ends+1 {
		names = slices.Concat(names[:ends], []string{"…"}, names[len(names)-ends:])
	}
	return strings.Join(names, " > ")
}

// Some lists the first few items, and counts the rest.
func Some(items []string) string {
	const most = 4
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
