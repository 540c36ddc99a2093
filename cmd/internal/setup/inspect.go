package setup

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"curfew/cmd/internal/hook"
	"curfew/internal/edit"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// A layer is one of the files of settings that Claude Code merges.
type layer struct {
	path string
	// shared is set for a file in the project, which anybody may have written.
	shared bool
	// managed is set for the administrator's file.
	managed bool
}

// An inspection gathers what the layers say of the hook, from the weakest on.
type inspection struct {
	Machine
	project string
	hooks   health.Hooks
	// plugin is where curfew's plugin is turned on, and onlyManaged where other hooks are forbidden.
	plugin, onlyManaged finding.Location
	hasManaged          bool
}

// Inspect says how Claude Code would run the hook in dir, and tries it there. If dir
// is "", only the user's settings count. configDir is CLAUDE_CONFIG_DIR, or "".
func Inspect(ctx context.Context, machine Machine, dir, configDir string) health.Hooks {
	var layers []layer
	if machine.Home != "" || configDir != "" {
		layers = append(layers, layer{path: filepath.Join(User(machine.Home, configDir).dir, "settings.json")})
	}
	if dir != "" {
		dir = projectOf(dir)
		for _, name := range [...]string{"settings.json", localSettings} {
			if path := filepath.Join(Project(dir).dir, name); len(layers) == 0 || path != layers[0].path {
				layers = append(layers, layer{path: path, shared: true})
			}
		}
	}
	return inspect(ctx, machine, dir, append(layers, layer{path: managedSettings(), managed: true}))
}

func inspect(ctx context.Context, machine Machine, project string, layers []layer) health.Hooks {
	in := &inspection{Machine: machine, project: project}
	for _, l := range layers {
		if err := in.read(ctx, l); err != nil {
			in.hooks.Unreadable = append(in.hooks.Unreadable, health.Remark{Location: l.at(&edit.Node{}), Text: err.Error()})
		}
	}
	if in.plugin.File != "" {
		registration := health.Registration{Location: in.plugin}
		registration.Trial, registration.Cause = in.try(ctx, handler{Command: launcher(false, exitBlock, "hook")}, true)
		in.hooks.Registered = append(in.hooks.Registered, registration)
	}
	if in.onlyManaged.File != "" && !in.hasManaged {
		in.hooks.Disabled = health.Remark{Location: in.onlyManaged, Text: "allowManagedHooksOnly"}
	}
	return in.hooks
}

// projectOf returns the nearest directory of dir's repository that has settings, or dir.
func projectOf(dir string) string {
	for at := dir; isWithin(repositoryOf(dir), at); at = filepath.Dir(at) {
		if exists(filepath.Join(at, ".claude", "settings.json")) || exists(filepath.Join(at, ".claude", localSettings)) {
			return at
		} else if at == filepath.Dir(at) {
			break
		}
	}
	return dir
}

// repositoryOf returns the root of the repository that holds dir, or dir.
func repositoryOf(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if exists(filepath.Join(at, ".git")) {
			return at
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func managedSettings() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode/managed-settings.json"
	case "windows":
		return `C:\Program Files\ClaudeCode\managed-settings.json`
	default:
		return "/etc/claude-code/managed-settings.json"
	}
}

func (l layer) at(node *edit.Node) finding.Location {
	return finding.Location{File: filepath.ToSlash(l.path), Line: node.Line}
}

func (in *inspection) read(ctx context.Context, l layer) error {
	file, err := edit.Open(l.path)
	if err != nil {
		return err
	}
	doc, err := edit.ParseJSON(file.Before.Text)
	if err != nil {
		return err
	}
	if off := doc.Get("disableAllHooks"); off.Text == "true" {
		in.hooks.Disabled = health.Remark{Location: l.at(off), Text: off.Name}
	} else if off.Exists() {
		in.hooks.Disabled = health.Remark{}
	}
	if only := doc.Get("allowManagedHooksOnly"); l.managed && only.Text == "true" {
		in.onlyManaged = l.at(only)
	}
	if plugin := doc.Get("enabledPlugins", "curfew@curfew"); plugin.Text == "true" {
		in.plugin = l.at(plugin)
	} else if plugin.Exists() {
		in.plugin = finding.Location{}
	}
	own := &Plan{machine: in.Machine}
	found, err := registered(doc, hook.PreToolUse, func(h handler) bool {
		return own.isCurfew(h) || !h.isDepcurfew() && strings.Contains(strings.Join(h.words(), " "), "curfew")
	})
	const most = 8 // each is started
	for _, r := range found[:min(len(found), most)] {
		node := doc.Get(r.group.With("hooks").At(r.index)...)
		registration := health.Registration{Location: l.at(node.Get("command")), Gaps: r.gaps(node)}
		registration.Trial, registration.Cause = in.try(ctx, r.handler, l.shared)
		in.hooks.Registered, in.hasManaged = append(in.hooks.Registered, registration), l.managed
	}
	return err
}

// gaps says which shell commands Claude Code would run without the hook's answer.
func (r registration) gaps(fields *edit.Node) (gaps []string) {
	if missed := slices.DeleteFunc([]string{"Bash", "PowerShell", "Monitor"}, r.matches); len(missed) > 0 {
		gaps = append(gaps, "its matcher leaves out "+strings.Join(missed, " and "))
	}
	if fields.Get("if").Exists() {
		gaps = append(gaps, `it runs only under an "if"`)
	}
	for _, key := range [...]string{"async", "asyncRewake", "once"} {
		if fields.Get(key).Text == "true" {
			gaps = append(gaps, `it has "`+key+`" set`)
		}
	}
	if r.OnFailure != "block" && r.Timeout > 0 && r.Timeout <= lookupTimeout(r.flags()).Seconds() {
		gaps = append(gaps, "its timeout ends before a slow look-up does")
	}
	return gaps
}

// matches follows Claude Code: plain names have to match whole, and anything else is a pattern.
func (r registration) matches(tool string) bool {
	if r.matcher == "" || r.matcher == "*" {
		return true
	}
	if regexp.QuoteMeta(strings.ReplaceAll(r.matcher, "|", "")) == strings.ReplaceAll(r.matcher, "|", "") {
		return slices.Contains(strings.FieldsFunc(r.matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) }), tool)
	}
	matches, _ := regexp.MatchString(r.matcher, tool)
	return matches
}
