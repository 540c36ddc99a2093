package effects

import (
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A GitCall is a command of git, without git's own options.
type GitCall struct {
	Verb string
	Args []trace.Word
	// Dir is where it runs once -C has moved it.
	Dir trace.Word
	// GitDir and WorkTree are absolute paths, if an option or a variable names them.
	GitDir, WorkTree *trace.Word
}

var (
	gitOptions = argv.Table{Style: argv.Leading, Spec: "C= c= git-dir= work-tree= namespace= config-env= exec-path=?"}
	gitFiles   = argv.Table{Style: argv.Getopt, Spec: "r cached dry-run,n"}
)

// Git reads a command, and reports whether it is git with a known verb.
func Git(h host.Host, command *trace.Command) (GitCall, bool) {
	if command.Program() != "git" {
		return GitCall{}, false
	}
	line := gitOptions.Parse(command.Args[1:])
	if line.Operand(0) == "" || line.Has("help", "version") {
		return GitCall{}, false
	}
	moved := *command
	for _, dir := range line.Values("C") {
		moved.Dir = Resolve(h, &moved, dir)
	}
	place := func(option, variable string) *trace.Word {
		word, given := line.Value(option)
		if !given {
			word, given = Getenv(command, variable)
		}
		if !given {
			return nil
		}
		return new(Resolve(h, &moved, word))
	}
	call := GitCall{
		Verb: line.Operand(0), Args: line.Operands[1:], Dir: moved.Dir,
		GitDir: place("git-dir", "GIT_DIR"), WorkTree: place("work-tree", "GIT_WORK_TREE"),
	}
	for _, setting := range line.Values("c") {
		if alias, ok := strings.CutPrefix(setting.String(), "alias."+call.Verb+"="); ok {
			call.Expand(alias)
		}
	}
	return call, true
}

// PlaceUnknown reports whether it cannot be known which repository the command works in.
func (c *GitCall) PlaceUnknown() bool {
	return c.Dir.Hole() != nil || c.GitDir != nil && c.GitDir.Hole() != nil || c.WorkTree != nil && c.WorkTree.Hole() != nil
}

// Expand puts the words of an alias in the place of the verb.
func (c *GitCall) Expand(alias string) {
	if words := strings.Fields(alias); len(words) > 0 {
		c.Verb, c.Args = words[0], append(trace.Texts(words[1:]...), c.Args...)
	}
}

// Getenv returns the value that the line gives a variable of a command's environment.
func Getenv(command *trace.Command, name string) (trace.Word, bool) {
	for variable := range command.Env.Variables() {
		if variable.Name == name && len(variable.Values) > 0 {
			return variable.Values[len(variable.Values)-1], true
		}
	}
	return trace.Word{}, false
}

// git reads git rm and git mv. What they take away stays in the history.
func (r *reading) git() {
	call, ok := Git(r.host, r.Command)
	if !ok || call.Verb != "rm" && call.Verb != "mv" {
		return
	}
	moved := *r.Command
	moved.Dir = call.Dir
	line := gitFiles.Parse(call.Args)
	paths := make([]trace.Word, len(line.Operands))
	for i, operand := range line.Operands {
		paths[i] = Resolve(r.host, &moved, operand)
	}
	switch last := len(paths) - 1; {
	case line.Has("cached", "dry-run"):
	case call.Verb == "rm":
		r.add(Change{Kind: MoveAway, Recursive: line.Has("r")}, withPatterns(paths)...)
	case last > 0:
		r.transfer(paths[:last], paths[last], transferring{trees: true, moves: true})
	}
}
