package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/packages"
	"curfew/policy/internal/usable"
	"curfew/policy/tool"
	"curfew/registry"
	"curfew/registry/spec"
)

// A survey is a look at a directory, with no tool call: its policies, and the
// notices about them.
type survey struct {
	*guard.Pass
	// base is the directory that paths are shown from.
	base string
}

// survey looks at dir, hands the result to work, and returns what both have noted.
func (j *Judge) survey(dir string, work func(survey)) Verdict {
	pass := &guard.Pass{Input: j.input(tool.Call{Dir: dir})}
	dir = pass.Call.Dir
	err := attempt(func() {
		pass.Policies = j.findPolicies(dir)
		s := survey{pass, pass.Policies.RealPath(cmp.Or(j.options.Project, dir))}
		switch pass.Host.Files.Kind(dir) {
		case host.Dir:
			s.notePolicies()
		case host.Missing:
			s.note(finding.Error, finding.DirectoryNotFound, dir, "The directory "+s.show(dir)+" does not exist.", "Name one that does.")
		default:
			s.note(finding.Error, finding.NotADirectory, dir, s.show(dir)+" is not a directory.", "Name a directory.")
		}
		work(s)
	})
	if err != nil {
		f := failure(err, true)
		pass.Notices = append(pass.Notices, finding.Notice{Level: finding.Error, Code: f.Code, Message: f.Message, Fix: f.Fix})
	}
	return conclude(pass.Trace, []*guard.Pass{pass})
}

// failed reports whether nothing can be checked.
func (s survey) failed() bool {
	return slices.ContainsFunc(s.Notices, func(n finding.Notice) bool { return n.Level == finding.Error })
}

func (s survey) notePolicies() {
	set := s.Policies.Base()
	if set.Main() == nil {
		applies := "the default policy applies"
		if set.User().Path != "" {
			applies = "the user's policy applies, over the default one"
		}
		s.note(finding.Note, finding.PolicyMissing, "", "The project has no "+FileName+", so "+applies+".",
			"If it should have its own, tell the user, who can run `curfew init`.")
	}
	for _, file := range set {
		if file.Problem != nil {
			s.Notices = append(s.Notices, usable.Notice(s.show(file.Path), file))
		} else if file.Role == config.Nearer {
			s.note(finding.Note, finding.NearerPolicy, file.Path, s.show(file.Path)+" applies too, and the stricter answer counts.", "")
		}
		if file.Role != config.User && len(file.Registries)+len(file.Rules.Allow) > 0 {
			s.note(finding.Note, finding.SettingIgnored, file.Path, "registries.trust and rules.allow count only in the user's own policy.", "Tell the user.")
		}
	}
	for _, path := range s.Policies.Skipped() {
		s.note(finding.Note, finding.ConfigNotRead, path, s.show(path)+" is not used: its directory is not the user's, or others can write it.", "Tell the user.")
	}
}

// noteSettings adds the notices about the settings behind the survey's intents.
func (s survey) noteSettings() {
	for _, it := range s.Intents {
		s.noteUnread(it.Unread)
		for _, pkg := range it.Packages {
			if wanted := spec.Parse(pkg.Spec); wanted.Kind == spec.Registry {
				s.noteRegistry(wanted.Ecosystem, pkg.Registry)
			}
			if tag := pkg.Choice.Tag; tag != "" && tag != "latest" {
				s.note(finding.Note, finding.NPMDistTag, pkg.Choice.TagSetting.File, "npm prefers the tag "+safetext.Quote(tag)+" here, so its version is checked.", "")
			}
		}
	}
}

func (s survey) noteUnread(files []intent.Unread) {
	for _, unread := range files {
		s.note(finding.Note, finding.ConfigNotRead, unread.File, s.show(unread.File)+" cannot be read: "+unread.Cause+".", "Tell the user.")
	}
}

// noteRegistry returns the registry that is asked in the place of a manager's,
// and adds a notice if that is not the public one.
func (s survey) noteRegistry(ecosystem spec.Ecosystem, named intent.Registry) registry.Endpoint {
	endpoint, trusted := packages.Trusted(s.Lookups, s.Policies.Base(), ecosystem, named)
	if !trusted || endpoint.URL == "" {
		endpoint, named = packages.Usual(s.Lookups, ecosystem), intent.Registry{}
	}
	switch {
	case endpoint.LinkLocal():
		s.note(finding.Note, finding.RegistryLinkLocal, named.Setting.File, endpoint.String()+" is a link-local address, which is never asked.", "Tell the user.")
	case !endpoint.Same(registry.Public(ecosystem)):
		s.note(finding.Note, finding.RegistryNotPublic, named.Setting.File, "Packages are looked up at "+endpoint.String()+", not in the public registry.", "")
	}
	return endpoint
}

// note adds a notice, unless it has been given. file may be "".
func (s survey) note(level finding.Level, code finding.Code, file, message, fix string) {
	if !slices.ContainsFunc(s.Notices, func(n finding.Notice) bool { return n.Code == code && n.Message == message }) {
		s.Notices = append(s.Notices, finding.Notice{Level: level, Code: code, Location: finding.Location{File: s.show(file)}, Message: message, Fix: fix})
	}
}

// policyPath returns the project's policy, or nil if it has none.
func (s survey) policyPath() *string {
	main := s.Policies.Base().Main()
	if main == nil {
		return nil
	}
	return new(s.show(main.Path))
}

// show returns a path from the base if it lies in the project or beside one of its parents.
func (s survey) show(path string) string {
	near := s.Host.Within(s.Policies.Root(), path) || s.Host.Within(host.Parent(path), s.base)
	if relative, err := filepath.Rel(s.base, path); path != s.base && near && err == nil {
		return safetext.Clean(filepath.ToSlash(relative))
	}
	return safetext.Clean(s.Show(path))
}
