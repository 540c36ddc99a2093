package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"curfew/internal/appdirs"
	"curfew/internal/edit"
	"curfew/internal/safetext"
	"curfew/managers"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/enforce"
	"curfew/policy/internal/usable"
)

// ApplyOptions say what [Judge.Apply] does.
type ApplyOptions struct {
	// User applies the user's policy to the user's own settings.
	User bool
	// DryRun writes nothing.
	DryRun bool
	// Versions take the place of those that would be found. See [ParseVersions].
	Versions map[native.Tool]string
}

// ParseVersions reads texts of the form tool@version. Of two for one tool, the last counts.
func ParseVersions(texts []string) (map[native.Tool]string, error) {
	versions := map[native.Tool]string{}
	for _, text := range texts {
		name, version, _ := strings.Cut(strings.TrimSpace(text), "@")
		tool, version := native.Tool(strings.ToLower(name)), strings.TrimPrefix(version, "v")
		release, suffix, _ := strings.Cut(strings.ReplaceAll(version, "+", "-"), "-")
		switch {
		case !slices.Contains(managers.Tools(), tool):
			return nil, fmt.Errorf("%s is none of %s", safetext.Quote(name), strings.Trim(fmt.Sprint(managers.Tools()), "[]"))
		case slices.Contains(strings.Split(release, "."), "") || strings.Trim(release, "0123456789.") != "" || safetext.Clean(suffix) != suffix:
			return nil, fmt.Errorf("%s is not a tool with its version, such as pnpm@10.26.0", safetext.Quote(text))
		}
		versions[tool] = version
	}
	return versions, nil
}

// Apply writes the policy of the project in dir, an absolute path, into the
// settings of the tools that it uses: into all files, or after an error into none.
func (j *Judge) Apply(dir string, options ApplyOptions) Application {
	a := Application{SchemaVersion: SchemaVersion, DryRun: options.DryRun, Tools: []AppliedTool{}, Files: []AppliedFile{}}
	v := j.survey(dir, func(s survey) {
		// Only the policies that are applied matter here.
		s.Notices = slices.DeleteFunc(s.Notices, func(n finding.Notice) bool {
			return n.Code != finding.DirectoryNotFound && n.Code != finding.NotADirectory && n.Code != finding.ConfigNotRead
		})
		result, ok := s.planSettings(options)
		if !ok {
			return
		}
		if !options.User {
			s.base = result.Dirs[0]
		}
		a.Policy = new(s.show(result.Policy.Path))
		files := s.openAll(result, options.User)
		if !s.failed() && !options.DryRun {
			if err := edit.Commit(files...); err != nil {
				s.note(finding.Error, finding.CannotWrite, "", strings.Replace(err.Error(), "cannot", "curfew cannot", 1)+".", "")
			}
		}
		if !s.failed() {
			a.describe(s, result)
		}
	})
	a.Notices, a.Errors = v.Notices, v.Errors
	return a
}

// planSettings plans the edits, if there is a policy to go by.
func (s survey) planSettings(options ApplyOptions) (result enforce.Result, ok bool) {
	set := s.Policies.Base()
	for _, file := range set.Unusable() {
		if (file.Role == config.User) == options.User {
			notice := usable.Notice(s.show(file.Path), file)
			notice.Fix = "Correct it, and run this again."
			s.Notices = append(s.Notices, notice)
		}
	}
	switch {
	case s.failed():
		return result, false
	case options.User:
		result = enforce.User(readerFor(s.Input), set, s.Host.Clean(appdirs.For(s.Host.Getenv, s.Host.OS).Config), options.Versions)
	default:
		result = enforce.Project(readerFor(s.Input), set, s.base, options.Versions)
	}
	switch {
	case result.Policy == nil && options.User:
		s.note(finding.Error, finding.PolicyMissing, "", "You have no policy of your own to apply.", "Run `curfew init --user` to write one.")
	case result.Policy == nil:
		s.note(finding.Error, finding.PolicyMissing, "", "The project has no "+FileName+" to apply.", "Run `curfew init` to write one.")
	}
	for _, fault := range result.Faults {
		s.note(finding.Error, fault.Code, result.Policy.Path, fault.Message, fault.Fix)
	}
	return result, !s.failed()
}

// openAll returns the files that change, ready to be committed, and notes each that stands in the way.
func (s survey) openAll(result enforce.Result, user bool) []*edit.File {
	const mend = "Nothing was changed. Mend the file, and run this again."
	var files []*edit.File
	for _, planned := range result.Files {
		switch target := s.Policies.RealPath(s.Host.Clean(edit.Destination(filepath.FromSlash(planned.Path)))); {
		case planned.Problem != "":
			s.Notices = append(s.Notices, finding.Notice{
				Level: finding.Error, Code: finding.CannotEdit, Location: finding.Location{File: s.show(planned.Path), Line: planned.ProblemLine},
				Message: "The file cannot be edited: " + planned.Problem + ".", Fix: mend,
			})
		case !planned.Changed():
		case !user && (!s.Host.Within(s.Policies.Root(), target) && !s.Host.Within(s.base, target) || strings.Contains(target, "/.git/")):
			// A repository could otherwise have any file of the user's written to.
			s.note(finding.Error, finding.CannotEdit, planned.Path, "The file cannot be edited: it is a link that leaves the project.", mend)
		default:
			if file, code, err := openPlanned(planned, user); err != nil {
				s.note(finding.Error, code, planned.Path, "The file cannot be written: "+err.Error()+".", mend)
			} else {
				files = append(files, file)
			}
		}
	}
	return files
}

func openPlanned(planned native.File, user bool) (*edit.File, finding.Code, error) {
	const ownerWrites = 0o200
	file, err := edit.Open(filepath.FromSlash(planned.Path))
	switch {
	case err != nil:
		return nil, finding.CannotEdit, err
	case file.Before != contentOf(planned.Before):
		return nil, finding.CannotWrite, edit.ErrConflict
	case file.Mode&ownerWrites == 0:
		return nil, finding.CannotWrite, errors.New("it is read-only")
	case user && !file.Before.Exists:
		file.Mode = 0o600 // a manager may later keep a credential in it
	}
	file.After = contentOf(planned.After)
	if _, err := os.Readlink(file.Path); err == nil && !file.After.Exists {
		file.Write("") // a link must not be left to dangle
	}
	return file, "", nil
}

func contentOf(text *string) edit.Content {
	if text == nil {
		return edit.Content{}
	}
	return edit.Content{Exists: true, Text: *text}
}
