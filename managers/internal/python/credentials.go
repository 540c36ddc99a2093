package python

import (
	"cmp"
	"net/url"
	"strings"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// Remember notes the indexes among the values that stand in the user's own files.
func (r *Resolver) Remember(values core.Values) {
	for _, value := range values {
		if registry := core.Registry(value); registry.Vouched {
			r.Own = append(r.Own, registry)
		}
	}
}

// registry returns the index that a value names, with what the user's own
// settings say about it.
func (r *Resolver) registry(value core.Value) intent.Registry {
	registry := core.Registry(value)
	if registry.URL == "" {
		return registry
	}
	if text, _ := value.Known(); value.Setting.Level == intent.Environment {
		_, registry.Authorization = core.SplitCredentials(text)
	}
	for _, own := range r.Own {
		if core.SameURL(own.URL, registry.URL) {
			registry.Vouched, registry.Authorization = true, cmp.Or(registry.Authorization, own.Authorization)
		}
	}
	if registry.Authorization.Reveal() == "" {
		registry.Authorization = r.authorization(registry.URL)
	}
	return registry
}

// A login is an entry of a netrc file.
type login struct{ machine, user, password string }

// authorization returns what the user's netrc holds for an index's host. That does
// not vouch for the index, since one host may serve anybody's files.
func (r *Resolver) authorization(address string) intent.Secret {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return intent.Secret{}
	}
	for _, entry := range r.logins() {
		if strings.EqualFold(entry.machine, parsed.Hostname()) {
			return core.Basic(entry.user, entry.password)
		}
	}
	return intent.Secret{}
}

// readNetrc leaves out the default entry, which would go to any host.
func readNetrc(c *core.Call) []login {
	for _, path := range [...]string{c.Host.Clean(c.Host.Getenv("NETRC")), c.Home(".netrc"), c.Home("_netrc")} {
		if text, err := c.Host.Files.ReadText(path, core.MaxFile); err == nil {
			return parseNetrc(text)
		}
	}
	return nil
}

func parseNetrc(text string) []login {
	var words []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	logins := []login{{}}
	for i := 0; i+1 < len(words); i++ {
		last, value := &logins[len(logins)-1], strings.Trim(words[i+1], `"`)
		switch words[i] {
		case "machine":
			logins = append(logins, login{machine: value})
		case "login":
			last.user = value
		case "password":
			last.password = value
		case "default":
			logins = append(logins, login{})
			continue
		default:
			continue
		}
		i++
	}
	return logins
}
