// Package registry finds out which release a package manager would install and
// what is known about it, from npm, JSR, PyPI, Packagist and registries that
// speak their protocols.
//
// Specs and version rules are in package spec, the popular names in package
// lookalike, and the malware data in package malware.
package registry

import (
	"time"

	"curfew/registry/spec"
)

// A Query asks what a manager would install for a spec.
type Query struct {
	Spec     spec.Spec // of kind spec.Registry
	Registry Endpoint  // the zero value is the ecosystem's public registry
	Choice   Choice
}

// A Choice is what a command and its settings say about choosing a version.
// The zero value is every manager's default.
type Choice struct {
	Tag          string         // npm: the preferred dist-tag; "" is latest
	Prereleases  Prereleases    // PyPI
	WheelsOnly   bool           // PyPI: releases without a wheel do not count
	MinStability spec.Stability // Composer's minimum-stability
	PreferStable bool           // Composer's prefer-stable
	Before       time.Time      // the manager's own cutoff; zero is none
	Order        Order
}

// Prereleases says when a Python manager takes a pre-release.
type Prereleases uint8

// The rules for pre-releases.
const (
	PrereleasesIfNeeded Prereleases = iota // when the range names one, or nothing else matches
	PrereleasesAllow                       // pip --pre
	PrereleasesDeny                        // uv --prerelease disallow
)

// An Order says which of the versions in a range a manager takes.
type Order uint8

// The orders.
const (
	Usual   Order = iota // the highest; on npm the preferred tag's if it fits, and deprecated ones last
	Highest              // the highest, whatever the tags say, as in Yarn Berry
	Lowest               // uv --resolution lowest, composer --prefer-lowest
)

// A Release is one version of a package. Its texts come from the registry, so
// they need escaping before they are shown.
type Release struct {
	Version     string
	Published   time.Time // what its age counts from: on PyPI the newest file; zero if unknown
	PublishedAt string    // as the registry wrote it: on PyPI of the earliest file

	InstallScripts []string // npm: which of preinstall, install and postinstall it has
	SdistOnly      bool     // PyPI: it has no wheel, so installing it runs its build
	Plugin         bool     // Composer: a plugin or an installer

	Deprecated  bool   // also Composer's abandoned, and a PyPI project of that status
	Deprecation string // the publisher's reason; may be ""
	Yanked      bool
	YankReason  string
}

// RunsCode reports whether installing r runs its publisher's code.
func (r Release) RunsCode() bool { return len(r.InstallScripts) > 0 || r.SdistOnly || r.Plugin }

// A Status is the state of a PyPI project (PEP 792). Elsewhere it is "".
type Status string

// The statuses that matter.
const (
	Archived    Status = "archived"
	Deprecated  Status = "deprecated"
	Quarantined Status = "quarantined"
)

// A Result answers a [Query].
type Result struct {
	// Err is nil if Release is set. With NoVersion, which is also what a
	// quarantined project gives, the facts of the package are still set.
	Err     *Error
	Release Release

	// PastCutoff means that Choice.Before left nothing, so that Release was
	// chosen without it. Some managers then fail, and others do just that.
	PastCutoff bool

	Latest       Release // its Version is "" if there is none
	Established  bool    // ten or more releases over more than a year
	Status       Status
	StatusReason string

	chooser *chooser
	chosen  int
}

// An Error says why a query has no release.
type Error struct {
	Kind   ErrorKind
	Hidden bool   // Unverifiable because a scoped npm name got a 404, as private packages do
	Cause  string // a clause for people, without credentials; it may quote the registry or the spec
}

func (e *Error) Error() string { return e.Cause }

// An ErrorKind is a class of [Error].
type ErrorKind uint8

// The kinds of error.
const (
	Unverifiable ErrorKind = iota // the registry gave no usable answer, or was not asked
	NotFound                      // the registry has no such package
	NoVersion                     // it has no release that matches
)
