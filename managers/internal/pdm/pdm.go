// Package pdm reads the commands of PDM.
package pdm

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/pip"
	"curfew/managers/internal/python"
)

// The versions of PDM from which the delay holds: in pyproject.toml, and in its own files.
const (
	delaySince     = "2.26.9"
	userDelaySince = "2.27.0"
)

// Manager is PDM.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.PDM, Title: "PDM", Language: intent.Python,
		Programs:   []string{"pdm"},
		Add:        []string{"pdm add", "pdm self add"},
		Files:      []string{"pyproject.toml", "pdm.toml", "~/.config/pdm/config.toml"},
		Variables:  []string{"PDM_*"},
		DirOptions: []string{"--project", "-p", "PDM_PROJECT"},
		Manifests:  []string{"pyproject.toml"},
		Lockfiles:  []string{"pdm.lock"},
		Delay:      intent.DelaySetting{File: "pyproject.toml", Key: "tool.pdm.resolution.exclude-newer", Unit: intent.Days, Since: delaySince},
	},
	Commands: &commands,
	Starts:   func(command *trace.Command) string { return python.Starts(command, "pdm") },
	Read:     read,
	Launch:   launch,
}

const (
	talking    = `help,h verbose,v quiet,q `
	project    = talking + `global,g project,p= `
	resolving  = project + `lockfile,L= no-isolation config-setting,C= override= skip,k= `
	installing = resolving + `no-editable no-self fail-fast,x dry-run venv=~ frozen-lockfile,no-lock `
	grouping   = `group,with,G= without= no-default dev,d prod,production `
	saving     = `save-compatible save-safe-compatible save-wildcard save-exact save-minimum update-reuse update-eager
		update-all update-reuse-installed pre,prerelease stable unconstrained,u no-sync `
)

var selfAddOptions = argv.Table{Style: argv.Argparse, Spec: talking + `pip-args=`}

var runCommand = core.Command{Verb: "run", Op: intent.Run, Options: &argv.Table{
	Style: argv.Argparse | argv.Leading, Spec: project + `skip,k= venv=~ list,l json,j site-packages,s recreate`,
}}

var commands = core.Commands{
	Shared: &argv.Table{
		Style: argv.Argparse | argv.Leading,
		Spec:  talking + `version,V config,c= no-cache ignore-python,I pep582=~ non-interactive,n`,
	},
	List: []core.Command{
		{Verb: "add", Op: intent.Add, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Argparse, Spec: installing + saving + `editable,e= dev,d group,G=`,
		}},
		{Verb: "install", Op: intent.Install, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Argparse, Spec: installing + grouping + `check plugins`,
		}},
		{Verb: "sync", Op: intent.Install, Project: intent.Locked, Options: &argv.Table{
			Style: argv.Argparse, Spec: installing + grouping + `clean only-keep,clean-unselected reinstall,r`,
		}},
		{Verb: "lock", Op: intent.Install, Project: intent.Updated, Options: &argv.Table{
			Style: argv.Argparse, Spec: resolving + grouping + `strategy,S= no-cross-platform static-urls no-static-urls refresh
				check update-reuse update-reuse-installed exclude-newer= python= platform= implementation= append`,
		}},
		{Verb: "update", Op: intent.Update, Project: intent.Updated, Options: &argv.Table{
			Style: argv.Argparse, Spec: installing + grouping + saving + `top,t outdated`,
		}},
		{Verb: "remove", Op: intent.Remove, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Argparse, Spec: installing + `dev,d group,G= no-sync`,
		}},
		runCommand,
		{Verb: "self add", Op: intent.Add, Global: true, Options: &selfAddOptions},
		{Verb: "plugin add", Op: intent.Add, Global: true, Options: &selfAddOptions},
		{Verb: "config", Options: &argv.Table{Style: argv.Argparse, Spec: project + `local,l delete,d edit,e`}},
	},
}

// parse adds the arguments that [tool.pdm.options] gives the command, and moves the
// call to its project.
func parse(c *core.Call) argv.Line {
	line := commands.Parse(c)[0]
	if c.Op != intent.Other {
		manifest, _ := python.Pyproject(c)
		if stored := manifest.Get("tool", "pdm", "options", c.Verb).Texts(); len(stored) > 0 {
			at := c.Advice.At
			c.Args, c.Verb = slices.Concat(c.Args[:at], trace.Texts(stored...), c.Args[at:]), ""
			for i := range stored {
				c.Args[at+i].Span = c.Command.Span
			}
			line = commands.Parse(c)[0]
		}
	}
	python.Move(c, slices.Concat(core.FromOption(&line, "project"), python.Variable(c, "PDM_PROJECT")))
	return line
}

func read(c *core.Call) {
	line := parse(c)
	switch {
	case c.Global: // pip installs PDM's plugins
		extra, _ := line.Value("pip-args")
		pip.Under(c, python.Split(extra)).WantOperands(c, &line, 0)
	case c.Op.Installs() || c.Op == intent.Remove:
		c.Global = line.Has("global")
		install(c, &line)
	case c.Op == intent.Run && strings.HasSuffix(line.Operand(0), ".py"):
		if script := python.Script(c, line.Operands[0]); script.Exists() {
			s := readSettings(c, &line)
			s.project = script.Get("tool", "pdm")
			s.resolver().WantListed(c, python.Requirements(script.Get("dependencies"))...)
		}
	case c.Verb == "config" && (len(line.Operands) > 1 || len(line.Opaque) > 0 || line.Has("delete", "edit")):
		c.Configure(strings.TrimSpace("pdm config " + line.Operand(0)))
	}
}

func install(c *core.Call, line *argv.Line) {
	c.UnknownArguments(line.Opaque...)
	s := readSettings(c, line)
	r := s.resolver()
	switch {
	case c.Op == intent.Add:
		r.Want(c, line.Values("editable")...)
		r.WantOperands(c, line, 0)
	case c.Op == intent.Update || c.Op == intent.Remove:
		c.Targets = line.Operands
	case c.Verb == "lock":
		c.Advice.Cutoff = core.Remedy("--exclude-newer=", line.All("exclude-newer")...)
		if line.Has("update-reuse", "update-reuse-installed", "refresh", "check") {
			c.Project = intent.Resolved
		}
	}
	s.useProject(r)
}
