// Package pipenv reads the commands of Pipenv.
package pipenv

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/pip"
	"curfew/managers/internal/python"
)

const delaySince = "2026.6.2"

// Manager is Pipenv.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Pipenv, Title: "Pipenv", Language: intent.Python,
		Programs:   []string{"pipenv"},
		Add:        []string{"pipenv install", "pipenv update", "pipenv upgrade"},
		Files:      []string{"Pipfile", "~/.config/pip/pip.conf"},
		Variables:  []string{"PIPENV_*", "PIP_*"},
		DirOptions: []string{"PIPENV_PIPFILE"},
		Manifests:  []string{"Pipfile"},
		Lockfiles:  []string{"Pipfile.lock"},
		Delay:      intent.DelaySetting{File: "Pipfile", Key: "pipenv.cool-down-period", Unit: intent.Days, Since: delaySince},
	},
	Commands: &commands,
	Starts:   func(command *trace.Command) string { return python.Starts(command, "pipenv") },
	Read:     read,
	Launch:   launch,
}

const shared = `help,h where venv py envs rm bare man support site-packages no-site-packages python= three clear quiet,q
	verbose,v pypi-mirror= version `

var installOptions = argv.Table{Style: argv.Click, Spec: shared + `system deploy skip-lock editable,e= ignore-pipfile
	selective-upgrade requirements,r= index,i= categories= extras= all dev,d dev-only all-dev extra-pip-args=
	keep-outdated pre outdated dry-run lock-only extra-index-url=`}

var commands = core.Commands{
	Shared: &argv.Table{Style: argv.Click | argv.Leading, Spec: shared},
	List: []core.Command{
		{Verb: "install", Op: intent.Add, Project: intent.Resolved, Options: &installOptions},
		{Verb: "update", Op: intent.Update, Project: intent.Updated, Options: &installOptions},
		{Verb: "upgrade", Op: intent.Update, Project: intent.Updated, Options: &installOptions},
		{Verb: "lock", Op: intent.Install, Project: intent.Updated, Options: &installOptions},
		{Verb: "sync", Op: intent.Install, Project: intent.Locked, Options: &installOptions},
		{Verb: "uninstall", Op: intent.Remove, Project: intent.Resolved, Options: &installOptions},
		{Verb: "run", Op: intent.Run},
	},
}

func read(c *core.Call) {
	line := commands.Parse(c)[0]
	c.Global = c.Op != intent.Other && c.Op != intent.Run && line.Has("system")
	if c.Op == intent.Remove || c.Op == intent.Update {
		c.Targets = line.Operands
	}
	if !c.Op.Installs() && c.Op != intent.Remove {
		return
	}
	c.UnknownArguments(line.Opaque...)
	file := pipfile(c)
	r := resolver(c, &line, file)
	lists := r.Lists(c)
	lists.Install(line.Values("requirements")...)
	if c.Op != intent.Remove {
		r.Want(c, line.Values("editable")...)
		r.WantOperands(c, &line, 0)
	}
	lists.Want(python.Environment{})
	lock := core.FlatLock{}
	if file.File.Found() && !line.Has("skip-lock") {
		lock = python.ReadLock(c, file.File.Path+".lock", python.PipenvLock)
	}
	if python.Settle(c); c.Op == intent.Install && line.Has("deploy", "ignore-pipfile") && lock.File != "" {
		c.Project = intent.Locked
	}
	switch {
	case !c.ReadsProject() || line.Has("outdated"):
	case line.Has("skip-lock") && c.Op != intent.Remove:
		r.WantListed(c, withoutLock(&line, file)...)
	default:
		r.WantProject(c, dependencies(file), lock)
	}
}

// dependencies returns those of every category, since Pipenv locks them all.
func dependencies(file core.Tree) []python.Requirement {
	var all []python.Requirement
	for _, category := range file.Keys() {
		if slices.Contains([]string{"source", "requires", "scripts", "pipenv", "pipfile", "build-system"}, category) {
			continue
		}
		for _, name := range file.Get(category).Keys() {
			all = append(all, python.Entry(name, file.Get(category, name)))
		}
	}
	return all
}

// withoutLock returns what --skip-lock installs: the categories that are asked for,
// as they stood before the command added to them.
func withoutLock(line *argv.Line, file core.Tree) []python.Requirement {
	every := line.Has("dev", "dev-only", "all-dev", "all", "categories", "extras")
	return slices.DeleteFunc(dependencies(file), func(d python.Requirement) bool { return !every && d.Key != "packages" })
}

