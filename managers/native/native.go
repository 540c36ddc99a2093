// Package native describes the tools' own settings: what is wanted of them, what
// they say now, and the edits that lead from one to the other. It is plain data,
// and knows nothing of any policy file.
package native

import (
	"time"

	"curfew/managers/intent"
	"curfew/registry/spec"
)

// A Tool is a package manager or an update bot, under the name that a policy's targets use.
type Tool = intent.Manager

// The update bots.
const (
	Renovate   Tool = "renovate"
	Dependabot Tool = "dependabot"
)

// A Use is a tool that a project, or the user, works with.
type Use struct {
	Tool  Tool
	Title string // as its makers write it
	// Dir is the project's directory. It is "" for the user's own settings.
	Dir string
	// Version is "" if it is unknown. The tool then counts as a current one.
	Version string
	Origin  Origin
	// Pin is where the project names the version, if its Origin is Pinned.
	Pin Place
	// Workspace is the root of the workspace that Dir is a member of, or "". The
	// tool then reads no settings in Dir.
	Workspace string
}

// An Origin says how a tool's version is known.
type Origin string

// The ways of knowing a version.
const (
	Unknown   Origin = "unknown"
	Installed Origin = "installed" // from the files of the program on PATH
	Pinned    Origin = "pinned"    // from packageManager or yarnPath
	Given     Origin = "given"     // by the caller
)

// A Place is a line of a file. Line is 0 for the file as a whole.
type Place struct {
	File string
	Line int
}

// Rules are what the tools are to enforce. The zero Rules ask for nothing.
type Rules struct {
	// Delay is how old a version must be, unless Exempt covers it.
	Delay  time.Duration
	Exempt []Pattern
	// DelaySecurityUpdates makes a bot wait with the fix for a vulnerability too.
	DelaySecurityUpdates bool

	// ScriptsOff lets no install script run but those of Allow. Deny are known to
	// work without theirs.
	ScriptsOff  bool
	Allow, Deny []Pattern

	// Denied are the sources that no package may come from.
	Denied []Feature
}

// A Pattern names packages. A star in Name stands for any text without a slash.
type Pattern struct {
	Ecosystem spec.Ecosystem
	Name      string // without the ecosystem's prefix
	Version   string // "" for every version
}

// String returns the pattern as a policy has it.
func (p Pattern) String() string {
	text := p.Name
	if p.Ecosystem != spec.NPM {
		text = string(p.Ecosystem) + ":" + text
	}
	if p.Version != "" {
		text += "@" + p.Version
	}
	return text
}

// A Feature is one of the things that [Rules] ask for.
type Feature string

// The features. The last four are sources.
const (
	Delay         Feature = "delay"
	Exemptions    Feature = "exceptions"
	Scripts       Feature = "install-scripts"
	Git           Feature = "git"
	RemoteTarball Feature = "remoteTarball"
	LocalFile     Feature = "file"
	Directory     Feature = "directory"
)

// A Plan holds the edits that make some tools enforce [Rules].
type Plan struct {
	// Files are all that were looked at, also those that stay as they are.
	Files   []File
	Remarks []Remark
}

// RecordName is the name of the file that lists the values which are curfew's and
// which no comment can mark.
const RecordName = ".curfew-applied.json"

// A File is a settings file as it is, and as it is to be.
type File struct {
	Path  string
	Tools []Tool // none for the record of what has been written
	// Before and After are the texts, without a byte order mark. Nil is no file.
	Before, After *string
	// Changes are what differs to the tools. A text may change without any, as when
	// another program's markers are taken over.
	Changes []Change
	// Problem says, as a clause, why the file cannot be read or edited. It quotes no value.
	Problem     string
	ProblemLine int // 0 if it is unknown
}

// Changed reports whether the file is to be written or removed.
func (f File) Changed() bool {
	return (f.Before == nil) != (f.After == nil) || f.Before != nil && *f.Before != *f.After
}

// A Change is one setting, or one entry of a list, that is not as it should be.
type Change struct {
	Tool    Tool
	Feature Feature
	Key     string // "install.minimumReleaseAge"
	Line    int    // in the file as it is; 0 if the key is missing
	// Found is "" for what is added, and Wanted for what is taken out.
	Found, Wanted string
}

// A Remark tells of something that a plan leaves different from the [Rules].
type Remark struct {
	Kind    RemarkKind
	Use     Use
	Feature Feature
	Place   Place  // of the setting, if there is one
	Key     string // the setting, if there is one
	// Entry is the package or pattern that the remark is about, if any.
	Entry string
	// Since is the first version that would do, for TooOld.
	Since string
	// Message says it in full sentences, without the place.
	Message string
}

// A RemarkKind says why a tool differs from the [Rules].
type RemarkKind string

// The kinds of remark.
const (
	TooOld      RemarkKind = "version-too-old"   // the version in use lacks the setting
	Unsupported RemarkKind = "not-supported"     // no version has it, or can express an entry
	Stricter    RemarkKind = "stricter-kept"     // a hand-written setting asks for more
	Extra       RemarkKind = "not-in-policy"     // a hand-written exception or approval that the rules lack
	Relock      RemarkKind = "lockfile-outdated" // the changes put the lockfile out of date
	Shadowed    RemarkKind = "user-overridden"   // the project's delay takes the place of a longer one of the user's
)
