package node

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/lockfile"
	"curfew/registry/spec"
)

// A Project says where one manager keeps what a project depends on.
type Project struct {
	Workspace Workspace
	// Lockfiles are the names that the manager looks for in the root, in order.
	Lockfiles []string
	// Imports are further dependencies, from Deno's import maps.
	Imports []Dependency
	// Catalogs are the tables that may have "catalog" and "catalogs".
	Catalogs []core.Tree
	// Overrides are the tables of versions that are forced on packages.
	Overrides []core.Tree
	// Peers is set when the project's own peer dependencies are installed, and
	// LinksMembers when a member of the workspace stands in for its name.
	Peers, LinksMembers bool
	// NoPeers is set when the peer dependencies of other packages are not installed.
	NoPeers bool
	// Targets are the packages whose manifests an add or a remove changes. Nil is all.
	Targets []Package
	// Latest is set for an update that leaves the manifest's ranges.
	Latest bool
}

// A Dependency is one entry of a manifest.
type Dependency struct {
	Name, Value string // as in "zod": "^4"
	File, Dir   string
	Optional    bool
}

// An install works out what a command takes from its project.
type install struct {
	*Fetch
	Project
	overrides []override
	members   map[string]Package // by name
	lockText  string
	entries   []lockfile.Entry
	locked    map[spec.Package][]string
	replaced  map[string]bool // the names that the command removes or gives a new version
}

// Install records what the command takes from its project: the lockfile, and each
// dependency that no locked or installed version satisfies.
func (f *Fetch) Install(project Project) {
	in := &install{Fetch: f, Project: project, members: map[string]Package{}, replaced: map[string]bool{}}
	c := f.Call
	if c.ReadsProject() {
		in.overrides = readOverrides(project)
	}
	var mu sync.Mutex // a Fetch keeps what it has read
	c.Dependency = func(text string) intent.Package {
		mu.Lock()
		defer mu.Unlock()
		return in.transitive(text)
	}
	c.SkipsPeer = func(text string) bool {
		parsed := spec.ParseNPM(text)
		kept := c.ReadsProject() && !in.replaced[parsed.Name] && !in.updates(parsed.Name)
		return in.NoPeers || kept && in.current(Dependency{Name: parsed.Name, Dir: in.Workspace.Root.Dir}, parsed) != ""
	}
	if !c.ReadsProject() {
		return
	}
	for _, p := range c.Packages {
		in.replaced[NameOf(p.Spec)] = true
		if dir := localDir(c, c.WorkDir(), p.Spec); dir != "" {
			c.Inputs = append(c.Inputs, trace.Text(dir))
		}
	}
	for _, target := range c.Targets {
		in.replaced[NameOf(target.String())] = in.replaced[NameOf(target.String())] || c.Op == intent.Remove
	}
	lock := in.readLock()
	dependencies := sync.OnceValue(in.dependencies)
	// Only npm refuses a frozen install that has no lockfile.
	if c.Project != intent.Locked || lock.File == "" && c.Manager != intent.NPM {
		in.resolve(dependencies())
	}
	if lock.File != "" && (c.Project != intent.Updated || len(c.Targets) > 0 || lock.Problem != "") {
		c.Locks = append(c.Locks, in.pins(lock, dependencies))
	}
}

// dependencies returns those of the root and of each member.
func (in *install) dependencies() []Dependency {
	fields := []string{"dependencies", "devDependencies", "optionalDependencies"}
	if in.Peers {
		fields = append(fields, "peerDependencies")
	}
	all := slices.Clone(in.Imports)
	seen := map[string]bool{}
	for _, p := range append([]Package{in.Workspace.Root}, in.Workspace.Members(in.Call)...) {
		in.members[p.Name()], seen[p.Dir] = p, true
		all = append(all, in.listedIn(p, fields...)...)
	}
	// A local directory is installed with what it needs.
	follow := func(from, text string) {
		if dir := localDir(in.Call, from, text); dir != "" && !seen[dir] {
			seen[dir] = true
			all = append(all, in.listedIn(Peek(in.Call, dir), "dependencies", "optionalDependencies")...)
		}
	}
	for _, p := range in.Call.Packages {
		follow(in.Call.WorkDir(), p.Spec)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // follow adds to the list
		if !in.replaces(all[i]) {
			follow(all[i].Dir, all[i].Value)
		}
	}
	return all
}