// pipfile returns the nearest Pipfile, or the one that PIPENV_PIPFILE names, to
// whose directory the call then moves.
func pipfile(c *core.Call) core.Tree {
	if named := python.Variable(c, "PIPENV_PIPFILE"); len(named) > 0 && !c.Command.Container {
		python.Move(c, named)
		path, known := c.Dir.Known()
		if !known {
			return core.Tree{}
		}
		c.Dir = trace.Text(host.Parent(path)).At(c.Dir.Span)
		return c.TOML(c.Manifest(path))
	}
	if dir := c.Nearest(c.WorkDir(), "Pipfile"); dir != "" {
		return c.TOML(c.Manifest(c.Host.Join(dir, "Pipfile")))
	}
	return core.Tree{}
}

// resolver starts from the settings of pip, which Pipenv runs. The first source
// serves every package that is not pinned to another.
func resolver(c *core.Call, line *argv.Line, file core.Tree) *python.Resolver {
	extra, _ := line.Value("extra-pip-args")
	r := pip.Under(c, python.Split(extra))
	r.Extra = append(r.Extra, python.Each(line, "extra-index-url")...)
	own := file.Get("pipenv")
	s := sources{file.Get("source").Items(), slices.Concat(core.FromOption(line, "pypi-mirror"), python.Variable(c, "PIPENV_PYPI_MIRROR"))}

	// pip's index serves where there is no Pipfile yet, and always if it is given outright.
	first := slices.Concat(s.mirror, r.Index)
	if len(s.list) > 0 {
		given := slices.DeleteFunc(r.Index, func(value core.Value) bool { return !value.Overrides() })
		first = slices.Concat(given.Uncertain(), s.address(s.list[0]))
	}
	r.Index = slices.Concat(s.named(core.FromOption(line, "index")), first)
	if own.Get("install_search_all_sources").Text() == "true" {
		for _, source := range s.list[min(1, len(s.list)):] {
			r.Extra = append(r.Extra, s.address(source)...)
		}
	}
	if !line.Has("index") {
		s.readPins(r, file)
	}
	r.Prereleases.Switch(slices.Concat(core.FromOption(line, "pre"), python.Variable(c, "PIPENV_INSTALL_PRE"),
		own.Get("allow_prereleases").Values()), python.Yes)
	if before := c.Delay(own.Get("cool-down-period").Values(), core.Duration); !before.IsZero() && python.Installed(c).AtLeast(delaySince) {
		r.Before = before
	}
	return r
}

// sources are the [[source]] tables of a Pipfile.
type sources struct {
	list   []core.Tree
	mirror core.Values // takes the place of the public index
}

func (s sources) address(source core.Tree) core.Values {
	address := source.Get("url")
	if text := strings.TrimSuffix(address.Text(), "/"); text == "https://pypi.org/simple" || text == "https://pypi.python.org/simple" {
		return slices.Concat(s.mirror, address.Values())
	}
	return python.Interpolated(address)
}

// named returns the address for a setting that holds one, or the name of a source.
func (s sources) named(values core.Values) core.Values {
	for _, source := range s.list {
		if len(values) > 0 && values[0].Is(source.Get("name").Text()) {
			return s.address(source)
		}
	}
	return values
}

// readPins looks in every table, since any may be a category of packages.
func (s sources) readPins(r *python.Resolver, file core.Tree) {
	for _, category := range file.Keys() {
		for _, name := range file.Get(category).Keys() {
			if index := file.Get(category, name, "index"); index.Exists() {
				r.Pin(name, s.named(index.Values()))
			}
		}
	}
}

func launch(c *core.Call) []trace.Launch {
	line := commands.Parse(c)[0]
	if c.Op != intent.Run || len(line.Operands) == 0 {
		return nil
	}
	start := c.Dir
	lines := pipfile(c).Get("scripts", line.Operand(0))
	c.Dir = start // pipenv run stays where it is
	if !lines.Exists() {
		return python.Run(c, line.Operands)
	}
	var launches []trace.Launch
	for _, script := range append(lines.Items(), lines) {
		launches = append(launches, node.Script(c, script, c.WorkDir(), line.Operands[1:])...)
	}
	return python.Inside(c, launches)
}
