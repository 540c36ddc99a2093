package uv

import (
	"maps"
	"slices"

	"curfew/managers/internal/python"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// Native says where uv keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: python.VersionInUse,
		Used:      func(s *recipe.Scene) bool { return s.First("uv.toml") != "" || python.Configured(s, "build-backend") },
		Workspace: workspaceRoot,
		Project: func(s *recipe.Scene) []recipe.Setting {
			// A uv.toml hides the settings in pyproject.toml.
			if s.First("uv.toml", "pyproject.toml") == s.Path("pyproject.toml") {
				return inFile(python.ManifestIn(s), "tool.uv.", ownPackages(s))
			}
			return inFile(recipe.TOML(s.Path("uv.toml")), "", ownPackages(s))
		},
		User: func(s *recipe.Scene) []recipe.Setting { return inFile(recipe.TOML(userFile(s.Call)), "", nil) },
	}
}

func workspaceRoot(s *recipe.Scene) string {
	if found := (&settings{Call: s.Call}).findWorkspace(); s.First("pyproject.toml") != "" {
		return found.root
	}
	return ""
}

// ownPackages returns those of the workspace that are built, which no-build would otherwise stop too.
func ownPackages(s *recipe.Scene) []native.Pattern {
	reader := &settings{Call: s.Call}
	members := reader.findWorkspace().members
	if members == nil {
		members = reader.named([]string{s.WorkDir()})
	}
	var own []native.Pattern
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if manifest := reader.pyproject(members[name]); manifest.Get("build-system").Exists() || manifest.Get("tool", "uv", "package").Text() == "true" {
			own = append(own, native.Pattern{Ecosystem: spec.PyPI, Name: name})
		}
	}
	return own
}

// inFile withholds what an older uv lacks, since it rejects the whole file for one value.
func inFile(file recipe.File, prefix string, own []native.Pattern) []recipe.Setting {
	age := recipe.Words().Reading(delayFormat)
	return recipe.In(file, []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(prefix + "exclude-newer"), Since: Manager.Delay.Since, Refused: true, Relock: "uv lock", Value: age},
		{Feature: native.Delay, Key: recipe.Key(prefix + "pip.exclude-newer"), Since: Manager.Delay.Since, Refused: true, IfSet: true, Value: age},
		{Feature: native.Exemptions, Key: recipe.Key(prefix + "exclude-newer-package"), Since: "0.9.25", Refused: true, Relock: "uv lock", Value: recipe.Names{Yes: false}},
		{Feature: native.Scripts, Key: recipe.Key(prefix + "no-build"), Value: recipe.Switch{Strict: true}},
		{Feature: native.Scripts, Key: recipe.Key(prefix + "no-binary-package"), Value: recipe.Names{Own: own}},
	})
}