func (in *install) listedIn(p Package, fields ...string) []Dependency {
	var listed []Dependency
	for _, field := range fields {
		table := p.Manifest.Get(field)
		for _, name := range table.Keys() {
			if field != "peerDependencies" || !isMet(p, name) {
				value := InCatalog(in.Catalogs, name, table.Get(name).Text())
				listed = append(listed, Dependency{name, value, table.File.Path, p.Dir, field == "optionalDependencies"})
			}
		}
	}
	return listed
}

// localDir returns the directory that a spec names, or "". One that is only linked
// brings nothing with it.
func localDir(c *core.Call, from, text string) string {
	if !strings.ContainsAny(text, "/:") {
		return ""
	}
	parsed := spec.ParseNPM(text)
	if parsed.Kind != spec.Directory || strings.Contains(text, "link:") {
		return ""
	}
	return c.Host.Join(from, strings.TrimPrefix(strings.TrimPrefix(parsed.Location, "file:"), "portal:"))
}

// isMet reports whether a peer dependency is optional, or is another dependency too.
func isMet(p Package, peer string) bool {
	return p.Manifest.Get("peerDependenciesMeta", peer, "optional").Text() == "true" ||
		p.Manifest.Get("dependencies", peer).Exists() || p.Manifest.Get("devDependencies", peer).Exists()
}

// InCatalog returns what "catalog:" or "catalog:NAME" stands for, and any other
// value as it is.
func InCatalog(catalogs []core.Tree, name, value string) string {
	catalog, ok := strings.CutPrefix(value, "catalog:")
	if !ok {
		return value
	}
	catalog = cmp.Or(catalog, "default")
	for _, table := range catalogs {
		entry := table.Get("catalogs", catalog, name)
		if catalog == "default" && !entry.Exists() {
			entry = table.Get("catalog", name)
		}
		if entry.Exists() {
			return entry.Text()
		}
	}
	return value
}

func (in *install) resolve(dependencies []Dependency) {
	in.locked = map[spec.Package][]string{}
	for _, entry := range in.entries {
		in.locked[entry.Package] = append(in.locked[entry.Package], entry.Version)
	}
	seen := map[string][]int{} // the packages that each text has given
	consider := func(d Dependency) {
		if in.replaces(d) {
			return
		}
		given, again := seen[d.text()]
		for _, i := range given {
			if p := &in.Call.Packages[i]; p.File != d.File && !slices.Contains(p.AlsoIn, d.File) {
				p.AlsoIn = append(p.AlsoIn, d.File)
			}
		}
		if !again {
			first := len(in.Call.Packages)
			for in.consider(d); first < len(in.Call.Packages); first++ {
				given = append(given, first)
			}
			seen[d.text()] = given
		}
	}
	for _, d := range dependencies {
		if in.Call.TooMany(len(seen)) {
			return
		}
		d.Value = in.overridden(d.Name, d.Value)
		consider(d)
	}
	for _, o := range in.overrides {
		// An override of something that the lockfile lacks has nothing to act on.
		if in.lockText == "" || in.locked[spec.NPM.Package(o.Name)] != nil {
			consider(o.Dependency)
		}
	}
}

// replaces reports whether the command removes an entry, or gives it a new version.
// The same name in another member of the workspace stays as it is.
func (in *install) replaces(d Dependency) bool {
	changed := in.Call.Op == intent.Update || in.Targets == nil ||
		slices.ContainsFunc(in.Targets, func(target Package) bool { return target.Dir == d.Dir })
	return changed && in.replaced[cmp.Or(d.Name, NameOf(d.Value))]
}

