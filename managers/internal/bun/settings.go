package bun

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// The versions of Bun from which something holds.
const (
	trustSince = "1.1.0" // trustedDependencies takes the place of Bun's own list
	delaySince = "1.3.0"
	bunxSince  = "1.4.4" // bunx takes the options of an install
)

type settings struct {
	*command
	version   core.Version
	workspace node.Workspace
	bunfigs   []core.Tree // their [install] tables, the project's first
	npmrcs    node.RCs
}

func (cmd *command) settings() *settings {
	local := node.Nearest(cmd.Call, "package.json")
	s := &settings{command: cmd, version: node.Version(cmd.Call), workspace: node.WorkspaceOf(cmd.Call, local)}
	var files []core.File
	if _, ok := cmd.line.Value("config"); ok {
		files = cmd.SettingsAt(core.FromOption(&cmd.line.Line, "config"), "", intent.Project)
	} else {
		for _, dir := range s.dirs() {
			files = append(files, cmd.Settings(cmd.Host.Join(dir, "bunfig.toml"), intent.Project))
		}
	}
	if cmd.Host.Getenv("XDG_CONFIG_HOME") != "" {
		files = append(files, cmd.Settings(cmd.ConfigHome(".bunfig.toml"), intent.User))
	} else {
		files = append(files, cmd.UserSettings(nil, ".bunfig.toml")...)
	}
	for _, file := range files {
		s.bunfigs = append(s.bunfigs, cmd.TOML(file).Get("install"))
	}
	s.npmrcs = append(node.ProjectRCs(cmd.Call, s.workspace.Root.Dir, local.Dir), node.UserRCs(cmd.Call, nil)...)
	return s
}

