package intent

import (
	"time"

	"curfew/expand/trace"
)

// A Package is one package that a command would fetch.
type Package struct {
	// Spec is the package as curfew check takes it: "zod@4", "jsr:@std/fs",
	// "pypi:requests>=2", "composer:monolog/monolog:^3". A starter kit has its
	// full name, and a relative path counts from the Intent's Dir.
	Spec string
	// Span is the word that names the package, or that leads to File.
	Span trace.Span
	// File is the manifest or requirements file that lists the package, or ""
	// if the command names it.
	File string
	// AlsoIn are further manifests of the workspace that ask for the same.
	AlsoIn []string
	// InGroup is set when File lists it in another table than the one that the
	// manager's add command writes to.
	InGroup bool
	// Current is the version that the project has now, where an update would move
	// it. If that version is chosen again, nothing new is installed.
	Current string
	// Written is the end of the argument that names the package, where that is
	// not Spec without its prefix: "vite@5" for the starter kit create-vite@5.
	Written string

	Choice Choice

	// Registry is where the manager would look the package up.
	Registry Registry
	// Extra are other places that it may come from: further indexes, and values
	// that the line may or may not have given to a variable.
	Extra []Registry

	// Scripts says whether its install scripts would run.
	Scripts Scripts
	// FromSource is set when a build from source is forced.
	FromSource bool
	// MayBeMissing is set when a name that the registry lacks is only worth a
	// warning, as with npm link.
	MayBeMissing bool
}

// A Choice says how a manager picks among the versions that a spec allows.
type Choice struct {
	// Tag is the dist-tag that npm prefers, or "" for latest.
	Tag string
	// TagSetting says who chose Tag.
	TagSetting Setting
	// Before is the manager's own cutoff, if it is sure to obey one for this
	// package: it passes over what was published later.
	Before time.Time
	// Lowest is set when the manager takes the lowest version that fits.
	Lowest bool
	// Highest is set when it takes the highest that fits a range, whatever the tags say.
	Highest     bool
	Prereleases Prereleases
	// Stability is Composer's minimum-stability, or "" for stable.
	Stability    string
	PreferStable bool
}

// Prereleases says whether a Python manager takes pre-releases.
type Prereleases uint8

// The rules for pre-releases.
const (
	IfNeeded Prereleases = iota // only when asked for, or when nothing else fits
	Allowed
	Refused
)

// Scripts says what becomes of a package's install scripts.
type Scripts uint8

// What may become of install scripts.
const (
	ScriptsRun      Scripts = iota // they may run
	ScriptsOff                     // they surely do not
	ScriptsApproved                // the manager's own list in the project approves them
)

// A Registry is a place to install from. The zero Registry is the one that the
// manager uses when nothing names another.
type Registry struct {
	// URL has no credentials in it. It is "" for the manager's default, and may
	// be a path or anything else that the setting holds.
	URL string
	// Unknown is set when the setting's value cannot be known. URL is then "".
	Unknown bool
	Setting Setting
	// Scope is the npm scope that the registry is set for, such as "@acme", or "".
	Scope string
	// Vouched is set when the user's own settings name this registry or hold
	// credentials for it, whoever else names it too.
	Vouched bool
	// Authorization is the header that the user's own settings give for URL.
	Authorization Secret
}

// A Secret is a credential. It prints as a placeholder, however it is formatted.
type Secret struct{ text *string }

// NewSecret wraps a credential. The empty text gives the zero Secret.
func NewSecret(text string) Secret {
	if text == "" {
		return Secret{}
	}
	return Secret{&text}
}

// Reveal returns the credential, or "" if there is none.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return *s.text
}

// Equal reports whether two secrets are the same credential.
func (s Secret) Equal(other Secret) bool { return s.Reveal() == other.Reveal() }

// String returns a placeholder.
func (Secret) String() string { return "<redacted>" }

// Lookups are the registries that bare specs are looked up in, in one directory.
type Lookups struct {
	NPM      Registry
	Scopes   []Registry // sorted by scope
	PyPI     Registry
	Composer Registry
	Unread   []Unread
}
