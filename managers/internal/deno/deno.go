// Package deno reads the commands of Deno that fetch packages or run tasks.
package deno

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// Manager is Deno.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Deno, Title: "Deno", Language: intent.JavaScript, Shim: true,
		Programs:   []string{"deno", "dx", "denox"},
		Add:        []string{"deno add", "deno install", "deno update"},
		Exec:       []string{"deno x", "dx", "denox", "dnx", "deno run"},
		Create:     []string{"deno create", "deno init --npm"},
		Files:      []string{"deno.json", "deno.jsonc", ".npmrc", "~/.npmrc"},
		Variables:  []string{"NPM_CONFIG_REGISTRY", "NPM_CONFIG_MIN_RELEASE_AGE", "JSR_URL"},
		DirOptions: []string{"--config", "-c"},
		Manifests:  []string{"deno.json", "deno.jsonc", "package.json"},
		Lockfiles:  []string{"deno.lock"},
		Delay:      intent.DelaySetting{File: "deno.json", Key: "minimumDependencyAge", Unit: intent.Minutes, Since: delaySince},
	},
	Tables: []core.Table{{Options: &adding}, {Verb: "x", Options: &running}, {Verb: "run", Options: &running}, {Verb: "task", Options: &tasking}},
	Starts: starts,
	Read:   read,
	Launch: launch,
}

// starts takes dnx for Deno's only beside a spec: it is also .NET's tool runner.
func starts(command *trace.Command) string {
	if command.Program() == "dnx" && slices.ContainsFunc(command.Args[1:], hasPrefix) {
		return "dx"
	}
	return ""
}

func hasPrefix(word trace.Word) bool {
	text := word.Prefix()
	if strings.HasPrefix(text, "-") {
		_, text, _ = strings.Cut(text, "=")
	}
	return strings.HasPrefix(text, "npm:") || strings.HasPrefix(text, "jsr:")
}

type command struct {
	*core.Call
	line   node.Line
	word   trace.Word // the command as written
	config trace.Word // the file that --config names, or empty
}

func parse(c *core.Call) *command {
	cmd := &command{Call: c, line: node.NewLine(c)}
	if c.Verb = "x"; c.Program == "deno" {
		cmd.word = cmd.line.Command(&running, func(string) bool { return false })
		c.Verb = cmd.line.Operand(0)
	}
	switch {
	case hasPrefix(cmd.word): // deno npm:tool is deno run npm:tool
		c.Verb = "run"
		cmd.line.Back()
	case c.Verb != "add" && node.IsAddWord(c.Verb):
		c.Verb = "install"
	}
	switch c.Advice.At = cmd.line.Next(); c.Verb {
	case "x", "run", "serve", "watch", "create", "init":
		cmd.line.Finish(&running)
	case "task":
		cmd.line.Finish(&tasking)
	case "add", "install", "ci", "cache", "update", "outdated", "remove", "uninstall":
		cmd.line.Finish(&adding)
		c.Advice.At, c.Global = cmd.line.End, cmd.line.Has("global")
	}
	// Deno refuses an option that it does not know, so none takes the word after it.
	cmd.line.Otherwise = cmd.line.Operands
	if file, ok := cmd.line.Value("config"); ok {
		cmd.config = cmd.Resolve(file)
		c.Chdir(trace.Concat(cmd.config, trace.Text("/..")))
	}
	return cmd
}

func read(c *core.Call) {
	cmd := parse(c)
	operands := cmd.line.Operands
	if cmd.line.OnlyHelps() {
		return
	}
	switch c.Verb {
	case "add", "install":
		cmd.install()
	case "ci":
		c.Op, c.Project = intent.Install, intent.Locked
		cmd.fetch()
	case "update", "outdated":
		if c.Verb == "update" || cmd.line.Has("update") {
			c.Op, c.Project, c.Targets = intent.Update, intent.Updated, operands
			cmd.update()
		}
	case "remove", "uninstall":
		c.Remove(operands)
		cmd.fetch()
	case "x":
		c.Op = intent.Exec
		if wants := cmd.line.Download(true).Wants(c); len(wants) > 0 {
			cmd.fetch(wants...)
		}
	case "run", "serve", "watch":
		cmd.modules(operands[:min(1, len(operands))])
	case "cache":
		cmd.modules(operands)
	case "create", "init":
		cmd.create()
	case "task":
		c.Op = intent.Run
	case "approve-scripts", "approve-builds":
		c.Configure("deno " + c.Verb)
	case "":
		if slices.ContainsFunc(cmd.line.Rest(), hasPrefix) || cmd.word.Splits() {
			node.UnknownVerb(c, cmd.word)
		}
	}
}