func (d Dependency) text() string {
	if strings.HasPrefix(d.Value, "jsr:@") || d.Name == "" {
		return d.Value
	}
	if rest, ok := strings.CutPrefix(d.Value, "jsr:"); ok {
		return "jsr:" + d.Name + "@" + rest
	}
	return strings.TrimSuffix(d.Name+"@"+d.Value, "@")
}

func (in *install) parse(d Dependency) spec.Spec {
	if d.Name == "" {
		return spec.ParseDeno(d.Value)
	}
	return spec.ParseYarn(d.text())
}

func (in *install) consider(d Dependency) {
	parsed := in.parse(d)
	if parsed.Kind != spec.Registry {
		local := parsed.Kind == spec.Workspace || strings.HasPrefix(d.Value, "link:") || strings.HasPrefix(d.Value, "portal:")
		if !local && !strings.Contains(in.lockText, strings.TrimPrefix(d.Value, "file:")) { // a lockfile quotes its sources
			in.record(d, d.text(), "")
		}
		return
	}
	if member, ok := in.members[d.Name]; ok && in.LinksMembers && parsed.Alias == "" &&
		(d.Value == "*" || satisfies(parsed, member.Manifest.Get("version").Text())) {
		return
	}
	current := in.current(d, parsed)
	_, exact := parsed.Exact()
	text, _ := plain(d.text(), parsed, spec.ParseNPM(d.text()))
	switch moves := in.updates(cmp.Or(d.Name, parsed.Name)); {
	case moves && in.Latest:
		if in.record(d, parsed.Package().String(), current); parsed.Tag != "" && parsed.Tag != "latest" {
			in.record(d, text, current) // Bun stays with a tag
		}
	case current == "" || moves && !exact:
		if in.record(d, text, current); in.Latest && in.Call.Manager == intent.PNPM && parsed.Range != "" {
			in.record(d, parsed.Package().String(), current) // --latest holds for all that is not locked yet
		}
	}
}

// updates reports whether the command is an update that covers a name.
func (in *install) updates(name string) bool {
	covers := func(target trace.Word) bool { return Matches([]string{target.String()}, name) }
	return in.Call.Project == intent.Updated && (len(in.Call.Targets) == 0 || slices.ContainsFunc(in.Call.Targets, covers))
}

// current returns a locked or installed version that a dependency allows, or "".
func (in *install) current(d Dependency, parsed spec.Spec) string {
	for _, version := range in.locked[parsed.Package()] {
		if satisfies(parsed, version) {
			return version
		}
	}
	for _, dir := range slices.Compact([]string{d.Dir, in.Workspace.Root.Dir}) {
		p := Peek(in.Call, in.Call.Host.Join(dir, "node_modules/"+cmp.Or(d.Name, parsed.Name)))
		if version := p.Manifest.Get("version").Text(); cmp.Or(p.Name(), parsed.Name) == parsed.Name && satisfies(parsed, version) {
			return version
		}
	}
	return ""
}

func satisfies(parsed spec.Spec, version string) bool {
	if version == "" || parsed.Range == "" || parsed.Range == "*" || strings.TrimLeft(parsed.Range, "^~") == version {
		return version != ""
	}
	allowed, err := spec.NPM.ParseRange(parsed.Range)
	return err == nil && allowed.Contains(version)
}

func (in *install) record(d Dependency, text, current string) {
	for _, p := range in.variants(Want{Word: trace.Text(text).At(in.Call.Command.Span), MayBeMissing: d.Optional}, text) {
		p.File, p.Current, p.Written = d.File, current, ""
		in.Call.Packages = append(in.Call.Packages, p)
	}
}

// transitive returns how a package that another one needs would be fetched.
func (in *install) transitive(text string) intent.Package {
	if name := NameOf(text); !strings.HasPrefix(text, "jsr:") {
		if forced := in.overridden(name, ""); forced != "" {
			text = Dependency{Name: name, Value: forced}.text()
		}
	}
	return in.variants(Want{Word: trace.Text(text).At(in.Call.Command.Span)}, text)[0]
}
