package registry

import (
	"context"
	"errors"

	"curfew/registry/internal/facts"
	"curfew/registry/internal/fetch"
)

var errOffline = errors.New("the cache has no answer, and no request is made offline")

// A source is a document that is fetched through the cache.
type source struct {
	key       string
	immutable bool
	http      *fetch.Client
	request   func() (fetch.Request, error)
	read      func(body []byte) (*facts.Package, error)
	use       func(*facts.Package) (enough bool) // false sends for newer facts than cached ones
}

// An entry is shared by the look-ups of one document.
type entry struct {
	users int           // guarded by Client.mu
	turn  chan struct{} // held by the one user who may touch the rest

	answered bool // by the registry, so that the other users need not ask
	facts    *facts.Package
	err      error
}

func (c *Client) join(key string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		e = &entry{turn: make(chan struct{}, 1)}
		c.entries[key] = e
	}
	e.users++
	return e
}

func (c *Client) leave(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.users--; e.users == 0 {
		e.answered = false // the facts stay, since a tree names many packages more than once
	}
}

// take waits for the turn. A free one is taken even after the deadline, since the cache still answers.
func (e *entry) take(ctx context.Context) bool {
	select {
	case e.turn <- struct{}{}:
		return true
	default:
	}
	select {
	case e.turn <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// load hands the facts of s to s.use: from the cache while they are fresh, else from the registry.
func (c *Client) load(ctx context.Context, s source) error {
	e := c.join(s.key)
	defer c.leave(e)
	if !e.take(ctx) {
		return fetch.ErrLate
	}
	defer func() { <-e.turn }()
	if e.facts == nil {
		e.facts = c.cache.Load(s.key)
	}
	if !e.answered {
		if e.facts != nil && (c.offline || s.immutable || c.isFresh(e.facts)) && s.use(e.facts) {
			return nil
		}
		if c.offline {
			return errOffline
		}
		e.facts, e.err = c.refresh(ctx, s, e.facts)
		e.answered = ctx.Err() == nil // another user may have more time
	}
	if e.err == nil {
		s.use(e.facts)
	}
	return e.err
}

func (c *Client) isFresh(p *facts.Package) bool {
	age := c.now().Sub(p.Fetched.UTC())
	return 0 <= age && age < freshFor
}

func (c *Client) refresh(ctx context.Context, s source, cached *facts.Package) (*facts.Package, error) {
	request, err := s.request()
	if err != nil {
		return nil, err
	}
	var next facts.Package
	if cached != nil {
		next = *cached
		request.Unless = fetch.Validators{ETag: cached.ETag, LastModified: cached.LastModified}
	}
	asked := c.now()
	reply, err := s.http.Get(ctx, request)
	if err != nil {
		return nil, err
	}
	if !reply.Unchanged {
		read, err := s.read(reply.Body)
		if err != nil {
			return nil, err
		}
		next = *read
		next.ETag, next.LastModified = reply.ETag, reply.LastModified
	}
	next.Fetched = facts.TimeOf(asked)
	encoded := facts.Encode(&next)
	_ = c.cache.Store(s.key, encoded) // a cache that cannot be written costs only time
	return facts.Decode(encoded)      // whose strings do not keep the document alive
}
