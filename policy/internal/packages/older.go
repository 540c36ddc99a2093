package packages

import (
	"context"
	"slices"
	"time"

	"curfew/policy/finding"
	"curfew/registry"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// findOlder finds, for each release that is denied, the newest one that is not.
func (c *checker) findOlder(ctx context.Context, in *install) {
	var found []*want
	var versions []malware.Version
	for _, w := range in.wants {
		scripted := w.denial(finding.InstallScripts) != nil
		needsWheel := scripted && w.result.Release.SdistOnly
		// A release from before the package had its scripts would be of no use.
		hopeless := w.denial(finding.KnownMalicious) != nil || scripted && !needsWheel && !w.canTurnScriptsOff()
		if hopeless || w.denial(finding.TooYoung) == nil && !needsWheel {
			continue
		}
		accepts := func(release registry.Release) bool { return c.accepts(w, release, w.canTurnScriptsOff()) }
		release, ok := w.result.Newest(accepts)
		if !ok {
			release, ok = w.result.Earlier(accepts)
			w.olderIsOutside = ok
		}
		if ok {
			w.older, w.olderHasScripts = release.Version, len(w.objections(release)) > 0
			found, versions = append(found, w), append(versions, malware.Version{Package: w.spec.Package(), Version: w.older})
		}
	}
	ids, _ := c.askService(ctx, versions) // a failure is already a finding
	for i := range ids {
		if len(ids[i]) > 0 {
			found[i].older, found[i].olderHasScripts = "", false
		}
	}
}

// accepts reports whether a release would get through, perhaps with scripts off.
func (c *checker) accepts(w *want, release registry.Release, scriptsOff bool) bool {
	stops := func(code finding.Code) bool { return code != finding.InstallScripts || !scriptsOff }
	return !slices.ContainsFunc(w.objections(release), stops) && len(c.listed(w.spec.Package(), release.Version)) == 0
}

func (w *want) canTurnScriptsOff() bool {
	return w.spec.Ecosystem != spec.PyPI && w.in.Advice.ScriptsOff.Text != ""
}

func (w *want) needsScriptsOff() bool {
	runsCode := w.denial(finding.InstallScripts) != nil || w.question(finding.YoungDependency) != nil
	return w.olderHasScripts || runsCode && w.canTurnScriptsOff()
}

// cutoffHelps reports whether the manager's own cutoff would leave each package
// with a release that gets through.
func (c *checker) cutoffHelps(ctx context.Context, in *install, delay time.Duration) bool {
	if in.Advice.Cutoff.Text == "" {
		return false
	}
	unit := in.Advice.CutoffUnit.Size()
	wants := slices.DeleteFunc(slices.Clone(in.wants), func(w *want) bool { return len(w.places) == 0 || !w.resolved() })
	queries := make([]registry.Query, len(wants))
	for i, w := range wants {
		queries[i] = w.query
		queries[i].Choice.Before = in.pass.Now.Add(-(delay + unit - time.Nanosecond).Truncate(unit))
	}
	for i, result := range c.client.LookupAll(ctx, queries) {
		w := wants[i]
		withdrawn := w.denial(finding.TooYoung) != nil && w.older == ""
		if result.Err != nil || result.PastCutoff || withdrawn || !c.accepts(w, result.Release, w.needsScriptsOff()) {
			return false
		}
	}
	return true
}