func (cmd *command) install() {
	cmd.Op, cmd.Project = intent.Add, intent.Resolved
	var words []trace.Word
	for i, word := range cmd.line.Operands {
		switch {
		case cmd.Global && cmd.line.OperandAt[i] > cmd.line.End && i > 0: // the tool's own arguments
		case !hasPrefix(word) && (cmd.line.Has("entrypoint") || cmd.Global && isModule(word)):
		default:
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		if cmd.Op = intent.Install; cmd.line.Has("frozen-lockfile") {
			cmd.Project = intent.Locked
		}
	}
	wants := node.Wants(words...)
	if cmd.line.Has("no-save") { // the manifest's entry stays, and is installed too
		wants = append(wants, node.KeepRanges(cmd.Call, wants, []node.Package{node.Nearest(cmd.Call, "package.json")})...)
	}
	cmd.fetch(wants...)
}

// isModule reports whether a word is a local file of code.
func isModule(word trace.Word) bool {
	text := word.Suffix()
	ending := text[strings.LastIndexByte(text, '.')+1:]
	return slices.Contains([]string{"ts", "tsx", "mts", "mjs"}, ending) && !strings.Contains(word.Prefix(), "://")
}

// update names a dependency by its key in the import map, which may be JSR's.
func (cmd *command) update() {
	s := cmd.settings()
	wants := cmd.line.Moving(cmd.line.Has("latest"))
	for i, want := range wants {
		text, _ := want.Word.Known()
		name := node.NameOf(text)
		if target := s.imported(name); target != "" && strings.HasPrefix(text, name) {
			wants[i].Spec = target[:len("npm:")] + node.NameOf(target) + text[len(name):]
		}
	}
	cmd.fetch(wants...)
}

// modules reads the modules that are run or cached, of which a spec is a download.
func (cmd *command) modules(words []trace.Word) {
	cmd.Op = intent.Run
	if specs := slices.DeleteFunc(slices.Clone(words), func(word trace.Word) bool { return !hasPrefix(word) }); len(specs) > 0 {
		cmd.Op = intent.Exec
		cmd.fetch(node.Wants(specs...)...)
	} else if cmd.line.Has("min-dep-age", "allow-scripts") { // they hold for what the modules import
		cmd.settings().fetch()
	}
}

func (cmd *command) create() {
	if len(cmd.line.Operands) == 0 {
		return
	}
	word := cmd.line.Operands[0]
	want := node.Want{Word: word}
	switch name, isNPM := strings.CutPrefix(word.Prefix(), "npm:"); {
	case word.Hole() != nil && cmd.Verb == "create":
	case isNPM || cmd.line.Has("npm"):
		want.Spec = node.StarterKit(trace.Text(name)).Spec
	case !hasPrefix(word) && !cmd.line.Has("jsr"):
		return // the name of a directory
	}
	cmd.Op = intent.Create
	cmd.fetch(want)
	cmd.Advice.Cutoff, cmd.Advice.ScriptsOff = intent.Remedy{}, intent.Remedy{}
}

func (cmd *command) fetch(wants ...node.Want) {
	for i, want := range wants {
		if text, known := want.Word.Known(); known && cmd.line.Has("jsr") && strings.HasPrefix(text, "@") {
			wants[i].Spec = "jsr:" + text
		}
	}
	s := cmd.settings()
	fetch := s.fetch()
	fetch.Add(wants...)
	fetch.Install(s.project())
	cmd.UnknownArguments(cmd.line.Opaque...)
	cmd.Advice.Pin = "npm:{name}@{version}"
	cmd.Advice.Cutoff = core.Remedy("--minimum-dependency-age=", cmd.line.All("min-dep-age")...)
	cmd.Advice.CutoffUnit = intent.Minutes
	if cmd.Verb == "x" {
		cmd.Advice.ScriptsOff = core.Remedy("--ignore-scripts", cmd.line.All("allow-scripts")...)
	}
}

func launch(c *core.Call) []trace.Launch {
	cmd := parse(c)
	words := cmd.line.Operands
	switch {
	case len(words) == 0:
		return nil
	case c.Verb == "x", c.Verb == "run" && hasPrefix(words[0]):
		return cmd.line.Download(true).Launch(c)
	case c.Verb == "task" && cmd.line.Has("eval"):
		return []trace.Launch{node.Shell(c, words[0], words[1:])}
	case c.Verb == "task", c.Verb == "run" && words[0].Hole() == nil:
		return cmd.tasks(words[0], node.WithoutDashes(words[1:]))
	default:
		return nil
	}
}

// tasks returns the launches of a task and of those that it depends on, or else of
// the script of that name in package.json.
func (cmd *command) tasks(name trace.Word, args []trace.Word) []trace.Launch {
	configs := cmd.configs()
	if len(configs) == 0 || len(node.Named(configs[0].Get("tasks"), name)) == 0 {
		return node.Nearest(cmd.Call, "package.json").Run(cmd.Call, name, args, true)
	}
	tasks, dir := configs[0].Get("tasks"), cmd.Host.Join(configs[0].File.Path, "..")
	if moved, _ := cmd.line.Value("cwd"); moved.Hole() == nil && !moved.Is("") {
		dir = cmd.Host.Join(cmd.WorkDir(), moved.String())
	}
	var launches []trace.Launch
	names := node.Named(tasks, name)
	for i := 0; i < len(names); i++ {
		task := tasks.Get(names[i])
		for _, needed := range task.Get("dependencies").Texts() {
			if !slices.Contains(names, needed) {
				names = append(names, needed)
			}
		}
		if task.Get("command").Exists() {
			task = task.Get("command")
		}
		launches = append(node.Script(cmd.Call, task, dir, args), launches...)
		args = nil
	}
	return launches
}
