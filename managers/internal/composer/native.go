package composer

import (
	"time"

	"curfew/managers/internal/core"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where Composer keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry,
		Used:  func(s *recipe.Scene) bool { return s.First(Manager.Delay.File) != "" },
		Version: func(s *recipe.Scene) (core.Version, native.Place) {
			return (&command{Call: s.Call}).installed(), native.Place{}
		},
		Project: func(s *recipe.Scene) []recipe.Setting { return inFile(recipe.JSON(s.Path(Manager.Delay.File))) },
		User: func(s *recipe.Scene) []recipe.Setting {
			file := recipe.JSON((&command{Call: s.Call}).home() + "/config.json")
			file.Manifest = false
			return inFile(file)
		},
	}
}

func inFile(file recipe.File) []recipe.Setting {
	return recipe.In(file, []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince,
			Value: recipe.Words().Reading(core.Count(time.Second), core.Duration, recipe.Months)},
		{Feature: native.Delay, Key: recipe.Key("config.policy.cooldown.block"), IfSet: true, Value: recipe.Switch{Strict: true}},
		{Feature: native.Exemptions, Key: recipe.Key("config.policy.cooldown.ignore"), Since: delaySince,
			Value: recipe.Names{Yes: "Excepted by the curfew policy", OrList: true, Globs: recipe.Always}},
		{Feature: native.Scripts, Key: recipe.Key("config.allow-plugins"), Since: pluginsSince,
			Value: recipe.Names{Yes: true, No: false, Globs: recipe.Always}},
	})
}
