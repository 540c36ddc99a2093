// Package poetry reads the commands of Poetry.
package poetry

import (
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

const delaySince = "2.4.0"

// Manager is Poetry.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Poetry, Title: "Poetry", Language: intent.Python,
		Programs:   []string{"poetry"},
		Add:        []string{"poetry add", "poetry self add"},
		Files:      []string{"pyproject.toml", "poetry.toml", "~/.config/pypoetry/config.toml"},
		Variables:  []string{"POETRY_*"},
		DirOptions: []string{"--directory", "-C", "--project", "-P"},
		Manifests:  []string{"pyproject.toml"},
		Lockfiles:  []string{"poetry.lock"},
		Delay:      intent.DelaySetting{File: "poetry.toml", Key: "solver.min-release-age", Unit: intent.Days, Since: delaySince},
	},
	Commands: &commands,
	Starts:   func(command *trace.Command) string { return python.Starts(command, "poetry") },
	Read:     read,
	Launch:   launch,
}

// Poetry picks the options that all commands share out of the line with argparse,
// so those may be abbreviated. It refuses an abbreviation of any other.
const (
	style   = argv.Argparse
	shared  = `help,h quiet,q verbose,v version,V ansi no-ansi no-interaction,n no-plugins no-cache project,P= directory,C= `
	adding  = shared + `editable,e extras,E= source= allow-prereleases dry-run `
	syncing = shared + `without= with= only= sync dry-run `
)

var installOptions = argv.Table{Style: style, Spec: syncing + `no-root no-directory extras,E= all-extras all-groups only-root compile`}

var commands = core.Commands{
	Shared: &argv.Table{Style: style | argv.Leading, Spec: shared},
	List: []core.Command{
		{Verb: "add", Op: intent.Add, Project: intent.Resolved, Options: &argv.Table{
			// --optional was a switch before 2.0: see wantOptional.
			Style: style, Spec: adding + `group,G= dev,D optional= python= platform= markers= lock`,
		}},
		{Verb: "install", Op: intent.Install, Project: intent.Resolved, Options: &installOptions},
		{Verb: "sync", Op: intent.Install, Project: intent.Resolved, Options: &installOptions},
		{Verb: "lock", Op: intent.Install, Project: intent.Resolved, Options: &argv.Table{Style: style, Spec: shared + `regenerate no-update check`}},
		{Verb: "update", Op: intent.Update, Project: intent.Updated, Options: &argv.Table{Style: style, Spec: syncing + `lock`}},
		{Verb: "remove", Op: intent.Remove, Project: intent.Resolved, Options: &argv.Table{Style: style, Spec: shared + `group,G= dev,D dry-run lock`}},
		{Verb: "run", Op: intent.Run},
		{Verb: "self add", Op: intent.Add, Global: true, Options: &argv.Table{Style: style, Spec: adding}},
		{Verb: "config", Options: &argv.Table{Style: style, Spec: shared + `list unset local migrate`}},
		{Verb: "source add", Op: intent.Configure},
		{Verb: "source remove", Op: intent.Configure},
	},
}

// parse also moves the call to the directory in which Poetry runs.
func parse(c *core.Call) argv.Line {
	// A command of two words may also be given as one.
	for i, arg := range c.Args {
		if arg.Is("self add") || arg.Is("source add") || arg.Is("source remove") {
			c.Args = append(append(c.Args[:i:i], python.Split(arg)...), c.Args[i+1:]...)
			break
		}
	}
	line := commands.Parse(c)[0]
	python.Move(c, core.FromOption(&line, "directory"))
	return line
}

func read(c *core.Call) {
	line := parse(c)
	python.Move(c, core.FromOption(&line, "project"))
	switch {
	case c.Op.Installs() || c.Op == intent.Remove:
		install(c, &line)
	case c.Op == intent.Configure:
		c.Configure("poetry " + c.Verb)
	case c.Verb == "config" && (len(line.Operands) > 1 || len(line.Opaque) > 0 || line.Has("unset", "migrate")):
		c.Configure(strings.TrimSpace("poetry config " + line.Operand(0)))
	}
}

func install(c *core.Call, line *argv.Line) {
	c.UnknownArguments(line.Opaque...)
	s := readSettings(c)
	r := s.resolver(line)
	switch {
	case c.Op == intent.Add:
		r.KeepRanges(line.Operands, s.dependencies(&python.Resolver{}))
		r.WantOperands(c, line, 0)
		wantOptional(c, line, r)
	case c.Op == intent.Update || c.Op == intent.Remove:
		c.Targets = line.Operands
	case line.Has("regenerate"), c.Verb == "lock" && !line.Has("no-update", "check") && python.Installed(c).Before("2.0.0"):
		c.Project = intent.Updated
	}
	if c.ReadsProject() && s.manifest.File.Found() {
		// An option that is for the added packages is not for the others.
		rest := s.resolver(&argv.Line{})
		lock := python.ReadLock(c, c.Host.Join(s.manifest.File.Path, "../poetry.lock"), python.PoetryLock)
		rest.WantProject(c, s.dependencies(rest), lock)
	}
}

// wantOptional checks the word after --optional where that is still a switch.
func wantOptional(c *core.Call, line *argv.Line, r *python.Resolver) {
	option, ok := line.Last("optional")
	takesNext := ok && option.End > option.Start+1 && !strings.HasPrefix(option.Value.Prefix(), "-")
	if takesNext && (len(line.Operands) == 0 || python.Installed(c).Before("2.0.0")) {
		r.Want(c, option.Value)
	}
}

func launch(c *core.Call) []trace.Launch {
	if line := parse(c); c.Op == intent.Run {
		return python.Run(c, line.Operands)
	}
	return nil
}
