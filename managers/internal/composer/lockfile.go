package composer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// Lockfile reads all of a composer.lock.
func Lockfile(c *core.Call, file core.File) intent.Lockfile {
	entries, problem := parseLock(file.Text)
	if problem != "" {
		return intent.Lockfile{Problem: problem}
	}
	var lock intent.Lockfile
	repositories := c.JSON(c.Manifest(c.Host.Join(file.Path, "../composer.json"))).Get("repositories")
	lines := core.LinesOf(file.Text)
	for _, p := range Locked(file.Text) {
		lock.Packages = append(lock.Packages, intent.LockEntry{
			Pin:  intent.Pin{Package: spec.Composer.Package(p.Get("name").Str), Version: p.Get("version").Str},
			Line: lines.At(p.Get("name").Index), Source: sourceOf(p, repositories),
			RunsCode: p.Get("type").Str == "composer-plugin" || p.Get("type").Str == "composer-installer",
		})
	}
	lock.Chain = func(i int) []string { return core.FlatLock{Entries: entries}.Chain(lock.Packages[i].Package.Name) }
	return lock
}

// Locked returns the packages of a lockfile.
func Locked(text string) []gjson.Result {
	var packages []gjson.Result
	for _, list := range gjson.GetMany(text, "packages", "packages-dev") {
		for _, p := range list.ForEach {
			packages = append(packages, p)
		}
	}
	return packages
}

// sourceOf looks at the manifest's repositories too, since Packagist's own packages
// are locked with the address of their repository.
func sourceOf(p gjson.Result, repositories core.Tree) spec.Kind {
	switch dist := p.Get("dist.url").Str; {
	case p.Get("dist.type").Str == "path":
		return spec.Directory
	case p.Get("notification-url").Exists():
		return spec.Registry
	case dist != "" && !strings.Contains(dist, "://"):
		return spec.File
	}
	listed := repositories.Items()
	for _, name := range repositories.Keys() {
		listed = append(listed, repositories.Get(name))
	}
	for _, repository := range listed {
		inline := append(repository.Get("package").Items(), repository.Get("package"))
		switch {
		case repository.Get("type").Text() != "composer" && sameRepository(repository.Get("url").Text(), p.Get("source.url").Str):
			return spec.Git
		case !slices.ContainsFunc(inline, func(own core.Tree) bool { return strings.EqualFold(own.Get("name").Text(), p.Get("name").Str) }):
		case p.Get("dist").IsObject():
			return spec.RemoteTarball
		default:
			return spec.Git
		}
	}
	return spec.Registry
}

// sameRepository compares the owners and names, as Composer may lock https for ssh.
func sameRepository(a, b string) bool {
	tail := func(address string) []string {
		address = strings.TrimSuffix(strings.TrimRight(strings.ToLower(address), "/"), ".git")
		parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == ':' })
		return parts[max(len(parts)-2, 0):]
	}
	return a != "" && slices.Equal(tail(a), tail(b))
}

// Home returns the directory of the user's own settings, or "".
func Home(c *core.Call) string { return (&command{Call: c}).home() }
