// Package pnpm reads the commands of pnpm.
package pnpm

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// Manager is pnpm.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.PNPM, Title: "pnpm", Language: intent.JavaScript, Shim: true,
		Programs:   []string{"pnpm", "pn", "pnpx", "pnx"},
		Add:        []string{"pnpm add", "pnpm install", "pnpm update"},
		Exec:       []string{"pnpm dlx", "pnpx", "pnx"},
		Create:     []string{"pnpm create"},
		Files:      []string{"pnpm-workspace.yaml", ".npmrc", "~/.npmrc", "~/.config/pnpm/"},
		Variables:  []string{"pnpm_config_*", "npm_config_*"},
		DirOptions: []string{"--dir", "-C", "--filter", "-F", "--workspace-root", "-w"},
		Manifests:  []string{"package.json", "pnpm-workspace.yaml"},
		Lockfiles:  []string{"pnpm-lock.yaml"},
		Delay:      intent.DelaySetting{File: "pnpm-workspace.yaml", Key: "minimumReleaseAge", Unit: intent.Minutes, Since: delaySince},
	},
	Tables: []core.Table{{Options: &anywhere}},
	Starts: func(command *trace.Command) string { return node.EntryAmong(command, "pnpm", "pnpx") },
	Read:   read,
	Launch: launch,
}

type command struct {
	*core.Call
	line      node.Line
	word      trace.Word // the command as written
	recursive bool
}

func verbOf(word string) string {
	switch word {
	case "up", "upgrade":
		return "update"
	case "rm", "un", "uni", "uninstall":
		return "remove"
	case "clean-install", "ic", "install-clean":
		return "ci"
	case "multi", "m":
		return "recursive"
	case "run-script":
		return "run"
	case "t", "tst":
		return "test"
	case "c":
		return "config"
	case "rb":
		return "rebuild"
	case "ss":
		return "set-script"
	case "it":
		return "install-test"
	}
	if word != "add" && word != "install-test" && node.IsAddWord(word) {
		return "install"
	}
	return word
}

func matters(word string) bool {
	return node.IsAddWord(word) || slices.Contains([]string{"dlx", "create", "update", "run", "exec", "config"}, verbOf(word))
}

func parse(c *core.Call) *command {
	c.Args = withRegistrySpelled(c.Args)
	cmd := &command{Call: c, line: node.NewLine(c)}
	if c.Verb = "dlx"; c.Program == "pnpm" || c.Program == "pn" {
		for c.Verb = "pm"; c.Verb == "pm" || c.Verb == "recursive"; {
			cmd.recursive = cmd.recursive || c.Verb == "recursive"
			cmd.word = cmd.line.Command(&leading, matters)
			text, _ := cmd.word.Known()
			c.Verb = verbOf(text)
		}
	}
	switch c.Advice.At = cmd.line.Next(); c.Verb {
	case "dlx", "create", "run", "exec":
		cmd.line.Finish(&leading)
	case "add", "install", "install-test", "ci", "update", "remove", "fetch", "dedupe", "prune", "rebuild", "config", "set", "pkg":
		cmd.line.Finish(&anywhere)
		c.Advice.At = cmd.line.End
	}
	for _, dir := range cmd.option("dir", "prefix") {
		c.Chdir(dir.Word)
	}
	if cmd.line.Has("workspace-root") && c.Dir.Hole() == nil {
		c.Chdir(trace.Text(cmd.workspace().Root.Dir))
	}
	c.Global = cmd.option("global").Surely(node.IsTrue)
	return cmd
}

// withRegistrySpelled settles --reg, which is short for --registry in older versions
// and for -r -e -g in newer ones. Only the first makes sense of a URL.
func withRegistrySpelled(args []trace.Word) []trace.Word {
	args = slices.Clone(args)
	for i, arg := range args {
		name, value, attached := arg.Cut("=")
		if !attached && i+1 < len(args) {
			name, value = arg.String(), args[i+1]
		}
		if name == "--reg" && strings.Contains(value.Prefix(), "://") {
			args[i] = trace.Concat(trace.Text("--registry"), arg.Skip(len(name))).At(arg.Span)
		}
	}
	return args
}

func read(c *core.Call) {
	cmd := parse(c)
	if cmd.line.OnlyHelps() && c.Verb != "dlx" && c.Verb != "create" {
		return
	}
	switch c.Verb {
	case "add", "install", "install-test":
		cmd.install()
	case "ci", "fetch":
		c.Op, c.Project = intent.Install, intent.Locked
		cmd.fetch()
	case "dedupe", "prune":
		c.Op, c.Project = intent.Install, intent.Resolved
		cmd.fetch()
	case "update":
		c.Op, c.Project, c.Targets = intent.Update, intent.Updated, cmd.line.Operands
		cmd.fetch(cmd.line.Moving(cmd.line.Has("latest"))...)
	case "remove":
		c.Remove(cmd.line.Operands)
		cmd.fetch()
	case "rebuild":
		cmd.settings().scripts()
	case "dlx":
		c.Op, c.Global = intent.Exec, false
		cmd.fetch(cmd.tool().Wants(c)...)
	case "create":
		if c.Op, c.Global = intent.Create, false; len(cmd.line.Operands) > 0 {
			cmd.fetch(node.StarterKitOnce(cmd.line.Operands[0]))
		}
	default:
		cmd.other()
	}
}

