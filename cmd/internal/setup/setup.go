// Package setup adds curfew's hook, MCP server and skill to Claude Code's
// settings, and takes them out again.
package setup

import (
	"cmp"
	"context"
	_ "embed" // the skill
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/jobs"
	"curfew/internal/edit"
)

//go:embed skills/curfew/SKILL.md
var skillText string

// skillMark is in a skill that is setup's to replace or remove.
const skillMark = "Written by `curfew setup`"

// A Target is one set of Claude Code's files: a project's or the user's.
type Target struct {
	project string // "" for the user's
	dir     string // holds the settings and the skills
	servers string // the file that lists MCP servers
}

// Project returns the files that a project's team shares.
func Project(dir string) Target {
	return Target{project: dir, dir: filepath.Join(dir, ".claude"), servers: filepath.Join(dir, ".mcp.json")}
}

// User returns the files that apply in all of a user's projects. configDir is CLAUDE_CONFIG_DIR, or "".
func User(home, configDir string) Target {
	return Target{dir: cmp.Or(configDir, filepath.Join(home, ".claude")), servers: filepath.Join(cmp.Or(configDir, home), ".claude.json")}
}

// A Part is one of the files that setup edits.
type Part struct {
	*edit.File
	Purpose string // such as "MCP server"
}

// A Plan holds the edits of one target until they are committed.
type Plan struct {
	machine Machine
	target  Target
	receipt receipt

	settings, servers, skill *edit.File
	local                    *edit.File // a project's personal settings, where depcurfew's hook may stand
	ignore                   *edit.File // keeps those out of git
	hook                     handler    // as Install leaves it

	// Warnings say what would keep the set-up from working.
	Warnings []string
}

// Open reads a target's files, and refuses those that it could not edit.
func Open(machine Machine, target Target) (*Plan, error) {
	p := &Plan{machine: machine, target: target}
	var err error
	if p.settings, err = openSettings(filepath.Join(target.dir, "settings.json")); err != nil {
		return nil, err
	}
	if p.servers, err = openSettings(target.servers); err != nil {
		return nil, err
	}
	if p.skill, err = edit.Open(filepath.Join(target.dir, "skills", "curfew", "SKILL.md")); err != nil {
		return nil, err
	}
	if target.project == "" {
		if !p.servers.Before.Exists {
			p.servers.Mode = 0o600 // Claude Code goes on to keep account details in it
		}
	} else if p.local, err = openSettings(filepath.Join(target.dir, localSettings)); err != nil {
		p.Warnings = append(p.Warnings, err.Error()) // setup does not need this file
	}
	if target.project != "" {
		p.ignore, _ = edit.Open(filepath.Join(target.dir, ".gitignore")) // storeKey alone needs it, and says so
	}
	p.receipt = readReceipt(machine.StateDir, target)
	return p, nil
}

