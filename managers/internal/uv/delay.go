package uv

import (
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/managers/internal/core"
)

// delayFormat reads a value of exclude-newer. A time without a zone counts as its
// date, and a date lasts to its end in the local zone. A duration's sign means nothing.
func delayFormat(text string, now time.Time) *apd.Decimal {
	if text == "false" {
		return new(apd.Decimal)
	}
	date, clock, _ := strings.Cut(strings.Replace(strings.ToUpper(text), " ", "T", 1), "T")
	for _, layout := range [...]string{time.DateOnly, "20060102"} {
		if day, err := time.ParseInLocation(layout, date, now.Location()); err == nil {
			if strings.ContainsAny(clock, "Z+-") {
				return core.Timestamp(text, now)
			}
			return core.Since(day.AddDate(0, 0, 1), now)
		}
	}
	text = strings.TrimSuffix(strings.TrimLeft(text, "+-"), " ago")
	if parts := strings.Split(text, ":"); len(parts) == 3 {
		text = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	}
	return core.AnyOf(core.ISODuration, core.Duration)(text, now)
}