func (cmd *command) other() {
	switch cmd.Verb {
	case "config":
		node.Config(cmd.Call, cmd.line.Operands, true)
	case "set", "get":
		node.Config(cmd.Call, slices.Concat(trace.Texts(cmd.Verb), cmd.line.Operands), true)
	case "pkg":
		node.Pkg(cmd.Call, cmd.line.Operands)
	case "set-script":
		node.Field(cmd.Call, "pnpm set-script", "scripts."+cmd.line.Operand(1))
	case "approve-builds", "approve":
		cmd.Configure("pnpm " + cmd.Verb)
	case "":
		node.UnknownVerb(cmd.Call, cmd.word)
	default:
		if !isBuiltin(cmd.Verb) {
			cmd.Op = intent.Run
		}
	}
}

func isBuiltin(verb string) bool { return slices.Contains(strings.Fields(builtins), verb) }

func (cmd *command) install() {
	cmd.Op, cmd.Project = intent.Add, intent.Resolved
	wants := cmd.line.Wants()
	if len(wants) == 0 {
		if cmd.Op = intent.Install; cmd.line.Has("frozen-lockfile") {
			cmd.Project = intent.Locked
		}
	}
	if cmd.line.Has("workspace") {
		wants = nil // only members of the workspace are taken
	}
	s := cmd.fetch(cmd.keepRanges(wants)...)
	if s.get("link-workspace-packages").Maybe(node.NotFalse) {
		s.workspace.MarkOwn(cmd.Call)
	}
	node.AddTo(cmd.Call, cmd.selected())
}

// keepRanges gives a name without a version the range that the manifest has for it,
// or else one that another member of the workspace has.
func (cmd *command) keepRanges(wants []node.Want) []node.Want {
	if len(wants) == 0 || !cmd.ReadsProject() {
		return wants
	}
	file := cmd.workspaceFile()
	workspace := cmd.workspaceIn(file)
	everyone := append(workspace.Members(cmd.Call), workspace.Root)
	var all []node.Want
	for _, want := range node.KeepRanges(cmd.Call, wants, cmd.selected(), file) {
		others := node.KeepRanges(cmd.Call, []node.Want{want}, everyone, file)
		if others = slices.DeleteFunc(others, func(other node.Want) bool { return other.Spec == "" }); want.Spec != "" || len(others) == 0 {
			others = []node.Want{want}
		}
		all = append(all, others...)
	}
	return all
}

// tool returns what dlx fetches. In shell mode the first word still names the package.
func (cmd *command) tool() node.Download {
	tool := cmd.line.Download(false)
	if len(tool.Packages) == 0 && len(tool.Words) > 0 && cmd.line.Has("shell-mode") {
		if name, _, ok := tool.Words[0].Cut(" "); ok {
			tool.Packages = []trace.Word{trace.Text(name).At(tool.Words[0].Span)}
		}
	}
	return tool
}

func (cmd *command) fetch(wants ...node.Want) *settings {
	s := cmd.settings()
	for i, want := range wants {
		wants[i] = s.fromCatalog(want)
	}
	fetch := s.fetch()
	fetch.Add(wants...)
	fetch.Install(s.project())
	cmd.UnknownArguments(cmd.line.Opaque...)
	node.ReadAbbreviations(cmd.Call, &cmd.line.Line)
	s.advise()
	return s
}

func launch(c *core.Call) []trace.Launch {
	cmd := parse(c)
	words := cmd.line.Operands
	switch c.Verb {
	case "dlx", "exec":
		if cmd.line.Has("shell-mode") && len(words) > 0 {
			return node.InEach(c, cmd.selected(), []trace.Launch{node.Shell(c, trace.Join(words, " "), nil)})
		} else if c.Verb == "exec" {
			return node.InEach(c, cmd.selected(), node.Program(c, words))
		}
		return cmd.tool().Launch(c)
	case "run":
		return cmd.run(words)
	case "test":
		return cmd.run(slices.Concat(trace.Texts("test"), cmd.line.Rest()))
	case "with":
		return node.Program(c, slices.Concat(c.Args[:c.From], words[min(2, len(words)):]))
	case "install", "install-test", "ci":
		return cmd.lifecycle()
	case "add", "update", "remove", "fetch", "dedupe", "prune", "rebuild", "create", "config", "set", "get", "pkg", "":
		return nil
	}
	if isBuiltin(c.Verb) {
		return nil
	}
	return node.RunOrExec(c, cmd.selected(), words, true)
}

func (cmd *command) run(words []trace.Word) []trace.Launch {
	if len(words) == 0 {
		return nil
	}
	name := words[0]
	if text, _ := name.Known(); len(text) > 1 && text[0] == '/' { // a regular expression over the scripts
		name = trace.Unknown(trace.Hole{})
	}
	var launches []trace.Launch
	for _, p := range cmd.selected() {
		launches = append(launches, p.Run(cmd.Call, name, node.WithoutDashes(words[1:]), true)...)
	}
	return launches
}

func (cmd *command) lifecycle() []trace.Launch {
	var launches []trace.Launch
	if len(cmd.line.Operands) == 0 && !cmd.Global && !cmd.line.Has("ignore-scripts", "lockfile-only") {
		launches = node.Nearest(cmd.Call, "package.json").Lifecycle(cmd.Call)
	}
	if cmd.Verb == "install-test" {
		launches = append(launches, cmd.run(trace.Texts("test"))...)
	}
	return launches
}

// selected returns the packages whose scripts the command runs.
func (cmd *command) selected() []node.Package {
	if selectors := cmd.line.Values("filter", "filter-prod"); len(selectors) > 0 {
		return cmd.workspace().Select(cmd.Call, selectors)
	}
	if !cmd.recursive && !cmd.line.Has("recursive", "parallel") {
		return []node.Package{node.Nearest(cmd.Call, "package.json")}
	}
	workspace := cmd.workspace()
	members := workspace.Members(cmd.Call)
	if len(members) == 0 || cmd.line.Has("include-workspace-root") {
		members = append(members, workspace.Root)
	}
	return members
}
