// Package intent says what a command means to its package manager: which
// packages it wants and from where, and which settings it overrides or changes.
// It is plain data, and knows nothing of any policy.
package intent

import (
	"github.com/cockroachdb/apd/v3"

	"curfew/expand/trace"
)

// An Intent is the meaning of one command of a package manager.
type Intent struct {
	Command *trace.Command
	Manager Manager
	// Verb is the manager's command under its full name, such as "install" for
	// npm i, "exec" for npx or "pip install" for uv.
	Verb string
	Op   Op
	// Global is set when the command works on the user's or the machine's
	// packages, not on a project's.
	Global bool
	// Dir is the directory that the command works in, once its own options have
	// moved it. It has a hole if it is unknown; settings are then read where the
	// line starts.
	Dir trace.Word
	// DirIsNew is set when an earlier command, such as uv init, makes the directory
	// in which the command starts.
	DirIsNew bool
	// Project says what becomes of the dependencies of the project in Dir.
	Project ProjectUse
	// Targets are the dependencies that an Update or a Remove names.
	Targets []trace.Word

	// Packages are what the command would fetch. A package appears once for each
	// way in which its version may be chosen.
	Packages []Package
	// Locks are the lockfiles that it installs from.
	Locks []Lock
	// Dependency returns how the command would fetch a package that another one
	// needs, given as a Spec, with the project's overrides applied. It may be nil,
	// and is safe for concurrent use.
	Dependency func(spec string) Package
	// SkipsPeer reports whether the command would fetch nothing for a peer dependency,
	// given as a Spec: it installs no peers, or one that will do is installed. It may be nil.
	SkipsPeer func(spec string) bool
	// CreatedBy is the earlier command on the line that creates the project, or
	// the file of requirements, whose dependencies this one installs.
	CreatedBy *trace.Command
	// Unknowns are what cannot be known although it decides what is installed.
	Unknowns []Unknown
	// Overrides are the options and variables that may weaken a policy.
	Overrides []Override
	// Changes are the changes of settings, anywhere on the line, that bear on
	// this command or that matter on their own.
	Changes []Change
	// Unread are the files that bear on Packages, or may list some, and could not be read.
	Unread []Unread

	Advice Advice
}

// An Op is the kind of thing that a manager's command does.
type Op uint8

// The kinds of command.
const (
	Other     Op = iota // npm ls, npm view
	Add                 // npm install x, pip install x
	Exec                // npx x, uvx x: download and run
	Create              // npm create x, composer create-project: a starter kit
	Install             // npm install, npm ci, uv sync, uv lock
	Update              // npm update
	Remove              // npm uninstall x
	Configure           // npm config set, poetry source add
	Run                 // npm run x, uv run x
)

// Installs reports whether a command of this kind may fetch packages by itself.
// A Run may too, if it has Packages or uses its Project.
func (op Op) Installs() bool { return Add <= op && op <= Update }

// A ProjectUse says what a command does with the dependencies of its project.
type ProjectUse uint8

// The ways of using a project's manifest and lockfile.
const (
	Untouched ProjectUse = iota // npx x, pip install x, any global command
	Locked                      // npm ci: the lockfile as it stands
	Resolved                    // npm install: the lockfile, and what it lacks of the manifest
	Updated                     // npm update: Targets, or all, move to newer versions
)

// A Setting says where a value comes from.
type Setting struct {
	// Name is the option, variable or key as the user would look for it:
	// "--registry", "PIP_INDEX_URL", "npmRegistryServer".
	Name  string
	Level Level
	File  string     // the settings file, if it stands in one
	Span  trace.Span // where it stands on the line, if it does
}

// String names the setting in a sentence: "--registry", "tag in /app/.npmrc".
func (s Setting) String() string {
	switch {
	case s.File != "" && s.Name != "":
		return s.Name + " in " + s.File
	case s.File != "":
		return s.File
	default:
		return s.Name
	}
}

// A Level says who made a setting.
type Level uint8

// The places that settings come from.
const (
	Default     Level = iota // nobody: the manager's own default
	System                   // a file of the machine or of the manager's installation
	User                     // a file of the user's, which the line has not written
	Project                  // a file in the project, or any that the line writes or points to
	Environment              // a variable of the host's environment
	Line                     // a variable that the line sets
	Option                   // an option of the command
)

// An Unknown is something that decides what is installed and cannot be known.
type Unknown struct {
	Span trace.Span
	// What is a noun phrase for the thing: "an argument of npm install".
	What string
	// Cause is a noun phrase for what it depends on: "the variable NAME".
	Cause string
}

// An Override is an option or a variable that takes the place of a protection.
// Whether it weakens anything depends on the policy.
type Override struct {
	Kind    OverrideKind
	Setting Setting
	// Seconds is the exact delay that a Delay leaves, which is negative for a
	// cutoff in the future. It is nil if the value is unknown or is no delay.
	Seconds *apd.Decimal
	// Unknown is set when the value cannot be known, and so counts as the worst.
	Unknown bool
	// Names are the packages that an Exemption or a ScriptsOn is limited to, as a
	// policy would name them ("pypi:requests"). It is empty for all, or if unknown.
	Names []string
}

// An OverrideKind says which protection an [Override] takes the place of.
type OverrideKind uint8

// The protections that can be overridden.
const (
	Delay         OverrideKind = iota // --min-release-age=0, --before=DATE, --no-time-gate
	Exemption                         // --min-release-age-exclude=x
	ScriptsOn                         // --ignore-scripts=false, --trust
	ProtectionOff                     // composer --no-blocking: weakens whatever the policy says
)

// A Change is a change that the line makes to a manager's settings.
type Change struct {
	Span trace.Span
	// What is a noun phrase: "npm config set registry", "a write to /app/.npmrc".
	// It never holds the new value, which may be a credential.
	What string
}

// An Unread is a file that exists, or may exist, and could not be read.
type Unread struct {
	File  string
	Cause string // a clause, such as "line 3 is not valid TOML"; it quotes nothing of the file
	// Written is set when the line writes the file, so that a later call can read it.
	Written bool
	// Span is the place on the line that names the file in a way that cannot be known.
	Span trace.Span
}
