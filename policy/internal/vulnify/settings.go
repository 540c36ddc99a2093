// Package vulnify is a client for the events API of Vulnify, a hosted service
// that decides about actions.
package vulnify

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

const (
	defaultBase    = "https://api.vulnify.io"
	defaultTimeout = 8 * time.Second
	maxReviewWait  = 2 * time.Minute
)

// Settings are the VULNIFY_* variables.
type Settings struct {
	Key, Base, Agent string
	// Enabled is set when a key or an address is given.
	Enabled bool
	// Timeout bounds the requests of one call, and ReviewWait how long it then waits for a person.
	Timeout, ReviewWait time.Duration
	FailOpen            bool // a call goes on when the service gives no answer
	Allow               bool // what the service allows skips the user's prompts
	Content             Content
}

// Content says which calls have their text sent along.
type Content uint8

// The choices of VULNIFY_HOOK_SEND_CONTENT.
const (
	Risky Content = iota
	Always
	Never
)

// ReadSettings reads curfew's own environment. A value that it does not
// understand leaves the default, which is the cautious one.
func ReadSettings(getenv func(string) string) Settings {
	get := func(name string) string { return strings.TrimSpace(getenv("VULNIFY_" + name)) }
	key, base := get("API_KEY"), get("BASE_URL")
	if key == "" && base == "" {
		return Settings{}
	}
	s := Settings{
		Enabled: true, Key: key, Base: strings.TrimRight(cmp.Or(base, defaultBase), "/"), Agent: cmp.Or(get("AGENT"), "claude-code"),
		Timeout:    cmp.Or(milliseconds(get("HOOK_TIMEOUT_MS")), defaultTimeout),
		ReviewWait: min(milliseconds(get("HOOK_REVIEW_WAIT_MS")), maxReviewWait),
		FailOpen:   Switch(get("HOOK_FAIL_OPEN"), false),
		Allow:      strings.EqualFold(get("HOOK_ALLOW_MODE"), "allow"),
	}
	switch strings.ToLower(get("HOOK_SEND_CONTENT")) {
	case "always":
		s.Content = Always
	case "never":
		s.Content = Never
	}
	return s
}

// Switch reads a variable that is true or false.
func Switch(value string, otherwise bool) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "true", "1", "yes", "on":
		return true
	case "false", "0", "no", "off":
		return false
	}
	return otherwise
}

func milliseconds(value string) time.Duration {
	n, _ := strconv.ParseUint(value, 10, 32)
	return time.Duration(n) * time.Millisecond
}
