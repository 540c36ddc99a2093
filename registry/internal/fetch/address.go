package fetch

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"strings"
)

const errAddress = refusal("its address is not an http or https URL")

// ParseURL reads an http or https URL. Its error does not repeat the text.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errAddress
	}
	return u, nil
}

// Origin returns the scheme, host and port of u in one spelling.
func Origin(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if port := u.Port(); u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		host = strings.TrimSuffix(host, ":"+port)
	}
	return u.Scheme + "://" + host
}

// Redact returns an address without the parts that may hold credentials.
func Redact(address string) string {
	u, err := ParseURL(address)
	if err != nil || strings.Contains(u.RawQuery+u.Fragment, "@") || hasStrayAt(u.Path) {
		return "<redacted>"
	}
	return Origin(u) + u.EscapedPath()
}

// hasStrayAt reports an "@" that starts no scope: the end of a password that has a slash in it.
func hasStrayAt(path string) bool { return strings.Count(path, "@") > strings.Count(path, "/@") }

// Join appends an escaped path to a base address, and keeps the base's query.
func Join(base, path string) string {
	base, _, _ = strings.Cut(base, "#")
	base, query, hasQuery := strings.Cut(base, "?")
	if hasQuery {
		path += "?" + query
	}
	return strings.TrimRight(base, "/") + "/" + path
}

// IsLinkLocal reports whether u names a link-local address, where clouds keep their metadata services.
func IsLinkLocal(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && address.Unmap().IsLinkLocalUnicast()
}

// Basic returns the value of an Authorization header.
func Basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// basicFrom makes a header of the credentials in u, since only a header survives a redirect.
func basicFrom(u *url.URL) string {
	if u.User == nil {
		return ""
	}
	password, _ := u.User.Password()
	return Basic(u.User.Username(), password)
}
