package core

import (
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// Duration is the format of a delay in words, such as "3 days", "1w 2d" or
// "2 hours, 30 minutes". Months and years have no fixed length, and are not read.
func Duration(text string, _ time.Time) *apd.Decimal {
	var total *apd.Decimal
	for rest := strings.TrimSpace(text); rest != ""; {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		number := rest[:len(rest)-len(afterNumber)]
		rest = strings.TrimLeft(afterNumber, " ")
		afterUnit := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz")
		unit := unitOf(rest[:len(rest)-len(afterUnit)])
		seconds := Times(number, unit)
		if unit == 0 || seconds == nil {
			return nil
		}
		if total != nil {
			seconds = Sum(total, seconds)
		}
		total, rest = seconds, strings.TrimLeft(afterUnit, ", ")
	}
	return total
}

func unitOf(word string) time.Duration {
	switch word {
	case "w", "wk", "wks", "week", "weeks":
		return 7 * 24 * time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	default:
		return 0
	}
}
