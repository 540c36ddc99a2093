package node

import (
	"strings"

	"curfew/expand/host"
	"curfew/managers/internal/core"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// Manifest returns the package.json of a scene.
func Manifest(s *recipe.Scene) recipe.File { return recipe.JSON(s.Path("package.json")) }

// Declared reports whether package.json names the scene's manager as its own.
func Declared(s *recipe.Scene) bool {
	manifest := Peek(s.Call, s.WorkDir()).Manifest
	name, _, _ := strings.Cut(manifest.Get("packageManager").Text(), "@")
	return name == string(s.Manager) || manifest.Get("devEngines", "packageManager", "name").Text() == string(s.Manager)
}

// VersionInUse is [Version] with the place that pins it, if one does.
func VersionInUse(s *recipe.Scene) (core.Version, native.Place) { return WithPin(s, Version(s.Call)) }

// WithPin returns a version, and the packageManager field if that is what names it.
func WithPin(s *recipe.Scene, version core.Version) (core.Version, native.Place) {
	if version.Known() && version == Pinned(s.Call) {
		for dir := range host.Upward(s.WorkDir()) {
			file := recipe.JSON(s.Host.Join(dir, "package.json"))
			if field := s.Peek(file, "packageManager"); field.Exists() {
				return version, native.Place{File: file.Path, Line: field.Line}
			}
		}
	}
	return version, native.Place{}
}

// Root returns the root of the workspace that holds the scene's package, by
// package.json or by pnpm's file.
func Root(s *recipe.Scene) string {
	if dir := s.Nearest(s.WorkDir(), "pnpm-workspace.yaml"); dir != "" && dir != s.WorkDir() {
		members := s.YAML(s.Manifest(s.Host.Join(dir, "pnpm-workspace.yaml"))).Get("packages").Texts()
		if (Workspace{Patterns: members}).covers(relative(dir, s.WorkDir())) {
			return dir
		}
	}
	return WorkspaceOf(s.Call, Peek(s.Call, s.WorkDir())).Root.Dir
}

// UserNPMRC returns the user's own .npmrc.
func UserNPMRC(s *recipe.Scene) recipe.File {
	for _, moved := range NPMVariable(s.Call, "userconfig") {
		return recipe.NPMRC(s.Resolve(s.ExpandHome(moved.Word)).String())
	}
	return recipe.NPMRC(s.Home(".npmrc"))
}
