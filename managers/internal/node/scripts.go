package node

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/internal/core"
)

// Has reports whether the package has a script of this name.
func (p Package) Has(script string) bool { return p.Manifest.Get("scripts", script).Exists() }

// Run returns the launches of a script and, with hooks, of its pre and post
// scripts. A name with a hole stands for each script that it may turn out to be.
func (p Package) Run(c *core.Call, name trace.Word, args []trace.Word, hooks bool) []trace.Launch {
	scripts := p.Manifest.Get("scripts")
	var launches []trace.Launch
	for _, script := range Named(scripts, name) {
		if hooks {
			launches = append(launches, Script(c, scripts.Get("pre"+script), p.Dir, nil)...)
		}
		launches = append(launches, Script(c, scripts.Get(script), p.Dir, args)...)
		if hooks {
			launches = append(launches, Script(c, scripts.Get("post"+script), p.Dir, nil)...)
		}
	}
	return launches
}

// Named returns the keys of a table of scripts that a word may name.
func Named(scripts core.Tree, name trace.Word) []string {
	return slices.DeleteFunc(scripts.Keys(), func(key string) bool {
		if name.Hole() == nil {
			return !name.Is(key)
		}
		return !strings.HasPrefix(key, name.Prefix()) || !strings.HasSuffix(key, name.Suffix())
	})
}

// Lifecycle returns the launches of the package's own scripts that an install runs.
func (p Package) Lifecycle(c *core.Call) []trace.Launch {
	return p.Hooks(c, "preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare")
}

// Hooks returns the launches of the scripts with these names.
func (p Package) Hooks(c *core.Call, names ...string) []trace.Launch {
	var launches []trace.Launch
	for _, script := range names {
		launches = append(launches, Script(c, p.Manifest.Get("scripts", script), p.Dir, nil)...)
	}
	return launches
}

// Script returns the launch of a command line that stands in a manifest. There is
// none in a container or an unknown directory, whose manifest may be another.
func Script(c *core.Call, script core.Tree, dir string, args []trace.Word) []trace.Launch {
	if script.Text() == "" || c.Command.Container || c.Dir.Hole() != nil || repeats(c.Command) {
		return nil
	}
	before, err := c.Host.Files.ReadText(script.File.Path, core.MaxFile)
	launch := Shell(c, trace.Text(script.Text()).At(c.Command.Span), args)
	where := trace.Text(dir)
	launch.Dir, launch.Origin = &where, trace.Origin{File: script.File.Path, OnDisk: err == nil && before == script.File.Text}
	return []trace.Launch{launch}
}

// Shell returns the launch of a command line in the shell that managers use.
func Shell(c *core.Call, script trace.Word, args []trace.Word) trace.Launch {
	launch := trace.Launch{Script: &script, Args: args, Shell: trace.AnySh}
	if c.Host.Windows() && !c.Command.Container {
		launch.Shell = trace.Cmd
	}
	return launch
}

// repeats reports whether a command was started, however far back, by its like: a
// script that runs itself has nothing new to show.
func repeats(command *trace.Command) bool {
	for parent := command.Parent; parent != nil; parent = parent.Parent {
		if parent.Dir.Equal(command.Dir) && slices.EqualFunc(parent.Args, command.Args, trace.Word.Equal) {
			return true
		}
	}
	return false
}

// Program returns the launch of a program in the call's directory, if there is one.
func Program(c *core.Call, args []trace.Word) []trace.Launch {
	if len(args) == 0 {
		return nil
	}
	launch := trace.Launch{Args: args}
	if !c.Dir.Equal(c.Command.Dir) && !c.Command.Container {
		launch.Dir = &c.Dir
	}
	return []trace.Launch{launch}
}

// RunOrExec returns what pnpm, Yarn and Bun start for a name: in each package its
// script, or else the program of that name.
func RunOrExec(c *core.Call, packages []Package, words []trace.Word, hooks bool) []trace.Launch {
	if len(words) == 0 {
		return nil
	}
	name, known := words[0].Known()
	var launches []trace.Launch
	for _, p := range packages {
		launches = append(launches, p.Run(c, words[0], WithoutDashes(words[1:]), hooks)...)
	}
	isScript := slices.ContainsFunc(packages, func(p Package) bool { return p.Has(name) })
	if known && !isScript && name != "" {
		return InEach(c, packages, Program(c, words))
	}
	return launches
}

// RunOption returns the script that node --run starts.
func RunOption(line *core.Line, command *trace.Command) []trace.Launch {
	if command.Program() != "node" || command.Code != nil {
		return nil
	}
	options := nodeOptions.Parse(command.Args[1:])
	name, ok := options.Value("run")
	if !ok {
		return nil
	}
	c := line.Call(command)
	return Nearest(c, "package.json").Run(c, name, options.Operands, false)
}

var nodeOptions = argv.Table{Spec: `run=`}

// RunAll returns the scripts that npm-run-all and its short forms start. Each of
// their arguments is a name or a pattern, perhaps with arguments of its own.
func RunAll(line *core.Line, command *trace.Command) []trace.Launch {
	if !slices.Contains([]string{"npm-run-all", "npm-run-all2", "run-s", "run-p"}, command.Program()) {
		return nil
	}
	c := line.Call(command)
	p := Nearest(c, "package.json")
	var launches []trace.Launch
	for _, arg := range command.Args[1:] {
		text, _ := arg.Known()
		words := strings.Fields(text)
		for _, script := range p.Manifest.Get("scripts").Keys() {
			if len(words) > 0 && globMatches(strings.Split(words[0], ":"), strings.Split(script, ":")) {
				launches = append(launches, p.Run(c, trace.Text(script), WithoutDashes(trace.Texts(words[1:]...)), true)...)
			}
		}
	}
	return launches
}

// WithoutDashes drops the "--" that may start the arguments of a script.
func WithoutDashes(args []trace.Word) []trace.Word {
	if len(args) > 0 && args[0].Is("--") {
		return args[1:]
	}
	return args
}
