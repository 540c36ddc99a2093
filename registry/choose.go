package registry

import (
	"cmp"
	"slices"
	"time"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

const (
	establishedReleases = 10
	establishedSpan     = 365 * 24 * time.Hour
	none                = -1
)

// A chooser picks a release for one query. Releases are known by their index
// in the facts, so a lower index is a higher version.
type chooser struct {
	Query
	facts    *facts.Package
	versions spec.Range
}

func (c *chooser) result() Result {
	r := Result{
		Established: c.isEstablished(), chooser: c,
		Status: Status(c.facts.Status), StatusReason: c.facts.StatusReason,
	}
	plain := c.within("")
	plain.Choice = Choice{Order: Highest}
	if i := plain.choose(); i != none {
		r.Latest = plain.release(i)
	}
	if r.chosen = c.choose(); r.chosen == none && !c.Choice.Before.IsZero() {
		c.Choice.Before = time.Time{}
		r.chosen = c.choose()
		r.PastCutoff = r.chosen != none
	}
	if r.Err = c.problem(r.chosen); r.Err == nil {
		r.Release = c.release(r.chosen)
	}
	return r
}

// within returns a chooser for another range, which must be valid.
func (c *chooser) within(versions string) *chooser {
	other := *c
	other.Spec.Range, other.Spec.Tag = versions, ""
	other.versions, _ = c.Spec.Ecosystem.ParseRange(versions)
	return &other
}

func (c *chooser) problem(chosen int) *Error {
	switch {
	case Status(c.facts.Status) == Quarantined:
		return &Error{Kind: NoVersion, Cause: "the project is quarantined"}
	case c.mayTakeBranch(chosen):
		return &Error{Kind: Unverifiable, Cause: "Composer may take a branch, which has no publish time"}
	case chosen != none:
		return nil
	case c.Spec.Tag != "":
		return &Error{Kind: NoVersion, Cause: "no version has the tag " + c.Spec.Tag}
	case c.Spec.Range != "":
		return &Error{Kind: NoVersion, Cause: "no version matches " + c.Spec.Range}
	}
	return &Error{Kind: NoVersion, Cause: "it has no version that the manager would take"}
}

func (c *chooser) mayTakeBranch(chosen int) bool {
	if c.Spec.Ecosystem != spec.Composer || c.versions.Stability(c.Choice.MinStability) != spec.Dev {
		return false
	}
	return chosen == none || !c.pinned() && !c.Choice.PreferStable
}

func (c *chooser) pinned() bool {
	_, exact := c.versions.Exact()
	return exact
}

func (c *chooser) choose() int {
	if c.Spec.Tag != "" {
		tagged := c.tagged(c.Spec.Tag)
		if tagged == none || c.isAvailable(tagged) {
			return tagged
		}
		// npm goes back from a tag that is past its cutoff.
		return c.within("<=" + c.facts.Releases[tagged].Version).choose()
	}
	if i := c.preferred(); i != none {
		return i
	}
	return c.best(0, c.matches)
}

// preferred returns the release of npm's preferred tag, if the manager would settle for it.
func (c *chooser) preferred() int {
	bare := c.Spec.Range == "" || c.Spec.Range == "*"
	if c.Spec.Ecosystem != spec.NPM || c.Choice.Order == Lowest || c.Choice.Order == Highest && c.Spec.Range != "" {
		return none
	}
	i := c.tagged(cmp.Or(c.Choice.Tag, "latest"))
	if i == none || !c.isAvailable(i) || !bare && !c.matches(i) || c.Choice.Order == Usual && c.has(i, facts.Deprecated) {
		return none
	}
	return i
}

func (c *chooser) tagged(name string) int {
	i := slices.IndexFunc(c.facts.Tags, func(t facts.Tag) bool { return t.Name == name })
	if i == none {
		return none
	}
	return slices.IndexFunc(c.facts.Releases, func(r facts.Release) bool { return r.Version == c.facts.Tags[i].Version })
}

func (c *chooser) matches(i int) bool { return c.versions.Contains(c.facts.Releases[i].Version) }

func (c *chooser) has(i int, trait facts.Traits) bool { return c.facts.Releases[i].Traits&trait != 0 }

// best returns the release that the manager likes most, of those from index from on that satisfy ok.
func (c *chooser) best(from int, ok func(int) bool) int {
	best, least := none, 0
	for n := from; n < len(c.facts.Releases); n++ {
		i := n
		if c.Choice.Order == Lowest {
			i = len(c.facts.Releases) - 1 - (n - from)
		}
		if !c.isAvailable(i) || !ok(i) {
			continue
		}
		if dislike, acceptable := c.dislike(i); acceptable && (best == none || dislike < least) {
			if best, least = i, dislike; least == 0 {
				break
			}
		}
	}
	return best
}

// dislike ranks a release: the manager takes it only if none has a lower rank.
func (c *chooser) dislike(i int) (rank int, acceptable bool) {
	if c.has(i, facts.Yanked) && !c.pinned() {
		return 0, false
	}
	e := c.Spec.Ecosystem
	switch e {
	case spec.PyPI:
		if e.Stability(c.facts.Releases[i].Version) == spec.Stable || c.Choice.Prereleases == PrereleasesAllow {
			return 0, true
		}
		if c.versions.Stability(spec.Stable) == spec.Stable {
			rank = 1
		}
		return rank, c.Choice.Prereleases != PrereleasesDeny
	case spec.Composer:
		stability := e.Stability(c.facts.Releases[i].Version)
		if c.Choice.PreferStable {
			rank = int(stability)
		}
		return rank, stability <= c.versions.Stability(c.Choice.MinStability)
	default:
		if c.Choice.Order == Usual && c.has(i, facts.Deprecated) {
			rank = 1
		}
		return rank, true
	}
}

// isVisible reports whether the manager sees a file. Under a cutoff, npm sees what has no time.
func (c *chooser) isVisible(f facts.File) bool {
	return (!f.Sdist || !c.Choice.WheelsOnly) && (c.Choice.Before.IsZero() || !f.Uploaded.UTC().After(c.Choice.Before))
}

func (c *chooser) isAvailable(i int) bool {
	return slices.ContainsFunc(c.facts.Releases[i].Files, c.isVisible)
}

func (c *chooser) release(i int) Release {
	f := &c.facts.Releases[i]
	r := Release{
		Version: f.Version, PublishedAt: f.PublishedAt,
		InstallScripts: f.Traits.Scripts(), SdistOnly: true, Plugin: c.has(i, facts.Plugin),
		Deprecated: c.has(i, facts.Deprecated), Deprecation: f.Deprecation,
		Yanked: c.has(i, facts.Yanked), YankReason: f.YankReason,
	}
	if Status(c.facts.Status) == Deprecated {
		r.Deprecated, r.Deprecation = true, c.facts.StatusReason
	}
	newest, dated := facts.Time(0), true
	for _, file := range f.Files {
		if c.isVisible(file) {
			newest, dated = max(newest, file.Uploaded), dated && file.Uploaded != 0
			r.SdistOnly = r.SdistOnly && file.Sdist
		}
	}
	if dated {
		r.Published = newest.UTC()
	} else if c.Spec.Ecosystem == spec.JSR && c.Registry.orPublic(spec.JSR).Same(Public(spec.JSR)) {
		// jsr.io began to write the time on this day, and rewrites a package's document with each release.
		r.Published = time.Date(2025, time.September, 18, 0, 0, 0, 0, time.UTC)
	}
	return r
}

func (c *chooser) isEstablished() bool {
	var first, last facts.Time
	for _, r := range c.facts.Releases {
		if len(r.Files) > 0 && r.Files[0].Uploaded != 0 {
			t := r.Files[0].Uploaded
			first, last = min(cmp.Or(first, t), t), max(last, t)
		}
	}
	return len(c.facts.Releases) >= establishedReleases && last.UTC().Sub(first.UTC()) > establishedSpan
}

// Newest returns the highest release in the spec's range, up to the chosen
// one, that satisfies ok: the one to install instead. For a tag or a bare name
// the range is every stable version. Yanked releases do not count, nor do
// deprecated ones of npm.
func (r Result) Newest(ok func(Release) bool) (Release, bool) {
	if r.Err != nil || r.chooser == nil {
		return Release{}, false
	}
	return alternative(*r.chooser, r.chosen, ok)
}

// Earlier is [Result.Newest] without the range, for a spec that leaves no other choice.
func (r Result) Earlier(ok func(Release) bool) (Release, bool) {
	if r.Err != nil || r.chooser == nil {
		return Release{}, false
	}
	return alternative(*r.chooser.within(""), r.chosen, ok)
}

func alternative(c chooser, from int, ok func(Release) bool) (Release, bool) {
	c.Choice.Order = Usual
	shunned := facts.Yanked
	if c.Spec.Ecosystem == spec.NPM {
		shunned |= facts.Deprecated
	}
	i := c.best(from, func(i int) bool { return !c.has(i, shunned) && c.matches(i) && ok(c.release(i)) })
	if i == none {
		return Release{}, false
	}
	return c.release(i), true
}
