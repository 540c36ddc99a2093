package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"curfew/registry/internal/document"
	"curfew/registry/internal/facts"
	"curfew/registry/internal/fetch"
	"curfew/registry/spec"
)

// freshFor is how long cached facts count before the registry is asked whether they still hold.
const freshFor = 5 * time.Minute

// packagistParallel is the most requests at a time that Packagist's API documentation allows.
const packagistParallel = 20

// Options configure a [Client]. The zero value works, without a disk cache.
type Options struct {
	CacheDir  string              // curfew's cache directory; the facts go below it
	Offline   bool                // make no request, and let cached facts of any age count
	Getenv    func(string) string // names proxies and certificate authorities; nil is os.Getenv
	Transport http.RoundTripper   // if set, it makes the requests, and Getenv is not used
	Now       func() time.Time    // nil is time.Now
}

// A Client looks packages up. It is safe for concurrent use, and asks once for
// a package that several queries name. It keeps in memory the facts that it has used.
type Client struct {
	cache           facts.Cache
	offline         bool
	now             func() time.Time
	http, packagist *fetch.Client

	mu      sync.Mutex
	entries map[string]*entry
}

// New returns a client. It costs nothing until the first look-up.
func New(o Options) *Client {
	c := &Client{offline: o.Offline, now: o.Now, http: fetch.New(o.Transport, o.Getenv), entries: map[string]*entry{}}
	c.packagist = c.http.AtMost(packagistParallel)
	if o.CacheDir != "" {
		c.cache = facts.Cache(filepath.Join(o.CacheDir, "registry"))
	}
	if c.now == nil {
		c.now = time.Now
	}
	return c
}

// LookupAll answers the queries in parallel, in their order. The deadline of
// ctx is that of them all: what is unanswered by then is [Unverifiable].
func (c *Client) LookupAll(ctx context.Context, queries []Query) []Result {
	results := make([]Result, len(queries))
	var group sync.WaitGroup
	for i, q := range queries {
		group.Go(func() {
			// The caller cannot catch a panic here, and one must not end the hook in silence.
			defer func() {
				if fault := recover(); fault != nil {
					results[i] = failure(Unverifiable, "internal error: %v", fault)
				}
			}()
			results[i] = c.Lookup(ctx, q)
		})
	}
	group.Wait()
	return results
}

// Lookup answers one query.
func (c *Client) Lookup(ctx context.Context, q Query) Result {
	versions, err := q.Spec.Ecosystem.ParseRange(q.Spec.Range)
	if err != nil || q.Spec.Kind != spec.Registry {
		return failure(Unverifiable, "the spec names no versions of a package in a registry")
	}
	format := document.For(q.Spec.Package())
	var result Result
	err = c.load(ctx, source{
		key: cacheKey(q, format.Path), http: c.httpFor(q.Spec.Ecosystem),
		request: func() (fetch.Request, error) {
			registry := q.Registry.orPublic(q.Spec.Ecosystem)
			return fetch.Request{
				URL: fetch.Join(registry.URL, format.Path), Authorization: registry.Authorization,
				Accept: format.Accept, Limit: format.Limit,
			}, nil
		},
		read: format.Read,
		// What the cache lacks may have been published since.
		use: func(p *facts.Package) bool {
			result = (&chooser{Query: q, facts: p, versions: versions}).result()
			return result.Err == nil || result.Status == Quarantined
		},
	})
	if err != nil {
		return explain(q, err)
	}
	return result
}

func (c *Client) httpFor(e spec.Ecosystem) *fetch.Client {
	if e == spec.Composer {
		return c.packagist
	}
	return c.http
}

// cacheKey holds no credentials, but keeps apart what was said to someone who had them.
func cacheKey(q Query, path string) string {
	registry := "public"
	if q.Registry.URL != "" {
		registry = q.Registry.identity()
	}
	if q.Registry.Authorization != "" || strings.ContainsAny(q.Registry.URL, "@?") {
		registry += " signed in"
	}
	return string(q.Spec.Ecosystem) + " " + registry + " " + path
}

func explain(q Query, err error) Result {
	missing := fetch.HasStatus(err, http.StatusNotFound, http.StatusGone)
	switch {
	case errors.Is(err, errOffline):
		return failure(Unverifiable, "%v", err)
	case missing && q.Spec.Ecosystem == spec.NPM && strings.HasPrefix(q.Spec.Name, "@"):
		result := failure(Unverifiable, "%s shows no such package, which may be private or may not exist", q.Registry)
		result.Err.Hidden = true
		return result
	case missing || errors.Is(err, document.ErrGone):
		return failure(NotFound, "%s has no such package", q.Registry)
	}
	return failure(Unverifiable, "%s gave no usable answer: %v", q.Registry, err)
}

func failure(kind ErrorKind, format string, args ...any) Result {
	return Result{Err: &Error{Kind: kind, Cause: fmt.Sprintf(format, args...)}}
}
