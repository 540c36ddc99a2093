// Package yarn reads the commands of Yarn 1 and of the later Yarns.
package yarn

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// Manager is Yarn.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Yarn, Title: "Yarn", Language: intent.JavaScript, Shim: true,
		Programs:   []string{"yarn", "yarnpkg"},
		Add:        []string{"yarn add", "yarn global add", "yarn up", "yarn upgrade"},
		Exec:       []string{"yarn dlx"},
		Create:     []string{"yarn create"},
		Files:      []string{".yarnrc.yml", "~/.yarnrc.yml", ".yarnrc", "~/.yarnrc", ".npmrc", "~/.npmrc"},
		Variables:  []string{"YARN_*", "npm_config_*"},
		DirOptions: []string{"--cwd", "workspace"},
		Manifests:  []string{"package.json"},
		Lockfiles:  []string{"yarn.lock"},
		Delay:      intent.DelaySetting{File: ".yarnrc.yml", Key: "npmMinimalAgeGate", Unit: intent.Minutes, Since: delaySince},
	},
	Tables: []core.Table{{Options: &anywhere}, {Verb: "dlx", Options: &leading}, {Verb: "upgrade", Options: &upgrade}},
	Starts: func(command *trace.Command) string { return node.EntryAmong(command, "yarn", "yarnpkg") },
	Read:   read,
	Launch: launch,
}

type command struct {
	*core.Call
	line node.Line
	word trace.Word // the command as written
	// selectors are the workspaces that the command runs in, if it names any.
	selectors []trace.Word
}

func matters(word string) bool {
	return node.IsAddWord(word) || slices.Contains([]string{"dlx", "create", "up", "upgrade", "global", "workspace", "run"}, word)
}

func parse(c *core.Call) *command {
	cmd := &command{Call: c, line: node.NewLine(c)}
	var moves []trace.Word
	for cmd.word = cmd.line.Command(&leading, matters); ; cmd.word = cmd.line.Command(&leading, matters) {
		c.Verb, _ = cmd.word.Known()
		if isPath(c.Verb) {
			moves = append(moves, cmd.word)
		} else if !cmd.passesOn() {
			break
		}
	}
	switch c.Advice.At = cmd.line.Next(); {
	case c.Verb == "dlx", c.Verb == "create", c.Verb == "run", c.Verb == "exec":
		cmd.line.Finish(&leading)
	case c.Verb == "upgrade":
		cmd.line.Finish(&upgrade)
	case node.IsAddWord(c.Verb), slices.Contains([]string{"up", "remove", "config", "dedupe", "focus"}, c.Verb):
		cmd.line.Finish(&anywhere)
		c.Advice.At = cmd.line.End
	}
	for _, dir := range slices.Concat(cmd.line.Values("cwd"), moves) {
		c.Chdir(dir)
	}
	return cmd
}

