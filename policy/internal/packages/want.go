package packages

import (
	"slices"

	"curfew/internal/phrase"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/registry"
	"curfew/registry/spec"
)

// A want is one package that a command would fetch, and what is learned about it.
type want struct {
	intent.Package
	in        *install
	spec      spec.Spec
	pastLimit bool

	// places are the registries to ask. There are none if nothing is looked up.
	places []registry.Endpoint
	// elsewhere is set when the package may come from a place that is not asked.
	elsewhere bool
	// query and result are those of the place whose release is judged.
	query  registry.Query
	result registry.Result

	findings []finding.Finding

	// older is the version to take instead of a denied one, or "".
	older string
	// olderIsOutside is set if the spec does not allow that version, and
	// olderHasScripts if it gets through only with scripts off.
	olderIsOutside, olderHasScripts bool
}

func newWant(in *install, pkg intent.Package) *want {
	return &want{Package: pkg, in: in, spec: spec.Parse(pkg.Spec)}
}

// name is the package as a policy writes it.
func (w *want) name() string { return w.spec.Package().String() }

// label names the package, with the version that would be installed if that is known.
func (w *want) label() string {
	if w.spec.Kind != spec.Registry {
		return w.Spec
	}
	return w.spec.Package().Label(w.result.Release.Version)
}

// subject starts a sentence about the package, and names the file that lists it.
func (w *want) subject() string {
	if w.File != "" {
		return w.label() + " (from " + w.files() + ")"
	}
	return w.label()
}

// files names the manifests that list the package.
func (w *want) files() string {
	shown := []string{w.in.pass.Show(w.File)}
	for _, file := range w.AlsoIn {
		shown = append(shown, w.in.pass.Show(file))
	}
	return phrase.Some(shown)
}

// add records a finding whose message is the subject and then predicate.
func (w *want) add(code finding.Code, decision finding.Decision, predicate, fix string) {
	w.findings = append(w.findings, finding.Finding{
		Code: code, Decision: decision, Message: w.subject() + " " + predicate + ".", Fix: fix, Span: w.Span,
	})
}

// denial returns the finding with that code if it denies, or nil.
func (w *want) denial(code finding.Code) *finding.Finding { return w.find(code, finding.Deny) }

// question returns the finding with that code if it asks, or nil.
func (w *want) question(code finding.Code) *finding.Finding { return w.find(code, finding.Ask) }

func (w *want) find(code finding.Code, decision finding.Decision) *finding.Finding {
	i := slices.IndexFunc(w.findings, func(f finding.Finding) bool { return f.Code == code && f.Decision == decision })
	if i < 0 {
		return nil
	}
	return &w.findings[i]
}

func (w *want) resolved() bool { return w.result.Err == nil && w.result.Release.Version != "" }

func (w *want) choice() registry.Choice {
	choice := registry.Choice{Tag: w.Choice.Tag, PreferStable: w.Choice.PreferStable, Before: w.Choice.Before}
	choice.MinStability, _ = spec.ParseStability(w.Choice.Stability)
	switch w.Choice.Prereleases {
	case intent.Allowed:
		choice.Prereleases = registry.PrereleasesAllow
	case intent.Refused:
		choice.Prereleases = registry.PrereleasesDeny
	}
	if w.Choice.Lowest {
		choice.Order = registry.Lowest
	} else if w.Choice.Highest {
		choice.Order = registry.Highest
	}
	return choice
}

func (w *want) describe() finding.Package {
	release, latest := w.result.Release, w.result.Latest
	pkg := finding.Package{
		Spec: w.Spec, Kind: string(w.spec.Kind), Label: w.label(), Span: w.Span, Findings: w.findings,
		Release:         finding.Release{Version: release.Version, PublishedAt: release.PublishedAt},
		Latest:          finding.Release{Version: latest.Version, PublishedAt: latest.PublishedAt},
		Prereleases:     [...]string{intent.Allowed: "allow", intent.Refused: "deny"}[w.Choice.Prereleases],
		BuildFromSource: w.FromSource,
	}
	if w.spec.Name != "" {
		pkg.Name = w.name()
	}
	if w.Choice.Tag != "latest" {
		pkg.Tag = w.Choice.Tag
	}
	if !release.Published.IsZero() {
		pkg.Age = phrase.Age(w.in.pass.Now.Sub(release.Published))
	}
	return pkg
}
