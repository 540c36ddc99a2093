package secrets

import (
	"net/netip"
	"slices"
	"strings"
)

// standIns mark a value as made up. The last are the starts of the examples in
// the manuals of Stripe, GitHub and Azure's emulator.
var standIns = [...]string{
	"example", "sample", "placeholder", "your", "dummy", "fake", "redacted", "changeme", "change_me", "change-me", "replace",
	"xxxxx", "000000", "12345678", "abcdefg",
	"4ec39hqlyjwd", "bqokikjovbii", "16c7e42f292c", "eby8vdm02xno",
}

func isMadeUp(value string) bool {
	lower := strings.ToLower(value)
	return slices.ContainsFunc(standIns[:], func(word string) bool { return strings.Contains(lower, word) })
}

// looksRandom tells a generated value from a placeholder or a name in code.
func looksRandom(value string) bool {
	var seen [256]bool
	distinct, turns := 0, 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]], distinct = true, distinct+1
		}
		// Words change between letters and digits, or from small to capital, but seldom.
		if i > 0 && class(value[i])*class(value[i-1]) != 0 && class(value[i]) != class(value[i-1]) {
			turns++
		}
	}
	return distinct >= 8 && (turns > min(len(value), 64)/8 || isKeyID(value)) && !isMadeUp(value)
}

// isKeyID reports whether a value may be the sixteen capitals of an AWS key, which
// need have no digit. A name in capitals has more vowels.
func isKeyID(value string) bool {
	if len(value) != 16 || value != strings.ToUpper(value) {
		return false
	}
	vowels := 0
	for _, vowel := range "AEIOU" {
		vowels += strings.Count(value, string(vowel))
	}
	return vowels < 7 || strings.ContainsAny(value, "234567")
}

// class tells digits, small letters and capitals apart. Anything else is 0.
func class(c byte) int {
	switch {
	case c-'0' < 10:
		return 1
	case c-'a' < 26:
		return 2
	case c-'A' < 26:
		return 3
	default:
		return 0
	}
}

// isPassword tells a password from a placeholder or a reference to a variable.
func isPassword(value string) bool {
	if len(value) < 4 || strings.ContainsAny(value, "<>{}[]()…") || strings.Contains(value, "...") || isMadeUp(value) ||
		strings.Trim(value, "*xX.#_-") == "" || strings.ContainsAny(value[:1], `$\`) || value[0] == '%' && strings.HasSuffix(value, "%") {
		return false
	}
	plain := strings.ToLower(strings.TrimRight(value, "0123456789!"))
	if slices.Contains(usualExamples[:], plain) {
		return false
	}
	if strings.Trim(plain, "abcdefghijklmnopqrstuvwxyz_-") != "" {
		return true
	}
	for _, word := range [...]string{"password", "passwd", "pass", "pwd", "secret", "token", "key", "_here", "-here"} {
		if strings.HasSuffix(plain, word) {
			return false
		}
	}
	return true
}

// usualExamples are the passwords of manuals and of servers that are not set up yet.
var usualExamples = [...]string{
	"test", "user", "admin", "root", "guest", "postgres", "mysql", "tiger", "x-oauth-basic", "p@ssw0rd", "p%40ssw0rd", "p@ssword", "p%40ssword",
}

// isRemote reports whether a host is one that others could reach: neither this
// machine, nor the one-word name of a service beside it.
func isRemote(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		return !address.IsLoopback() && !address.IsUnspecified()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost") && host != "host.docker.internal"
}
