package packages

import (
	"context"
	"slices"

	"curfew/internal/appdirs"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/registry"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// A checker holds the sources of facts for one call.
type checker struct {
	pass   *guard.Pass
	client *registry.Client
	store  *malware.Store
	// consulted holds the ecosystems whose malware data has been read.
	consulted []spec.Ecosystem
	// lockfiles holds those that have been checked.
	lockfiles []string
}

func newChecker(pass *guard.Pass) *checker {
	cache := appdirs.For(pass.Host.Getenv, pass.Host.OS).Cache
	return &checker{
		pass:   pass,
		client: registry.New(registry.Options{CacheDir: cache, Offline: pass.Lookups.Offline, Getenv: pass.Host.Getenv}),
		store:  malware.Open(cache),
	}
}

func (c *checker) close() { _ = c.store.Close() } // it was only read

func check(ctx context.Context, pass *guard.Pass, installs []*install) {
	var wants []*want
	for _, in := range installs {
		wants = append(wants, in.wants...)
	}
	if len(wants) == 0 && !slices.ContainsFunc(installs, func(in *install) bool { return len(in.Locks) > 0 }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, pass.Lookups.Timeout)
	defer cancel()
	c := newChecker(pass)
	defer c.close()

	for _, w := range wants {
		c.judgeSpec(w)
	}
	c.lookUp(ctx, wants)
	for _, w := range wants {
		w.judgeResult()
	}
	c.findMalware(ctx, wants)
	for _, in := range installs {
		c.judgeLocks(in)
		c.findOlder(ctx, in)
	}
	for _, in := range installs {
		c.judgeDependencies(ctx, in)
		c.advise(ctx, in)
	}
	for _, w := range wants {
		if !w.pastLimit || len(w.findings) > 0 {
			pass.Packages = append(pass.Packages, w.describe())
		}
	}
}

// judgeSpec judges all that needs no request, and chooses where to ask about the rest.
func (c *checker) judgeSpec(w *want) {
	if c.screen(w) || w.pastLimit {
		return
	}
	if w.spec.Kind != spec.Registry {
		w.judgeSource()
	} else if by := w.in.Policies.Blocks(w.name()); by != nil {
		w.add(finding.BlockedPackage, finding.Deny, "is blocked by "+w.in.policy(by), "Use another package.")
	} else {
		w.choosePlaces()
	}
}

// lookUp asks every place about every package at once.
func (c *checker) lookUp(ctx context.Context, wants []*want) {
	var queries []registry.Query
	var askers []*want
	for _, w := range wants {
		for _, place := range w.places {
			queries = append(queries, registry.Query{Spec: w.spec, Registry: place, Choice: w.choice()})
			askers = append(askers, w)
		}
	}
	for i, result := range c.client.LookupAll(ctx, queries) {
		w := askers[i]
		if first := i == 0 || askers[i-1] != w; first || c.gravity(w, result) > c.gravity(w, w.result) {
			w.query, w.result = queries[i], result
		}
	}
}

// gravity orders the answers of several places for one package. The manager may
// take it from any that has it, so the worst of those is judged.
func (c *checker) gravity(w *want, result registry.Result) int {
	switch {
	case result.Status == registry.Quarantined:
		return 5
	case result.Err == nil && !c.accepts(w, result.Release, false):
		return 4
	case result.Err == nil:
		return 2
	case result.Err.Kind == registry.Unverifiable && !result.Err.Hidden:
		return 3
	case result.Err.Kind == registry.NoVersion:
		return 1
	default:
		return 0
	}
}
