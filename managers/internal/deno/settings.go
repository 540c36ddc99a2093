package deno

import (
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

// The versions of Deno from which something holds.
const (
	delaySince        = "2.6.0"
	defaultDelaySince = "2.9.0" // also npm's min-release-age
	defaultDelay      = "1440"
)

type settings struct {
	*command
	version core.Version
	files   []core.Tree // the nearest deno.json, then that of its workspace
	npmrcs  node.RCs
}

// configs reads the nearest deno.json and the nearest above it that has a workspace.
func (cmd *command) configs() []core.Tree {
	if path, _ := cmd.config.Known(); path != "" {
		return []core.Tree{cmd.JSONC(cmd.Manifest(path))}
	}
	var configs []core.Tree
	for dir := range host.Upward(cmd.WorkDir()) {
		file := cmd.configIn(dir)
		if !file.Found() || cmd.line.Has("no-config") {
			continue
		}
		config := cmd.JSONC(file)
		if config.Get("workspace").Exists() {
			return append(configs, config)
		} else if len(configs) == 0 {
			configs = append(configs, config)
		}
	}
	return configs
}

func (cmd *command) configIn(dir string) core.File {
	if file := cmd.Manifest(cmd.Host.Join(dir, "deno.json")); file.Found() {
		return file
	}
	return cmd.Manifest(cmd.Host.Join(dir, "deno.jsonc"))
}

func (cmd *command) settings() *settings {
	s := &settings{command: cmd, version: node.Installed(cmd.Call), files: cmd.configs()}
	dirs := []string{cmd.Nearest(cmd.WorkDir(), "deno.json", "deno.jsonc", "package.json"), cmd.WorkDir()}
	for _, file := range s.files {
		dirs = append(dirs, host.Parent(file.File.Path))
	}
	s.npmrcs = append(node.ProjectRCs(cmd.Call, dirs...), node.UserRCs(cmd.Call, nil)...)
	return s
}

// root returns the file whose settings count for the project.
func (s *settings) root() core.Tree {
	if len(s.files) == 0 {
		return core.Tree{}
	}
	return s.files[len(s.files)-1]
}

func (s *settings) inProject() bool { return !s.Global && s.Verb != "x" && s.Op != intent.Create }

// imported returns the spec that the import map has for a name, or "".
func (s *settings) imported(name string) string {
	for _, file := range s.files {
		if target := file.Get("imports", name).Text(); hasPrefix(trace.Text(target)) {
			return target
		}
	}
	return ""
}

func (s *settings) registry(scope string) core.Values {
	var files []trace.Word
	for _, option := range s.line.All("env-file") {
		if !option.HasValue {
			option.Value = trace.Text(".env")
		}
		files = append(files, option.Value)
	}
	switch scope {
	case "@jsr":
		return slices.Concat(node.WithoutEmpty(s.Variable("JSR_URL", core.Exact)), node.InEnvFiles(s.Call, files, "JSR_URL"))
	case "":
		// Versions differ in whether the variable or .npmrc wins.
		inRC := s.npmrcs.Values("registry")
		variable := node.NPMVariable(s.Call, "registry").UncertainUnless(len(inRC) == 0)
		return slices.Concat(variable, node.InEnvFiles(s.Call, files, "NPM_CONFIG_REGISTRY"), inRC)
	default:
		return s.npmrcs.Values(scope + ":registry")
	}
}

func (s *settings) fetch() *node.Fetch {
	return &node.Fetch{
		Call:     s.Call,
		Registry: s.registry,
		Before:   s.cutoff(),
		Exempt:   s.root().Get("minimumDependencyAge", "exclude").Texts(),
		Scripts:  s.scripts(),
		Parse:    spec.ParseDeno,
	}
}

func (s *settings) project() node.Project {
	if !s.ReadsProject() {
		return node.Project{}
	}
	workspace := node.WorkspaceOf(s.Call, node.Nearest(s.Call, "deno.json", "deno.jsonc", "package.json"))
	root := s.root()
	configs := slices.Clone(s.files)
	if root.Exists() && (root.Get("workspace").Exists() || s.Host.Within(workspace.Root.Dir, root.File.Path) && len(workspace.Patterns) == 0) {
		workspace.Root = node.At(s.Call, host.Parent(root.File.Path))
		workspace.Patterns = slices.Concat(workspace.Patterns, root.Get("workspace").Texts(), root.Get("workspace", "members").Texts())
	}
	for _, dir := range workspace.Dirs(s.Call) {
		configs = append(configs, s.JSONC(s.configIn(dir)))
	}
	project := node.Project{
		Workspace: workspace, LinksMembers: true, Latest: s.line.Has("latest"),
		Catalogs: []core.Tree{root, workspace.Root.Manifest}, Overrides: []core.Tree{workspace.Root.Manifest.Get("overrides")},
	}
	for _, config := range configs {
		project.Imports = append(project.Imports, s.imports(config, configs)...)
	}
	if !s.line.Has("no-lock") && root.Get("lock").Text() != "false" {
		project.Lockfiles = []string{"deno.lock"}
	}
	return project
}

// imports returns the packages of an import map, less the members of the workspace.
func (s *settings) imports(config core.Tree, members []core.Tree) []node.Dependency {
	if file := config.Get("importMap").Text(); file != "" && !config.Get("imports").Exists() {
		config = s.JSONC(s.Manifest(s.Host.Join(host.Parent(config.File.Path), file)))
	}
	tables := []core.Tree{config.Get("imports")}
	for _, scope := range config.Get("scopes").Keys() {
		tables = append(tables, config.Get("scopes", scope))
	}
	var dependencies []node.Dependency
	for _, table := range tables {
		for _, key := range table.Keys() {
			value := table.Get(key).Text()
			own := func(member core.Tree) bool {
				return member.Get("name").Text() == node.NameOf(value) && strings.HasPrefix(value, "jsr:")
			}
			if hasPrefix(trace.Text(value)) && !slices.ContainsFunc(members, own) {
				value = strings.Replace(value, ":/", ":", 1)
				dependencies = append(dependencies, node.Dependency{Value: value, File: config.File.Path, Dir: host.Parent(config.File.Path)})
			}
		}
	}
	return dependencies
}

// cutoff counts the option in any version, since one that lacks it refuses it.
func (s *settings) cutoff() time.Time {
	age := s.root().Get("minimumDependencyAge")
	if len(age.Keys()) > 0 {
		age = age.Get("age")
	}
	const npmKey = "min-release-age"
	recent := s.version.AtLeast(defaultDelaySince)
	values := slices.Concat(
		core.FromOption(&s.line.Line, "min-dep-age"),
		age.Values().UncertainUnless(s.inProject() && s.version.AtLeast(delaySince)),
		node.NPMVariable(s.Call, npmKey).Uncertain(),
	)
	// Of the project's files, it is not sure which are read.
	for _, value := range s.npmrcs.Values(npmKey) {
		value.Final = recent && s.inProject() && value.Setting.Level == intent.User
		values = append(values, value)
	}
	if recent {
		values = append(values, core.Value{Word: trace.Text(defaultDelay), Final: true})
	}
	return s.DelayBy(values, func(value core.Value) core.DelayFormat {
		if strings.Contains(strings.ToLower(value.Setting.Name), "release") {
			return core.Count(24 * time.Hour)
		}
		return core.AnyOf(core.Count(time.Minute), core.ISODuration, core.Timestamp)
	})
}

// scripts follows Deno's rule that only what is allowed runs. deno x and a starter
// kit allow everything once the user agrees.
func (s *settings) scripts() func(spec.Spec) intent.Scripts {
	var allowed []string
	for _, option := range s.line.All("allow-scripts") {
		if option.HasValue {
			allowed = append(allowed, node.Names(s.Call, intent.ScriptsOn, core.Values{core.OptionValue(option)})...)
		} else {
			s.Override(intent.Override{Kind: intent.ScriptsOn, Setting: core.OptionValue(option).Setting})
			allowed = append(allowed, "*")
		}
	}
	list := s.root().Get("allowScripts")
	approved := append(list.Texts(), list.Get("allow").Texts()...)
	ignore, ignored := s.line.Last("ignore-scripts")
	all := list.Text() == "true" || list.Get("allow").Text() == "true" ||
		s.Op == intent.Create || s.Verb == "x" && (!ignored || ignore.HasValue)
	return func(p spec.Spec) intent.Scripts {
		approval, listed := node.Approval(approved, p)
		if approval == intent.ScriptsApproved && s.inProject() {
			return approval
		}
		return node.ScriptsOffIf(!all && !listed && !node.Matches(allowed, p.Name))
	}
}
