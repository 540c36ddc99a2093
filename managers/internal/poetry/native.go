package poetry

import (
	"curfew/managers/internal/python"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where Poetry keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: python.VersionInUse,
		Used:    func(s *recipe.Scene) bool { return s.First(Manager.Delay.File) != "" || python.Configured(s) },
		Project: func(s *recipe.Scene) []recipe.Setting { return inFile(s.Path(Manager.Delay.File)) },
		User: func(s *recipe.Scene) []recipe.Setting {
			if dir := s.Host.Getenv("POETRY_CONFIG_DIR"); dir != "" {
				return inFile(s.Host.Join(s.Start, dir+"/config.toml"))
			}
			return inFile(userFile(s.Call))
		},
	}
}

func inFile(path string) []recipe.Setting {
	wheels := python.Wheels("installer.")
	wheels[0].Since = "2.0.0"
	return recipe.In(recipe.TOML(path), append([]recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince, Value: recipe.Number(recipe.Day)},
		{Feature: native.Exemptions, Key: recipe.Key("solver.min-release-age-exclude"), Since: delaySince, Value: recipe.Names{}},
	}, wheels...))
}
