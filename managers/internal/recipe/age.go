package recipe

import (
	"fmt"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/internal/edit"
	"curfew/managers/internal/core"
	"curfew/managers/native"
)

const Day = 24 * time.Hour

// An Age is a setting for the delay.
type Age struct {
	// Units are the ways to write it, the largest first. The first that is exact is
	// taken, and else the last, rounded up.
	Units []Unit
	Read  core.DelayFormat
	// Most is the longest delay that the tool takes, or 0.
	Most time.Duration
	// Hides is a person's delay in another file, which this setting takes the place of.
	Hides time.Duration
}

// A Unit is one way to write a delay.
type Unit struct {
	Size time.Duration
	// Form holds %d. Without one the delay is a bare number.
	Form string
}

// Number returns a delay that is a bare number of units.
func Number(unit time.Duration) Age { return Age{Units: []Unit{{Size: unit}}, Read: core.Count(unit)} }

// Words returns a delay such as "3 days".
func Words() Age {
	return Age{Units: []Unit{{Day, "%d days"}, {time.Hour, "%d hours"}, {time.Minute, "%d minutes"}}, Read: core.Duration}
}

// Reading returns the delay for a tool that also takes other forms.
func (a Age) Reading(formats ...core.DelayFormat) Age {
	a.Read = core.AnyOf(formats...)
	return a
}

func (a Age) round(delay time.Duration) (count int64, unit Unit) {
	for _, unit = range a.Units {
		if delay%unit.Size == 0 {
			break
		}
	}
	return int64((delay-1)/unit.Size) + 1, unit
}

// Write returns the value for a delay, a number or a string.
func (a Age) Write(delay time.Duration) any {
	count, unit := a.round(delay)
	switch {
	case unit.Form == "":
		return count
	case count == 1:
		return strings.TrimSuffix(fmt.Sprintf(unit.Form, count), "s")
	default:
		return fmt.Sprintf(unit.Form, count)
	}
}

// Seconds returns the delay that a value keeps at a time. It is 0 if the tool cannot use the value.
func (a Age) Seconds(n *edit.Node, now time.Time) float64 {
	if exact := a.Read(strings.ReplaceAll(n.Text, "_", ""), now); exact != nil {
		seconds, _ := exact.Float64() // only an overflow fails, and gives infinity
		return seconds
	}
	return 0
}

func (Age) Wanted(*Step) bool { return true }

func (a Age) Plan(s *Step) {
	old := s.Node()
	owned := old.Exists() && s.Owns(old, old.Text)
	if !s.On {
		if owned {
			s.Changed("", old.Text, "")
			s.Remove(s.At())
		}
		return
	}
	delay := max(s.Rules.Delay, a.Hides)
	if a.Most > 0 && delay > a.Most {
		delay = a.Most
		s.Remark(native.Remark{Kind: native.Unsupported, Message: fmt.Sprintf("%s waits %s at most.", s.Use.Title, Words().Write(delay))})
	}
	count, unit := a.round(delay)
	has, rounded, value := a.Seconds(old, s.Now), float64(count)*unit.Size.Seconds(), a.Write(delay)
	switch {
	case strings.Contains(old.Text, "$"):
		s.Remark(native.Remark{Kind: native.Unsupported, Message: s.At().String() + " depends on a variable, so curfew cannot compare it with the policy, and leaves it."})
	case has < delay.Seconds() || owned && has > rounded:
		s.Changed("", old.Text, fmt.Sprint(value))
		s.Set(s.At(), value)
		s.Claim(s.Node(), fmt.Sprint(value))
	case owned:
		s.Claim(old, old.Text)
	case has > rounded:
		s.Remark(native.Remark{Kind: native.Stricter, Message: fmt.Sprintf("%s is %s, which is stricter than the policy, and stays.", s.At(), old.Text)})
	}
}

// length returns the delay that a value stands for. A fixed date is none.
func (a Age) length(n *edit.Node, now time.Time) time.Duration {
	const century = 100 * 365 * Day
	if seconds := a.Seconds(n, now); seconds == a.Seconds(n, now.Add(Day)) {
		return time.Duration(min(seconds, century.Seconds()) * float64(time.Second))
	}
	return 0
}

// Written returns the delay that a person has set under a key of a file, or 0.
func (a Age) Written(s *Scene, file File, key ...string) time.Duration {
	if n := s.Peek(file, key...); !n.Managed {
		return a.length(n, s.Now)
	}
	return 0
}

func (a Age) Found(s *Step, rules *native.Rules) {
	if !s.IfSet {
		rules.Delay = max(rules.Delay, a.Hides, a.length(s.Node(), s.Now))
	}
}

func (a Age) String() string {
	names := map[time.Duration]string{Day: "days", time.Hour: "hours", time.Minute: "minutes", time.Second: "seconds"}
	return fmt.Sprintf("`%#v`, in whole %s", a.Write(3*Day), names[a.Units[len(a.Units)-1].Size])
}

// Months is the format of a delay in months or years, at their shortest.
func Months(text string, _ time.Time) *apd.Decimal {
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
	switch strings.TrimSuffix(text[len(number):], "s") {
	case "month", "mo":
		return core.Times(number, 28*Day)
	case "year", "yr", "y":
		return core.Times(number, 365*Day)
	default:
		return nil
	}
}
