package managers

import (
	"cmp"
	"slices"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

func recipeOf(tool native.Tool) (*recipe.Recipe, bool) {
	for _, r := range recipes() {
		if r.Manager == tool {
			return &r, true
		}
	}
	return nil, false
}

// Tools returns the managers and the update bots whose settings can be planned.
func Tools() []native.Tool {
	var tools []native.Tool
	for _, r := range recipes() {
		tools = append(tools, r.Manager)
	}
	return tools
}

func (r Reader) scene(use native.Use, rules native.Rules) *recipe.Scene {
	dir := cmp.Or(use.Dir, r.Host.Home())
	call := r.line(nil).Call(&trace.Command{Args: trace.Texts(string(use.Tool)), Dir: trace.Text(dir), Files: r.Host.Files})
	call.Manager, call.Program = use.Tool, string(use.Tool)
	return &recipe.Scene{Call: call, Use: use, Rules: rules}
}

// Uses returns the tools that the project in dir works with. With dir "" they are
// the managers that the user has installed or set up. A tool in also needs no sign
// of its own, only a manifest that it reads.
func (r Reader) Uses(dir string, also []native.Tool) []native.Use {
	var uses []native.Use
	served := map[intent.Language]bool{}
	all := recipes()
	add := func(tool *recipe.Recipe, s *recipe.Scene) {
		uses, served[tool.Language] = append(uses, identify(tool, s)), served[tool.Language] || !tool.Bot
	}
	sceneOf := func(tool *recipe.Recipe) *recipe.Scene {
		return r.scene(native.Use{Tool: tool.Manager, Title: tool.Title, Dir: dir, Origin: native.Unknown}, native.Rules{})
	}
	for _, tool := range all {
		if s := sceneOf(&tool); isUsed(&tool, s, slices.Contains(also, tool.Manager)) {
			add(&tool, s)
		}
	}
	// A manifest that no manager has left a sign on is its language's usual manager's.
	for _, tool := range all {
		manifest := map[native.Tool]string{intent.NPM: "package.json", intent.Pip: "pyproject.toml"}[tool.Manager]
		if s := sceneOf(&tool); dir != "" && manifest != "" && !served[tool.Language] && s.First(manifest) != "" {
			add(&tool, s)
		}
	}
	return uses
}

func isUsed(tool *recipe.Recipe, s *recipe.Scene, named bool) bool {
	if s.Use.Dir == "" {
		hasFile := func(setting recipe.Setting) bool { return s.Exists(setting.File.Path) }
		// These have no file of their own, but read another manager's.
		borrows := tool.Manager == intent.Deno || tool.Manager == intent.Pipx
		installed := slices.ContainsFunc(tool.Programs, func(name string) bool { return s.Which(name) != "" })
		return !tool.Bot && s.Host.Home() != "" && (named || installed || !borrows && slices.ContainsFunc(tool.Settings(s), hasFile))
	}
	if named && tool.Manager == intent.UV && s.First("requirements.txt") != "" {
		return true
	}
	return tool.Project != nil && (s.First(tool.Lockfiles...) != "" || tool.Used(s) || named && s.First(tool.Manifests...) != "")
}

// identify finds the version of a tool, and the workspace that its project is a member of.
func identify(tool *recipe.Recipe, s *recipe.Scene) native.Use {
	use := s.Use
	if tool.Version != nil {
		if version, pin := tool.Version(s); version.Known() {
			use.Version, use.Pin, use.Origin = string(version), pin, native.Installed
		}
	}
	if use.Pin.File != "" {
		use.Origin = native.Pinned
	}
	if tool.Workspace != nil && use.Dir != "" {
		if root := tool.Workspace(s); root != use.Dir {
			use.Workspace = root
		}
	}
	return use
}

// Plan returns the edits that make tools enforce rules. It writes nothing. What no
// comment can mark as written by curfew is recorded in a file in the directory root.
func (r Reader) Plan(root string, uses []native.Use, rules native.Rules) native.Plan {
	planner := recipe.NewPlanner(r.Host, root)
	for _, use := range uses {
		tool, ok := recipeOf(use.Tool)
		if !ok {
			continue
		}
		scene, own := r.scene(use, rules), use
		planner.Add(tool, scene)
		if own.Dir = ""; use.Dir != "" && r.Host.Home() != "" {
			planner.NoteShadowed(tool, scene, r.Found(own).Delay)
		}
	}
	return planner.Plan()
}

// Found returns what a tool's own files enforce already.
func (r Reader) Found(use native.Use) native.Rules {
	tool, ok := recipeOf(use.Tool)
	if !ok {
		return native.Rules{}
	}
	return recipe.Found(tool, r.scene(use, native.Rules{}))
}
