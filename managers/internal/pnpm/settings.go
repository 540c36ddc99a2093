package pnpm

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// The versions of pnpm from which something holds.
const (
	blockingSince = "10.0.0"  // no unapproved script runs
	yamlSince     = "10.6.0"  // pnpm-workspace.yaml holds settings
	delaySince    = "10.16.0" // minimumReleaseAge
	// From version 11 on, .npmrc holds only registries and credentials, variables
	// start with pnpm_config_, and there is a default delay.
	eleven       = "11.0.0"
	defaultDelay = "1440"
)

type settings struct {
	*command
	version   core.Version
	workspace node.Workspace
	yaml      core.Tree // pnpm-workspace.yaml
	user      core.Tree // config.yaml
	own       node.RCs  // the .npmrc files of the project
	shared    node.RCs  // those of the user and the machine
}

func (cmd *command) workspaceDir() string {
	if cmd.line.Has("ignore-workspace") {
		return ""
	}
	return cmd.Nearest(cmd.WorkDir(), "pnpm-workspace.yaml")
}

func (cmd *command) workspaceFile() core.Tree {
	dir := cmd.workspaceDir()
	if dir == "" {
		return core.Tree{}
	}
	return cmd.YAML(cmd.Settings(cmd.Host.Join(dir, "pnpm-workspace.yaml"), intent.Project))
}

func (cmd *command) workspace() node.Workspace { return cmd.workspaceIn(cmd.workspaceFile()) }

func (cmd *command) workspaceIn(file core.Tree) node.Workspace {
	if dir := cmd.workspaceDir(); dir != "" {
		return node.Workspace{Root: node.At(cmd.Call, dir), Patterns: file.Get("packages").Texts()}
	}
	return node.Workspace{Root: node.Nearest(cmd.Call, "package.json", "node_modules")}
}

func (cmd *command) settings() *settings {
	s := &settings{command: cmd, version: node.Version(cmd.Call), yaml: cmd.workspaceFile()}
	s.workspace = cmd.workspaceIn(s.yaml)
	nearest := cmp.Or(cmd.Nearest(cmd.WorkDir(), "package.json", "node_modules", "pnpm-workspace.yaml"), cmd.WorkDir())
	s.own = node.ProjectRCs(cmd.Call, nearest, s.workspace.Root.Dir)
	if dir := s.configDir(); dir != "" {
		s.user = cmd.YAML(cmd.Settings(dir+"/config.yaml", intent.User))
		for _, name := range [...]string{"/auth.ini", "/rc"} {
			s.shared = append(s.shared, node.ParseRC(cmd.Call, cmd.Settings(dir+name, intent.User)))
		}
	}
	moved := slices.Concat(s.overrides("npmrc-auth-file"), s.overrides("userconfig"))
	s.shared = slices.Concat(s.shared, node.UserRCs(cmd.Call, moved), node.GlobalRCs(cmd.Call, s.overrides("globalconfig"), nil))
	return s
}

func (s *settings) configDir() string {
	switch {
	case s.Host.Getenv("XDG_CONFIG_HOME") != "":
	case s.Host.OS == "darwin":
		return s.Home("Library/Preferences/pnpm")
	case s.Host.Windows():
		return s.Home("AppData/Local/pnpm/config")
	}
	return s.ConfigHome("pnpm")
}

// uses returns the options for a setting: --a-b, --aB, --config.a-b or --config.aB.
func (cmd *command) uses(keys ...string) []argv.Option {
	var names []string
	for _, key := range keys {
		names = append(names, key, camelCase(key), "config."+key, "config."+camelCase(key))
	}
	return cmd.line.All(names...)
}

func (cmd *command) option(keys ...string) core.Values {
	if uses := cmd.uses(keys...); len(uses) > 0 {
		return core.Values{core.OptionValue(uses[len(uses)-1])}
	}
	return nil
}

func camelCase(key string) string {
	words := strings.Split(key, "-")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
	}
	return strings.Join(words, "")
}

// oneCase is how pnpm spells its variables: all in lower or all in upper case.
func oneCase(written, name string) bool { return written == name || written == strings.ToUpper(name) }

func (s *settings) variables(key string) core.Values {
	own := node.WithoutEmpty(s.Variable("pnpm_config_"+strings.ReplaceAll(key, "-", "_"), oneCase))
	return slices.Concat(
		own.UncertainUnless(s.version.AtLeast(eleven)),
		node.NPMVariable(s.Call, key).UncertainUnless(s.version.Before(eleven)),
	)
}

func (s *settings) overrides(key string) core.Values {
	return slices.Concat(s.option(key), s.variables(key))
}

// inProject reports whether the project's files are sure to count. They differ
// between versions in what they mean for dlx and for a global command.
func (s *settings) inProject() bool { return !s.Global && s.Op != intent.Exec && s.Op != intent.Create }

// get returns a setting other than a registry.
func (s *settings) get(key string) core.Values {
	old := s.version.Before(eleven)
	return slices.Concat(
		s.overrides(key),
		s.yaml.Get(camelCase(key)).Values().UncertainUnless(s.inProject() && s.version.AtLeast(yamlSince)),
		s.own.Values(key).UncertainUnless(s.inProject() && old),
		s.user.Get(camelCase(key)).Values().UncertainUnless(s.version.AtLeast(eleven)),
		s.shared.Values(key).UncertainUnless(old),
	)
}

func (s *settings) list(key string) core.Values {
	var values core.Values
	for _, option := range s.uses(key) {
		values = append(values, core.OptionValue(option))
	}
	return slices.Concat(values, s.variables(key), node.Listed(s.yaml.Get(camelCase(key))), s.own.List(key),
		node.Listed(s.user.Get(camelCase(key))), s.shared.List(key))
}

