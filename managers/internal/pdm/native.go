package pdm

import (
	"cmp"
	"time"

	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where PDM keeps its own protections.
func Native() recipe.Recipe {
	age := recipe.Age{
		Units: []recipe.Unit{{Size: recipe.Day, Form: "%dd"}, {Size: time.Hour, Form: "%dh"}},
		Read:  core.AnyOf(core.Timestamp, core.Duration),
	}
	return recipe.Recipe{
		Entry: Manager.Entry, Version: python.VersionInUse,
		Used: func(s *recipe.Scene) bool {
			return s.First("pdm.toml") != "" || python.Configured(s, "build", "version")
		},
		Project: func(s *recipe.Scene) []recipe.Setting {
			const table = "tool.pdm.resolution."
			age := age
			age.Hides = age.Written(s, recipe.TOML(s.Path("pdm.toml")), "strategy", "exclude-newer")
			settings := recipe.In(python.ManifestIn(s), append([]recipe.Setting{
				{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince, Value: age},
				{Feature: native.Exemptions, Key: recipe.Key(table + "exclude-newer-override"), Since: "2.29.1", Value: recipe.Names{Yes: false}},
			}, python.Wheels(table)...))
			for i := range settings {
				settings[i].Relock = "pdm lock --update-reuse" // its hash covers the whole table
			}
			return settings
		},
		User: func(s *recipe.Scene) []recipe.Setting {
			file := recipe.TOML(s.Host.Join(s.Start, cmp.Or(s.Host.Getenv("PDM_CONFIG_FILE"), userFile(s.Call))))
			return []recipe.Setting{{Feature: native.Delay, File: file, Key: recipe.Key("strategy.exclude-newer"), Since: userDelaySince, Value: age}}
		},
	}
}
