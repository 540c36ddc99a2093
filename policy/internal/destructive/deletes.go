package destructive

import (
	"slices"
	"strings"
	"sync"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
	"curfew/policy/internal/usage"
)

const narrowIt = "Delete only what you need to, by its own path. If all of it should go, give the user the command to run."

var systemDirs = [...]string{
	"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/opt", "/sbin", "/usr", "/var",
	"/System", "/Library", "/Users", "/Windows", "/private/etc", "/private/var",
}

// A ground knows the places that a delete is measured against.
type ground struct {
	*guard.Pass
	home, project string
	caches        []string
	worktrees     func() []string
}

func deletes(pass *guard.Pass) {
	var g *ground
	worst := map[*trace.Command]finding.Decision{}
	for _, change := range pass.Changes() {
		if change.Kind != effects.Delete || !change.Recursive || worst[change.Command] == finding.Deny {
			continue
		}
		if g == nil {
			g = newGround(pass)
		}
		if what := g.vital(change); what != "" {
			worst[change.Command] = finding.Deny
			deny(pass, change.Command, "deletes "+what, narrowIt)
		}
		if worst[change.Command] != finding.Pass {
			continue
		}
		if clause := g.doubt(change); clause != "" {
			worst[change.Command] = finding.Ask
			question(pass, change.Command, clause, "If this is refused, leave the files where they are.")
		}
	}
}

func newGround(pass *guard.Pass) *ground {
	g := &ground{Pass: pass, home: pass.Follow(pass.Host.Home()), project: pass.Policies.Root()}
	for _, dir := range [...]string{pass.Host.Clean(pass.Host.Getenv("XDG_CACHE_HOME")), g.home + "/.cache", g.home + "/Library/Caches"} {
		if host.IsAbs(dir) {
			g.caches = append(g.caches, pass.Follow(dir))
		}
	}
	g.worktrees = sync.OnceValue(func() (roots []string) {
		if r := repo.Find(pass.Host, g.project); r != nil {
			for _, root := range r.Worktrees() {
				roots = append(roots, pass.Follow(root))
			}
		}
		return roots
	})
	return g
}

// vital names what the delete takes that must never go, or returns "".
func (g *ground) vital(change effects.Change) string {
	if change.Reached == "" || change.Filtered {
		return ""
	}
	takes := func(reached, dir string) bool {
		if _, whole := change.Under(g.Host, reached, dir); whole {
			return true
		}
		if !change.Sweeps() {
			return false
		}
		below, emptied := change.Under(g.Host, host.Parent(reached), dir)
		return emptied && len(below) == 0
	}
	// /bin/ is a system directory even where it is a link.
	for _, reached := range [...]string{change.Reached, change.Path.String()} {
		reached = onDrive(reached)
		for _, dir := range systemDirsFor(reached) {
			switch {
			case !takes(reached, dir):
			case host.Parent(dir) == dir:
				return "everything under " + dir
			default:
				return "the system directory " + dir
			}
		}
	}
	switch {
	case g.home != "" && takes(change.Reached, g.home):
		return "the home directory"
	case takes(change.Reached, g.project):
		return "the whole project"
	default:
		return ""
	}
}

func systemDirsFor(path string) []string {
	if len(path) < 3 || path[1] != ':' {
		return systemDirs[:]
	}
	drive := path[:3]
	return []string{drive, drive + "Windows", drive + "Program Files", drive + "Program Files (x86)", drive + "Users"}
}

// onDrive gives the names that WSL, Cygwin and Git Bash have for a drive their Windows form.
func onDrive(path string) string {
	for _, mount := range [...]string{"/mnt/", "/cygdrive/", "/"} {
		rest, ok := strings.CutPrefix(path, mount)
		if letter, inside, _ := strings.Cut(rest, "/"); ok && usage.Listed("c d C D", letter) {
			return strings.ToUpper(letter) + ":/" + inside
		}
	}
	return path
}

// doubt returns a clause on a delete that is worth a question, or "".
func (g *ground) doubt(change effects.Change) string {
	const outside = ", outside the project"
	if change.Reached != "" {
		switch {
		case change.Filtered && !g.free(g.Host.Join(change.Reached, "*")):
			return "deletes files anywhere under " + g.Show(change.Reached) + outside
		case change.Filtered || g.free(change.Reached):
			return ""
		case change.Sweeps():
			return "deletes all that is in " + g.Show(host.Parent(change.Reached)) + outside
		default:
			return "deletes " + g.Show(change.Reached) + " with all that is in it" + outside
		}
	}
	if change.Command.Origin.OnDisk {
		return ""
	}
	if !change.Filtered && leavesRoot(change.Written) {
		return "deletes everything under / if " + change.Written.Hole().Cause + " is empty"
	}
	start := change.Path.Prefix()
	if dir := start[:strings.LastIndexByte(start, '/')+1]; host.IsAbs(dir) {
		if dir = effects.Follow(g.Host, change.Command.Files, dir); !g.free(g.Host.Join(dir, "*")) {
			return "deletes a path under " + g.Show(dir) + outside
		}
	}
	return ""
}

// leavesRoot reports whether a path is / or /* once its holes are empty.
func leavesRoot(path trace.Word) bool {
	var known strings.Builder
	for text, hole := range path.Pieces() {
		if known.WriteString(text); hole != nil && (hole.NotEmpty || hole.Source == trace.Number) {
			return false
		}
	}
	return path.Hole() != nil && strings.HasPrefix(known.String(), "/") && strings.Trim(known.String(), "/*") == ""
}

// free reports whether a path is the agent's to delete.
func (g *ground) free(path string) bool {
	inside := func(dir string) bool { return path != dir && g.Host.Within(dir, path) }
	inCache := func(dir string) bool { return g.Host.Within(dir, path) }
	return inside(g.project) || g.Temporary(path) || slices.ContainsFunc(g.caches, inCache) || slices.ContainsFunc(g.worktrees(), inside)
}
