package deno

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/internal/edit"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// Native says where Deno keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Workspace: workspaceRoot, Project: projectSettings,
		Used:    func(s *recipe.Scene) bool { return s.First("deno.json", "deno.jsonc") != "" },
		Version: func(s *recipe.Scene) (core.Version, native.Place) { return node.Installed(s.Call), native.Place{} },
		User: func(s *recipe.Scene) []recipe.Setting {
			return []recipe.Setting{{
				Feature: native.Delay, File: node.UserNPMRC(s), Key: recipe.Key("min-release-age"), Since: defaultDelaySince, Value: recipe.Number(recipe.Day),
			}}
		},
	}
}

func workspaceRoot(s *recipe.Scene) string {
	if configs := parse(s.Call).configs(); len(configs) > 0 {
		root := configs[len(configs)-1]
		members := node.Workspace{
			Root:     node.Package{Dir: host.Parent(root.File.Path)},
			Patterns: slices.Concat(root.Get("workspace").Texts(), root.Get("workspace", "members").Texts()),
		}
		if slices.Contains(members.Dirs(s.Call), s.WorkDir()) {
			return members.Root.Dir
		}
	}
	return node.Root(s)
}

func projectSettings(s *recipe.Scene) []recipe.Setting {
	file := recipe.JSON(cmp.Or(s.First("deno.json", "deno.jsonc"), s.Path("deno.json")))
	age := recipe.Number(time.Minute).Reading(core.Count(time.Minute), core.ISODuration, core.Timestamp)
	age.Hides = recipe.Number(recipe.Day).Written(s, recipe.NPMRC(s.Path(".npmrc")), "min-release-age")
	endsInStar := func(pattern string) bool { return strings.Index(pattern, "*") == len(pattern)-1 }
	scripts := recipe.Names{Prefixed: true, Ecosystems: []spec.Ecosystem{spec.NPM}}
	denials := scripts
	denials.Denials = true
	// A plain list has no place for denials, which only silence a warning.
	plain := s.Peek(file, "allowScripts")
	return recipe.In(file, []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key("minimumDependencyAge.age"), Short: true, Since: delaySince, Value: age},
		{Feature: native.Exemptions, Key: recipe.Key("minimumDependencyAge.exclude"), Since: delaySince,
			Value: exceptions{recipe.Names{Prefixed: true, Globs: "2.9.6", TakesGlob: endsInStar}}},
		{Feature: native.Scripts, Key: recipe.Key("allowScripts.deny"), Since: delaySince, Retired: plain.Kind == edit.List || plain.Text == "false", Value: denials},
		{Feature: native.Scripts, Key: recipe.Key("allowScripts.allow"), Short: true, Since: delaySince, Value: scripts},
	})
}

// exceptions stand in a table, into which a delay that stood alone must first move.
type exceptions struct{ recipe.Names }

func (e exceptions) Plan(s *recipe.Step) {
	s.Edit(func(doc *edit.Document) error {
		alone := doc.Get(s.Key[0])
		if alone.Kind != edit.Scalar || !e.Wanted(s) {
			return nil
		}
		var age any = alone.Text
		if minutes, err := strconv.ParseUint(alone.Text, 10, 64); err == nil {
			age = minutes
		}
		return doc.Set(s.Key[:1], map[string]any{"age": age})
	})
	e.Names.Plan(s)
}
