package packages

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// age says how old something is, rounded down so that a version that is too
// young never seems old enough.
func age(d time.Duration) string {
	const year = 365 * day
	switch {
	case d >= 2*year:
		return counted(d, year, "year")
	case d >= day:
		return counted(d, day, "day")
	case d >= time.Hour:
		return counted(d, time.Hour, "hour")
	default:
		return counted(max(d, 0), time.Minute, "minute")
	}
}

// lasting gives a policy's delay exactly.
func lasting(d time.Duration) string {
	switch {
	case d%day == 0:
		return counted(d, day, "day")
	case d%time.Hour == 0:
		return counted(d, time.Hour, "hour")
	default:
		return counted(d, time.Minute, "minute")
	}
}

func counted(d, unit time.Duration, name string) string {
	if d/unit == 1 {
		return "1 " + name
	}
	return strconv.FormatInt(int64(d/unit), 10) + " " + name + "s"
}

// capitalized starts a sentence with a noun phrase, unless that starts with a name.
func capitalized(phrase string) string {
	if first, _, _ := strings.Cut(phrase, " "); slices.Contains([]string{"a", "an", "the", "what", "which"}, first) {
		return strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return phrase
}
