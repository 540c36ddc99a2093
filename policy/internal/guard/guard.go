// Package guard says what a guard is, and what it is given to work on.
package guard

import (
	"context"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/repo"
	"curfew/policy/tool"
)

// A Guard looks at a tool call for one kind of trouble.
type Guard struct {
	// Key is the guard's name under "guards" in a policy, or "" if no policy can
	// set its level.
	Key finding.Code
	// Level is the usual level of a guard that has a Key. Pass means off.
	Level finding.Decision
	// Installs is set for the guards that make up the package guard.
	Installs bool
	// Codes are the findings that it reports.
	Codes []finding.Kind
	// Watches reports whether a program, named as by [trace.ProgramName], concerns
	// the guard. Unreadable text that names one asks. It may be nil.
	Watches func(program string) bool
	// Run reports its findings to the pass. It runs on every call, so it returns
	// at once from those that do not concern it.
	Run func(context.Context, *Pass)
	// Finish goes on with the pass once every guard has run, for work that must
	// not be done for a call that is denied. It may be nil.
	Finish func(ctx context.Context, pass *Pass, denied bool)
}

// A Pass is one guard's look at one tool call.
type Pass struct {
	*Input

	Findings []Finding
	Packages []finding.Package
	Notices  []finding.Notice
	// Vouched is set when the user has asked that such a call skip their own prompts.
	Vouched bool
}

// Report adds a finding. Its text is made safe to print afterwards.
func (p *Pass) Report(f Finding) { p.Findings = append(p.Findings, f) }

// Input is what is known about a tool call. No guard changes it.
type Input struct {
	Call tool.Call
	// Rehearsal is set when the call is only being explained, so nothing is stored or used up.
	Rehearsal bool
	// Trace is what the call may run. It is empty unless the tool is a shell.
	Trace *trace.Trace
	// Intents are the meanings of the trace's package manager commands.
	Intents  []intent.Intent
	Policies *config.Finder
	Host     host.Host
	Now      time.Time
	// Lookups say where and how long to ask about packages.
	Lookups Lookups
	// Fault is what is wrong with how curfew was started, or "".
	Fault string
	// Watched reports whether any guard that is on watches a program.
	Watched func(program string) bool

	// What several guards need is worked out once, when the first asks for it.
	changes       []effects.Change
	home          string
	temporaryDirs []string
	gitCalls      []GitCall
	secretValues  *strings.Replacer
	repositories  []*repo.Repository
	repositoryAt  map[string]*repo.Repository
	// newAliases are the aliases of git that the line itself has set so far.
	newAliases map[string]string
}

// Lookups say where packages are looked up. An empty address is the public one.
type Lookups struct {
	Registry, Index, Packagist, JSR string

	OSV     bool
	OSVAPI  string
	Timeout time.Duration
	Offline bool
}

// A Finding is what a guard reports.
type Finding struct {
	finding.Finding
	// Command is the command that the finding is about, or nil.
	Command *trace.Command
	// Fixed is set when the guard's level changes nothing, short of turning it off.
	Fixed bool
	// Wrapper is set for a wrapper's own finding, which no allow rule settles.
	Wrapper bool
}

// Show returns a path as a message gives it: from the project directory if it
// lies there, and otherwise from the home directory or the root.
func (in *Input) Show(path string) string {
	if root := in.Policies.Root(); path != root && in.Host.Within(root, path) {
		return strings.TrimPrefix(path[len(root):], "/")
	}
	if home := in.Host.Home(); len(home) > 1 && in.Host.Within(home, path) {
		return "~" + path[len(home):]
	}
	return path
}
