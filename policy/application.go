package policy

import (
	"regexp"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/internal/safetext"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/internal/enforce"
)

// An Application says what [Judge.Apply] did, or in a dry run would do. Its JSON
// form is what curfew apply --json prints. After an error it has no tools or files.
type Application struct {
	SchemaVersion int `json:"schemaVersion"`
	// Policy is the nearest of the files that were applied, or nil.
	Policy *string       `json:"policy"`
	DryRun bool          `json:"dryRun"`
	Tools  []AppliedTool `json:"tools"`
	Files  []AppliedFile `json:"files"`
	// Notices tell of what stays different from the policy. The code of each is a [native.RemarkKind].
	Notices []finding.Notice `json:"notices"`
	Errors  []finding.Notice `json:"errors"`
}

// An AppliedTool is a tool whose settings were planned.
type AppliedTool struct {
	Tool  native.Tool `json:"tool"`
	Title string      `json:"-"`
	// Project is the directory, from the policy's. It is "" for the user's own settings.
	Project string        `json:"project,omitempty"`
	Version string        `json:"version,omitempty"`
	Origin  native.Origin `json:"versionFrom"`
}

// An AppliedFile is a settings file, and what becomes of it.
type AppliedFile struct {
	Path    string          `json:"path"`
	Status  FileStatus      `json:"status"`
	Changes []AppliedChange `json:"changes"`
	// Diff is a unified diff in which credentials are hidden.
	Diff string `json:"diff,omitempty"`
}

// A FileStatus says what becomes of a file.
type FileStatus string

// What can become of a file.
const (
	Unchanged FileStatus = "unchanged"
	Created   FileStatus = "created"
	Updated   FileStatus = "updated"
	Removed   FileStatus = "removed"
)

// An AppliedChange is one setting, or one entry of a list. From is "" for what is
// added, and To for what is taken out.
type AppliedChange struct {
	Tool native.Tool `json:"tool"`
	Key  string      `json:"key"`
	From string      `json:"from,omitempty"`
	To   string      `json:"to,omitempty"`
}

// Changed returns the paths of the files that change.
func (a Application) Changed() []string {
	var paths []string
	for _, file := range a.Files {
		if file.Status != Unchanged {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (a *Application) describe(s survey, result enforce.Result) {
	for _, use := range result.Uses {
		tool := AppliedTool{Tool: use.Tool, Title: use.Title, Project: s.show(use.Dir), Version: safetext.Clean(use.Version), Origin: use.Origin}
		if use.Dir == s.base {
			tool.Project = "."
		}
		a.Tools = append(a.Tools, tool)
	}
	for _, planned := range result.Files {
		file := AppliedFile{Path: s.show(planned.Path), Status: statusOf(planned), Changes: []AppliedChange{}}
		file.Diff = safeDiff(edit.Diff(file.Path, contentOf(planned.Before), contentOf(planned.After)))
		for _, change := range planned.Changes {
			file.Changes = append(file.Changes, AppliedChange{change.Tool, safetext.Clean(change.Key), safetext.Clean(change.Found), safetext.Clean(change.Wanted)})
		}
		a.Files = append(a.Files, file)
	}
	for _, remark := range result.Remarks {
		notice := finding.Notice{
			Level: finding.Note, Code: finding.Code(remark.Kind), Message: remark.Message,
			Location: finding.Location{File: s.show(remark.Place.File), Line: remark.Place.Line},
		}
		if remark.Kind == native.TooOld || remark.Kind == native.Extra {
			notice.Level = finding.Warning
		}
		if !a.DryRun && slices.Contains(a.Changed(), notice.Location.File) {
			notice.Location.Line = 0 // it may have moved
		}
		if !slices.ContainsFunc(s.Notices, func(n finding.Notice) bool { return n.Message == notice.Message && n.Location == notice.Location }) {
			s.Notices = append(s.Notices, notice)
		}
	}
}

func statusOf(file native.File) FileStatus {
	switch {
	case !file.Changed():
		return Unchanged
	case file.Before == nil:
		return Created
	case file.After == nil:
		return Removed
	default:
		return Updated
	}
}

// safeDiff hides what the lines around a change may hold: the value of any key
// that sounds like a credential's, and all of an address but its host.
func safeDiff(diff string) string {
	secret := regexp.MustCompile(`(?i)((?:auth|token|passw|secret|credential|bearer|key)[\w.-]*["']?\s*[=:]\s*)[^\s\[{].*`)
	approval := regexp.MustCompile(`^[^=:]*[=:]\s*(true|false),?( # managed by curfew)?$`) // as in keytar: false
	address := regexp.MustCompile(`(//[^/\s"']*/)[^\s"'=]+`)
	var b strings.Builder
	for line := range strings.Lines(diff) {
		if line = Mask(strings.TrimRight(line, "\r\n")); !approval.MatchString(line) {
			line = secret.ReplaceAllString(line, "$1…")
		}
		for i, piece := range strings.Split(address.ReplaceAllString(safetext.Redact(line), "$1…"), "\t") {
			if i > 0 {
				b.WriteByte('\t')
			}
			b.WriteString(safetext.Escape(piece))
		}
		b.WriteByte('\n')
	}
	return b.String()
}
