package npm

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

func launch(c *core.Call) []trace.Launch {
	cmd := parse(c)
	if cmd.onlyPrints() {
		return nil
	}
	launches := cmd.launches()
	for i := range launches {
		launches[i].Env = cmd.handedOn()
	}
	return launches
}

func (cmd *command) launches() []trace.Launch {
	switch cmd.Verb {
	case "exec":
		if script, ok := cmd.line.Value("call"); ok && !script.Is("") {
			return node.InEach(cmd.Call, cmd.selected(), []trace.Launch{node.Shell(cmd.Call, script, nil)})
		}
		return node.InEach(cmd.Call, cmd.selected(), cmd.tool().Launch(cmd.Call))
	case "explore":
		if len(cmd.operands) > 1 {
			return []trace.Launch{node.Shell(cmd.Call, trace.Join(cmd.operands[1:], " "), nil)}
		}
	case "run":
		if len(cmd.operands) > 0 {
			return cmd.run(cmd.operands[0], cmd.operands[1:])
		}
	case "start", "stop", "test":
		return cmd.run(trace.Text(cmd.Verb), cmd.operands)
	case "restart":
		return slices.Concat(cmd.run(trace.Text("stop"), nil), cmd.run(trace.Text("restart"), cmd.operands), cmd.run(trace.Text("start"), nil))
	case "pack":
		return cmd.hooks("prepack", "prepare", "postpack")
	case "publish":
		return cmd.hooks("prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish")
	case "version":
		if len(cmd.operands) > 0 {
			return cmd.hooks("preversion", "version", "postversion")
		}
	case "install", "ci":
		return cmd.lifecycle()
	case "install-test", "install-ci-test":
		return slices.Concat(cmd.lifecycle(), cmd.run(trace.Text("test"), nil))
	}
	return nil
}

func (cmd *command) run(name trace.Word, args []trace.Word) []trace.Launch {
	var launches []trace.Launch
	for _, p := range cmd.selected() {
		launches = append(launches, p.Run(cmd.Call, name, args, !cmd.line.Has("ignore-scripts"))...)
	}
	return launches
}

// hooks returns the scripts that one of npm's own commands runs.
func (cmd *command) hooks(names ...string) []trace.Launch {
	if cmd.line.Has("ignore-scripts") {
		return nil
	}
	var launches []trace.Launch
	for _, p := range cmd.selected() {
		launches = append(launches, p.Hooks(cmd.Call, names...)...)
	}
	return launches
}

// lifecycle returns the project's own scripts, which run when no package is named.
func (cmd *command) lifecycle() []trace.Launch {
	if len(cmd.operands) > 0 || cmd.Global || cmd.line.Has("ignore-scripts", "package-lock-only", "dry-run") {
		return nil
	}
	launches := cmd.local().Lifecycle(cmd.Call)
	if len(launches) > 0 && cmd.settings().get("ignore-scripts").Surely(node.IsTrue) {
		return nil
	}
	return launches
}

// selected returns the packages whose scripts the command runs.
func (cmd *command) selected() []node.Package {
	local := cmd.local()
	selectors := cmd.line.Values("workspace")
	if len(selectors) == 0 && !cmd.line.Has("workspaces") {
		return []node.Package{local}
	}
	workspace := node.WorkspaceOf(cmd.Call, local)
	members := workspace.Members(cmd.Call)
	if len(selectors) > 0 {
		members = workspace.Select(cmd.Call, selectors)
	}
	if cmd.line.Has("include-workspace-root") {
		members = append(members, workspace.Root)
	}
	return members
}

// handedOn returns the options that decide an install as the variables in which
// npm hands them to what it starts.
func (cmd *command) handedOn() []trace.Assignment {
	var env []trace.Assignment
	for _, option := range cmd.line.Options {
		switch name := option.Name; {
		case name == "registry", name == "tag", name == "before", name == "userconfig", name == "ignore-scripts":
		case name == "dangerously-allow-all-scripts", strings.HasSuffix(name, ":registry"):
		default:
			continue
		}
		variable := trace.Text("npm_config_" + strings.ReplaceAll(option.Name, "-", "_"))
		env = append(env, trace.Assignment{Name: variable, Value: core.OptionValue(option).Word, Span: option.Span})
	}
	return env
}
