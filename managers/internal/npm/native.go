package npm

import (
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where npm keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Used: node.Declared, Version: node.VersionInUse, Workspace: node.Root,
		Project: func(s *recipe.Scene) []recipe.Setting {
			return append(inNPMRC(s, recipe.NPMRC(s.Path(".npmrc"))), recipe.Setting{
				Feature: native.Scripts, File: node.Manifest(s), Key: recipe.Key("allowScripts"), Since: approvalsSince, Value: recipe.Names{Yes: true, No: false},
			})
		},
		User: func(s *recipe.Scene) []recipe.Setting {
			return append(inNPMRC(s, node.UserNPMRC(s)), recipe.Setting{
				Feature: native.Scripts, File: node.UserNPMRC(s), Key: recipe.Key("allow-scripts"), Since: approvalsSince, Value: recipe.Names{},
			})
		},
	}
}

func inNPMRC(s *recipe.Scene, file recipe.File) []recipe.Setting {
	const sourcesSince = "11.15.0"
	none := recipe.Switch{Strict: "none"}
	return recipe.In(file, append(delay(s, file), []recipe.Setting{
		{Feature: native.Exemptions, Key: recipe.Key("min-release-age-exclude"), Since: "11.17.0", Value: recipe.Names{Globs: recipe.Always}},
		{Feature: native.Scripts, Key: recipe.Key("strict-allow-scripts"), Since: approvalsSince, Value: recipe.Switch{Strict: true}},
		{Feature: native.Scripts, Key: recipe.Key("dangerously-allow-all-scripts"), IfSet: true, Value: recipe.Switch{Strict: false}},
		{Feature: native.Git, Key: recipe.Key("allow-git"), Since: "11.10.0", Value: none},
		{Feature: native.RemoteTarball, Key: recipe.Key("allow-remote"), Since: sourcesSince, Value: none},
		{Feature: native.LocalFile, Key: recipe.Key("allow-file"), Since: sourcesSince, Value: none},
		{Feature: native.Directory, Key: recipe.Key("allow-directory"), Since: sourcesSince, Value: none},
	}...))
}

// delay follows npm's rule that before wins over min-release-age in one file: a
// date that is old enough stays alone, and a later one goes.
func delay(s *recipe.Scene, file recipe.File) []recipe.Setting {
	date := recipe.Number(recipe.Day).Reading(core.Timestamp, looseDate)
	if before := s.Peek(file, "before"); s.Rules.Delay > 0 && date.Seconds(before, s.Now) >= s.Rules.Delay.Seconds() {
		return []recipe.Setting{{Feature: native.Delay, Key: recipe.Key("before"), Value: date}}
	}
	return []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince, Value: recipe.Number(recipe.Day)},
		{Feature: native.Delay, Key: recipe.Key("before"), IfSet: true, Retired: s.Before(delaySince), Value: recipe.Absent{}},
	}
}
