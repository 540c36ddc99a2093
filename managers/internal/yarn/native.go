package yarn

import (
	"strings"
	"time"

	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Native says where Yarn keeps its own protections.
func Native() recipe.Recipe {
	return recipe.Recipe{
		Entry: Manager.Entry, Version: projectVersion, Workspace: node.Root,
		Used: func(s *recipe.Scene) bool { return node.Declared(s) || s.First(Manager.Delay.File) != "" },
		Project: func(s *recipe.Scene) []recipe.Setting {
			settings := append(inYarnrc(s.Path(Manager.Delay.File)), recipe.Setting{
				Feature: native.Scripts, File: node.Manifest(s), Key: recipe.Key("dependenciesMeta"), Since: berrySince, Relock: "yarn install",
				Value: recipe.Names{Yes: true, No: false, Field: "built"},
			})
			for i := range settings {
				settings[i].Refused = true // Yarn stops at a setting of the project's that it does not know
			}
			return settings
		},
		User: func(s *recipe.Scene) []recipe.Setting { return inYarnrc(s.Home(Manager.Delay.File)) },
	}
}

func inYarnrc(path string) []recipe.Setting {
	return recipe.In(recipe.YAML(path), []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key(Manager.Delay.Key), Since: delaySince, Value: recipe.Number(time.Minute).Reading(duration)},
		{Feature: native.Exemptions, Key: recipe.Key("npmPreapprovedPackages"), Since: delaySince, Value: recipe.Names{Globs: recipe.Always, Versions: recipe.Always}},
		{Feature: native.Scripts, Key: recipe.Key("enableScripts"), Since: berrySince, Value: recipe.Switch{Strict: false}},
		{Feature: native.Git, Key: recipe.Key("approvedGitRepositories"), Since: "4.14.0", Value: recipe.Nothing{}},
	})
}

// projectVersion goes by the lockfile where nothing pins a version, since that
// tells Yarn 1 from the later ones better than the Yarn on one machine does.
func projectVersion(s *recipe.Scene) (core.Version, native.Place) {
	version, pin := node.WithPin(s, parse(s.Call).settings().version)
	file := recipe.YAML(s.Path(Manager.Delay.File))
	if path := s.Peek(file, "yarnPath"); version.Known() && strings.Contains(path.Text, string(version)) {
		pin = native.Place{File: file.Path, Line: path.Line}
	}
	const maxLock = 64 << 20
	lock, _ := s.Files().ReadText(s.Path("yarn.lock"), maxLock)
	switch {
	case pin.File != "":
	case !version.Before(berrySince) && strings.Contains(lock, "# yarn lockfile v1"):
		return "1", native.Place{File: s.Path("yarn.lock")}
	case version.Before(berrySince) && strings.Contains(lock, "__metadata:"):
		return "", native.Place{}
	}
	return version, pin
}
