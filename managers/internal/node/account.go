package node

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// An account is the user's own .npmrc as it was before the line: the one file
// that can vouch for a registry and give credentials for it.
type account struct{ rc RC }

func readAccount(c *core.Call) account {
	path := c.Home(".npmrc")
	for _, entry := range c.Host.Env {
		if name, value, _ := strings.Cut(entry, "="); core.AnyCase(name, "npm_config_userconfig") && value != "" {
			path = c.Host.Join(c.Start, value)
		}
	}
	text, err := c.Host.Files.ReadText(path, core.MaxFile)
	if err != nil {
		return account{} // a manager that reads the file reports the fault
	}
	// A call without the line's variables, so that the line chooses no credential.
	before := *c
	before.Line, before.Command = &core.Line{Host: c.Host, Start: c.Start}, &trace.Command{}
	return account{ParseRC(&before, core.File{Path: path, Text: text, Level: intent.User})}
}

// vouch marks a registry that the user names or has credentials for.
func (a account) vouch(registry *intent.Registry) {
	if registry.URL == "" {
		return
	}
	for _, key := range append(RCs{a.rc}.Scopes(), "") {
		for _, value := range a.rc.Values(strings.TrimPrefix(key+":registry", ":")) {
			if own := core.Registry(value); core.SameURL(own.URL, registry.URL) {
				registry.Vouched = true
				if own.Authorization.Reveal() != "" {
					registry.Authorization = own.Authorization
				}
			}
		}
	}
	if secret := a.credentials(registry.URL, registry.Vouched); secret.Reveal() != "" {
		registry.Vouched, registry.Authorization = true, secret
	}
}

// credentials finds those for the longest path of the address. Their keys name no
// scheme, so they are kept from plain HTTP unless the user chose the address.
func (a account) credentials(address string, chosen bool) intent.Secret {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && !chosen && !isLoopback(parsed.Hostname()) {
		return intent.Secret{}
	}
	authority := strings.ToLower(parsed.Host)
	if parsed.Scheme == "https" {
		authority = strings.TrimSuffix(authority, ":443")
	}
	segments := strings.FieldsFunc(parsed.Path, func(r rune) bool { return r == '/' })
	if slices.Contains(segments, "..") {
		return intent.Secret{}
	}
	for n := len(segments); n >= 0; n-- {
		prefix := strings.Join(append([]string{"/", authority}, segments[:n]...), "/")
		for _, key := range [...]string{prefix + "/:", prefix + ":"} {
			if secret := a.under(key); secret.Reveal() != "" {
				return secret
			}
		}
	}
	return intent.Secret{}
}

func (a account) under(prefix string) intent.Secret {
	get := func(name string) (text string) {
		for _, value := range a.rc.Values(prefix + name) {
			text, _ = value.Known()
		}
		return text
	}
	if token := get("_authToken"); token != "" {
		return intent.NewSecret("Bearer " + token)
	}
	if pair := get("_auth"); pair != "" {
		return intent.NewSecret("Basic " + pair)
	}
	password, err := base64.StdEncoding.DecodeString(get("_password"))
	if user := get("username"); user != "" && len(password) > 0 && err == nil {
		return core.Basic(user, string(password))
	}
	return intent.Secret{}
}

func isLoopback(hostname string) bool {
	address, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && address.IsLoopback()
}
