package core

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"curfew/managers/intent"
	"curfew/registry/spec"
)

// A FlatLock is a lockfile in which packages need each other by name alone, as
// those of Python and PHP do. The zero FlatLock is one that is missing.
type FlatLock struct {
	File      string
	Ecosystem spec.Ecosystem
	Entries   []FlatEntry
	// Problem says why the file cannot be read, without quoting it.
	Problem string
	// Sticky is set for a manager that keeps the locked version of a package that
	// is added, if that version will do.
	Sticky bool
}

// A FlatEntry is one locked package. Its names are normalised.
type FlatEntry struct {
	Name string
	// Version is "" for what no registry serves, such as a path or a branch.
	Version string
	Needs   []string
}

// maxFlatLock is the size of the largest FlatLock that is read.
const maxFlatLock = 64 << 20

// ReadFlatLock reads a lockfile with parse, which returns its entries or a problem.
func (c *Call) ReadFlatLock(path string, ecosystem spec.Ecosystem, parse func(text string) ([]FlatEntry, string)) FlatLock {
	lock := FlatLock{File: path, Ecosystem: ecosystem}
	text, err := c.Files().ReadText(path, maxFlatLock)
	switch inner, ok := errors.AsType[*fs.PathError](err); {
	case ok && !errors.Is(err, fs.ErrNotExist):
		lock.Problem = inner.Err.Error()
	case err != nil: // missing, or written by the line with what is not known
		c.DoubtDownload(err)
		return FlatLock{}
	default:
		lock.Entries, lock.Problem = parse(text)
	}
	return lock
}

// Unsettled returns the indexes of the manifest's dependencies for which the call
// would choose a version, and records what it keeps of the lockfile. The names
// that its Targets stand for are those for which targeted is true.
func (c *Call) Unsettled(lock FlatLock, dependencies []spec.Spec, targeted func(name string) bool) []int {
	updatesAll := c.Project == intent.Updated && len(c.Targets) == 0
	versions := map[string][]string{}
	for _, entry := range lock.Entries {
		versions[entry.Name] = append(versions[entry.Name], entry.Version)
	}
	named, stays := map[string]bool{}, map[string]bool{}
	for i, p := range c.Packages {
		wanted := spec.Parse(p.Spec)
		if p.File != "" || wanted.Name == "" {
			continue
		}
		named[wanted.Name] = true
		if locked := versions[wanted.Name]; lock.Sticky && c.Project == intent.Resolved && Satisfies(locked, wanted) {
			if stays[wanted.Name] = true; len(locked) == 1 && locked[0] != "" && wanted.Kind == spec.Registry {
				_, written, _ := strings.Cut(p.Spec, ":")
				c.Packages[i].Spec, c.Packages[i].Written = wanted.At(locked[0]), cmp.Or(p.Written, written)
			}
		}
	}
	var unsettled []int
	var roots []string
	replaced := map[string]bool{}
	for i, wanted := range dependencies {
		roots = append(roots, wanted.Name)
		switch {
		case c.Project == intent.Locked:
		case named[wanted.Name], c.Op == intent.Remove && targeted(wanted.Name):
			replaced[wanted.Name] = true
		case updatesAll || targeted(wanted.Name) || !Satisfies(versions[wanted.Name], wanted):
			unsettled, replaced[wanted.Name] = append(unsettled, i), true
		}
	}
	if lock.File != "" && !updatesAll {
		c.keep(lock, roots, func(name string) bool {
			return c.Project != intent.Locked && !stays[name] && (replaced[name] || named[name] || targeted(name))
		})
	}
	return unsettled
}

// NoteCurrent tells the packages of an update which versions the lockfile has now.
func (c *Call) NoteCurrent(lock FlatLock) {
	if c.Project != intent.Updated {
		return
	}
	current := map[string]string{}
	for _, entry := range lock.Entries {
		current[entry.Name] = entry.Version
	}
	for i, p := range c.Packages {
		c.Packages[i].Current = current[spec.Parse(p.Spec).Name]
	}
}

// Satisfies reports whether one of the versions at hand serves a dependency. The
// empty version, of a package from no registry, serves any.
func Satisfies(versions []string, wanted spec.Spec) bool {
	if len(versions) == 0 || slices.Contains(versions, "") || wanted.Kind != spec.Registry {
		return slices.Contains(versions, "")
	}
	allowed, err := wanted.Ecosystem.ParseRange(wanted.Range)
	return err == nil && slices.ContainsFunc(versions, allowed.Contains)
}

// Keep records that the call installs a lockfile as it stands.
func (c *Call) Keep(lock FlatLock) {
	if lock.File != "" {
		c.keep(lock, nil, none)
	}
}

// keep records the lockfile without what is replaced, and without what only that
// needs: a command that removes or updates a bad package must get through.
func (c *Call) keep(lock FlatLock, roots []string, replaced func(string) bool) {
	before := sync.OnceValue(func() map[string]string { return lock.parents(roots, none) })
	gone := lock.Gone(roots, replaced)
	kept := intent.Lock{File: lock.File, Problem: lock.Problem}
	for _, entry := range lock.Entries {
		if entry.Version != "" && !gone(entry.Name) {
			kept.Packages = append(kept.Packages, intent.Pin{Package: spec.Package{Ecosystem: lock.Ecosystem, Name: entry.Name}, Version: entry.Version})
		}
	}
	kept.Chain = func(i int) []string { return chainTo(kept.Packages[i].Package.Name, before()) }
	c.Locks = append(c.Locks, kept)
}

// Chain returns the names that lead to one from a package that no other needs.
func (l FlatLock) Chain(name string) []string {
	needed := map[string]bool{}
	for _, entry := range l.Entries {
		for _, need := range entry.Needs {
			needed[need] = true
		}
	}
	var roots []string
	for _, entry := range l.Entries {
		if !needed[entry.Name] {
			roots = append(roots, entry.Name)
		}
	}
	return chainTo(name, l.parents(roots, func(string) bool { return false }))
}

func chainTo(name string, parents map[string]string) []string {
	var chain []string
	for ; name != ""; name = parents[name] {
		chain = append(chain, name)
	}
	slices.Reverse(chain)
	return chain
}

func none(string) bool { return false }

// Gone returns the test for the names that are replaced, or that the roots lead to
// only through those.
func (l FlatLock) Gone(roots []string, replaced func(string) bool) func(name string) bool {
	if !slices.ContainsFunc(l.Entries, func(entry FlatEntry) bool { return replaced(entry.Name) }) {
		return none
	}
	before, after := l.parents(roots, none), l.parents(roots, replaced)
	return func(name string) bool {
		_, was := before[name]
		_, is := after[name]
		return replaced(name) || was && !is
	}
}

// parents returns, for each name that the roots lead to, the one before it on a
// shortest way there. That of a root is "".
func (l FlatLock) parents(roots []string, skip func(string) bool) map[string]string {
	needs := map[string][]string{"": roots}
	for _, entry := range l.Entries {
		needs[entry.Name] = append(needs[entry.Name], entry.Needs...)
	}
	parents := map[string]string{}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		for _, name := range needs[queue[0]] {
			if _, seen := parents[name]; !seen && name != "" && !skip(name) {
				parents[name], queue = queue[0], append(queue, name)
			}
		}
	}
	return parents
}
