package pipenv

import (
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where Pipenv keeps its own protection.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: python.VersionInUse,
		Used: func(s *recipe.Scene) bool { return s.First(Manager.Delay.File) != "" },
		Project: func(s *recipe.Scene) []recipe.Setting {
			return []recipe.Setting{{
				Feature: native.Delay, File: recipe.TOMLManifest(s.Path(Manager.Delay.File)), Key: recipe.Key(Manager.Delay.Key), Since: delaySince,
				Value: recipe.Age{Units: []recipe.Unit{{Size: recipe.Day, Form: "%dd"}}, Read: core.Duration},
			}}
		},
	}
}