// isPath reports whether Berry takes a first word for the directory to work in.
func isPath(word string) bool {
	return word == "." || word == ".." || strings.ContainsAny(word, `/\`) && !strings.Contains(word, ":")
}

// passesOn reads a command that only says where the next one runs.
func (cmd *command) passesOn() bool {
	anything := func(string) bool { return false }
	everyMember := trace.Unknown(trace.Hole{})
	switch cmd.Verb {
	case "global":
		cmd.Global = true
	case "workspace":
		cmd.selectors = []trace.Word{cmd.line.Command(&leading, anything)}
	case "workspaces":
		switch action := cmd.line.Command(&leading, anything); {
		case action.Is("foreach"):
			if cmd.line.Command(&foreach, matters).Is("") {
				return false
			}
			cmd.selectors = []trace.Word{everyMember, trace.Text(".")}
		case action.Is("run"):
			cmd.selectors = []trace.Word{everyMember}
		case action.Hole() != nil:
			cmd.Verb, cmd.word = "", action
			return false
		case !action.Is("focus"):
			return false
		}
		cmd.line.Back()
	default:
		return false
	}
	return true
}

func read(c *core.Call) {
	cmd := parse(c)
	switch verb := c.Verb; {
	case cmd.line.OnlyHelps() && len(cmd.line.Operands)+len(cmd.line.Options) == 1: // after any other word, Yarn 1 ignores it
	case cmd.installs():
		cmd.install()
	case verb == "up", verb == "upgrade":
		c.Op, c.Project, c.Targets = intent.Update, intent.Updated, cmd.line.Operands
		cmd.fetch(cmd.line.Moving(cmd.line.Has("latest") || verb == "up" && !cmd.line.Has("recursive"))...)
	case verb == "dedupe", verb == "focus":
		c.Op, c.Project = intent.Install, intent.Resolved
		cmd.fetch()
	case verb == "remove":
		c.Remove(cmd.line.Operands)
		cmd.fetch()
	case verb == "rebuild":
		cmd.settings().scripts()
	case verb == "dlx":
		c.Op = intent.Exec
		cmd.fetch(cmd.line.Download(false).Wants(c)...)
		node.AddTo(c, cmd.selected())
	case verb == "create" && len(cmd.line.Operands) > 0:
		c.Op = intent.Create
		cmd.fetch(node.StarterKit(cmd.line.Operands[0]))
	case verb == "config":
		node.Config(c, cmd.line.Operands, false)
	case verb == "set" && cmd.line.Operand(1) == "resolution":
		c.Configure("yarn set resolution")
	case verb == "":
		node.UnknownVerb(c, cmd.word)
	case !isBuiltin(verb):
		c.Op = intent.Run
	}
}

func isBuiltin(verb string) bool {
	return slices.Contains(strings.Fields(builtins), verb) || verb == "set" || verb == "workspaces"
}

// installs reports whether the command is add or install, which is the default.
func (cmd *command) installs() bool {
	if cmd.word.Is("") {
		return !cmd.Global && !cmd.line.Has("version")
	}
	return cmd.Verb == "add" || cmd.Verb == "install" || node.IsAddWord(cmd.Verb) && !node.Nearest(cmd.Call, "package.json").Has(cmd.Verb)
}

func (cmd *command) install() {
	cmd.Op, cmd.Project, cmd.Verb = intent.Add, intent.Resolved, "add"
	if len(cmd.line.Operands) == 0 {
		if cmd.Op, cmd.Verb = intent.Install, "install"; cmd.line.Has("immutable", "frozen-lockfile") {
			cmd.Project = intent.Locked
		}
	}
	s := cmd.fetch(cmd.line.Wants()...)
	s.workspace.MarkOwn(cmd.Call)
	node.AddTo(cmd.Call, cmd.selected())
}

func (cmd *command) fetch(wants ...node.Want) *settings {
	s := cmd.settings()
	fetch := s.fetch()
	fetch.Add(wants...)
	fetch.Install(s.project())
	cmd.UnknownArguments(cmd.line.Opaque...)
	s.advise()
	return s
}

func launch(c *core.Call) []trace.Launch {
	cmd := parse(c)
	words := cmd.line.Operands
	switch verb := c.Verb; {
	case cmd.installs():
		if len(words) > 0 || cmd.line.Has("ignore-scripts", "mode") {
			return nil
		}
		return node.Nearest(c, "package.json").Lifecycle(c)
	case verb == "dlx":
		return cmd.line.Download(false).Launch(c)
	case verb == "exec" && len(words) > 0: // Berry hands the first word to its shell
		launch := node.Shell(c, words[0], words[1:])
		launch.Shell = trace.AnySh
		return node.InEach(c, cmd.selected(), []trace.Launch{launch})
	case verb == "node":
		return node.Program(c, words)
	case isBuiltin(verb), slices.Contains([]string{"", "up", "upgrade", "dedupe", "focus", "remove", "create", "config"}, verb):
		return nil
	}
	packages := cmd.selected()
	if len(cmd.selectors) == 0 && cmd.line.Has("top-level", "tilde") { // -T
		packages = []node.Package{node.WorkspaceOf(c, packages[0]).Root}
	}
	return node.RunOrExec(c, packages, words, true)
}

// selected returns the packages that the command works in.
func (cmd *command) selected() []node.Package {
	local := node.Nearest(cmd.Call, "package.json")
	if len(cmd.selectors) > 0 {
		return node.WorkspaceOf(cmd.Call, local).Select(cmd.Call, cmd.selectors)
	}
	return []node.Package{local}
}
