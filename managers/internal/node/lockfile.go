package node

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/lockfile"
	"curfew/registry/spec"
)

// Lockfile reads all of a JavaScript manager's lockfile.
func Lockfile(c *core.Call, file core.File) intent.Lockfile {
	name, dir := path.Base(file.Path), host.Parent(file.Path)
	entries, err := lockfile.ParseAll(name, file.Text)
	if err != nil {
		return intent.Lockfile{Problem: err.Error()}
	}
	lock := intent.Lockfile{Chain: func(i int) []string {
		manifest := Peek(c, dir).Manifest
		return lockfile.Chain(entries, i, func(p spec.Package) bool {
			return manifest.Get("dependencies", p.Name).Exists() || manifest.Get("devDependencies", p.Name).Exists()
		})
	}}
	var installed map[string]bool
	if !tellsScripts(name, file.Text, entries) {
		installed = installedScripts(c, dir)
		lock.HidesScripts = len(installed) == 0 && slices.ContainsFunc(entries, func(e lockfile.Entry) bool { return e.Source == "" })
	}
	lines := core.LinesOf(file.Text)
	for _, entry := range entries {
		kind := entry.Kind()
		lock.Packages = append(lock.Packages, intent.LockEntry{
			Pin: intent.Pin{Package: entry.Package, Version: entry.Version}, Line: lines.At(entry.Offset), Source: kind,
			RunsCode: kind != spec.Workspace && (entry.Scripts || installed[entry.Name+"@"+entry.Version]),
		})
	}
	return lock
}

// tellsScripts reports whether a lockfile marks the packages that have install scripts.
func tellsScripts(name, text string, entries []lockfile.Entry) bool {
	return slices.ContainsFunc(entries, func(e lockfile.Entry) bool { return e.Scripts }) ||
		strings.HasSuffix(name, ".json") && strings.Contains(text, `"node_modules/`) ||
		name == "deno.lock" && strings.Contains(text, `"version": "5"`)
}

// installedScripts says for each name@version under node_modules whether it has install scripts.
func installedScripts(c *core.Call, dir string) map[string]bool {
	found, seen := map[string]bool{}, map[string]bool{}
	queue := []string{dir + "/node_modules"}
	for _, store := range [...]string{".pnpm", ".bun", ".deno", ".store"} {
		for _, entry := range children(c, dir+"/node_modules/"+store) {
			queue = append(queue, entry+"/node_modules")
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, child := range children(c, queue[0]) {
			place, err := c.Files().RealPath(child)
			if err != nil || seen[place] || path.Base(child)[0] == '.' || !c.Host.Within(dir, place) {
				continue
			}
			if seen[place] = true; path.Base(child)[0] == '@' {
				queue = append(queue, place)
			} else if p := Peek(c, place); p.Name() != "" {
				scripts := p.Manifest.Get("scripts")
				found[p.Name()+"@"+p.Manifest.Get("version").Text()] = c.Exists(place+"/binding.gyp") ||
					scripts.Get("preinstall").Exists() || scripts.Get("install").Exists() || scripts.Get("postinstall").Exists()
				queue = append(queue, place+"/node_modules")
			}
		}
	}
	return found
}

func children(c *core.Call, dir string) []string {
	names, _ := c.Files().ReadDir(dir) // what cannot be listed has none
	for i, name := range names {
		names[i] = dir + "/" + name
	}
	return names
}
