package registry

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"curfew/registry/internal/document"
	"curfew/registry/internal/facts"
	"curfew/registry/internal/fetch"
	"curfew/registry/spec"
)

const maxMetadata = 16 << 20

// A Dependency is a package that is installed with another.
type Dependency struct {
	Spec     spec.Spec // of any kind
	Optional bool      // npm: the install goes on without it
	Peer     bool      // npm: a version that the tree already has will do
}

// Dependencies returns what the release of r declares, less bundled packages,
// optional peers and the requirements of Python extras that the query did not
// name. Only for PyPI does that take a request, whose answer never expires.
// JSR's documents list none. An error is an [*Error].
func (c *Client) Dependencies(ctx context.Context, r Result) ([]Dependency, error) {
	if r.Err != nil || r.chooser == nil {
		return nil, &Error{Kind: Unverifiable, Cause: "no release was chosen"}
	}
	q, release := r.chooser.Query, r.chooser.facts.Releases[r.chosen]
	parse := spec.ParseNPM
	switch q.Spec.Ecosystem {
	case spec.Composer:
		parse = spec.ParseComposer
	case spec.PyPI:
		parse = spec.ParsePython
		if err := c.loadRequires(ctx, q, &release); err != nil {
			return nil, &Error{Kind: Unverifiable, Cause: fmt.Sprintf("the dependencies of %s are unknown: %v", q.Spec.Package().Label(release.Version), err)}
		}
	}
	var list []Dependency
	for role, text := range release.Dependencies {
		if s := parse(text); !s.Platform && s.MayApply(q.Spec.Extras) {
			list = append(list, Dependency{s, role == facts.Optional, role == facts.Peer})
		}
	}
	return list, nil
}

// loadRequires fills in the needs of a Python release from the metadata of one of its files.
func (c *Client) loadRequires(ctx context.Context, q Query, release *facts.Release) error {
	if release.Metadata == "" {
		return errors.New("the index serves no metadata for it")
	}
	return c.load(ctx, source{
		key:       cacheKey(q, q.Spec.Package().Label(release.Version)),
		immutable: true,
		http:      c.http,
		request:   func() (fetch.Request, error) { return metadataRequest(q, release.Metadata) },
		read: func(body []byte) (*facts.Package, error) {
			needs, err := document.ReadRequires(body)
			return &facts.Package{Releases: []facts.Release{{Needs: needs}}}, err
		},
		use: func(p *facts.Package) bool {
			for _, cached := range p.Releases {
				release.Needs = cached.Needs
			}
			return true
		},
	})
}

// metadataRequest may leave the index's origin, since PyPI keeps its files on
// another host, but only over https and without the credentials.
func metadataRequest(q Query, reference string) (fetch.Request, error) {
	index := q.Registry.orPublic(spec.PyPI)
	page, err := fetch.ParseURL(fetch.Join(index.URL, url.PathEscape(q.Spec.Name)+"/"))
	if err != nil {
		return fetch.Request{}, err
	}
	file, err := page.Parse(reference)
	switch {
	case err == nil && fetch.Origin(file) == fetch.Origin(page):
		file.User = page.User
		return fetch.Request{URL: file.String(), Authorization: index.Authorization, Limit: maxMetadata}, nil
	case err == nil && file.Scheme == "https":
		return fetch.Request{URL: file.String(), Limit: maxMetadata}, nil
	}
	return fetch.Request{}, errors.New("its metadata is neither on the index nor at an https address")
}
