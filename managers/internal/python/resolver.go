// Package python holds what the managers of Python packages share: how settings
// lead to an index and a version, and where their environments and files are.
package python

import (
	"slices"
	"strings"
	"sync"
	"time"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// A Resolver holds the settings that decide where a manager finds a package and
// which version it takes. Its maps go by normalised name.
type Resolver struct {
	// Index takes the place of the public index.
	Index core.Values
	// Extra are further indexes, and Links pages or directories of files. Every
	// one of them counts.
	Extra, Links core.Values
	// NoIndex is set when only Links are searched.
	NoIndex bool
	// Pinned holds the index of each package that has one to itself.
	Pinned map[string]core.Values
	// Located holds the path or URL of each package that comes from no index.
	Located map[string]string
	// Own are the indexes that the user's own settings name, in use or not.
	Own []intent.Registry

	Before time.Time
	// BeforeFor holds the cutoffs that take the place of Before. A zero one is none.
	BeforeFor map[string]time.Time
	Lowest    bool
	// Unconstrained is set when the range that a requirement gives is dropped.
	Unconstrained bool
	Prereleases   Selection
	// Builds says Yes where wheels are refused, and No where sources are.
	Builds Selection

	constraints map[string][]string
	overrides   map[string]string
	logins      func() []login
}

// Name returns the normalised name in a requirement, or "" if it has none.
func Name(requirement string) string { return spec.ParsePython(requirement).Name }

// Want records the requirements as packages that the call would fetch.
func (r *Resolver) Want(c *core.Call, requirements ...trace.Word) {
	for _, word := range requirements {
		r.want(c, word, false)
	}
}

// WantIfListed is [Resolver.Want] for packages that need not be on any index.
func (r *Resolver) WantIfListed(c *core.Call, requirements ...trace.Word) {
	for _, word := range requirements {
		r.want(c, word, true)
	}
}

// WantOperands is [Resolver.Want] for a line's operands, from the one at first on.
func (r *Resolver) WantOperands(c *core.Call, line *argv.Line, first int) {
	for i := first; i < len(line.Operands); i++ {
		r.want(c, line.Operands[i], core.MayBeValue(line, i))
	}
}

func (r *Resolver) want(c *core.Call, word trace.Word, mayBeMissing bool) {
	text, known := word.Known()
	if c.UnknownArguments(word); !known || strings.TrimSpace(text) == "" {
		return
	}
	for _, p := range r.packages(c, text) {
		p.Span, p.MayBeMissing = word.Span, mayBeMissing
		c.Packages = append(c.Packages, p)
	}
}

// packages readies the call for a requirement, and returns what [Resolver.choices] gives.
func (r *Resolver) packages(c *core.Call, text string) []intent.Package {
	for _, value := range slices.Concat(r.Prereleases.unknown, r.Builds.unknown) {
		c.Unknown("the value of "+value.Setting.String(), value.Word)
	}
	if r.logins == nil {
		r.logins = sync.OnceValue(func() []login { return readNetrc(c) })
		c.Dependency = func(requirement string) intent.Package {
			return r.choices(strings.TrimPrefix(requirement, "pypi:"))[0]
		}
	}
	return r.choices(text)
}

// choices returns a package for each way in which a requirement may be resolved.
func (r *Resolver) choices(written string) []intent.Package {
	text := r.narrow(written)
	name := Name(text)
	p := intent.Package{Spec: "pypi:" + text, Choice: intent.Choice{Before: r.Before, Lowest: r.Lowest}}
	if text != written {
		p.Written = written
	}
	p.Registry, p.Extra = r.places(name)
	if before, ok := r.BeforeFor[name]; ok {
		p.Choice.Before = before
	}
	builds := r.Builds.Of(name)
	if p.FromSource = builds&Yes != 0; builds == No {
		p.Scripts = intent.ScriptsOff
	}
	var choices []intent.Package
	for rule, answer := range [...]Answer{intent.IfNeeded: Unsaid, intent.Allowed: Yes, intent.Refused: No} {
		if r.Prereleases.Of(name)&answer != 0 {
			p.Choice.Prereleases = intent.Prereleases(rule)
			choices = append(choices, p)
		}
	}
	return choices
}

// places returns where a package is looked up, and where else it may come from.
func (r *Resolver) places(name string) (intent.Registry, []intent.Registry) {
	index, pinned := r.Pinned[name]
	if !pinned {
		index = r.Index
	}
	possible := slices.Clone(index.Possible())
	slices.Reverse(possible) // the one that counts unless the line changes it comes first
	if !pinned {
		possible = append(possible, r.Extra...)
	}
	var places []intent.Registry
	if !r.NoIndex || len(r.Links) == 0 {
		for _, value := range possible {
			places = append(places, r.registry(value))
		}
	}
	for _, value := range r.Links {
		links := core.Registry(value)
		links.Vouched, links.Authorization = false, intent.Secret{} // it is no index to ask
		places = append(places, links)
	}
	if len(places) == 1 {
		return places[0], nil
	}
	return places[0], places[1:]
}

// Pin gives a package an index to itself.
func (r *Resolver) Pin(name string, index core.Values) {
	if r.Pinned == nil {
		r.Pinned = map[string]core.Values{}
	}
	r.Pinned[Name(name)] = index
}

// Locate says that a package comes from a path or a URL.
func (r *Resolver) Locate(name, location string) {
	if r.Located == nil {
		r.Located = map[string]string{}
	}
	r.Located[Name(name)] = location
}

// Except gives a package a cutoff of its own.
func (r *Resolver) Except(name string, before time.Time) {
	if r.BeforeFor == nil {
		r.BeforeFor = map[string]time.Time{}
	}
	r.BeforeFor[Name(name)] = before
}

// Exempt records an option or a variable that frees packages from the delay. An
// unknown value frees any, so that no cutoff is sure.
func (r *Resolver) Exempt(c *core.Call, value core.Value, names ...string) {
	override := intent.Override{Kind: intent.Exemption, Setting: value.Setting, Unknown: value.Hole() != nil}
	if len(names) == 0 {
		r.Before, r.BeforeFor = time.Time{}, nil
	}
	for _, name := range names {
		r.Except(name, time.Time{})
		override.Names = append(override.Names, "pypi:"+Name(name))
	}
	if value.Overrides() {
		c.Override(override)
	}
}

// Settle turns an Add that names nothing into the Install that it is.
func Settle(c *core.Call) {
	if c.Op == intent.Add && len(c.Unknowns) == 0 && !slices.ContainsFunc(c.Packages, func(p intent.Package) bool { return p.File == "" }) {
		c.Op = intent.Install
	}
}
