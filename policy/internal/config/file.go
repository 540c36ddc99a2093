// Package config reads policy files and finds those that apply in a directory.
package config

import (
	"time"

	"curfew/policy/finding"
)

// The names of a policy file. They differ in what an absent section means.
const (
	Name       = "curfew.json"
	LegacyName = "depcurfew.json"
)

// A File is one policy. A nil section, or a missing key, has no opinion.
type File struct {
	// Path is "" for the default policy.
	Path string
	Role Role
	// Problem is set when the file cannot be used. It then enforces nothing.
	Problem *Problem

	Cooldown *Cooldown
	Scripts  *Scripts
	// Sources says whether each source is denied.
	Sources map[Source]bool
	// SourcesImplied is set when the file names no source, and that allows them all.
	SourcesImplied bool
	Projects       []string
	Targets        []string // nil for "auto"
	FailOn         finding.Level

	Block, Trust Patterns
	Registries   []string
	Guards       map[finding.Code]finding.Decision
	Rules        Rules
	Actions      Actions
}

// A Role says whose policy a file is, and so how much it may relax.
type Role uint8

const (
	Default Role = iota
	User
	Project
	// Adopted is the policy nearest the working directory in a project that has
	// none. It is the project's where packages are concerned, but lowers no guard.
	Adopted
	// Nearer lies between the project's policy and a command. It only tightens.
	Nearer
)

// A Problem says why a file cannot be used.
type Problem struct {
	Code finding.Code // PolicyInvalid or PolicyUnreadable
	// Faults holds every fault, in the order of the file.
	Faults []Fault
}

// A Fault is one thing that is wrong with a file.
type Fault struct {
	Path string // such as "cooldown.exclude[2]", or "" for the whole file
	Line int    // 0 if it has none
	Text string
}

func (f Fault) String() string {
	if f.Path == "" {
		return f.Text
	}
	return f.Path + ": " + f.Text
}

// Cooldown is how old a version must be.
type Cooldown struct {
	Minimum time.Duration // 0 when it is off
	Text    string        // as written: "3d"
	Exclude Patterns
	// DelaySecurityUpdates is for update bots; no check reads it.
	DelaySecurityUpdates bool
}

// Scripts says which packages may run code as they are installed.
type Scripts struct {
	Restricted bool
	// Implied is set when the file has no such section, and that means off.
	Implied bool
	// Allow may run their scripts. Deny are known to work without them.
	Allow, Deny Patterns
}

// A Source is a place other than a registry that a package comes from.
type Source string

const (
	Git           Source = "git"
	RemoteTarball Source = "remoteTarball"
	LocalFile     Source = "file"
	Directory     Source = "directory"
)

var sources = [...]Source{Git, RemoteTarball, LocalFile, Directory}

// Rules are a policy's own rules on commands.
type Rules struct{ Ask, Block, Allow []Rule }

// A Rule applies to the commands that a JavaScript pattern matches.
type Rule struct {
	Match  string
	Reason string
	Code   finding.Code // the question that an allow rule settles
}

// Actions are a policy's rules on what a call does.
type Actions struct {
	Approvals bool
	Rules     []ActionRule
}

// An ActionRule matches when all its fields do. An empty field matches anything.
type ActionRule struct {
	Action, Destination, Resource string
	MinRecords                    int64
	Sensitive                     *bool
	Decision                      finding.Decision // Ask for a review, Deny for a block
}

// defaults is the policy that fills in what the others leave out.
func defaults() *File {
	return &File{
		Cooldown: &Cooldown{Minimum: 72 * time.Hour, Text: "3d"},
		Scripts:  &Scripts{Restricted: true},
		Sources:  map[Source]bool{Git: true, RemoteTarball: true, LocalFile: false, Directory: false},
	}
}

// turnOffAbsent gives the file the opinion "off" wherever it has none.
func (f *File) turnOffAbsent() {
	if f.Cooldown == nil {
		f.Cooldown = &Cooldown{Text: "off"}
	}
	if f.Scripts == nil {
		f.Scripts = &Scripts{Implied: true}
	}
	denied := f.Sources
	f.Sources, f.SourcesImplied = map[Source]bool{}, len(denied) == 0
	for _, source := range sources {
		f.Sources[source] = denied[source]
	}
}

func unusable(code finding.Code, faults ...Fault) *File {
	file := &File{Problem: &Problem{code, faults}}
	file.turnOffAbsent()
	return file
}
