// Package npm reads the commands of npm and npx.
package npm

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// Manager is npm.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.NPM, Title: "npm", Language: intent.JavaScript, Shim: true,
		Programs:   []string{"npm", "npx"},
		Add:        []string{"npm install", "npm install-test", "npm link"},
		Exec:       []string{"npx", "npm exec"},
		Create:     []string{"npm init", "npm create"},
		Files:      []string{".npmrc", "~/.npmrc", "etc/npmrc"},
		Variables:  []string{"npm_config_*"},
		DirOptions: []string{"--prefix", "-C", "--workspace", "-w"},
		Manifests:  []string{"package.json"},
		Lockfiles:  []string{"npm-shrinkwrap.json", "package-lock.json"},
		Delay:      intent.DelaySetting{File: ".npmrc", Key: "min-release-age", Unit: intent.Days, Since: delaySince},
	},
	Tables: []core.Table{{Options: &Options}},
	Starts: starts,
	Read:   read,
	Launch: launch,
}

// starts also takes an unknown script of node for npm if an install word follows it.
func starts(command *trace.Command) string {
	if code := command.Code; code != nil && code.Kind == trace.ScriptFile && code.Text.Program() == "" &&
		strings.HasPrefix(command.Program(), "node") {
		line := Options.Parse(code.Args)
		if verb := line.Operand(0); node.IsAddWord(verb) || slices.Contains([]string{"exec", "x", "dlx", "create"}, verb) {
			return "npm"
		}
	}
	return node.EntryAmong(command, "npm", "npx")
}

func read(c *core.Call) {
	cmd := parse(c)
	if code := c.Command.Code; code != nil && code.Text.Program() == "" {
		c.Unknown("the script that node runs", code.Text)
	}
	if cmd.onlyPrints() {
		return
	}
	switch c.Verb {
	case "install", "install-test", "link":
		cmd.install()
	case "ci", "install-ci-test":
		c.Op, c.Project = intent.Install, intent.Locked
		cmd.fetch()
	case "update":
		c.Op, c.Project, c.Targets = intent.Update, intent.Updated, cmd.operands
		cmd.fetch()
	case "audit", "dedupe", "prune", "rebuild":
		cmd.repair()
	case "uninstall":
		c.Remove(cmd.operands)
		cmd.fetch()
	case "exec", "init":
		cmd.download()
	case "run", "start", "stop", "restart", "test":
		c.Op = intent.Run
	case "config":
		node.Config(c, cmd.operands, true)
	case "set", "get":
		node.Config(c, slices.Concat(trace.Texts(c.Verb), cmd.operands), true)
	case "pkg":
		node.Pkg(c, cmd.operands)
	case "approve-scripts", "install-scripts":
		if c.Verb == "approve-scripts" && !cmd.line.Has("allow-scripts-pending") || cmd.line.Operand(1) == "approve" {
			c.Configure("npm " + c.Verb)
		}
	case "":
		if len(cmd.line.Operands) > 0 {
			node.UnknownVerb(c, cmd.line.Operands[0])
		}
	}
}

// onlyPrints reports whether npm shows its help or its version in place of the command.
func (cmd *command) onlyPrints() bool {
	return cmd.line.Has("usage", "version") && len(cmd.line.Opaque) == 0
}

func (cmd *command) install() {
	cmd.Op, cmd.Project = intent.Add, intent.Resolved
	wants := node.Wants(cmd.operands...)
	if len(wants) == 0 {
		cmd.Op = intent.Install
	}
	for i := range wants {
		wants[i].MayBeMissing = cmd.Verb == "link" // npm links what is linked globally, or fails
	}
	if cmd.Verb != "link" {
		wants = node.KeepRanges(cmd.Call, wants, cmd.selected())
	}
	s := cmd.fetch(wants...)
	s.workspace.MarkOwn(cmd.Call)
	node.AddTo(cmd.Call, cmd.selected())
}

// repair reads the commands that change what is installed without naming anything.
func (cmd *command) repair() {
	switch {
	case cmd.Verb == "rebuild":
		cmd.settings().scripts()
	case cmd.Verb != "audit" || cmd.line.Operand(1) == "fix":
		cmd.Op, cmd.Project = intent.Install, intent.Resolved
		cmd.fetch()
	}
}

func (cmd *command) download() {
	var wants []node.Want
	switch {
	case cmd.Verb == "exec":
		cmd.Op, cmd.Global = intent.Exec, false
		if cmd.line.Has("workspace") && cmd.Dir.Hole() == nil {
			if members := cmd.selected(); len(members) == 1 {
				cmd.Chdir(trace.Text(members[0].Dir)) // its own tools count
			}
		}
		wants = cmd.tool().Wants(cmd.Call)
	case len(cmd.operands) > 0:
		cmd.Op, cmd.Global = intent.Create, false
		wants = []node.Want{node.StarterKit(cmd.operands[0])}
	default:
		return
	}
	if yes, ok := cmd.line.Last("yes"); ok && yes.Negated && len(cmd.line.Opaque) == 0 {
		return // npm refuses to install
	}
	if cmd.Op == intent.Create || len(wants) > 0 {
		cmd.fetch(wants...)
	}
	cmd.UnknownArguments(cmd.line.Opaque...)
}

func (cmd *command) tool() node.Download {
	packages := cmd.line.Values("package")
	if len(packages) == 0 {
		// npm exec hands its own packages on in this variable, so the host's do not count.
		for _, value := range node.NPMVariable(cmd.Call, "package") {
			if value.Setting.Level == intent.Line {
				packages = append(packages, value.Word)
			}
		}
		if len(packages) > 0 {
			packages = append(packages, cmd.operands[:min(1, len(cmd.operands))]...)
		}
	}
	return node.Download{Packages: packages, Words: cmd.operands, Local: true}
}

func (cmd *command) fetch(wants ...node.Want) *settings {
	s := cmd.settings()
	fetch := s.fetch()
	fetch.Add(wants...)
	fetch.Install(s.project())
	cmd.UnknownArguments(cmd.line.Opaque...)
	node.ReadAbbreviations(cmd.Call, &cmd.line)
	cmd.Advice.Cutoff = core.Remedy("--before=", cmd.line.All("before", "min-release-age")...)
	cmd.Advice.ScriptsOff = core.Remedy("--ignore-scripts", cmd.line.All("ignore-scripts")...)
	return s
}

func (cmd *command) global() bool {
	if cmd.Trace == nil { // for what is launched the options will do, and are quicker
		return cmd.line.Has("global")
	}
	global := slices.Concat(core.FromOption(&cmd.line, "global"), node.NPMVariable(cmd.Call, "global"))
	location := slices.Concat(core.FromOption(&cmd.line, "location"), node.NPMVariable(cmd.Call, "location"))
	return global.Surely(node.IsTrue) || location.Surely(func(text string) bool { return text == "global" })
}
