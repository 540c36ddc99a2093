package core

import (
	"encoding/base64"
	"net/url"
	"strings"

	"curfew/managers/intent"
)

// Registries returns the registry that a setting names if the line changes
// nothing in an uncertain way, and the others that it may name.
func Registries(values Values) (registry intent.Registry, others []intent.Registry) {
	possible := values.Possible()
	last := len(possible) - 1
	for _, value := range possible[:last] {
		others = append(others, Registry(value))
	}
	return Registry(possible[last]), others
}

// Registry returns the registry that one value names. Credentials in its URL are
// taken out, and kept only if the value is the user's own.
func Registry(value Value) intent.Registry {
	text, known := value.Known()
	if !known {
		return intent.Registry{Unknown: true, Setting: value.Setting}
	}
	address, authorization := SplitCredentials(strings.TrimSpace(text))
	registry := intent.Registry{URL: address, Setting: value.Setting}
	if value.Setting.Level == intent.User && address != "" {
		registry.Vouched, registry.Authorization = true, authorization
	}
	return registry
}

// SplitCredentials takes the user and password out of a URL, and returns them as
// an Authorization header.
func SplitCredentials(address string) (string, intent.Secret) {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || !strings.Contains(rest, "@") {
		return address, intent.Secret{}
	}
	parsed, err := url.Parse(address)
	if err != nil { // a password with stray characters must not be shown either
		return scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:], intent.Secret{}
	}
	if parsed.User == nil {
		return address, intent.Secret{}
	}
	user := parsed.User.Username()
	password, _ := parsed.User.Password()
	parsed.User = nil
	return parsed.String(), Basic(user, password)
}

// Basic returns the Authorization header for a user and a password.
func Basic(user, password string) intent.Secret {
	return intent.NewSecret("Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// SameURL reports whether two addresses name one registry. The case of scheme and
// host and the slashes at the end make no difference.
func SameURL(a, b string) bool {
	first, errFirst := url.Parse(strings.TrimRight(a, "/"))
	second, errSecond := url.Parse(strings.TrimRight(b, "/"))
	return errFirst == nil && errSecond == nil && first.Host != "" && first.Scheme == second.Scheme &&
		strings.EqualFold(first.Host, second.Host) && first.Path == second.Path
}
