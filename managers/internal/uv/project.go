package uv

import (
	"maps"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
	"curfew/registry/spec"
)

// readScript returns the metadata of the script that the command runs or changes.
// A script that has some is a project of its own.
func (s *settings) readScript() core.Tree {
	if s.Op == intent.Run && len(s.line.Operands) > 0 && isScript(s.line) || s.Op == intent.Run && python.IsURL(s.line.Operand(0)) {
		return python.Script(s.Call, s.line.Operands[0])
	}
	if file, ok := s.line.Value("script"); ok {
		return python.Script(s.Call, file)
	}
	return core.Tree{}
}

// chooseUse says what becomes of the project's dependencies.
func (s *settings) chooseUse(r *python.Resolver) {
	isOn := func(option, variable string) bool { return s.get(option, variable, "").Surely(python.IsTrue) }
	upgrades := s.line.Values("upgrade-package")
	switch {
	case s.Op != intent.Run && s.line.Has("script") && !s.script.Exists():
		s.Project = intent.Untouched
	case s.Op == intent.Run && !s.script.Exists() && (isOn("no-project", "UV_NO_PROJECT") || isOn("no-sync", "UV_NO_SYNC")):
		s.Project = intent.Untouched
	case isOn("frozen", "UV_FROZEN") || isOn("locked", "UV_LOCKED"):
		s.Project = intent.Locked
		if s.script.Exists() && !s.Exists(s.script.File.Path+".lock") { // uv only warns
			s.Project = intent.Resolved
		}
	case s.line.Has("upgrade", "upgrade-group"):
		s.Project = intent.Updated
	case len(upgrades) > 0:
		s.Project, s.Targets = intent.Updated, slices.Concat(s.Targets, upgrades)
	}
	for _, word := range upgrades {
		if text, known := word.Known(); !known || spec.ParsePython(text).Range != "" {
			r.Want(s.Call, word)
		}
	}
	if name, ok := s.line.Value("package"); ok && s.Op == intent.Add {
		s.UnknownArguments(name)
		if dir := s.workspace.members[python.Name(name.String())]; dir != "" && !s.Command.Container {
			s.Members = []string{dir}
		}
	}
}

// useProject covers every member, extra and group, since uv locks them all.
func (s *settings) useProject(r *python.Resolver) {
	switch {
	case !s.ReadsProject():
	case s.script.Exists():
		r.WantProject(s.Call, python.Requirements(s.script.Get("dependencies")), python.ReadLock(s.Call, s.script.File.Path+".lock", python.UVLock))
	case s.workspace.root != "":
		var dependencies []python.Requirement
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(append(slices.Collect(maps.Values(s.workspace.members)), s.workspace.root)))) {
			dependencies = append(dependencies, declared(s.pyproject(dir))...)
		}
		dependencies = slices.DeleteFunc(dependencies, func(dependency python.Requirement) bool {
			return s.workspace.members[python.Name(dependency.Text)] != ""
		})
		if !s.pyproject(s.workspace.root).Get("tool", "uv", "conflicts").Exists() {
			r.Constrain(dependencies...)
		}
		lock := python.ReadLock(s.Call, s.workspace.root+"/uv.lock", python.UVLock)
		lock.Sticky = true
		r.WantProject(s.Call, dependencies, lock)
	}
}

func declared(manifest core.Tree) []python.Requirement {
	return slices.Concat(python.Declared(manifest, python.Any),
		python.Groups(manifest.Get("dependency-groups"), python.Any), python.Requirements(manifest.Get("tool", "uv", "dev-dependencies")))
}

// keepRanges follows uv add, which leaves the range of a dependency alone if it is
// named without one.
func (s *settings) keepRanges(r *python.Resolver) {
	if s.Verb == "add" && s.ReadsProject() && len(s.workspace.manifests) > 0 && !s.line.Has("script") {
		r.KeepRanges(s.line.Operands, declared(s.workspace.manifests[0]))
	}
}

// readLists reads the files that the command names, and the constraints and
// overrides of its settings.
func (s *settings) readLists(r *python.Resolver) *python.Lists {
	line, lists := s.line, r.Lists(s.Call)
	lists.Extra = func(name string) bool {
		return line.Has("all-extras") || slices.ContainsFunc(line.Values("extra"), func(extra trace.Word) bool { return python.Name(extra.String()) == name })
	}
	for _, list := range s.stored("constraint-dependencies") {
		r.Constrain(python.Requirements(list)...)
	}
	for _, list := range s.stored("override-dependencies") {
		r.Replace(python.Requirements(list)...)
	}
	lists.Constrain(python.Words(s.given("constraints", s.onlyPip("UV_CONSTRAINT"), strings.Fields))...)
	lists.Replace(python.Words(s.given("overrides", s.onlyPip("UV_OVERRIDE"), strings.Fields))...)
	lists.Install(line.Values("requirements", "with-requirements")...)
	if s.Verb == "pip sync" || s.Verb == "pip compile" {
		lists.Install(line.Operands...)
	}
	if s.pip {
		lists.Groups(line.Values("group")...)
	}
	if output, ok := line.Value("output-file"); ok && s.Verb == "pip compile" && !line.Has("upgrade", "upgrade-package") {
		lists.Spare(output)
	}
	switch {
	case line.Has("no-deps"):
	case s.Op == intent.Add:
		lists.Projects(slices.Concat(line.Operands, line.Values("editable", "from"))...)
	default:
		lists.Projects(line.Values("from", "with", "with-editable")...)
	}
	return lists
}

// onlyPip returns the name of a variable that the commands of a project do not read.
func (s *settings) onlyPip(variable string) string {
	if s.pip || s.tool {
		return variable
	}
	return ""
}

// environment returns where uv pip would leave installed versions alone.
func (s *settings) environment() python.Environment {
	if !s.pip || s.Verb == "pip compile" || s.line.Has("upgrade", "upgrade-package", "reinstall", "reinstall-package", "target", "prefix", "system") {
		return python.Environment{}
	}
	if interpreter, ok := s.line.Value("python"); ok {
		return python.EnvironmentAt(s.Call, interpreter)
	}
	if active, ok := python.Activated(s.Call); ok {
		return active
	}
	if dir := s.Nearest(s.WorkDir(), ".venv"); dir != "" {
		return python.Environment{Dir: s.Host.Join(dir, ".venv"), Virtual: true}
	}
	return python.Environment{}
}
