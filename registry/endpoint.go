package registry

import (
	"net/netip"
	"strings"

	"github.com/git-pkgs/purl"

	"curfew/registry/internal/fetch"
	"curfew/registry/spec"
)

// An Endpoint is a registry's address with the credentials for it, which are
// sent to its origin only. Printing one shows no credentials.
type Endpoint struct {
	URL           string // of PyPI, the simple index; a user and password in it are used
	Authorization string // the value of that header, or ""
}

// Public returns an ecosystem's public registry. For npm that takes a
// millisecond the first time, which the zero Endpoint saves on a cached look-up.
func Public(e spec.Ecosystem) Endpoint {
	switch e {
	case spec.PyPI:
		return Endpoint{URL: "https://pypi.org/simple/"}
	case spec.Composer:
		return Endpoint{URL: "https://repo.packagist.org"}
	case spec.JSR:
		return Endpoint{URL: "https://jsr.io"}
	default:
		return Endpoint{URL: purl.DefaultRegistry("npm") + "/"}
	}
}

// String returns the address without user, password and query.
func (e Endpoint) String() string {
	if e.URL == "" {
		return "the public registry"
	}
	return fetch.Redact(e.URL)
}

// GoString keeps credentials out of %#v too.
func (e Endpoint) GoString() string { return e.String() }

// Valid reports whether the address is an http or https URL.
func (e Endpoint) Valid() bool { return e.identity() != "" }

// Same reports whether two valid addresses name one registry. Credentials, the
// case of scheme and host, a default port and trailing slashes do not count.
func (e Endpoint) Same(other Endpoint) bool { return e.Valid() && e.identity() == other.identity() }

func (e Endpoint) identity() string {
	u, err := fetch.ParseURL(e.URL)
	if err != nil {
		return ""
	}
	return fetch.Origin(u) + strings.TrimRight(u.Path, "/")
}

// Insecure reports whether the address is plain http to another machine.
func (e Endpoint) Insecure() bool {
	u, err := fetch.ParseURL(e.URL)
	if err != nil || u.Scheme != "http" {
		return false
	}
	host := strings.ToLower(u.Hostname())
	address, _ := netip.ParseAddr(host)
	return host != "localhost" && !strings.HasSuffix(host, ".localhost") && !address.Unmap().IsLoopback()
}

// LinkLocal reports whether the address is a literal link-local one, to which no request is made.
func (e Endpoint) LinkLocal() bool {
	u, err := fetch.ParseURL(e.URL)
	return err == nil && fetch.IsLinkLocal(u)
}

// orPublic fills in the address that the zero value stands for.
func (e Endpoint) orPublic(ecosystem spec.Ecosystem) Endpoint {
	if e.URL == "" {
		e.URL = Public(ecosystem).URL
	}
	return e
}
