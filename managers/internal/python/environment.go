package python

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// An Environment is the installation of Python that a program belongs to.
type Environment struct {
	// Dir holds its bin or Scripts directory. It is "" if it is unknown.
	Dir string
	// Virtual is set when it is sure to be apart from the machine's own.
	Virtual bool
}

// EnvironmentOf returns the environment of the program that the call starts.
func EnvironmentOf(c *core.Call) Environment {
	if strings.ContainsAny(c.Args[0].String(), `/\`) {
		return EnvironmentAt(c, c.Args[0])
	}
	if active, ok := Activated(c); ok {
		return active
	}
	if program := c.Executable(); program != "" {
		return EnvironmentAt(c, trace.Text(program))
	}
	return Environment{}
}

// EnvironmentAt returns the environment at a path, or that of the program there.
func EnvironmentAt(c *core.Call, location trace.Word) Environment {
	if text, known := location.Known(); known {
		location = trace.Text(strings.ReplaceAll(text, `\`, "/"))
	}
	dir, known := c.Resolve(location).Known()
	if !known {
		return Environment{Virtual: namedVirtual(location)}
	}
	if holder := strings.ToLower(path.Base(host.Parent(dir))); holder == "bin" || holder == "scripts" {
		dir = host.Parent(host.Parent(dir))
	}
	virtual := c.Exists(dir+"/pyvenv.cfg") || namedVirtual(trace.Text(path.Base(dir))) ||
		path.Base(host.Parent(dir)) == "envs" && c.Exists(dir+"/conda-meta")
	return Environment{Dir: dir, Virtual: virtual}
}

// namedVirtual goes by custom where the files cannot be seen: .venv/bin/pip and
// "$VENV/bin/pip" are in a virtual environment.
func namedVirtual(location trace.Word) bool {
	text := location.String()
	if hole := location.Hole(); hole != nil {
		text += hole.Cause
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "venv") || strings.Contains(text, "virtual_env")
}

// Activated returns the virtual environment that is sure to come first on PATH.
func Activated(c *core.Call) (Environment, bool) {
	if search, ok := exported(c, "PATH"); ok && len(search.Values) == 1 && search.Certain {
		if first, _, found := search.Values[0].Cut(":"); found {
			if own := EnvironmentAt(c, trace.Text(first+"/python")); own.Virtual {
				return own, true
			}
		}
	}
	if active, ok := exported(c, "VIRTUAL_ENV"); ok {
		if !active.Certain || len(active.Values) == 0 || slices.ContainsFunc(active.Values, isEmpty) {
			return Environment{}, false
		}
		dir, _ := active.Values[len(active.Values)-1].Known()
		return Environment{Dir: c.Host.Clean(dir), Virtual: true}, true
	}
	if inherited := c.Variable("VIRTUAL_ENV", core.Exact); len(inherited) > 0 && inherited[len(inherited)-1].Final {
		dir, _ := inherited[len(inherited)-1].Known()
		return Environment{Dir: c.Host.Clean(dir), Virtual: true}, dir != ""
	}
	return Environment{Virtual: true}, inConda(c)
}

func isEmpty(word trace.Word) bool { return word.Is("") }

func exported(c *core.Call, name string) (trace.Variable, bool) {
	if c.Command.Env != nil {
		for variable := range c.Command.Env.Variables() {
			if strings.EqualFold(variable.Name, name) {
				return variable, true
			}
		}
	}
	return trace.Variable{}, false
}

// inConda reports whether a conda environment other than the base one is active.
func inConda(c *core.Call) bool {
	active := trace.Text(c.Host.Getenv("CONDA_DEFAULT_ENV"))
	var commands []*trace.Command
	if c.Trace != nil {
		commands = c.Trace.Commands
	}
	for _, command := range commands {
		if command == c.Command {
			break
		}
		if name := command.Program(); name != "conda" && name != "mamba" && name != "micromamba" {
			continue
		}
		if args := command.Args[1:]; len(args) == 2 && args[0].Is("activate") {
			active = args[1]
		} else if len(args) == 1 && (args[0].Is("activate") || args[0].Is("deactivate")) {
			active = trace.Word{}
		}
	}
	return !active.Is("") && !active.Is("base")
}

// Version returns the version of a distribution in the environment. Of several,
// it is the oldest.
func (e Environment) Version(c *core.Call, name string) core.Version {
	if versions := e.Installed(c)[name]; len(versions) > 0 {
		return core.Version(slices.MinFunc(versions, spec.PyPI.Compare))
	}
	return ""
}

// Installed returns the versions of the environment's distributions, from the
// names of their metadata directories.
func (e Environment) Installed(c *core.Call) map[string][]string {
	if e.Dir == "" || c.Command.Container {
		return nil
	}
	dirs := []string{e.Dir + "/Lib/site-packages"}
	libraries, _ := c.Files().ReadDir(e.Dir + "/lib")
	for _, library := range libraries {
		if strings.HasPrefix(library, "python") {
			dirs = append(dirs, e.Dir+"/lib/"+library+"/site-packages", e.Dir+"/lib/"+library+"/dist-packages")
		}
	}
	installed := map[string][]string{}
	for _, dir := range dirs {
		entries, _ := c.Files().ReadDir(dir)
		for _, entry := range entries {
			stem, isMetadata := strings.CutSuffix(entry, ".dist-info")
			if name, version, _ := strings.Cut(stem, "-"); isMetadata && version != "" {
				name = spec.PyPI.Normalize(name)
				installed[name] = append(installed[name], version)
			}
		}
	}
	return installed
}

// Installed returns the version of the manager that the call starts, which may be
// a link into an environment of its own.
func Installed(c *core.Call) core.Version {
	if program := c.Executable(); program != "" && c.Command.Code == nil {
		return EnvironmentAt(c, trace.Text(program)).Version(c, string(c.Manager))
	}
	return EnvironmentOf(c).Version(c, string(c.Manager))
}

// Inside returns launches as they start in a virtual environment that the
// manager keeps.
func Inside(c *core.Call, launches []trace.Launch) []trace.Launch {
	active := trace.Assignment{
		Name:  trace.Text("VIRTUAL_ENV"),
		Value: trace.Unknown(trace.Hole{Span: c.Command.Span, Cause: "the environment that " + string(c.Manager) + " keeps"}),
		Span:  c.Command.Span,
	}
	for i := range launches {
		launches[i].Env = append(launches[i].Env, active)
	}
	return launches
}

// Run returns the launch of a program in the manager's virtual environment.
func Run(c *core.Call, args []trace.Word) []trace.Launch { return Inside(c, node.Program(c, args)) }
