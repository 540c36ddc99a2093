package pdm

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/python"
)

// scripts are the [tool.pdm.scripts] of a project.
type scripts struct {
	*core.Call
	table core.Tree
	dir   string
}

func launch(c *core.Call) []trace.Launch {
	start := c.Dir
	line := parse(c)
	manifest, dir := python.Pyproject(c)
	s := scripts{c, manifest.Get("tool", "pdm", "scripts"), dir}
	words := line.Operands
	var launches []trace.Launch
	switch {
	case c.Op.Installs() && !c.Global:
		launches = s.hooks("pre_lock", "post_lock", "pre_install", "post_install")
	case len(words) == 0:
	case (c.Op == intent.Run || c.Verb == line.Operand(0)) && s.table.Get(line.Operand(0)).Exists():
		name := line.Operand(0) // a script is a command too
		launches = slices.Concat(s.hooks("pre_run", "pre_script", "pre_"+name), s.run(name, words[1:]),
			s.hooks("post_"+name, "post_script", "post_run"))
	case c.Op == intent.Run:
		launches = s.hooks("pre_run", "post_run")
		c.Dir = start // --project moves no program
		launches = append(launches, node.Program(c, words)...)
	}
	return python.Inside(c, launches)
}

func (s scripts) hooks(names ...string) []trace.Launch {
	var launches []trace.Launch
	for _, name := range names {
		launches = append(launches, s.run(name, nil)...)
	}
	return launches
}

// run returns the launches of one script. A cmd is split like a line of the shell,
// so it is read as one. Each step of a composite is what pdm run would be given.
func (s scripts) run(name string, args []trace.Word) []trace.Launch {
	script := s.table.Get(name)
	lines := slices.Concat(commandLine(script), commandLine(script.Get("cmd")), script.Get("shell").Texts())
	for _, step := range script.Get("composite").Texts() {
		lines = append(lines, "pdm run "+step)
	}
	dir := s.Host.Join(s.dir, script.Get("working_dir").Text())
	var launches []trace.Launch
	for _, line := range lines {
		text, rest := interpolate(strings.ReplaceAll(line, "{pdm}", "pdm"), args)
		for _, launch := range node.Script(s.Call, script.WithText(text), dir, rest) {
			launch.Env = slices.Concat(s.variables(s.table.Get("_", "env")), s.variables(script.Get("env")))
			launches = append(launches, launch)
		}
	}
	return launches
}

// commandLine returns a command that is given as text or as a list of words.
func commandLine(command core.Tree) []string {
	words := command.Texts()
	if len(command.Items()) == 0 {
		return words
	}
	for i, word := range words {
		if !strings.HasPrefix(word, "{args") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return []string{strings.Join(words, " ")}
}

// interpolate puts the arguments in the place of {args} or {args:DEFAULT}. Without
// that they are appended, and so returned.
func interpolate(line string, args []trace.Word) (text string, appended []trace.Word) {
	before, rest, opened := strings.Cut(line, "{args")
	fallback, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return line, args
	}
	after, _ = interpolate(after, args)
	if len(args) == 0 {
		return before + strings.TrimPrefix(fallback, ":") + after, nil
	}
	return before + core.Quote(args) + after, nil
}

func (s scripts) variables(table core.Tree) []trace.Assignment {
	var assignments []trace.Assignment
	for _, name := range table.Keys() {
		assignments = append(assignments, s.Assignment(name, table.Get(name).Text()))
	}
	return assignments
}
