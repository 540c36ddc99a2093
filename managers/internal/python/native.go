package python

import (
	"slices"
	"strings"

	"curfew/managers/internal/core"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// VersionInUse is [Installed] for a recipe.
func VersionInUse(s *recipe.Scene) (core.Version, native.Place) {
	return Installed(s.Call), native.Place{}
}

// ManifestIn returns the pyproject.toml of a scene.
func ManifestIn(s *recipe.Scene) recipe.File { return recipe.TOMLManifest(s.Path("pyproject.toml")) }

// Configured reports whether pyproject.toml has a table for the scene's manager.
// One that holds only the keys of the manager's build backend says nothing of who installs.
func Configured(s *recipe.Scene, backendKeys ...string) bool {
	manifest := s.TOML(s.Manifest(ManifestIn(s).Path))
	if !manifest.Exists() { // a fault in the file must not hide whose it is
		return strings.Contains(manifest.File.Text, "[tool."+string(s.Manager))
	}
	table := manifest.Get("tool", string(s.Manager))
	keys := table.Keys()
	return table.Exists() && (len(keys) == 0 || slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(backendKeys, key) }))
}

// Wheels returns pip's pair of settings under a prefix: only wheels, but for the
// packages that may be built. A build is Python's install script.
func Wheels(prefix string) []recipe.Setting {
	return []recipe.Setting{
		{Feature: native.Scripts, Key: recipe.Key(prefix + "only-binary"), Value: recipe.Everything{}},
		{Feature: native.Scripts, Key: recipe.Key(prefix + "no-binary"), Value: recipe.Names{}},
	}
}
