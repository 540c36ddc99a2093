package core

import (
	"strings"
	"testing"
	"time"
)

func TestDelayFormats(t *testing.T) {
	now := time.Date(2026, time.June, 15, 12, 0, 0, 0, time.FixedZone("", 3600))
	format := AnyOf(Count(24*time.Hour), ISODuration, Timestamp)
	for text, want := range map[string]string{
		"3": "259200", "0.1": "8640", "2.99999999999999999999": "259199.999999999999999136", "1e-1": "8640",
		"P1W": "604800", "p1dt1.5h": "91800", "PT90M": "5400",
		"2026-06-15": "39600", "2026-06-15T10:00": "7200", "2026-06-15 10:00:00z": "3600",
		"": "", "P": "", "P1M": "", "NaN": "", "Infinity": "", "1e9999": "", "3 days": "", strings.Repeat("9", 99): "",
	} {
		got := ""
		if seconds := format(text, now); seconds != nil {
			seconds.Reduce(seconds)
			got = seconds.Text('f')
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestVersion(t *testing.T) {
	for version, want := range map[Version][2]bool{
		"10.16.0": {true, false}, "10.16": {true, false}, "11": {true, false}, "10.16.0+sha": {true, false}, "10.16.0.1": {true, false},
		"10.9.9": {false, true}, "10.16.0-rc.1": {false, true}, "": {false, false}, "latest": {false, false},
	} {
		if got := [2]bool{version.AtLeast("10.16.0"), version.Before("10.16.0")}; got != want {
			t.Errorf("%q: at least and before are %v, want %v", version, got, want)
		}
	}
}

func TestSplitCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@r.example/x":  "https://r.example/x",
		"https://me:p%zz@r.example/": "https://r.example/",
		"https://me:p/w@r.example/":  "https://r.example/",
		"https://r.example/@scope":   "https://r.example/@scope",
	} {
		if got, _ := SplitCredentials(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}
