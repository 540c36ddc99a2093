package node

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// A Package is a directory with its package.json, which may be missing.
type Package struct {
	Dir      string
	Manifest core.Tree
}

// Name returns the package's name, or "".
func (p Package) Name() string { return p.Manifest.Get("name").Text() }

// At reads the package in a directory.
func At(c *core.Call, dir string) Package {
	file := c.Manifest(c.Host.Join(dir, "package.json"))
	switch {
	case c.Manager == intent.Bun: // it takes comments and trailing commas
		return Package{dir, c.JSONC(file)}
	case c.Manager == intent.PNPM && !file.Found():
		return Package{dir, c.YAML(c.Manifest(c.Host.Join(dir, "package.yaml")))}
	default:
		return Package{dir, c.JSON(file)}
	}
}

// Nearest reads the package that holds the call's directory: the first one upward
// with one of the marks. If there is none, it is the directory itself.
func Nearest(c *core.Call, marks ...string) Package {
	if dir := c.Nearest(c.WorkDir(), marks...); dir != "" {
		return At(c, dir)
	}
	return At(c, c.WorkDir())
}

// Peek reads a package.json that only may bear on the call, so that a fault in it
// is none of the call's.
func Peek(c *core.Call, dir string) Package {
	quiet := *c
	quiet.Unread = nil
	return At(&quiet, dir)
}

// A Workspace is a root package and the patterns of its members' directories.
type Workspace struct {
	Root     Package
	Patterns []string
}

// WorkspaceOf returns the workspace that package.json files put a package in. If
// there is none, the package is the root of its own.
func WorkspaceOf(c *core.Call, member Package) Workspace {
	own := declaredIn(member)
	for dir := range host.Upward(member.Dir) {
		if dir == member.Dir {
			continue
		}
		above := declaredIn(Peek(c, dir))
		if above.covers(relative(dir, member.Dir)) {
			return above
		}
	}
	return own
}

func declaredIn(root Package) Workspace {
	declared := root.Manifest.Get("workspaces")
	return Workspace{root, append(declared.Texts(), declared.Get("packages").Texts()...)}
}

func relative(root, dir string) string { return strings.TrimPrefix(strings.TrimPrefix(dir, root), "/") }

func (w Workspace) covers(dir string) bool {
	covered := false
	for _, pattern := range w.Patterns {
		positive, negated := strings.CutPrefix(pattern, "!")
		if globMatches(segments(positive), segments(dir)) {
			covered = !negated
		}
	}
	return covered
}

func segments(name string) []string {
	all := strings.Split(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/")
	return slices.CompactFunc(all, func(a, b string) bool { return a == "**" && b == "**" })
}

// globMatches matches a path against a pattern in which ** is any run of segments.
func globMatches(pattern, name []string) bool {
	reached := make([]bool, len(name)+1) // how much of name the pattern so far can cover
	reached[0] = true
	for _, part := range pattern {
		for n := range name {
			reached[n+1] = reached[n+1] || part == "**" && reached[n]
		}
		for n := len(name); n >= 0 && part != "**"; n-- {
			reached[n] = n > 0 && reached[n-1] && segmentMatches(part, name[n-1])
		}
	}
	return reached[len(name)]
}

func segmentMatches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}

// maxVisited bounds the directories that one search for members looks into.
const maxVisited = 20_000

// Members returns the workspace's packages, without its root.
func (w Workspace) Members(c *core.Call) []Package {
	var members []Package
	for _, dir := range w.Dirs(c) {
		if c.Exists(c.Host.Join(dir, "package.json")) {
			members = append(members, Peek(c, dir))
		}
	}
	return members
}