func (s *settings) registry(scope string) core.Values {
	key := strings.TrimPrefix(scope+":registry", ":")
	inYAML := func(file core.Tree) core.Values {
		values := slices.Concat(file.Get("registries", cmp.Or(scope, "default")).Values(), file.Get(key).Values())
		return node.Filled(s.Call, values).UncertainUnless(s.version.AtLeast(eleven))
	}
	loaded := node.InEnvFiles(s.Call, s.line.Values("env-file"), "pnpm_config_"+key)
	return slices.Concat(s.overrides(key), loaded, inYAML(s.yaml), s.own.Values(key), inYAML(s.user), s.shared.Values(key))
}

func (s *settings) fetch() *node.Fetch {
	s.OverrideIf(intent.Delay, s.overrides("minimum-release-age-strict"), node.NotTrue)
	return &node.Fetch{
		Call:     s.Call,
		Registry: s.registry,
		Tags:     s.overrides("tag").Uncertain(),
		Before:   s.cutoff(),
		Exempt:   node.Names(s.Call, intent.Exemption, s.list("minimum-release-age-exclude")),
		Scripts:  s.scripts(),
	}
}

func (s *settings) cutoff() time.Time {
	values := s.get("minimum-release-age")
	if s.version.AtLeast(eleven) {
		values = append(values, core.Value{Word: trace.Text(defaultDelay), Final: true})
	}
	cutoff := s.Delay(values, core.Count(time.Minute))
	if !s.obeysDelay() {
		return time.Time{}
	}
	return cutoff
}

func (s *settings) obeysDelay() bool {
	const forDlxSince = "10.18.0"
	return s.version.AtLeast(forDlxSince) || s.version.AtLeast(delaySince) && s.Op != intent.Exec && s.Op != intent.Create
}

func (s *settings) scripts() func(spec.Spec) intent.Scripts {
	ignore, all := s.get("ignore-scripts"), s.get("dangerously-allow-all-builds")
	s.OverrideIf(intent.ScriptsOn, ignore, node.NotTrue)
	s.OverrideIf(intent.ScriptsOn, all, node.NotFalse)
	var flagged core.Values
	for _, option := range s.uses("allow-build", "only-built-dependencies") {
		flagged = append(flagged, core.OptionValue(option))
	}
	flagged = slices.Concat(flagged, s.own.List("only-built-dependencies"), s.shared.List("only-built-dependencies"))
	allowed := slices.Concat(node.Names(s.Call, intent.ScriptsOn, flagged), node.Allowed(s.user.Get("allowBuilds")))

	// A list of what never builds lets all else build, as does a list in another file.
	blocks := s.inProject() && s.version.AtLeast(blockingSince) && !all.Maybe(node.NotFalse) &&
		len(s.list("never-built-dependencies"))+len(s.list("only-built-dependencies-file")) == 0
	var approved []string
	for _, table := range []core.Tree{s.yaml, s.workspace.Root.Manifest.Get("pnpm")} {
		approved = slices.Concat(approved, table.Get("onlyBuiltDependencies").Texts(), node.Allowed(table.Get("allowBuilds")))
		blocks = blocks && !table.Get("neverBuiltDependencies").Exists() && !table.Get("onlyBuiltDependenciesFile").Exists()
	}
	return func(p spec.Spec) intent.Scripts {
		approval, listed := node.Approval(approved, p)
		if approval == intent.ScriptsApproved && s.inProject() {
			return approval
		}
		return node.ScriptsOffIf(ignore.Surely(node.IsTrue) || blocks && !listed && !node.Matches(allowed, p.Name))
	}
}

// fromCatalog gives name@catalog: the range that the workspace's catalog has for it.
func (s *settings) fromCatalog(want node.Want) node.Want {
	text, _ := want.Word.Known()
	if name, catalog, ok := strings.Cut(text, "@catalog:"); ok {
		want.Spec = name + "@" + node.InCatalog([]core.Tree{s.yaml}, name, "catalog:"+catalog)
	}
	return want
}

func (s *settings) project() node.Project {
	manifest := s.workspace.Root.Manifest
	project := node.Project{
		Workspace: s.workspace, Catalogs: []core.Tree{s.yaml}, Latest: s.line.Has("latest"),
		Overrides:    []core.Tree{s.yaml.Get("overrides"), manifest.Get("pnpm", "overrides"), manifest.Get("resolutions")},
		Peers:        !s.get("auto-install-peers").Surely(node.IsFalse),
		LinksMembers: s.get("link-workspace-packages").Maybe(node.NotFalse) || s.version.Before("9.0.0"),
	}
	if s.ReadsProject() {
		project.Targets, project.NoPeers = s.selected(), !project.Peers
	}
	if !s.get("lockfile").Maybe(node.NotTrue) {
		project.Lockfiles = []string{"pnpm-lock.yaml"}
	}
	return project
}

func (s *settings) advise() {
	scriptsOff := "--ignore-scripts"
	if s.Op == intent.Exec || s.Op == intent.Create {
		scriptsOff = "--config.ignore-scripts=true" // dlx has no such option of its own
		if s.Program == "pnpm" || s.Program == "pn" {
			s.Advice.At = s.From
		}
	}
	s.Advice.ScriptsOff = core.Remedy(scriptsOff, s.uses("ignore-scripts")...)
	if s.obeysDelay() {
		s.Advice.Cutoff = core.Remedy("--config.minimum-release-age=", s.uses("minimum-release-age")...)
		s.Advice.CutoffUnit = intent.Minutes
	}
}
