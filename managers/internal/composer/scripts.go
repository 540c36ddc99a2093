package composer

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// maxSteps bounds the steps that scripts which refer to each other add up to.
const maxSteps = 1000

// A runner follows the scripts of a manifest.
type runner struct {
	*command
	launches []trace.Launch
	env      []trace.Assignment // what @putenv has set so far
	running  []string
	steps    int
}

func launch(c *core.Call) []trace.Launch {
	r := &runner{command: parse(c)}
	operands := r.line.Operands
	switch {
	case c.Verb == "exec" && len(operands) > 0:
		return []trace.Launch{r.exec(operands)}
	case c.Verb == "run-script" && len(operands) > 0:
		for _, script := range node.Named(r.manifest.Get("scripts"), operands[0]) {
			r.run(script, operands[1:])
		}
	case !r.line.Has("no-scripts"):
		for _, event := range r.events() {
			r.run(event, nil)
		}
	}
	for _, script := range r.scripts {
		r.run(script, operands)
	}
	return r.launches
}

// exec hands its first operand to the shell as it is.
func (r *runner) exec(operands []trace.Word) trace.Launch {
	launch := node.Shell(r.Call, operands[0], operands[1:])
	if !r.Command.Container {
		launch.Dir = &r.Dir
	}
	return launch
}

func (r *runner) events() []string {
	dump := []string{"pre-autoload-dump", "post-autoload-dump"}
	update := append([]string{"pre-update-cmd", "post-update-cmd"}, dump...)
	install := []string{"pre-install-cmd", "post-install-cmd"}
	switch {
	case r.Verb == "dump-autoload":
		return dump
	case r.Op == intent.Add || r.Op == intent.Update || r.Op == intent.Remove:
		return update
	case r.Op != intent.Install:
		return nil
	case r.Exists(r.Host.Join(r.manifest.File.Path, "../composer.lock")):
		return slices.Concat(install, dump)
	default: // an install without a lockfile is an update
		return slices.Concat(install, update)
	}
}

func (r *runner) run(name string, args []trace.Word) {
	if slices.Contains(r.running, name) {
		return
	}
	r.running = append(r.running, name)
	script := r.manifest.Get("scripts", name)
	for _, step := range script.Texts() {
		if r.steps++; r.steps == maxSteps {
			tooMany := trace.Unknown(trace.Hole{Span: r.Command.Span, Cause: "more scripts than are followed"})
			r.launches = append(r.launches, node.Shell(r.Call, tooMany, nil))
		} else if r.steps < maxSteps {
			r.step(script, step, args)
		}
	}
	r.running = r.running[:len(r.running)-1]
}

// step follows one entry of a script: a line for the shell, a reference to another
// script, a variable, or a PHP callback, which starts nothing that can be read.
func (r *runner) step(script core.Tree, step string, args []trace.Word) {
	if rest := strings.Replace(step, " @no_additional_args", "", 1); rest != step {
		step, args = rest, nil
	}
	if strings.Contains(step, "@additional_args") {
		step, args = strings.ReplaceAll(step, "@additional_args", core.Quote(args)), nil
	}
	switch first, rest, _ := strings.Cut(step, " "); {
	case first == "@putenv":
		name, value, _ := strings.Cut(rest, "=")
		r.env = append(r.env, r.Assignment(name, value))
	case first == "@php" || first == "@composer":
		r.shell(script.WithText(step[1:]), args)
	case strings.HasPrefix(first, "@"):
		words := trace.Texts(strings.Fields(rest)...)
		for i := range words {
			words[i].Span = r.Command.Span
		}
		r.run(first[1:], slices.Concat(words, args))
	case rest != "" || !strings.Contains(first, "::") && !strings.Contains(first, `\`):
		r.shell(script.WithText(step), args)
	}
}

func (r *runner) shell(script core.Tree, args []trace.Word) {
	for _, launch := range node.Script(r.Call, script, host.Parent(script.File.Path), args) {
		launch.Env = slices.Clone(r.env)
		r.launches = append(r.launches, launch)
	}
}
