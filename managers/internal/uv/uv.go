// Package uv reads the commands of uv and uvx.
package uv

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// Manager is uv.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.UV, Title: "uv", Language: intent.Python,
		Programs:   []string{"uv", "uvw", "uvx"},
		Add:        []string{"uv add", "uv pip install", "uv tool install", "uv tool upgrade"},
		Exec:       []string{"uvx", "uv tool run", "uv run"},
		Files:      []string{"uv.toml", "pyproject.toml", "~/.config/uv/uv.toml", "/etc/uv/uv.toml", "~/.netrc"},
		Variables:  []string{"UV_*"},
		DirOptions: []string{"--directory", "--project", "--package", "UV_WORKING_DIR", "UV_PROJECT"},
		Manifests:  []string{"pyproject.toml"},
		Lockfiles:  []string{"uv.lock"},
		Delay:      intent.DelaySetting{File: "uv.toml", Key: "exclude-newer", Unit: intent.Days, Since: "0.9.17"},
	},
	Commands: &commands,
	Starts:   func(command *trace.Command) string { return python.Starts(command, "uv") },
	Read:     read,
	Launch:   launch,
}

// parse also moves the call to the directory in which uv runs.
func parse(c *core.Call) []argv.Line {
	var readings []argv.Line
	if c.Program == "uvx" {
		readings = commands.Enter(c, toolRun)
	} else {
		readings = commands.Parse(c)
	}
	python.Move(c, slices.Concat(core.FromOption(&readings[0], "directory"), python.Variable(c, "UV_WORKING_DIR")))
	return readings
}

func read(c *core.Call) {
	readings := parse(c)
	family, _, _ := strings.Cut(c.Verb, " ")
	if c.Op == intent.Other || family == "python" || c.Verb == "tool uninstall" {
		return
	}
	s := &settings{Call: c, line: &readings[0], pip: family == "pip", tool: family == "tool"}
	if s.pip {
		c.Global = s.changesMachine()
	}
	if c.Op == intent.Remove {
		if c.Targets = s.line.Operands; s.pip {
			return
		}
	}
	s.script = s.readScript()
	if !s.tool {
		python.Move(c, s.get("project", "UV_PROJECT", ""))
	}
	if c.Op != intent.Exec && c.Op != intent.Run {
		readings = readings[:1] // the first reading hides no operand
	}
	s.readFiles()
	c.Advice.Cutoff = core.Remedy("--exclude-newer=", s.line.All("exclude-newer")...)
	for i := range readings {
		s.line = &readings[i]
		s.want(s.resolver())
	}
	python.Settle(c)
	if c.Op == intent.Run && len(c.Packages) == 0 && !s.script.Exists() && (c.Project == intent.Untouched || s.workspace.root == "") {
		c.Overrides, c.Changes = nil, nil // nothing is installed
	}
}

func isScript(line *argv.Line) bool {
	name := strings.ToLower(line.Operands[0].Suffix())
	return line.Has("script", "gui-script") || line.Operands[0].Is("-") || strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".pyz")
}

func (s *settings) want(r *python.Resolver) {
	line := s.line
	s.doubtOptions()
	lists := s.readLists(r)
	s.keepRanges(r)
	for _, with := range line.Values("with", "with-executables-from") {
		r.Want(s.Call, splitRequirements(with)...)
	}
	r.Want(s.Call, line.Values("with-editable", "editable")...)
	from, hasFrom := line.Value("from")
	switch {
	case hasFrom:
		r.Want(s.Call, from)
	case s.Op == intent.Add:
		r.WantOperands(s.Call, line, 0)
	case len(line.Operands) == 0:
	case s.Op == intent.Exec && !isPython(line.Operand(0)):
		r.Want(s.Call, line.Operands[0])
	case s.Op == intent.Update && s.tool: // the tool may have come from anywhere
		r.WantIfListed(s.Call, line.Operands...)
	case s.Op == intent.Update:
		s.Targets = line.Operands
	}
	lists.Want(s.environment())
	if s.Project != intent.Untouched {
		s.chooseUse(r)
		s.useProject(r)
	}
}

