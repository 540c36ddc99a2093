package packages

import (
	"path"
	"slices"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/registry/spec"
)

// judgeSource judges a package that comes from no registry.
func (w *want) judgeSource() {
	switch w.spec.Kind {
	case spec.Invalid:
		w.findings = append(w.findings, finding.Finding{
			Code: finding.InvalidSpec, Decision: finding.Ask, Span: w.Span,
			Message: safetext.Quote(safetext.Cut(safetext.Redact(w.Spec), 120)) + " names no package: " + w.spec.Problem + ".",
			Fix:     "Correct the name or the version.",
		})
	case spec.Other:
		if w.spec.Platform {
			w.add(finding.UncheckedSource, finding.Pass, "is part of the platform, so nothing was looked up", "Nothing is downloaded for it.")
		} else {
			w.add(finding.Unverified, finding.Ask, "cannot be checked: "+w.spec.Problem, "Name a version from the registry instead.")
		}
	case spec.Workspace:
		w.workspace()
	case spec.Git:
		w.comesFrom(config.Git, "a git repository", w.in.Policies)
	case spec.RemoteTarball:
		if w.spec.MaybeGit() && w.in.Policies.Denies(config.RemoteTarball) == nil {
			w.comesFrom(config.Git, "a URL that may be a git repository", w.in.Policies)
		} else {
			w.comesFrom(config.RemoteTarball, "a URL", w.in.Policies)
		}
	case spec.File:
		w.comesFrom(config.LocalFile, "a local file", w.in.Policies)
	case spec.Directory:
		w.judgeDirectory()
	}
}

func (w *want) workspace() {
	w.spec.Kind = spec.Workspace
	w.add(finding.UncheckedSource, finding.Pass, "is the project's own code, so nothing was looked up", "Nothing is downloaded for it.")
}

func (w *want) comesFrom(source config.Source, place string, policies config.Set) {
	if by := policies.Denies(source); by != nil {
		w.add(finding.ForbiddenSource, finding.Deny, "comes from "+place+", which "+w.in.policy(by)+" does not allow",
			"Install a release from the registry instead. Only the user can allow this source.")
		return
	}
	w.add(finding.UncheckedSource, finding.Pass, "comes from "+place+", so its age and scripts were not checked", "Prefer a release from the registry.")
}

// judgeDirectory knows that Python's "." is the project itself in some directories.
func (w *want) judgeDirectory() {
	in := w.in
	switch {
	case w.spec.Ecosystem != spec.PyPI || path.Clean(w.spec.Location) != ".":
		w.comesFrom(config.Directory, "a local directory", in.Policies)
	case in.Doubt != "":
		w.comesFrom(config.Directory, "a local directory that cannot be known", in.Policies)
	default:
		dir := in.pass.Policies.RealPath(in.Place.Dir)
		strangers := slices.DeleteFunc(slices.Clone(in.Policies), func(file *config.File) bool { return in.isProjectOf(file, dir) })
		if len(strangers) < len(in.Policies) && strangers.Denies(config.Directory) == nil {
			w.workspace()
		} else {
			w.comesFrom(config.Directory, "the local directory "+in.pass.Show(dir), strangers)
		}
	}
}

// isProjectOf reports whether a policy takes dir for its project, or one of them.
func (in *install) isProjectOf(file *config.File, dir string) bool {
	if file.Role == config.Default || file.Role == config.User {
		if file = in.Policies.Main(); file == nil {
			return dir == in.pass.Policies.Root()
		}
	}
	home := host.Parent(file.Path)
	return dir == home || slices.ContainsFunc(file.Projects, func(project string) bool { return dir == in.pass.Host.Join(home, project) })
}
