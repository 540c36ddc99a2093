// Package bun reads the commands of Bun's package manager and of bunx.
package bun

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// Manager is Bun.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Bun, Title: "Bun", Language: intent.JavaScript, Shim: true,
		Programs:   []string{"bun", "bunx"},
		Add:        []string{"bun add", "bun install", "bun update"},
		Exec:       []string{"bunx", "bun x"},
		Create:     []string{"bun create"},
		Files:      []string{"bunfig.toml", "~/.bunfig.toml", ".npmrc", "~/.npmrc"},
		Variables:  []string{"BUN_CONFIG_REGISTRY", "npm_config_registry"},
		DirOptions: []string{"--cwd", "--filter", "-F"},
		Manifests:  []string{"package.json"},
		Lockfiles:  []string{"bun.lock", "bun.lockb"},
		Delay:      intent.DelaySetting{File: "bunfig.toml", Key: "install.minimumReleaseAge", Unit: intent.Seconds, Since: delaySince},
	},
	Tables: []core.Table{{Options: &adding}, {Verb: "x", Options: &bunx}, {Verb: "run", Options: &running}},
	Read:   read,
	Launch: launch,
}

type command struct {
	*core.Call
	line node.Line
	word trace.Word // the command as written
}

func verbOf(word string) string {
	switch word {
	case "a":
		return "add"
	case "c":
		return "create"
	case "r", "rm", "uninstall":
		return "remove"
	case "up":
		return "update"
	}
	if word != "add" && node.IsAddWord(word) {
		return "install"
	}
	return word
}

func matters(word string) bool {
	return slices.Contains([]string{"add", "install", "x", "create", "update"}, verbOf(word))
}

func parse(c *core.Call) *command {
	cmd := &command{Call: c, line: node.NewLine(c)}
	if c.Verb = "x"; c.Program == "bun" {
		cmd.findCommand()
	}
	switch c.Advice.At = cmd.line.Next(); c.Verb {
	case "x", "create":
		cmd.line.Finish(&bunx)
	case "run":
		cmd.line.Finish(&running)
	case "add", "install", "ci", "update", "remove", "pm", "dedupe":
		cmd.line.Finish(&adding)
		c.Advice.At, c.Global = cmd.line.End, cmd.line.Has("global")
	}
	if dir, ok := cmd.line.Value("cwd"); ok {
		c.Chdir(dir)
	}
	return cmd
}

// findCommand reads up to the command. Bun takes the first word that is no option
// for it, so a command after a short option that has a value elsewhere counts too.
func (cmd *command) findCommand() {
	plain := cmd.line
	cmd.word = cmd.line.Command(&before, matters)
	if first := plain.Command(&switches, matters); matters(plain.Operand(0)) {
		cmd.line, cmd.word = plain, first
	}
	cmd.Verb = verbOf(cmd.line.Operand(0))
}

func read(c *core.Call) {
	cmd := parse(c)
	if cmd.line.OnlyHelps() && c.Verb != "x" && c.Verb != "create" {
		return
	}
	switch c.Verb {
	case "add", "install":
		cmd.install()
	case "ci":
		c.Op, c.Project = intent.Install, intent.Locked
		cmd.fetch()
	case "dedupe":
		c.Op, c.Project = intent.Install, intent.Resolved
		cmd.fetch()
	case "update":
		c.Op, c.Project, c.Targets = intent.Update, intent.Updated, cmd.line.Operands
		cmd.fetch(cmd.line.Moving(cmd.line.Has("latest"))...)
	case "remove":
		c.Remove(cmd.line.Operands)
		cmd.fetch()
	case "x":
		cmd.download()
	case "create":
		cmd.create()
	case "pm":
		cmd.pm()
	case "":
		// An unknown word is most often a file to run, unless packages may follow it.
		if cmd.word.Splits() || len(cmd.line.Rest()) > 0 && path.Ext(cmd.word.Suffix()) == "" {
			node.UnknownVerb(c, cmd.word)
		}
	default:
		if !isBuiltin(c.Verb) {
			c.Op = intent.Run
		}
	}
}

func isBuiltin(verb string) bool { return slices.Contains(strings.Fields(builtins), verb) }

