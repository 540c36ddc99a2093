package oracle

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"curfew/expand/trace"
)

// A Start is one start of a stub, as the stub saw it.
type Start struct {
	Args []string          // the stub's name, and its arguments
	Dir  string            // with its symlinks resolved
	Env  map[string]string // those of [Watched] that were set
}

// Watched names the managers' variables that stubs record.
var Watched = []string{"npm_config_registry", "PIP_INDEX_URL", "COMPOSER"}

// Stubs names the programs that record their starts. Of these, probe and curl
// print a line, and fails has the exit status 1.
var Stubs = []string{"npm", "pip", "yarn", "git", "curl", "probe", "fails"}

func (s Start) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%q in %s", s.Args, s.Dir)
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		fmt.Fprintf(&b, " %s=%q", name, s.Env[name])
	}
	return b.String()
}

// A Comparison says how a trace differs from what really ran.
type Comparison struct {
	Starts []Start
	// Missed are the starts that no command of the trace matches and no gap covers.
	Missed []Start
	// Covered counts the starts that only a gap accounts for.
	Covered int
	// Unknown is the cause of the trace's first gap or hole, or "".
	Unknown string
	// Extra are the trace's starts of stubs that did not happen.
	Extra []*trace.Command
}

// Compare holds a trace against the starts that the real shell made.
func Compare(t *trace.Trace, starts []Start) Comparison {
	c := Comparison{Starts: starts, Unknown: firstUnknown(t)}
	// A name that the shell builds may be that of any variable.
	anyEnv := slices.ContainsFunc(t.Assignments, func(a trace.Assignment) bool { return a.Name.Hole() != nil })
	matches := func(command *trace.Command, start Start) bool {
		return matchProgram(command, start) && matchDir(command.Dir, start.Dir) && (anyEnv || matchEnv(command.Env, start.Env))
	}
	for _, start := range starts {
		switch {
		case slices.ContainsFunc(t.Commands, func(command *trace.Command) bool { return matches(command, start) }):
		case slices.ContainsFunc(t.Gaps, func(gap trace.Gap) bool { return covers(gap, start) }):
			c.Covered++
		default:
			c.Missed = append(c.Missed, start)
		}
	}
	for _, command := range t.Commands {
		if slices.Contains(Stubs, command.Program()) && !slices.ContainsFunc(starts, func(start Start) bool { return matches(command, start) }) {
			c.Extra = append(c.Extra, command)
		}
	}
	return c
}

// covers reports whether a gap owns up to a start. After a syntax error curfew
// asks only about the programs that the unread text names.
func covers(gap trace.Gap, start Start) bool {
	return gap.Kind != trace.SyntaxError || slices.Contains(gap.Names, start.Args[0])
}

func firstUnknown(t *trace.Trace) string {
	if len(t.Gaps) > 0 {
		return t.Gaps[0].Cause
	}
	for _, command := range t.Commands {
		words := append([]trace.Word{command.Dir}, command.Args...)
		if slices.Contains(Stubs, command.Program()) {
			for _, variable := range watched(command.Env) {
				words = append(words, variable.Values...)
			}
		}
		for _, word := range words {
			if hole := word.Hole(); hole != nil {
				return hole.Cause
			}
		}
	}
	return ""
}

func matchProgram(command *trace.Command, start Start) bool {
	if len(command.Args) == 0 || command.Builtin {
		return false
	}
	if command.Program() == start.Args[0] {
		return matchWords(command.Args[1:], start.Args[1:])
	}
	return command.Program() == "" && matchWords(command.Args, start.Args)
}

// matchWords reports whether words may stand for args. A word with an unquoted
// hole may be any number of them.
func matchWords(words []trace.Word, args []string) bool {
	// reach[i] says whether the words so far may stand for args[:i].
	reach := make([]bool, len(args)+1)
	reach[0] = true
	for _, word := range words {
		next := make([]bool, len(args)+1)
		for from, reached := range reach {
			for to := from; reached && to <= len(args); to++ {
				if (word.Splits() || to == from+1) && matchText(word, strings.Join(args[from:to], "")) {
					next[to] = true
				}
			}
		}
		reach = next
	}
	return reach[len(args)]
}

// matchText reports whether some filling of the word's holes gives text.
func matchText(word trace.Word, text string) bool {
	// Which number a <( ) gets depends on when bash closes the one before.
	if strings.HasPrefix(text, "/dev/fd/") && strings.HasPrefix(word.Prefix(), "/dev/fd/") {
		return true
	}
	first := true
	for known, hole := range word.Pieces() {
		var found bool
		switch {
		case first && hole == nil:
			return text == known
		case hole == nil:
			return strings.HasSuffix(text, known)
		case first:
			text, found = strings.CutPrefix(text, known)
		default:
			_, text, found = strings.Cut(text, known)
		}
		if first = false; !found {
			return false
		}
	}
	return true
}

// matchDir is asked while the files that the program made are still there.
func matchDir(dir trace.Word, actual string) bool {
	path, known := dir.Known()
	if !known {
		return true
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && resolved == actual
}

func matchEnv(env trace.Env, actual map[string]string) bool {
	traced := watched(env)
	for _, name := range Watched {
		value, set := actual[name]
		variable := traced[name]
		if !set && variable.Certain || set && !slices.ContainsFunc(variable.Values, func(w trace.Word) bool { return matchText(w, value) }) {
			return false
		}
	}
	return true
}

func watched(env trace.Env) map[string]trace.Variable {
	variables := map[string]trace.Variable{}
	if env != nil {
		for variable := range env.Variables() {
			if slices.Contains(Watched, variable.Name) {
				variables[variable.Name] = variable
			}
		}
	}
	return variables
}

// describe writes a command of a trace as [Start.String] writes a start.
func describe(command *trace.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%q in %s", command.Args, command.Dir)
	variables := watched(command.Env)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if fmt.Fprintf(&b, " %s=%q", name, variables[name].Values); !variables[name].Certain {
			b.WriteString(" or unset")
		}
	}
	return b.String()
}
