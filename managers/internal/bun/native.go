package bun

import (
	"time"

	"curfew/managers/internal/node"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where Bun keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: node.VersionInUse, Workspace: node.Root,
		Used: func(s *recipe.Scene) bool { return node.Declared(s) || s.First(Manager.Delay.File) != "" },
		Project: func(s *recipe.Scene) []recipe.Setting {
			return append(inBunfig(s.Path(Manager.Delay.File)), recipe.Setting{
				Feature: native.Scripts, File: node.Manifest(s), Key: recipe.Key("trustedDependencies"), Since: trustSince, Value: recipe.Names{Required: true},
			})
		},
		User: func(s *recipe.Scene) []recipe.Setting {
			if s.Host.Getenv("XDG_CONFIG_HOME") != "" {
				return inBunfig(s.ConfigHome(".bunfig.toml"))
			}
			return inBunfig(s.Home(".bunfig.toml"))
		},
	}
}

func inBunfig(path string) []recipe.Setting {
	return recipe.In(recipe.TOML(path), []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince, Value: recipe.Number(time.Second)},
		{Feature: native.Exemptions, Key: recipe.Key("install.minimumReleaseAgeExcludes"), Since: delaySince, Value: recipe.Names{}},
	})
}
