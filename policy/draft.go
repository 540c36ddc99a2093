package policy

import (
	"slices"
	"strings"

	"curfew/internal/safetext"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/internal/audit"
	"curfew/policy/internal/config"
	"curfew/policy/tool"
)

// SchemaFileName is the file beside a policy in which editors find [JSONSchema].
const SchemaFileName = "curfew.schema.json"

// A Draft is a first policy for a project or a user. Its lists are never nil, and
// its text is safe to print.
type Draft struct {
	// Text is the policy file.
	Text string `json:"-"`
	// KeptFrom names the tools whose settings it has taken over.
	KeptFrom []string `json:"keptFrom"`
	Projects []string `json:"projects"`
	// Undecided are the locked packages that run code as they are installed, and are on neither list.
	Undecided []Undecided `json:"undecided"`
	// Silent are the lockfiles that may hold more of those.
	Silent []string `json:"silentLockfiles"`
}

// An Undecided is a package that the user has to allow or deny its scripts.
type Undecided struct {
	// Name is as a policy would list it.
	Name     string           `json:"name"`
	Location finding.Location `json:"location"`
	// Reason is the rest of a sentence, such as "has an install script".
	Reason string `json:"reason"`
}

// Draft returns the default policy, fitted to the project in dir, an absolute path,
// or with dir "" to the user's own settings. It writes nothing.
func (j *Judge) Draft(dir string) Draft {
	in := j.input(tool.Call{Dir: dir})
	dir = in.Call.Dir
	delay, _ := config.WithDefaults(nil).Delay("", "")
	fit := audit.FitTo(readerFor(in), dir, delay)
	first := config.First{
		Schema: "./" + SchemaFileName, Delay: fit.Delay, Exclude: fit.Exempt, Allow: fit.Allow, Deny: fit.Deny, Projects: fit.Projects,
		DenyFile: slices.Contains(fit.Denied, native.LocalFile), DenyDirectory: slices.Contains(fit.Denied, native.Directory),
	}
	show := func(path string) string { return safetext.Clean(strings.TrimPrefix(path, dir+"/")) }
	draft := Draft{Text: first.Text(), KeptFrom: append([]string{}, fit.Sources...), Projects: []string{}, Undecided: []Undecided{}, Silent: []string{}}
	for _, project := range fit.Projects {
		draft.Projects = append(draft.Projects, show(project))
	}
	for _, u := range fit.Undecided {
		draft.Undecided = append(draft.Undecided, Undecided{safetext.Clean(u.String()), finding.Location{File: show(u.File), Line: u.Line}, audit.RunsCode(u.Ecosystem)})
	}
	for _, file := range fit.Silent {
		draft.Silent = append(draft.Silent, show(file))
	}
	return draft
}
