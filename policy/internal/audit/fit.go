package audit

import (
	"slices"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/policy/internal/config"
	"curfew/policy/internal/enforce"
	"curfew/registry/spec"
)

// A Fit is what a first policy takes over from the settings and lockfiles that are there.
type Fit struct {
	Delay               time.Duration
	Exempt, Allow, Deny config.Patterns
	Denied              []native.Feature
	Projects            []string
	// Sources names the tools whose settings it keeps.
	Sources []string
	// Undecided are the locked packages that run code and are on neither list.
	Undecided []Undecided
	// Silent are the lockfiles that cannot be read, or do not say which packages run code.
	Silent []string
}

// An Undecided is a locked package that runs code as it is installed.
type Undecided struct {
	spec.Package
	native.Place
}

// worksWithoutScripts are packages whose scripts only check for, or fetch, a binary
// that they bring along as an optional dependency.
var worksWithoutScripts = [...]string{"esbuild", "fsevents", "lefthook"}

// FitTo reads the project in dir, or with dir "" the user's own settings. delay is the default.
func FitTo(reader managers.Reader, dir string, delay time.Duration) Fit {
	fit := Fit{Delay: delay}
	uses, dirs := reader.Uses(dir, nil), []string{}
	if dir != "" {
		fit.Projects = projectsIn(reader, dir)
		dirs = append(dirs, dir)
	}
	for _, project := range fit.Projects {
		dirs = append(dirs, reader.Host.Join(dir, project))
		uses = append(uses, reader.Uses(dirs[len(dirs)-1], nil)...)
	}
	for _, use := range uses {
		if fit.keep(reader.Found(use), delay) && !slices.Contains(fit.Sources, use.Title) {
			fit.Sources = append(fit.Sources, use.Title)
		}
	}
	// Where two tools disagree about a package, its scripts stay off.
	fit.Allow = slices.DeleteFunc(fit.Allow, fit.Deny.Overlap)
	for _, dir := range dirs {
		fit.readLockfiles(reader, dir)
	}
	return fit
}

// keep takes over a tool's settings, and reports whether any differs from the default.
func (f *Fit) keep(found native.Rules, delay time.Duration) bool {
	exempt, allow, deny := patternsOf(found.Exempt), namesOf(found.Allow), namesOf(found.Deny)
	denied := slices.DeleteFunc(found.Denied, func(source native.Feature) bool { return source == native.Git || source == native.RemoteTarball })
	f.Delay, f.Denied = max(f.Delay, found.Delay), append(f.Denied, denied...)
	f.Exempt, f.Allow, f.Deny = append(f.Exempt, exempt...), append(f.Allow, allow...), append(f.Deny, deny...)
	return found.Delay > delay || len(exempt)+len(allow)+len(deny)+len(denied) > 0
}

// namesOf leaves out what is decided for one version, which a policy cannot say.
func namesOf(own []native.Pattern) config.Patterns {
	return slices.DeleteFunc(patternsOf(own), func(p config.Pattern) bool { return p.Version != "" })
}

func (f *Fit) readLockfiles(reader managers.Reader, dir string) {
	for _, lock := range reader.Lockfiles(dir) {
		if lock.Problem != "" || lock.HidesScripts {
			f.Silent = append(f.Silent, lock.File)
		}
		for _, entry := range lock.Packages {
			name := entry.Package.String()
			switch {
			case f.Allow.Match(name) || f.Deny.Match(name):
			case slices.Contains(worksWithoutScripts[:], name):
				pattern, _ := config.ParsePattern(name)
				f.Deny = append(f.Deny, pattern)
			case entry.RunsCode && !slices.ContainsFunc(f.Undecided, func(u Undecided) bool { return u.Package == entry.Package }):
				f.Undecided = append(f.Undecided, Undecided{entry.Package, placeOf(lock, entry)})
			}
		}
	}
}

// projectsIn finds the projects below root that are in no workspace of it. Beside a
// project at the root, only one with a lockfile counts.
func projectsIn(reader managers.Reader, root string) []string {
	const deepest = 3
	const others = "node_modules vendor venv dist build target test tests testdata fixtures __fixtures__ example examples templates third_party"
	h := reader.Host
	isProject := func(dir string) bool {
		return slices.ContainsFunc(reader.Uses(dir, nil), func(use native.Use) bool { return isManager(string(use.Tool)) })
	}
	needsLock := isProject(root)
	var found []string
	var search func(below string, depth int)
	search = func(below string, depth int) {
		names, _ := h.Files.ReadDir(h.Join(root, below)) // what cannot be listed has no projects
		for _, name := range names {
			project := strings.TrimPrefix(below+"/"+name, "/")
			switch dir := h.Join(root, project); {
			case name[0] == '.' || config.IsBadSegment(name) || slices.Contains(strings.Fields(others), name) || h.Files.Kind(dir) != host.Dir:
			case isProject(dir) && (!needsLock || slices.ContainsFunc(reader.Lockfiles(dir), isManagersLock)):
				found = append(found, project)
			case depth < deepest:
				search(project, depth+1)
			}
		}
	}
	search("", 1)
	candidate := &config.File{Path: h.Join(root, config.Name), Role: config.Project, Projects: found}
	for _, fault := range enforce.Project(reader, config.Set{candidate}, root, nil).Faults {
		found = slices.DeleteFunc(found, func(project string) bool { return project == fault.Entry })
	}
	return found
}

func isManagersLock(lock intent.Lockfile) bool { return !strings.HasSuffix(lock.File, ".txt") }