func openSettings(path string) (*edit.File, error) {
	file, err := edit.Open(path)
	if err == nil {
		err = change(file, func(*edit.JSON) error { return nil })
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// change edits a JSON file. One that the edit leaves with nothing in it is deleted.
func change(file *edit.File, apply func(*edit.JSON) error) error {
	doc, err := edit.ParseJSON(file.After.Text)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	before := doc.String()
	switch err := apply(doc); {
	case err != nil:
		return fmt.Errorf("%s: %w", file.Path, err)
	case doc.String() == before:
	case doc.Empty():
		file.Delete()
	default:
		file.Write(doc.String())
	}
	return nil
}

// Parts returns the files that the plan is about, changed or not.
func (p *Plan) Parts() []Part {
	parts := []Part{{p.settings, "hook"}, {p.servers, "MCP server"}, {p.skill, "skill"}}
	if p.local != nil && p.local.Changed() {
		parts = append(parts, Part{p.local, "your own settings"})
	}
	if p.ignore != nil && p.ignore.Changed() {
		parts = append(parts, Part{p.ignore, "kept out of git"})
	}
	return parts
}

// hookFiles returns the files in which hooks may stand.
func (p *Plan) hookFiles() []*edit.File {
	if p.local == nil {
		return []*edit.File{p.settings}
	}
	return []*edit.File{p.settings, p.local}
}

// Depcurfew returns a file that registers depcurfew's hook, or "".
func (p *Plan) Depcurfew() string {
	for _, file := range p.hookFiles() {
		if len(handlersIn(file, hook.PreToolUse, handler.isDepcurfew)) > 0 {
			return file.Path
		}
	}
	return ""
}

// Options say what is to be installed.
type Options struct {
	ReplaceDepcurfew bool
	Jobs             jobs.Choice
	ServiceKey       string // for the decision service, or ""
}

// Install plans the hook, the server and the skill, or the upgrade of earlier ones.
func (p *Plan) Install(ctx context.Context, o Options) error {
	replaced := func(h handler) bool { return p.isCurfew(h) || o.ReplaceDepcurfew && h.isDepcurfew() }
	if err := change(p.settings, func(doc *edit.JSON) error { return p.addHooks(doc, o, replaced) }); err != nil {
		return err
	}
	if o.ReplaceDepcurfew && p.local != nil {
		if err := change(p.local, func(doc *edit.JSON) error { return unregister(doc, hook.PreToolUse, handler.isDepcurfew) }); err != nil {
			return err
		}
	}
	if o.ServiceKey != "" {
		if err := p.storeKey(ctx, o.ServiceKey); err != nil {
			return err
		}
	}
	if p.ownsSkill() && strings.ReplaceAll(p.skill.Before.Text, "\r\n", "\n") != skillText {
		p.skill.Write(skillText)
	}
	p.warnIfDisabled()
	return change(p.servers, p.addServer)
}

func (p *Plan) ownsSkill() bool {
	return !p.skill.After.Exists || strings.Contains(p.skill.After.Text, skillMark)
}

func (p *Plan) warnIfDisabled() {
	for _, file := range p.hookFiles() {
		var disabled bool
		if change(file, func(doc *edit.JSON) error { return doc.Decode(edit.Path{"disableAllHooks"}, &disabled) }) == nil && disabled {
			p.Warnings = append(p.Warnings, file.Path+" sets disableAllHooks, so Claude Code will not run the hook")
		}
	}
}

// Uninstall plans to give the files back as they were before setup. From one
// that has been edited since, it takes out curfew's entries and nothing else.
func (p *Plan) Uninstall() error {
	for _, file := range append(p.hookFiles(), p.servers, p.skill) {
		file.After = p.receipt.original(file)
	}
	if err := p.removeKey(); err != nil {
		return err
	}
	if p.ownsSkill() {
		p.skill.Delete()
	}
	for _, event := range events() {
		if err := change(p.settings, func(doc *edit.JSON) error { return unregister(doc, event, p.isCurfew) }); err != nil {
			return err
		}
	}
	return change(p.servers, func(doc *edit.JSON) error { return doc.Remove(serverPath()) })
}

// Commit writes the planned files, all or none. Their order is such that a kill
// between two leaves no hook that cannot start, and no key that git would take.
func (p *Plan) Commit() error {
	var files []*edit.File
	for _, part := range slices.Backward(p.Parts()) {
		files = append(files, part.File)
	}
	dirs := []string{filepath.Dir(p.skill.Path), filepath.Join(p.target.dir, "skills"), p.target.dir}
	if uninstalling := p.hook.Command == ""; uninstalling {
		slices.Reverse(files)
		if err := edit.Commit(files...); err != nil {
			return err
		}
		p.receipt.discard(dirs)
		return nil
	}
	if err := p.link(); err != nil {
		if !p.machine.OnPath && !p.isDependency() {
			return fmt.Errorf("the hook would not find curfew: put it on PATH, or mend this: %w", err)
		}
		p.Warnings = append(p.Warnings, fmt.Sprintf("the hook has to find curfew on PATH (%v)", err))
	}
	p.receipt.record(files, dirs)
	unrecorded := p.receipt.commitWith(files)
	if unrecorded == nil {
		return nil
	}
	if err := edit.Commit(files...); err != nil {
		return err
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("no record of the edits was kept, so --uninstall can only take curfew's entries out (%v)", unrecorded))
	return nil
}