// dirs returns the workspace's root, and then each other directory from the call's
// up to the root of the repository.
func (s *settings) dirs() []string {
	root := s.workspace.Root.Dir
	dirs, top := []string{root}, cmp.Or(s.Nearest(root, ".git"), root)
	for dir := range host.Upward(s.WorkDir()) {
		if dir != root && s.Host.Within(top, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// installs reports whether the command is one of the package manager proper.
func (s *settings) installs() bool { return s.Op != intent.Exec && s.Op != intent.Create }

// obeys reports whether the command is sure to obey the options of an install.
func (s *settings) obeys() bool {
	return s.installs() || s.version.AtLeast(bunxSince)
}

// get returns a setting of bunfig.toml. Of the project's files only that of the
// workspace's root is sure to be read, and only by an install into the project.
func (s *settings) get(key string) core.Values {
	var values core.Values
	for i, table := range s.bunfigs {
		sure := s.installs() && i == 0 && !s.Global || table.File.Level == intent.User
		values = append(values, table.Get(key).Values().UncertainUnless(sure)...)
	}
	return values
}

// place returns the part of a bunfig.toml that names the registry of a scope.
func place(table core.Tree, scope string) core.Tree {
	if scope == "" {
		return table.Get("registry")
	}
	if entry := table.Get("scopes", scope); entry.Exists() {
		return entry
	}
	return table.Get("scopes", scope[1:])
}

func (s *settings) registry(scope string) core.Values {
	var values core.Values
	if scope == "" {
		values = slices.Concat(
			core.FromOption(&s.line.Line, "registry"),
			node.WithoutEmpty(s.Variable("BUN_CONFIG_REGISTRY", core.Exact)),
			node.NPMVariable(s.Call, "registry"),
			node.InEnvFiles(s.Call, s.envFiles(), "BUN_CONFIG_REGISTRY", "NPM_CONFIG_REGISTRY"),
		)
	}
	inRC := s.npmrcs.Values(strings.TrimPrefix(scope+":registry", ":"))
	for _, table := range s.bunfigs {
		entry := place(table, scope)
		if len(entry.Keys()) > 0 {
			entry = entry.Get("url")
		}
		// Versions differ in whether bunfig.toml or .npmrc wins.
		values = append(values, s.filled(entry).UncertainUnless(len(inRC) == 0)...)
	}
	return append(values, inRC...)
}

// envFiles returns the files of variables that Bun may load before it installs.
func (s *settings) envFiles() []trace.Word {
	if named := s.line.Values("env-file"); len(named) > 0 || s.line.Has("no-env-file") {
		return named
	}
	var files []trace.Word
	for _, name := range [...]string{".env", ".env.local", ".env.production", ".env.production.local"} {
		files = append(files, trace.Text(s.Host.Join(s.workspace.Root.Dir, name)))
	}
	return files
}

// filled reads a value that may be a variable, written as $NAME or ${NAME}.
func (s *settings) filled(entry core.Tree) core.Values {
	if name, ok := strings.CutPrefix(entry.Text(), "$"); ok && !strings.HasPrefix(name, "{") {
		return node.Filled(s.Call, core.Values{entry.File.Value(entry.Key, trace.Text("${"+name+"}"))})
	}
	return node.Filled(s.Call, entry.Values())
}

// authorize adds the token that stands beside a registry in the user's own file.
func (s *settings) authorize(registry *intent.Registry) {
	i := slices.IndexFunc(s.bunfigs, func(table core.Tree) bool { return table.File.Path == registry.Setting.File })
	if registry.Setting.Level != intent.User || i < 0 {
		return
	}
	for _, value := range s.filled(place(s.bunfigs[i], registry.Scope).Get("token")) {
		if token, _ := value.Known(); token != "" {
			registry.Authorization = intent.NewSecret("Bearer " + token)
		}
	}
}

func (s *settings) fetch() *node.Fetch {
	var exempt core.Values
	for _, option := range s.line.All("minimum-release-age-excludes") {
		exempt = append(exempt, core.OptionValue(option))
	}
	for _, table := range s.bunfigs {
		exempt = append(exempt, node.Listed(table.Get("minimumReleaseAgeExcludes"))...)
	}
	delay := slices.Concat(core.FromOption(&s.line.Line, "minimum-release-age"), s.get("minimumReleaseAge"))
	fetch := &node.Fetch{
		Call:      s.Call,
		Registry:  s.registry,
		Authorize: s.authorize,
		Exempt:    node.Names(s.Call, intent.Exemption, exempt),
		Scripts:   s.scripts(),
	}
	if cutoff := s.Delay(delay, core.Count(time.Second)); s.obeys() && s.version.AtLeast(delaySince) {
		fetch.Before = cutoff
	}
	return fetch
}

// project also lists the lockfiles of other managers, which Bun takes over.
func (s *settings) project() node.Project {
	manifest := s.workspace.Root.Manifest
	return node.Project{
		Workspace: s.workspace, Targets: s.selected(), Peers: true, LinksMembers: true, Latest: s.line.Has("latest"),
		Lockfiles: []string{"bun.lock", "bun.lockb", "package-lock.json", "yarn.lock", "pnpm-lock.yaml"},
		Catalogs:  []core.Tree{manifest.Get("workspaces"), manifest},
		Overrides: []core.Tree{manifest.Get("overrides"), manifest.Get("resolutions")},
	}
}

func (s *settings) scripts() func(spec.Spec) intent.Scripts {
	s.OverrideIf(intent.ScriptsOn, core.FromOption(&s.line.Line, "trust"), node.NotFalse)
	ignore := slices.Concat(core.FromOption(&s.line.Line, "ignore-scripts"), s.get("ignoreScripts"))
	off := s.obeys() && ignore.Surely(node.IsTrue)
	trusted := s.workspace.Root.Manifest.Get("trustedDependencies")
	inProject := s.installs() && !s.Global
	// Without a list of the project's, Bun trusts a list of its own.
	blocks := inProject && trusted.Exists() && s.version.AtLeast(trustSince) && !s.line.Has("trust")
	return func(p spec.Spec) intent.Scripts {
		approval, listed := node.Approval(trusted.Texts(), p)
		if approval == intent.ScriptsApproved && inProject {
			return approval
		}
		return node.ScriptsOffIf(off || blocks && !listed)
	}
}

func (s *settings) advise() {
	if !s.obeys() {
		return
	}
	s.Advice.ScriptsOff = core.Remedy("--ignore-scripts", s.line.All("trust")...)
	if s.version.AtLeast(delaySince) {
		s.Advice.Cutoff = core.Remedy("--minimum-release-age=", s.line.All("minimum-release-age")...)
		s.Advice.CutoffUnit = intent.Seconds
	}
}
