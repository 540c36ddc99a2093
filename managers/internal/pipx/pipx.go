// Package pipx reads the commands of pipx.
package pipx

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/pip"
	"curfew/managers/internal/python"
	"curfew/managers/internal/uv"
)

// Manager is pipx.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Pipx, Title: "pipx", Language: intent.Python,
		Programs:  []string{"pipx"},
		Add:       []string{"pipx install", "pipx inject", "pipx runpip", "pipx upgrade", "pipx reinstall"},
		Exec:      []string{"pipx run"},
		Files:     []string{"~/.config/pip/pip.conf", "~/.pip/pip.conf", "/etc/pip.conf", "~/.netrc"},
		Variables: []string{"PIP_*", "PIPX_DEFAULT_BACKEND"},
	},
	Commands: &commands,
	Starts:   func(command *trace.Command) string { return python.Starts(command, "pipx") },
	Read:     read,
	Launch:   launch,
}

const (
	shared       = `help,h quiet,q verbose,v global `
	interpreting = `python= fetch-missing-python fetch-python= backend= `
	fetching     = shared + interpreting + `system-site-packages index-url,i= editable,e pip-args= `
)

var commands = core.Commands{
	Shared: &argv.Table{Style: argv.Argparse | argv.Leading, Spec: shared + `version`},
	List: []core.Command{
		{Verb: "install", Op: intent.Add, Global: true, Options: &argv.Table{
			Style: argv.Argparse, Spec: fetching + `include-deps force,f suffix= preinstall=`,
		}},
		{Verb: "inject", Op: intent.Add, Global: true, Options: &argv.Table{
			Style: argv.Argparse, Spec: fetching + `requirement,r= include-apps include-deps force,f with-suffix`,
		}},
		{Verb: "upgrade", Op: intent.Update, Global: true, Options: &argv.Table{
			Style: argv.Argparse, Spec: fetching + `include-injected force,f install`,
		}},
		{Verb: "reinstall", Op: intent.Update, Global: true, Options: &argv.Table{Style: argv.Argparse, Spec: shared + interpreting}},
		{Verb: "run", Op: intent.Exec, Options: &argv.Table{
			Style: argv.Argparse | argv.Leading, Spec: fetching + `no-cache path pypackages with= spec=`,
		}},
		{Verb: "runpip", Op: intent.Run},
		{Verb: "install-all", Op: intent.Install, Global: true},
		{Verb: "manifest sync", Op: intent.Install, Global: true},
		{Verb: "upgrade-all", Op: intent.Update, Global: true},
		{Verb: "reinstall-all", Op: intent.Update, Global: true},
		{Verb: "uninstall", Op: intent.Remove, Global: true},
		{Verb: "uninstall-all", Op: intent.Remove, Global: true},
		{Verb: "uninject", Op: intent.Remove, Global: true},
		{Verb: "ensurepath", Global: true},
	},
}

func read(c *core.Call) {
	readings := commands.Parse(c)
	line := &readings[0]
	switch c.Verb {
	case "install", "inject", "upgrade", "reinstall":
		for _, r := range resolvers(c, line) {
			install(c, line, r)
		}
	case "run":
		for i := range readings {
			run(c, &readings[i])
		}
	case "install-all", "manifest sync":
		doubtList(c, c.Command.Span)
	}
}

func install(c *core.Call, line *argv.Line, r *python.Resolver) {
	switch {
	case c.Verb == "inject": // the first operand is the environment
		r.WantOperands(c, line, 1)
	case c.Verb == "install" || line.Has("install"):
		r.WantOperands(c, line, 0)
	default: // the tool may have come from anywhere
		r.WantIfListed(c, line.Operands...)
	}
	r.Want(c, line.Values("preinstall")...)
	r.WantNeedsOf(c, line.Operands...)
	for _, option := range line.All("requirement") {
		doubtList(c, option.Span)
	}
}

// doubtList marks an install from a file into environments that no project covers.
func doubtList(c *core.Call, span trace.Span) {
	c.Doubt(span, "what pipx "+c.Verb+" installs", "the list of packages in a file")
}

func run(c *core.Call, line *argv.Line) {
	wants := line.Values("with")
	var script core.Tree
	switch from, hasFrom := line.Value("spec"); {
	case hasFrom:
		wants = append(wants, from)
	case len(line.Operands) == 0 || line.Has("pypackages"):
	case isScript(c, line) || python.IsURL(line.Operand(0)):
		script = python.Script(c, line.Operands[0])
	default:
		wants = append(wants, line.Operands[0])
	}
	for _, r := range resolvers(c, line) {
		r.Want(c, wants...)
		r.WantNeedsOf(c, wants...)
		r.WantListed(c, python.Requirements(script.Get("dependencies"))...)
	}
}

// isScript reports whether pipx run is given a file, which it prefers to a package.
func isScript(c *core.Call, line *argv.Line) bool {
	path, known := c.Resolve(line.Operands[0]).Known()
	return !line.Has("spec") && (line.Has("path") || known && c.Files().Kind(path) == host.File)
}

// resolvers returns the settings of pip and, if pipx is told to install with uv,
// those of uv as well.
func resolvers(c *core.Call, line *argv.Line) []*python.Resolver {
	c.UnknownArguments(line.Opaque...)
	var args []trace.Word
	if index, ok := line.Value("index-url"); ok {
		args = append(args, trace.Text("--index-url").At(index.Span), index)
	}
	if extra, ok := line.Value("pip-args"); ok {
		if text, known := extra.Known(); known {
			extra = trace.Text(strings.Trim(text, "'")).At(extra.Span)
		}
		args = append(args, python.Split(extra)...)
	} else if c.Verb != "reinstall" {
		c.Advice.Cutoff = core.Remedy("--pip-args=--uploaded-prior-to=")
	}
	all := []*python.Resolver{pip.Under(c, args)}
	backend := slices.Concat(core.FromOption(line, "backend"), python.Variable(c, "PIPX_DEFAULT_BACKEND"))
	if backend.Maybe(func(name string) bool { return name == "uv" }) {
		all, c.Advice.Cutoff = append(all, uv.Under(c, args)), intent.Remedy{}
	}
	return all
}

func launch(c *core.Call) []trace.Launch {
	var launches []trace.Launch
	for _, line := range commands.Parse(c) {
		if len(line.Operands) == 0 {
			continue
		}
		first, rest := line.Operands[0], line.Operands[1:]
		switch {
		case c.Verb == "runpip":
			if len(rest) == 1 {
				rest = python.Split(rest[0])
			}
			launches = append(launches, python.Run(c, slices.Concat([]trace.Word{trace.Text("pip").At(first.Span)}, rest))...)
		case c.Verb == "run" && !isScript(c, &line):
			launches = append(launches, python.Run(c, slices.Concat([]trace.Word{python.Executable(first)}, rest))...)
		}
	}
	return launches
}