// Dirs returns the directories that the workspace's patterns match, without its root.
func (w Workspace) Dirs(c *core.Call) []string {
	var dirs []string
	seen := map[string]bool{w.Root.Dir: true}
	budget := maxVisited
	var walk func(dir string, pattern []string)
	walk = func(dir string, pattern []string) {
		if budget--; budget < 0 {
			return
		}
		switch {
		case len(pattern) == 0:
			if !seen[dir] && w.covers(relative(w.Root.Dir, dir)) {
				seen[dir], dirs = true, append(dirs, dir)
			}
			return
		case !strings.ContainsAny(pattern[0], "*?["):
			walk(c.Host.Join(dir, pattern[0]), pattern[1:])
			return
		}
		rest := pattern[1:]
		if pattern[0] == "**" {
			walk(dir, rest)
			rest = pattern
		}
		names, _ := c.Files().ReadDir(dir) // what cannot be listed has no members
		for _, name := range names {
			child := c.Host.Join(dir, name)
			if name != "node_modules" && name[0] != '.' && segmentMatches(pattern[0], name) && c.Files().Kind(child) == host.Dir {
				walk(child, rest)
			}
		}
	}
	for _, pattern := range w.Patterns {
		if !strings.HasPrefix(pattern, "!") {
			walk(w.Root.Dir, segments(pattern))
		}
	}
	if budget < 0 && c.ReadsProject() {
		c.Doubt(trace.Span{}, "the list of the workspace's members", "more directories than are read")
	}
	return dirs
}

// Select returns the packages that selectors may mean, each a name, a path or a
// pattern of either. One that is unknown or follows dependencies may mean them all.
func (w Workspace) Select(c *core.Call, selectors []trace.Word) []Package {
	return slices.DeleteFunc(append(w.Members(c), w.Root), func(member Package) bool {
		return !slices.ContainsFunc(selectors, func(selector trace.Word) bool { return w.selects(c, selector, member) })
	})
}

func (w Workspace) selects(c *core.Call, selector trace.Word, member Package) bool {
	text, known := selector.Known()
	if !known || strings.Contains(text, "...") || strings.ContainsAny(text, "![") {
		return member.Dir != w.Root.Dir
	}
	text = strings.Trim(text, "{}")
	name := member.Name()
	if name != "" && (Matches([]string{text}, name) || text == path.Base(name)) {
		return true
	}
	return slices.ContainsFunc([]string{c.WorkDir(), w.Root.Dir}, func(base string) bool {
		dir := c.Host.Join(base, text)
		return member.Dir == dir || member.Dir != w.Root.Dir && globMatches(segments(dir+"/**"), segments(member.Dir))
	})
}

// AddTo records the members that a command fetches its packages for.
func AddTo(c *core.Call, members []Package) {
	if c.Op == intent.Add || c.Op == intent.Exec {
		c.Members = otherDirs(c, members)
	}
}

// InEach returns the launches as they start in each of the members.
func InEach(c *core.Call, members []Package, launches []trace.Launch) []trace.Launch {
	dirs := otherDirs(c, members)
	if dirs == nil {
		return launches
	}
	var moved []trace.Launch
	for _, dir := range trace.Texts(dirs...) {
		for _, launch := range launches {
			launch.Dir = &dir
			moved = append(moved, launch)
		}
	}
	return moved
}

// otherDirs returns the directories of the members, or nil if the call works where it is.
func otherDirs(c *core.Call, members []Package) []string {
	const most = 20 // the number of directories that one call is checked in
	stays := len(members) == 1 && (members[0].Dir == c.WorkDir() || members[0].Dir == c.Nearest(c.WorkDir(), "package.json") ||
		members[0].Dir == c.Nearest(c.WorkDir(), "package.json", "node_modules"))
	if stays || c.Dir.Hole() != nil || c.Command.Container || c.Global {
		return nil
	}
	var dirs []string
	for _, member := range members[:min(len(members), most)] {
		dirs = append(dirs, member.Dir)
	}
	return dirs
}

// MarkOwn lets the packages that bear the name of a member be missing from the
// registry, for a manager that links those.
func (w Workspace) MarkOwn(c *core.Call) {
	if len(w.Patterns) == 0 || c.Op != intent.Add {
		return
	}
	own := map[string]bool{}
	for _, member := range w.Members(c) {
		own[member.Name()] = true
	}
	for i, p := range c.Packages {
		c.Packages[i].MayBeMissing = p.MayBeMissing || p.File == "" && own[NameOf(p.Spec)]
	}
}
