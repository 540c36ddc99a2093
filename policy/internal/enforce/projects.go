package enforce

import (
	"slices"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
)

// A Fault is an entry of a policy's projects that cannot be used.
type Fault struct {
	Code    finding.Code
	Entry   string
	Message string // a full sentence, safe to print
	Fix     string
}

// check says why an entry is not a project of its own under root, if it is not.
func check(h host.Host, root, entry string, uses func(dir string) []native.Use) (fault Fault, found bool) {
	const unlist = "Take it out of projects."
	dir := h.Join(root, entry)
	because := func(code finding.Code, cause, fix string) (Fault, bool) {
		return Fault{code, entry, "The project " + safetext.Quote(entry) + " " + cause + ".", fix}, true
	}
	has := func(name string) bool { return h.Files.Kind(h.Join(dir, name)) != host.Missing }
	resolved, _ := h.Files.RealPath(dir) // what cannot be resolved is missing
	switch {
	case h.Files.Kind(dir) == host.Missing:
		return because(finding.ProjectMissing, "does not exist", "Correct it, or take it out of projects.")
	case h.Files.Kind(dir) != host.Dir:
		return because(finding.ProjectNotADirectory, "is not a directory", "Name the directory that holds the manifest.")
	case !h.Within(dir, h.Clean(resolved)) || !h.Within(h.Clean(resolved), dir):
		return because(finding.ProjectSymlink, "lies behind a symlink", "Name the real directory.")
	case has(config.Name) || has(config.LegacyName):
		return because(finding.ProjectOwnPolicy, "has a policy of its own", "Take it out of projects, and run `curfew apply` there.")
	case has(".git"):
		return because(finding.ProjectOwnRepository, "is a repository of its own", unlist)
	}
	if all := uses(dir); len(all) > 0 && !slices.ContainsFunc(all, func(use native.Use) bool { return use.Workspace == "" }) {
		return because(finding.ProjectInWorkspace, "is a member of a workspace, whose settings count for it", unlist)
	}
	return Fault{}, false
}
