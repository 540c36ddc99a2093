package pnpm

import (
	"slices"
	"time"

	"curfew/internal/edit"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

const allowBuildsSince = "10.26.0" // also blockExoticSubdeps

// Native says where pnpm keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: node.VersionInUse, Workspace: node.Root, Project: projectSettings, User: userSettings,
		Used: func(s *recipe.Scene) bool { return node.Declared(s) || s.First(Manager.Delay.File) != "" },
	}
}

func general(key func(string) edit.Path, hides time.Duration) []recipe.Setting {
	age := recipe.Number(time.Minute)
	age.Hides = hides
	exceptions := recipe.Names{Globs: "10.17.0", TakesGlob: recipe.NoLeadingStar, Versions: "10.19.0"}
	return []recipe.Setting{
		{Feature: native.Delay, Key: key("minimum-release-age"), Since: delaySince, Value: age},
		{Feature: native.Delay, Key: key("minimum-release-age-strict"), IfSet: true, Value: recipe.Switch{Strict: true}},
		{Feature: native.Exemptions, Key: key("minimum-release-age-exclude"), Since: delaySince, Value: exceptions},
		{Feature: native.Scripts, Key: key("dangerously-allow-all-builds"), IfSet: true, Value: recipe.Switch{Strict: false}},
		{Feature: native.Git, Also: native.RemoteTarball, Key: key("block-exotic-subdeps"), Since: allowBuildsSince, Value: recipe.Switch{Strict: true}},
	}
}

func yamlKey(name string) edit.Path { return edit.Path{camelCase(name)} }

func projectSettings(s *recipe.Scene) []recipe.Setting {
	// A first list in the workspace's file would hide the one that package.json has.
	file := recipe.YAML(s.Path(Manager.Delay.File))
	inWorkspace := s.Peek(file, "allowBuilds").Exists() || s.Peek(file, "onlyBuiltDependencies").Exists()
	inManifest := s.Before(yamlSince) || s.Before(eleven) && !inWorkspace && s.Peek(node.Manifest(s), "pnpm", "onlyBuiltDependencies").Exists()
	listed := s.Before(allowBuildsSince)
	inNPMRC := recipe.Number(time.Minute).Written(s, recipe.NPMRC(s.Path(".npmrc")), "minimum-release-age")
	// A list of what never builds lets all else build, and pnpm refuses it beside one of approvals.
	const never = "neverBuiltDependencies"
	settings := recipe.In(file, append(general(yamlKey, inNPMRC), []recipe.Setting{
		{Feature: native.Scripts, Key: recipe.Key(never), IfSet: true, Value: recipe.Absent{}},
		{Feature: native.Scripts, Key: recipe.Key("allowBuilds"), Since: allowBuildsSince, Retired: listed || inManifest, Value: recipe.Names{Yes: true, No: false}},
		{Feature: native.Scripts, Key: recipe.Key("onlyBuiltDependencies"), Since: yamlSince, Retired: !listed || inManifest, Value: recipe.Names{}},
	}...))
	for i := range settings {
		settings[i].Refused = s.Before(yamlSince) // the file would make a workspace without packages
	}
	return append(settings, recipe.Setting{
		Feature: native.Scripts, File: node.Manifest(s), Key: recipe.Key("pnpm.onlyBuiltDependencies"), Retired: !inManifest,
		Value: recipe.Names{Required: s.Before(blockingSince)},
	}, recipe.Setting{Feature: native.Scripts, File: node.Manifest(s), Key: recipe.Key("pnpm." + never), IfSet: true, Value: recipe.Absent{}})
}

// userSettings gives a version that is unknown both files.
func userSettings(s *recipe.Scene) []recipe.Setting {
	dir := (&settings{command: &command{Call: s.Call}}).configDir()
	var old, current []recipe.Setting
	if !core.Version(s.Use.Version).AtLeast(eleven) {
		old = recipe.In(recipe.NPMRC(dir+"/rc"), general(recipe.Key, 0))
	}
	if !s.Before(eleven) {
		current = recipe.In(recipe.YAML(dir+"/config.yaml"), general(yamlKey, 0))
	}
	return slices.Concat(current, old)
}
