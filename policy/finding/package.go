package finding

import (
	"curfew/expand/trace"
)

// A Package is what was found about one package spec. Fields that could not be
// learned are empty.
type Package struct {
	Spec string `json:"spec"`
	// Kind is "registry", "git", "remoteTarball", "file", "directory",
	// "workspace", "other" or "invalid".
	Kind string `json:"kind"`
	// Name has the prefix of its ecosystem, as in "pypi:requests". npm has none.
	Name string `json:"name,omitempty"`
	// Release is the version that would be installed.
	Release
	Latest Release `json:"latest,omitzero"`
	// Tag is the preferred dist-tag, unless that is "latest".
	Tag string `json:"tag,omitempty"`
	// Prereleases is "allow" or "deny" where the command says so.
	Prereleases     string    `json:"prereleases,omitempty"`
	BuildFromSource bool      `json:"buildFromSource,omitempty"`
	Findings        []Finding `json:"findings"`

	// Label is the package and its version for a person, as in "pypi:rich==13.0".
	Label string `json:"-"`
	// Age is that of Release in words, such as "5 hours", or "".
	Age  string     `json:"-"`
	Span trace.Span `json:"-"`
}

// A Release is one version of a package.
type Release struct {
	Version string `json:"version,omitempty"`
	// PublishedAt is the time of publication as the registry writes it.
	PublishedAt string `json:"publishedAt,omitempty"`
}
