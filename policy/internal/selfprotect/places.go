package selfprotect

import (
	"cmp"
	"os"
	"path"
	"strings"

	"curfew/expand/host"
	"curfew/internal/appdirs"
	"curfew/policy/internal/config"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/rules"
)

// ownFiles count in any directory. Every key of Claude Code's settings counts,
// since one of the wrong type is enough to turn all hooks off.
var ownFiles = [...]string{
	config.LegacyName, config.Name, rules.File, ".claude/settings.json", ".claude/settings.local.json", "managed-settings.json",
}

// places knows where curfew's files are.
type places struct {
	*guard.Input
	known []place
}

// A place is a file or a directory of curfew's, with its links followed.
type place struct{ path, what string }

func roleOf(name string) string {
	switch name {
	case config.Name, config.LegacyName:
		return "curfew's policy"
	case rules.File:
		return "the project's rules"
	default:
		return "the settings that hold curfew's hook"
	}
}

// all is worked out on first use, since most calls change no file.
func (p *places) all() []place {
	if p.known != nil {
		return p.known
	}
	h := p.Host
	add := func(path, what string) {
		if host.IsAbs(path) {
			p.known = append(p.known, place{p.Follow(path), what})
		}
	}
	for _, name := range ownFiles[:len(ownFiles)-1] {
		add(h.Join(p.Policies.Root(), name), roleOf(name))
	}
	for _, file := range p.Policies.Base() {
		add(file.Path, roleOf(config.Name))
	}
	claude := cmp.Or(h.Clean(h.Getenv("CLAUDE_CONFIG_DIR")), h.Home()+"/.claude")
	add(claude+"/settings.json", roleOf(""))
	add(h.Clean(h.Getenv("CLAUDE_PLUGIN_ROOT")), "curfew's plugin")
	dirs := appdirs.For(h.Getenv, h.OS)
	add(dirs.Config, "curfew's policy")
	add(dirs.Cache, "curfew's data")
	add(dirs.State, "curfew's approvals and log")
	if program, err := os.Executable(); err == nil && !p.Temporary(p.Follow(h.Clean(program))) {
		add(h.Clean(program), "curfew itself")
	}
	return p.known
}

// describe names the file of curfew's that a path is, or returns "".
func (p *places) describe(path string) string {
	for _, name := range ownFiles {
		named := strings.HasSuffix(strings.ToLower(path), "/"+name)
		if named && !strings.Contains(path, "/node_modules/") && (!host.IsAbs(path) || !p.Temporary(path)) {
			return roleOf(name) + ", " + p.Show(path)
		}
	}
	for _, own := range p.all() {
		if p.Host.Within(own.path, path) {
			return own.what + ", " + p.Show(path)
		}
	}
	return ""
}

// changedBy names the file of curfew's that a change reaches, or returns "".
func (p *places) changedBy(change effects.Change) string {
	if change.Reached == "" {
		if change.Command.Origin.OnDisk {
			return ""
		}
		return p.describe(change.Path.String())
	}
	if what := cmp.Or(p.describe(change.Reached), p.describe(change.Path.String())); what != "" {
		return what
	}
	// A change of all modes in a tree, or of files picked by age, is not aimed at these.
	allModes := change.Kind == effects.Attributes && path.Base(change.Reached) != ".claude"
	if !change.Recursive && !change.Wild || allModes || change.Filtered && change.Names == nil {
		return ""
	}
	for _, own := range p.all() {
		if change.Touches(p.Host, own.path) && p.affects(change, own.path) {
			return own.what + ", " + p.Show(own.path)
		}
	}
	return ""
}

// affects reports whether a change of a whole tree makes a difference at one path in
// it: a delete finds something there, or a copy brings something.
func (p *places) affects(change effects.Change, path string) bool {
	below, _ := change.Under(p.Host, change.Reached, path)
	if change.From != nil && !change.Wild {
		path = p.Host.Join(change.From.String(), strings.Join(below, "/"))
	}
	return host.IsAbs(path) && change.Command.Files.Kind(path) != host.Missing
}
