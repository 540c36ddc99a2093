// Package pip reads the commands of pip, and its settings for the tools that run it.
package pip

import (
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// The first versions whose uploaded-prior-to takes a date, and a duration.
const (
	cutoffSince = "26.0.0"
	delaySince  = "26.1.0"
)

// Manager is pip.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Pip, Title: "pip", Language: intent.Python,
		Programs:  []string{"pip", "pip3"},
		Add:       []string{"pip install", "pip download", "pip wheel", "pip lock"},
		Files:     []string{"pip.conf", "~/.config/pip/pip.conf", "~/.pip/pip.conf", "/etc/pip.conf", "~/.netrc"},
		Variables: []string{"PIP_*"},
		Manifests: []string{"requirements.txt"},
		Delay:     intent.DelaySetting{File: "~/.config/pip/pip.conf", Key: "uploaded-prior-to", Unit: intent.Days, Since: delaySince},
	},
	Commands: &commands,
	Starts:   starts,
	Read:     read,
}

func starts(command *trace.Command) string {
	if python.MayStartAny(command) {
		return "pip"
	}
	return python.Starts(command, "pip")
}

func read(c *core.Call) {
	line := commands.Parse(c)[0]
	if python.MayStartAny(c.Command) {
		c.Unknown("the script that "+c.Command.Program()+" runs", c.Command.Code.Text)
	}
	switch {
	case c.Op == intent.Add:
		s := readSettings(c, &line, c.Verb, environment(c, &line))
		c.Global = c.Verb == "install" && s.changesMachine()
		s.install()
		python.Settle(c)
		if !s.version().Before(cutoffSince) {
			c.Advice.Cutoff = core.Remedy("--uploaded-prior-to=", line.All("uploaded-prior-to")...)
		}
	case c.Op == intent.Remove:
		c.Targets = line.Operands
		c.Global = readSettings(c, &line, c.Verb, environment(c, &line)).changesMachine()
	case c.Verb == "config":
		configure(c, &line)
	}
}

func environment(c *core.Call, line *argv.Line) python.Environment {
	if interpreter, ok := line.Value("python"); ok {
		return python.EnvironmentAt(c, interpreter)
	}
	return python.EnvironmentOf(c)
}

// changesMachine reports whether packages go to, or leave, a Python that is not
// one project's own.
func (s *settings) changesMachine() bool {
	contained := s.get("dry-run").Surely(python.IsTrue) || s.get("require-virtualenv", "require-venv").Surely(python.IsTrue) ||
		s.line.Has("target", "prefix", "root")
	return !contained && (!s.environment.Virtual || s.line.Has("user"))
}

func configure(c *core.Call, line *argv.Line) {
	action := line.Operand(0)
	if action != "set" && action != "unset" && action != "edit" && (action != "" || len(line.Operands) == 0) {
		return
	}
	c.Configure(strings.TrimSpace("pip config " + action + " " + line.Operand(1))).Affects = func(in *intent.Intent) bool {
		return in.Op != intent.Configure && (in.Manager == intent.Pip || in.Manager == intent.Pipx || in.Manager == intent.Pipenv)
	}
}

// Under reads the pip install that another manager runs with args. It records the
// packages that args name, and returns the settings for those that the manager adds.
func Under(c *core.Call, args []trace.Word) *python.Resolver {
	line := installOptions.Parse(args)
	return readSettings(c, &line, "install", python.Environment{Virtual: true}).install()
}
