package pip

import (
	"slices"

	"curfew/expand/host"
	"curfew/internal/edit"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where pip keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, User: UserSettings,
		Used: func(s *recipe.Scene) bool { return s.First("requirements.txt") != "" },
		Version: func(s *recipe.Scene) (core.Version, native.Place) {
			return python.EnvironmentOf(s.Call).Version(s.Call, "pip"), native.Place{}
		},
		Project: func(s *recipe.Scene) []recipe.Setting {
			return recipe.In(recipe.File{Path: s.Path("requirements.txt"), Parse: edit.ParseRequirements, Manifest: true}, python.Wheels("--"))
		},
	}
}

// UserSettings returns the settings in the user's own file, which every pip reads.
func UserSettings(s *recipe.Scene) []recipe.Setting {
	paths := (&settings{Call: s.Call}).userFiles(fileName(s.Call))
	path := paths[0]
	if named := s.Host.Join(s.Start, s.Host.Getenv("PIP_CONFIG_FILE")); s.Files().Kind(named) == host.File {
		path = named // pip then reads none of the user's
	}
	age := recipe.Age{Units: []recipe.Unit{{Size: recipe.Day, Form: "P%dD"}}, Read: delayFormat}
	age.Hides = age.Written(s, recipe.File{Path: paths[1], Parse: edit.ParseINI}, "global", Manager.Delay.Key)
	// One version knows the setting, and fails on anything but a date.
	fails := core.Version(s.Use.Version).AtLeast(cutoffSince)
	return recipe.In(recipe.File{Path: path, Parse: edit.ParseINI}, slices.Concat([]recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key("global." + Manager.Delay.Key), Since: delaySince, Refused: fails, Value: age},
		{Feature: native.Delay, Key: recipe.Key("install." + Manager.Delay.Key), Since: delaySince, Refused: fails, IfSet: true, Value: age},
	}, python.Wheels("global.")))
}
