package core

import (
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/managers/intent"
)

// A DelayFormat reads a delay, or a cutoff, as the exact number of seconds that
// it keeps from now. It returns nil for text that it cannot read.
type DelayFormat func(text string, now time.Time) *apd.Decimal

// maxDigits keeps a huge number from costing time.
const maxDigits = 64

// Count returns the format of a plain number, perhaps with a fraction, in a unit.
func Count(unit time.Duration) DelayFormat {
	return func(text string, _ time.Time) *apd.Decimal { return Times(text, unit) }
}

// Times returns the seconds in a decimal number of units, or nil.
func Times(number string, unit time.Duration) *apd.Decimal {
	if len(number) > maxDigits {
		return nil
	}
	count, _, err := apd.NewFromString(strings.TrimSpace(number))
	if err != nil || count.Form != apd.Finite || count.Exponent > maxDigits || count.Exponent < -maxDigits {
		return nil
	}
	if _, err := apd.BaseContext.Mul(count, count, apd.New(unit.Milliseconds(), -3)); err != nil {
		return nil
	}
	return count
}

// Sum adds numbers of seconds. It returns nil if one of them is nil.
func Sum(a, b *apd.Decimal) *apd.Decimal {
	if a == nil || b == nil {
		return nil
	}
	sum := new(apd.Decimal)
	if _, err := apd.BaseContext.Add(sum, a, b); err != nil {
		return nil
	}
	return sum
}

// Since returns the seconds from a cutoff until now.
func Since(cutoff, now time.Time) *apd.Decimal {
	return apd.New(now.UnixMilli()-cutoff.UnixMilli(), -3)
}

// Timestamp is the format of an ISO 8601 date, which starts at midnight UTC, or a
// date with a time, which is in now's zone unless it names one.
func Timestamp(text string, now time.Time) *apd.Decimal {
	text = strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, layout := range [...]string{time.DateOnly, time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700"} {
		if cutoff, err := time.Parse(layout, text); err == nil {
			return Since(cutoff, now)
		}
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if cutoff, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return Since(cutoff, now)
		}
	}
	return nil
}

// ISODuration is the format of an ISO 8601 duration without months or years, such
// as P3D or PT1.5H.
func ISODuration(text string, _ time.Time) *apd.Decimal {
	rest, ok := strings.CutPrefix(strings.ToUpper(text), "P")
	if !ok || rest == "" {
		return nil
	}
	date, clock, _ := strings.Cut(rest, "T")
	total := new(apd.Decimal)
	take := func(part *string, mark string, unit time.Duration) {
		if number, after, ok := strings.Cut(*part, mark); ok {
			total, *part = Sum(total, Times(number, unit)), after
		}
	}
	take(&date, "W", 7*24*time.Hour)
	take(&date, "D", 24*time.Hour)
	take(&clock, "H", time.Hour)
	take(&clock, "M", time.Minute)
	take(&clock, "S", time.Second)
	if date != "" || clock != "" {
		return nil
	}
	return total
}

// AnyOf returns the format of a setting that may be written in several ways.
func AnyOf(formats ...DelayFormat) DelayFormat {
	return func(text string, now time.Time) *apd.Decimal {
		for _, format := range formats {
			if seconds := format(text, now); seconds != nil {
				return seconds
			}
		}
		return nil
	}
}

// Delay records the options and variables among a delay's values as overrides,
// and returns the cutoff that the values are sure to give, or the zero time.
// Whether the manager in use obeys the setting is for the caller to say.
func (c *Call) Delay(values Values, format DelayFormat) time.Time {
	return c.DelayBy(values, func(Value) DelayFormat { return format })
}

// DelayBy is [Call.Delay] for values that are not all written in one format.
func (c *Call) DelayBy(values Values, formatOf func(Value) DelayFormat) time.Time {
	var shortest *apd.Decimal
	sure := true
	for _, value := range values.Possible() {
		var seconds *apd.Decimal
		text, known := value.Known()
		if known && !value.Is("") {
			seconds = formatOf(value)(text, c.Now)
		}
		if value.Overrides() {
			c.Override(intent.Override{Kind: intent.Delay, Setting: value.Setting, Seconds: seconds, Unknown: !known})
		}
		if seconds == nil {
			sure = false
		} else if shortest == nil || seconds.Cmp(shortest) < 0 {
			shortest = seconds
		}
	}
	if !sure || shortest.Sign() <= 0 {
		return time.Time{}
	}
	const century = 100 * 365 * 24 * 60 * 60
	seconds, _ := shortest.Float64() // only an overflow fails, and gives infinity
	return c.Now.Add(-time.Duration(min(seconds, century) * float64(time.Second))).Round(time.Millisecond)
}
