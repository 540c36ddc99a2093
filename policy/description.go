package policy

import (
	"curfew/policy/finding"
	"curfew/policy/internal/config"
)

// FileName is the name of a policy file.
const FileName = config.Name

// A Description says which policy is in force in a directory, and where
// packages are looked up. Its lists are never nil.
type Description struct {
	SchemaVersion int `json:"schemaVersion"`
	// Policy is as in [Report].
	Policy *string `json:"policy"`
	// Files lists every policy that applies: the user's, the project's, nearer ones.
	Files   []File           `json:"files"`
	Values  Values           `json:"values"`
	Lookups Lookups          `json:"lookups"`
	Notices []finding.Notice `json:"notices"`
	// Errors say why there are no Values: a bad directory or policy.
	Errors []finding.Notice `json:"errors"`
}

// A File is a policy that applies.
type File struct {
	Path string `json:"path"`
	Role string `json:"role"` // "user", "project" or "nearer"
}

// Values are what the user's and the project's policies come to together. A
// nearer policy may tighten them. A section that is not enforced is nil.
type Values struct {
	Cooldown       *Cooldown       `json:"cooldown"`
	InstallScripts *InstallScripts `json:"installScripts"`
	Sources        *Sources        `json:"sources"`
	Packages       *Packages       `json:"packages,omitempty"`
	// Guards holds the levels that a policy sets: "off", "ask" or "deny".
	Guards map[finding.Code]string `json:"guards,omitempty"`
}

// Cooldown is how old a version must be.
type Cooldown struct {
	Minimum        string   `json:"minimum"`
	MinimumMinutes int64    `json:"minimumMinutes"`
	Exclude        []string `json:"exclude"`
}

// InstallScripts says which packages may run code as they are installed.
type InstallScripts struct {
	Default string   `json:"default"` // "allow" or "deny"
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
}

// Sources gives "allow" or "deny" for each source other than a registry.
type Sources struct {
	Git           string `json:"git"`
	RemoteTarball string `json:"remoteTarball"`
	File          string `json:"file"`
	Directory     string `json:"directory"`
}

// Packages lists the packages that are blocked, and those that are no look-alikes.
type Packages struct {
	Block []string `json:"block"`
	Trust []string `json:"trust"`
}

// Lookups are the addresses that packages are checked at.
type Lookups struct {
	NPMRegistry        string  `json:"npmRegistry"`
	PythonIndex        string  `json:"pythonIndex"`
	ComposerRepository string  `json:"composerRepository"`
	JSR                string  `json:"jsr"`
	Scopes             []Scope `json:"scopes"`
	// OSV is the querybatch endpoint, or nil if it is not asked.
	OSV *string `json:"osv"`
}

// A Scope is an npm scope that has a registry of its own.
type Scope struct {
	Scope    string `json:"scope"`
	Registry string `json:"registry"`
}
