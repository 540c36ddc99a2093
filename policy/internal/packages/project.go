package packages

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/phrase"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/registry/spec"
)

// judgeOrigin denies an install of a project that the line itself creates, since
// its manifest cannot be read until it exists.
func (in *install) judgeOrigin() {
	if in.CreatedBy == nil || in.onDisk() {
		return
	}
	in.report(finding.Finding{
		Code: finding.InstallSeparately, Decision: finding.Deny,
		Message: in.title() + " would install the dependencies of a project that " + in.CreatedBy.Program() + " has yet to create, so they cannot be checked.",
		Fix:     "Create the project in one call, and run " + in.title() + " in the next.",
	})
}

// noteUnread warns of a manifest that cannot be read, unless a package asks about it.
func (in *install) noteUnread() {
	if len(in.Packages) > 0 {
		return
	}
	for _, unread := range in.Unread {
		if in.editsPackageJSON(unread) {
			in.ask(finding.ConfigChanged, in.Command.Span, "The command changes "+in.pass.Show(unread.File)+
				" in a way that cannot be followed, and then installs from it.", readable(unread))
			continue
		}
		in.report(finding.Finding{
			Code: finding.DependenciesUnchecked, Fix: readable(unread),
			Message: "The dependencies in " + in.pass.Show(unread.File) + " were not checked: " + unread.Cause + ".",
		})
	}
}

// editsPackageJSON reports whether the line changes a package.json that was there
// before it. Unlike other manifests, that holds the manager's settings too.
func (in *install) editsPackageJSON(unread intent.Unread) bool {
	return unread.Written && !in.onDisk() &&
		strings.HasSuffix(unread.File, "/package.json") && in.pass.Host.Files.Kind(unread.File) == host.File
}

// readable says how a file comes to be read.
func readable(unread intent.Unread) string {
	if unread.Written {
		return "Write the file in one call, and install in the next."
	}
	return "Tell the user, who has to correct that file."
}

// judgeLocks compares what a command would install from lockfiles with the local
// malware data. Someone has chosen those versions, so nothing else is asked.
func (c *checker) judgeLocks(in *install) {
	for _, lock := range in.Locks {
		if slices.Contains(c.lockfiles, lock.File) {
			continue
		}
		c.lockfiles = append(c.lockfiles, lock.File)
		file := c.pass.Show(lock.File)
		if lock.Problem != "" {
			in.report(finding.Finding{
				Code: finding.DependenciesUnchecked, Fix: "Mention it to the user.",
				Message: "The lockfile " + file + " was not checked for malware: " + lock.Problem + ".",
			})
		}
		for i, locked := range lock.Packages {
			ids := c.listed(locked.Package, locked.Version)
			if len(ids) == 0 {
				continue
			}
			message := locked.Package.Label(locked.Version) + ", locked in " + file + ", " + isMalware(ids)
			if names := lock.Chain(i); len(names) > 1 {
				message += ": " + phrase.Chain(names)
			}
			in.report(finding.Finding{
				Code: finding.KnownMalicious, Decision: finding.Deny, Source: "osv-local", Message: message + ".",
				Fix: "Do not install from this lockfile. Tell the user, above all if it has been installed before.",
			})
		}
	}
}

func (in *install) lockedVersions() map[spec.Package][]string {
	versions := map[spec.Package][]string{}
	for _, lock := range in.Locks {
		for _, locked := range lock.Packages {
			versions[locked.Package] = append(versions[locked.Package], locked.Version)
		}
	}
	return versions
}

// pinningCommand returns a command that adds the older version of each young
// package, which then takes the place of the manifest's range. It returns "" if
// no one command can do that for them all.
func (in *install) pinningCommand(fixes intent.Fixes) string {
	if fixes.Delay > 0 || len(fixes.Pins) == 0 || in.Project != intent.Resolved || !in.Command.Dir.Is(in.Place.Dir) || !in.settledBy(fixes) {
		return ""
	}
	entry, _ := managers.Find(string(in.Manager))
	args, manifest := trace.Texts(strings.Fields(entry.Add[0])...), ""
	for _, w := range in.wants {
		if w.denial(finding.TooYoung) == nil {
			continue
		}
		if manifest = cmp.Or(manifest, w.File); w.older == "" || w.File == "" || w.File != manifest || w.InGroup || len(w.AlsoIn) > 0 {
			return ""
		}
		if pin := trace.Text(w.pin()); !slices.ContainsFunc(args, pin.Equal) {
			args = append(args, pin)
		}
	}
	add := intent.Intent{Command: &trace.Command{Args: args, Shell: in.Command.Shell}}
	add.Advice.At, add.Advice.ScriptsOff = len(args), in.Advice.ScriptsOff
	add.Advice.ScriptsOff.Drop = nil
	command := add.Rewrite(intent.Fixes{ScriptsOff: fixes.ScriptsOff})
	if dir := host.Parent(manifest); dir != in.Place.Dir {
		member, below := strings.CutPrefix(dir, in.Place.Dir+"/")
		if !below || in.Command.Shell.Backslashes() || !isPlainPath(member) {
			return ""
		}
		command = "(cd " + member + " && " + command + ")"
	}
	if !isShowable(command) {
		return ""
	}
	return command
}

// isPlainPath reports whether a shell takes a relative path as it is written.
func isPlainPath(path string) bool {
	return path[0] != '-' && !strings.ContainsFunc(path, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-@", r)
	})
}
