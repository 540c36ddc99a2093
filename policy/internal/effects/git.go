package effects

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/usage"
)

// A GitCall is a command of git, without git's own options.
type GitCall struct {
	Verb string
	Args []trace.Word
	// Dir is where it runs once -C has moved it.
	Dir trace.Word
	// GitDir and WorkTree are absolute paths, if an option or a variable names them.
	GitDir, WorkTree *trace.Word
	// settings are those of -c, each as key=value.
	settings []trace.Word
}

var (
	gitOptions = argv.Table{Style: argv.Leading, Spec: "C= c= git-dir= work-tree= namespace= config-env= exec-path=?"}
	gitFiles   = argv.Table{Style: argv.Getopt, Spec: "r cached dry-run,n output= source,s= staged,S worktree,W"}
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
	return GitCall{
		Verb: line.Operand(0), Args: line.Operands[1:], Dir: moved.Dir, settings: line.Values("c"),
		GitDir: place("git-dir", "GIT_DIR"), WorkTree: place("work-tree", "GIT_WORK_TREE"),
	}, true
}

// Setting returns the value that the command's own -c gives to one of git's settings.
func (c *GitCall) Setting(key string) (value string, given bool) {
	for _, setting := range slices.Backward(c.settings) {
		if name, value, _ := strings.Cut(setting.String(), "="); strings.EqualFold(name, key) {
			return value, true
		}
	}
	return "", false
}

// PlaceUnknown reports whether it cannot be known which repository the command works in.
func (c *GitCall) PlaceUnknown() bool {
	return c.Dir.Hole() != nil || c.GitDir != nil && c.GitDir.Hole() != nil || c.WorkTree != nil && c.WorkTree.Hole() != nil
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

// git reads the commands of git that change the files which they name.
func (r *reading) git() {
	call, ok := Git(r.host, r.Command)
	if !ok || !usage.Listed("rm mv apply checkout restore diff log show", call.Verb) {
		return
	}
	moved := *r.Command
	moved.Dir = call.Dir
	if call.Verb == "apply" {
		if line := patchOptions.Parse(call.Args); !line.Has("looks") {
			r.applyDiffs(&moved, &line, line.Operands)
		}
		return
	}
	line := gitFiles.Parse(call.Args)
	if usage.Listed("diff log show", call.Verb) {
		line.Operands = line.Values("output")
	}
	paths := make([]trace.Word, len(line.Operands))
	for i, operand := range line.Operands {
		paths[i] = Resolve(r.host, &moved, operand)
	}
	switch last := len(paths) - 1; {
	case call.Verb == "rm" && !line.Has("cached", "dry-run"):
		r.add(Change{Kind: Trash, Recursive: line.Has("r")}, withPatterns(paths)...)
	case call.Verb == "mv" && last > 0 && !line.Has("dry-run"):
		r.transfer(paths[:last], paths[last], transferring{trees: true, moves: true})
	case call.Verb == "rm", call.Verb == "mv", call.Verb == "restore" && line.Has("staged") && !line.Has("worktree"):
	default:
		r.add(Change{Kind: Write}, paths...)
	}
}
