package node

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// Version returns the version of the call's manager: the one that the line asks
// for, or else the project's packageManager, or else the installed one.
func Version(c *core.Call) core.Version {
	name := string(c.Manager)
	runner, asked := runnerOf(c)
	switch {
	case asked != "":
		return exact(asked)
	case runner == "corepack":
		return Pinned(c)
	case runner != "":
		return ""
	case c.Command.Code != nil && strings.HasPrefix(c.Command.Code.Text.Program(), name+"-"):
		file := strings.TrimPrefix(c.Command.Code.Text.Program(), name+"-")
		if version := exact(strings.TrimSuffix(strings.TrimSuffix(file, ".cjs"), ".js")); version.Known() {
			return version
		}
	case name == "npm" || name == "bun": // neither switches to the version that a project pins
		if version := Installed(c); version.Known() {
			return version
		}
		return Pinned(c)
	}
	if version := Pinned(c); version.Known() {
		return version
	}
	return Installed(c)
}

func exact(text string) core.Version {
	if !spec.NPM.ValidVersion(text) {
		return ""
	}
	return core.Version(strings.TrimPrefix(text, "v"))
}

// runnerOf returns the program that fetches the call's manager to run it, as in
// npx pnpm@9, and the version that it asks for.
func runnerOf(c *core.Call) (runner, version string) {
	parent := c.Command.Parent
	if parent == nil {
		return "", ""
	}
	switch runner = parent.Program(); runner {
	case "corepack", "npx", "npm", "pnpx", "pnx", "pnpm", "pn", "bunx", "bun", "yarn", "deno", "dx":
	default:
		return "", ""
	}
	fetched := false
	for _, arg := range parent.Args[1:] {
		if _, asked, ok := strings.Cut(arg.String(), string(c.Manager)+"@"); ok {
			return runner, asked
		}
		fetched = fetched || arg.Is("with") || strings.Contains(arg.String(), string(c.Manager))
	}
	if !fetched && runner != "corepack" {
		return "", ""
	}
	return runner, ""
}

// Pinned returns the version that the nearest packageManager field names, if it
// names the call's manager.
func Pinned(c *core.Call) core.Version {
	if c.Dir.Hole() != nil {
		return ""
	}
	for dir := range host.Upward(c.WorkDir()) {
		if field := Peek(c, dir).Manifest.Get("packageManager"); field.Exists() {
			version, _ := strings.CutPrefix(field.Text(), string(c.Manager)+"@")
			return exact(version)
		}
	}
	return ""
}

// Installed returns the version in the package.json of the manager's own files.
func Installed(c *core.Call) core.Version {
	file := c.Executable()
	if code := c.Command.Code; code != nil && !c.Command.Container {
		script, _ := c.Resolve(code.Text).Known()
		file, _ = c.Files().RealPath(script)
	}
	if !host.IsAbs(file) {
		return ""
	}
	name, dir := string(c.Manager), host.Parent(file)
	places := []string{host.Parent(dir), dir}
	if c.Host.Windows() { // a shim stands beside node_modules
		places = append(places, c.Host.Join(dir, "node_modules/"+name))
	}
	for _, place := range places {
		if p := Peek(c, place); p.Name() != "" && programOf(p.Name()) == name {
			return exact(p.Manifest.Get("version").Text())
		}
	}
	return ""
}

// Entry returns the name of the script that node runs, or of the program itself,
// without the ending and the version: "yarn" for .yarn/releases/yarn-4.5.3.cjs.
func Entry(command *trace.Command) string {
	word := command.Args[0]
	if code := command.Code; code != nil {
		if program := command.Program(); code.Kind != trace.ScriptFile || program != "node" && program != "nodejs" {
			return ""
		}
		word = code.Text
	}
	name := word.Program()
	stem, isScript := cutEnding(name)
	if !isScript {
		if command.Code == nil {
			return ""
		}
		return name
	}
	if stem == "cli" || stem == "index" { // named by its package
		dir := strings.TrimRight(word.Suffix()[:max(len(word.Suffix())-len(name), 0)], `/\`)
		return trace.ProgramName(strings.TrimSuffix(dir, "/lib"))
	}
	base, suffix, _ := strings.Cut(stem, "-")
	if suffix == "cli" || suffix == "berry" || core.Version(suffix).Known() {
		return base
	}
	return stem
}

func cutEnding(name string) (stem string, found bool) {
	for _, ending := range [...]string{".js", ".cjs", ".mjs"} {
		if stem, found = strings.CutSuffix(name, ending); found {
			break
		}
	}
	return stem, found
}

// EntryAmong returns what [Entry] gives if that is one of the programs, or "".
func EntryAmong(command *trace.Command, programs ...string) string {
	if name := Entry(command); slices.Contains(programs, name) {
		return name
	}
	return ""
}

// Corepack returns the manager that corepack starts, as in corepack pnpm@9 add x.
func Corepack(command *trace.Command) []trace.Launch {
	var args []trace.Word
	switch {
	case command.Program() == "corepack":
		args = command.Args[1:]
	case command.Code != nil && Entry(command) == "corepack":
		args = command.Code.Args
	}
	if len(args) == 0 {
		return nil
	}
	switch name, _, versioned := strings.Cut(args[0].Prefix(), "@"); {
	case !versioned && args[0].Hole() != nil:
		return []trace.Launch{{Args: args}}
	case slices.Contains([]string{"npm", "npx", "pnpm", "pnpx", "yarn", "yarnpkg"}, name):
		return []trace.Launch{{Args: slices.Concat([]trace.Word{trace.Text(name).At(args[0].Span)}, args[1:])}}
	default:
		return nil
	}
}