func (cmd *command) install() {
	cmd.Op, cmd.Project = intent.Add, intent.Resolved
	if len(cmd.line.Operands) == 0 {
		if cmd.Op = intent.Install; cmd.line.Has("frozen-lockfile") {
			cmd.Project = intent.Locked
		}
	}
	if analyze, ok := cmd.line.Last("analyze"); ok {
		cmd.Doubt(analyze.Span, "what bun "+cmd.Verb+" --analyze installs", "the imports of the files")
		cmd.fetch()
		return
	}
	recent := func(name string) bool {
		return name == "libc" || name == "env-file" || name == "minimum-release-age-excludes" || strings.Contains(foreign, name+"=") && name != "dir"
	}
	s := cmd.fetch(append(cmd.line.Wants(), cmd.formerPackages(recent)...)...)
	s.workspace.MarkOwn(cmd.Call)
	node.AddTo(cmd.Call, cmd.selected())
}

// formerPackages returns the values that Bun before 1.4.4 took for packages, since
// it did not know their options. It fails on one that the registry lacks.
func (cmd *command) formerPackages(recent func(option string) bool) []node.Want {
	var wants []node.Want
	for _, option := range cmd.line.Options {
		text, known := option.Value.Known()
		if option.End-option.Start == 2 && recent(option.Name) && known && spec.ParseNPM(text).Kind == spec.Registry {
			wants = append(wants, node.Want{Word: option.Value, MayBeMissing: true})
		}
	}
	return wants
}

func (cmd *command) download() {
	cmd.Op = intent.Exec
	if cmd.line.Has("no-install") {
		return
	}
	wants := cmd.line.Download(true).Wants(cmd.Call)
	if at := cmd.Advice.At - 1; cmd.Program == "bun" && cmd.Args[at-1].Is("-p") {
		wants = append(wants, node.Want{Word: cmd.Args[at]}) // bunx reads the line again, so "x" is the package
	}
	if !cmd.line.Has("package") {
		// The first such value was the package, and all after it were its arguments.
		former := cmd.formerPackages(func(name string) bool { return name != "minimum-release-age" })
		wants = append(wants, former[:min(1, len(former))]...)
	}
	if len(wants) > 0 {
		cmd.fetch(wants...)
	}
}

// create reads a starter kit, unless the word is a component file or a directory.
func (cmd *command) create() {
	cmd.Op = intent.Create
	if len(cmd.line.Operands) == 0 {
		return
	}
	template := cmd.line.Operands[0]
	if ending := path.Ext(template.Suffix()); ending == ".jsx" || ending == ".tsx" {
		return
	}
	// Options may go to the kit and not to Bun, so none of them protects.
	cmd.line.Options = slices.DeleteFunc(cmd.line.Options, func(option argv.Option) bool {
		return option.Name == "ignore-scripts" || option.Name == "minimum-release-age"
	})
	cmd.fetch(node.StarterKit(template))
	cmd.Advice = intent.Advice{}
}

func (cmd *command) pm() {
	switch cmd.line.Operand(0) {
	case "trust":
		cmd.Configure("bun pm trust")
		setting := intent.Setting{Name: "bun pm trust", Level: intent.Option, Span: cmd.Command.Span}
		override := intent.Override{Kind: intent.ScriptsOn, Setting: setting}
		for _, name := range cmd.line.Operands[1:] {
			override.Names = append(override.Names, name.String())
		}
		cmd.Override(override)
	case "pkg":
		node.Pkg(cmd.Call, cmd.line.Operands[1:])
	}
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
	switch c.Verb {
	case "x":
		return cmd.line.Download(true).Launch(c)
	case "exec":
		launch := node.Shell(c, trace.Join(cmd.line.Rest(), " "), nil)
		launch.Shell = trace.Bash // Bun's own shell, on every system
		return []trace.Launch{launch}
	case "install", "ci":
		if len(words) > 0 || c.Global || cmd.line.Has("ignore-scripts", "lockfile-only", "dry-run") {
			return nil
		}
		return node.Nearest(c, "package.json").Lifecycle(c)
	case "add", "update", "remove", "create", "pm", "dedupe", "":
		return nil
	}
	if isBuiltin(c.Verb) || len(words) == 0 {
		return nil
	}
	local := node.Nearest(c, "package.json")
	if name := words[0].Suffix(); !local.Has(name) && slices.Contains([]string{".js", ".cjs", ".mjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, path.Ext(name)) {
		return nil // a file for Bun's runtime
	}
	return node.RunOrExec(c, cmd.selected(), words, true)
}

// selected returns the packages that the command works in.
func (cmd *command) selected() []node.Package {
	local := node.Nearest(cmd.Call, "package.json")
	if selectors := cmd.line.Values("filter"); len(selectors) > 0 {
		return node.WorkspaceOf(cmd.Call, local).Select(cmd.Call, selectors)
	}
	if cmd.line.Has("workspaces") {
		return node.WorkspaceOf(cmd.Call, local).Members(cmd.Call)
	}
	return []node.Package{local}
}