// doubtOptions leaves out the program of uv run, which is judged where it starts.
func (s *settings) doubtOptions() {
	for _, word := range s.line.Opaque {
		if s.Op != intent.Run || len(s.line.Operands) == 0 || !word.Equal(s.line.Operands[0]) {
			s.UnknownArguments(word)
		}
	}
}

// changesMachine reports whether uv pip works outside a virtual environment.
func (s *settings) changesMachine() bool {
	if s.Verb == "pip compile" || s.line.Has("dry-run", "target", "prefix", "no-system") {
		return false
	}
	if interpreter, ok := s.line.Value("python"); ok && strings.ContainsAny(interpreter.String(), `/\`) {
		return interpreter.Hole() == nil && !python.EnvironmentAt(s.Call, interpreter).Virtual
	}
	return s.line.Has("system") || python.Variable(s.Call, "UV_SYSTEM_PYTHON").Surely(python.IsTrue)
}

// splitRequirements splits a value of --with at each comma that is neither among
// extras nor between two version specifiers.
func splitRequirements(word trace.Word) []trace.Word {
	text, known := word.Known()
	if !known {
		return []trace.Word{word}
	}
	var words []trace.Word
	start, depth := 0, 0
	for i, r := range text {
		switch r {
		case '[':
			depth++
		case ']':
			depth = max(depth-1, 0)
		case ',':
			if next := strings.TrimSpace(text[i+1:]); depth == 0 && strings.IndexAny(next, "!=<>~") != 0 {
				words, start = append(words, trace.Text(strings.TrimSpace(text[start:i])).At(word.Span)), i+1
			}
		}
	}
	return append(words, trace.Text(strings.TrimSpace(text[start:])).At(word.Span))
}

// isPython reports whether uvx is asked for an interpreter, which is no package.
func isPython(request string) bool {
	for _, name := range [...]string{"pythonw", "python", "cpython", "pypy", "graalpy", "pyodide"} {
		if rest, ok := strings.CutPrefix(request, name); ok {
			return rest == "" || rest[0] == '@' || strings.Trim(rest, "0123456789.") == ""
		}
	}
	return false
}

func launch(c *core.Call) []trace.Launch {
	var launches []trace.Launch
	for _, line := range parse(c) {
		if len(line.Operands) == 0 || c.Op != intent.Exec && c.Op != intent.Run {
			continue
		}
		first, rest := line.Operands[0], line.Operands[1:]
		interpreter := trace.Text("python").At(first.Span)
		program := []trace.Word{first}
		switch {
		case c.Op == intent.Exec:
			program[0] = python.Executable(first)
		case line.Has("module"):
			program = []trace.Word{interpreter, trace.Text("-m").At(first.Span), first}
		case isScript(&line):
			program = []trace.Word{interpreter, first}
		}
		launches = append(launches, python.Run(c, slices.Concat(program, rest))...)
	}
	return launches
}

// Shebang returns the uv run that a script starts by its first line. Only a relative
// path is opened: other programs are not the project's.
func Shebang(line *core.Line, command *trace.Command) []trace.Launch {
	if len(command.Args) == 0 || command.Container {
		return nil
	}
	c, script := line.Call(command), command.Args[0]
	path, known := c.Resolve(script).Known()
	if !known || strings.Index(script.String(), "/") < 1 {
		return nil
	}
	text, _ := c.Files().ReadText(path, core.MaxFile)
	first, _, _ := strings.Cut(text, "\n")
	words := python.Split(trace.Text(first).At(script.Span))
	at := slices.IndexFunc(words, func(word trace.Word) bool { return word.Program() == "uv" })
	if !strings.HasPrefix(first, "#!") || at < 0 {
		return nil
	}
	words[at] = trace.Text("uv").At(script.Span)
	return []trace.Launch{{Args: slices.Concat(words[at:], command.Args)}}
}

// Under returns the settings of the uv pip install that another manager runs with args.
func Under(c *core.Call, args []trace.Word) *python.Resolver {
	line := pipInstallOptions.Parse(args)
	s := &settings{Call: c, line: &line, pip: true}
	s.readFiles()
	return s.resolver()
}
