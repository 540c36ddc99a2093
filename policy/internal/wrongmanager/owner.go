package wrongmanager

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/expand/host"
	"curfew/internal/bounded"
	"curfew/managers/intent"
)

const maxManifest = 4 << 20

// An owner says which managers a project belongs to. Several lockfiles give several.
type owner struct {
	managers []intent.Manager
	evidence string // the file that names the first
	// berry is set for Yarn 2 and later, and atRoot when the command runs at the
	// root of a workspace.
	berry, atRoot bool
}

var lockfiles = [...]struct {
	name    string
	manager intent.Manager
}{
	{"pnpm-lock.yaml", intent.PNPM},
	{"yarn.lock", intent.Yarn},
	{"bun.lock", intent.Bun},
	{"bun.lockb", intent.Bun},
	{"package-lock.json", intent.NPM},
	{"npm-shrinkwrap.json", intent.NPM},
}

// ownerOf looks at the package that holds dir, and then at a workspace that has
// the package as a member. isPackage says that dir has a manifest which files lacks.
func ownerOf(h host.Host, files host.FS, dir string, isPackage bool) owner {
	member := ""
	if isPackage {
		member = dir
	}
	for at := range host.Upward(dir) {
		p := project{h, files, at}
		own := p.owner()
		if member == "" && (len(own.managers) > 0 || p.has("package.json")) {
			member = at
		}
		if len(own.managers) > 0 {
			patterns := p.workspaces()
			if own.atRoot = at == member && len(patterns) > 0; at == member || covers(patterns, strings.TrimPrefix(member[len(at):], "/")) {
				return own
			}
		}
		if p.has(".git") {
			break
		}
	}
	return owner{}
}

type project struct {
	host  host.Host
	files host.FS
	dir   string
}

func (p project) has(name string) bool { return p.files.Kind(p.host.Join(p.dir, name)) != host.Missing }

// text is "" for a file that cannot be read, which the package guard reports.
func (p project) text(name string) string {
	text, _ := p.files.ReadText(p.host.Join(p.dir, name), maxManifest)
	return text
}

func (p project) owner() (own owner) {
	manifest := p.text("package.json")
	name, version, _ := strings.Cut(cmp.Or(gjson.Get(manifest, "packageManager").Str, gjson.Get(manifest, "devEngines.packageManager.name").Str), "@")
	for _, lockfile := range lockfiles {
		if string(lockfile.manager) == name {
			own = owner{managers: []intent.Manager{lockfile.manager}, evidence: p.host.Join(p.dir, "package.json")}
			break
		}
		if p.has(lockfile.name) {
			own.managers, own.evidence = append(own.managers, lockfile.manager), cmp.Or(own.evidence, p.host.Join(p.dir, lockfile.name))
		}
	}
	own.berry = slices.Contains(own.managers, intent.Yarn) && (version != "" && !strings.HasPrefix(version, "1.") || p.has(".yarnrc.yml"))
	return own
}

// workspaces returns the patterns of the project's members.
func (p project) workspaces() []string {
	var workspace struct{ Packages []string }
	_ = bounded.YAML(p.text("pnpm-workspace.yaml"), &workspace) // a faulty file has no members
	declared := gjson.Get(p.text("package.json"), "workspaces")
	if declared.IsObject() {
		declared = declared.Get("packages")
	}
	for _, pattern := range declared.Array() {
		workspace.Packages = append(workspace.Packages, pattern.Str)
	}
	return workspace.Packages
}

func covers(patterns []string, dir string) (covered bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		start, _, deep := strings.Cut(path.Clean(pattern), "**")
		if matches, _ := path.Match(path.Clean(pattern), dir); matches || deep && strings.HasPrefix(dir, start) && (start != "" || !negated) {
			covered = !negated
		}
	}
	return covered
}
