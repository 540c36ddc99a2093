package managers

import (
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/npm"
)

// Named returns what it would mean to install one spec, as curfew check takes
// it, in r.Dir with npm, pip or Composer. The Intent has no Command. Since any
// manager may install the package, no cutoff and no setting for scripts counts.
func (r Reader) Named(spec string) intent.Intent {
	args := []string{"npm", "install", "--", spec}
	if rest, ok := strings.CutPrefix(spec, "pypi:"); ok {
		args = []string{"pip", "install", "--", rest}
	} else if rest, ok := strings.CutPrefix(spec, "composer:"); ok {
		args = []string{"composer", "require", "--", rest}
	}
	command := &trace.Command{Args: trace.Texts(args...), Dir: trace.Text(r.Dir), Files: r.Host.Files}
	named := intent.Intent{Op: intent.Add, Dir: command.Dir}
	line := r.line(&trace.Trace{Commands: []*trace.Command{command}})
	line.Bare = true
	for _, in := range read(line) {
		named.Manager, named.Verb, named.Unread, named.Advice.Pin = in.Manager, in.Verb, in.Unread, in.Advice.Pin
		named.Packages = slices.DeleteFunc(in.Packages, func(p intent.Package) bool { return p.File != "" })
	}
	if len(named.Packages) == 0 {
		named.Packages = []intent.Package{{}}
	}
	for i := range named.Packages {
		p := &named.Packages[i]
		p.Spec, p.Choice.Before, p.Scripts = spec, time.Time{}, intent.ScriptsRun
	}
	return named
}

// Lookups returns the registries that [Reader.Named] finds in r.Dir.
func (r Reader) Lookups() intent.Lookups {
	var lookups intent.Lookups
	registryOf := func(spec string) intent.Registry {
		named := r.Named(spec)
		for _, unread := range named.Unread {
			if !slices.Contains(lookups.Unread, unread) {
				lookups.Unread = append(lookups.Unread, unread)
			}
		}
		return named.Packages[0].Registry
	}
	lookups.NPM = registryOf("any")
	probe := &trace.Command{Args: trace.Texts("npm"), Dir: trace.Text(r.Dir), Files: r.Host.Files}
	for _, scope := range npm.Scopes(r.line(nil).Call(probe)) {
		if registry := registryOf(scope + "/any"); registry.Scope != "" {
			lookups.Scopes = append(lookups.Scopes, registry)
		}
	}
	lookups.PyPI = registryOf("pypi:any")
	lookups.Composer = registryOf("composer:any/any")
	return lookups
}
