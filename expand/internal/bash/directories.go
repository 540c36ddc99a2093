package bash

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

func (sh *shell) cd(args []trace.Word) walk.Outcome {
	line := noOptions.Parse(args)
	physical := sh.option("physical")
	if last, ok := line.Last("P", "L"); ok {
		physical = last.Name == "P"
	}
	var dir trace.Word
	switch operands := line.Operands; {
	case len(operands) == 0:
		dir = scalar(sh.lookup("HOME", sh.Span))
	case len(operands) > 1 && sh.Shell == trace.Bash && !slices.ContainsFunc(operands, trace.Word.Splits) && !sh.option(lineOption):
		return sh.Failed()
	case len(operands) > 1 && !sh.posix():
		dir = sh.Hole("a cd with several words", trace.Computed) // an error, but not in zsh
	case operands[0].Is("-"):
		dir = scalar(sh.lookup("OLDPWD", sh.Span))
		sh.Print(trace.Concat(dir, trace.Text("\n")))
	default:
		dir = operands[0]
	}
	return sh.changeDir(dir, physical)
}

// changeDir goes to a directory. One that does not exist may be made by then,
// so both outcomes count.
func (sh *shell) changeDir(dir trace.Word, physical bool) walk.Outcome {
	dir, searched := sh.searchPath(dir)
	dir = flatten(chunksOf(dir)).At(dir.Span)
	before, from := sh.State, scalar(sh.lookup("PWD", sh.Span))
	to := sh.JoinPath(sh.LogicalDir(), dir)
	sure := sh.Kind(to) == host.Dir && sh.leadsThroughDirectories(dir)
	// bash also falls back on the physical path when the logical one is missing.
	if physical || !sure && sh.Kind(dir) == host.Dir {
		to = sh.RealPath(dir)
		sure = sh.Kind(to) == host.Dir && sh.leadsThroughDirectories(dir)
	}
	if name := dir.String(); !sure && nameLength(name) == len(name) && name != "" && sh.option("cdable_vars") {
		if choice, ok := sh.Choose(2); choice == 1 || !ok {
			to = sh.JoinPath(sh.LogicalDir(), scalar(sh.lookup(name, sh.Span)))
		}
	}
	if sh.SetDir(to); searched {
		sh.Print(trace.Concat(to, trace.Text("\n")))
	}
	sh.Set(walk.VariableKey("OLDPWD"), state.TextOf(from))
	sh.Set(walk.VariableKey("PWD"))
	if sure {
		return sh.Succeed()
	}
	return walk.Outcome{OK: sh.State, Fail: before}
}

// leadsThroughDirectories reports whether each part of a path that ".." takes back exists.
func (sh *shell) leadsThroughDirectories(dir trace.Word) bool {
	text := dir.Prefix()
	for at := strings.LastIndex(text, "/.."); at > 0; at = strings.LastIndex(text[:at], "/..") {
		if sh.Kind(sh.JoinPath(sh.LogicalDir(), trace.Text(text[:at]))) != host.Dir {
			return false
		}
	}
	return true
}

// searchPath looks for a relative directory along CDPATH. The shell prints one
// that it has searched for.
func (sh *shell) searchPath(dir trace.Word) (found trace.Word, searched bool) {
	first, _, _ := strings.Cut(dir.Prefix(), "/")
	if first == "" || first == "." || first == ".." || host.IsAbs(dir.Prefix()) {
		return dir, false
	}
	value := sh.Get(walk.VariableKey("CDPATH"))
	if value.Kind == state.Inherited {
		return dir, false
	}
	paths, known := scalar(value).Known()
	if !known {
		return sh.Hole("a directory on an unknown CDPATH", trace.Computed), true
	}
	for base := range strings.SplitSeq(paths, ":") {
		if found := trace.Concat(trace.Text(cmp.Or(base, ".")+"/"), dir); sh.Kind(found) == host.Dir {
			return found, base != ""
		}
	}
	return dir, false
}

func (sh *shell) pwd(args []trace.Word) walk.Outcome {
	dir := sh.LogicalDir()
	if line := noOptions.Parse(args); line.Has("P") || sh.option("physical") {
		dir = sh.Dir()
	}
	sh.Print(trace.Concat(dir, trace.Text("\n")))
	return sh.Succeed()
}

func (sh *shell) loseStack() {
	sh.Set(stackKey, sh.State.Get(stackKey).Opened("a directory from a changed stack", nil)...)
}

// setStackEntry follows DIRSTACK[index]=dir, which changes any entry but the first.
func (sh *shell) setStackEntry(index *trace.Word, dir trace.Word) {
	saved := sh.Get(stackKey)
	if index == nil || !decimal(*index).known || decimal(*index).value < 0 || saved.Flags&state.Any != 0 {
		sh.loseStack()
		return
	}
	if at, stack := decimal(*index).value, saved.Words(); at > 0 && at <= int64(len(stack)) {
		stack[at-1] = dir
		sh.Set(stackKey, state.ListOf(stack))
	}
}

// A stackUse is a call of pushd or popd.
type stackUse struct {
	stack   []trace.Word // the working directory first
	stays   bool         // -n
	index   int          // of +N or -N in the stack
	indexed bool
	dir     *trace.Word
	unknown bool
}

func (sh *shell) readStackUse(args []trace.Word) (use stackUse) {
	saved := sh.Get(stackKey)
	use.stack = append([]trace.Word{sh.LogicalDir()}, saved.Words()...)
	use.unknown = saved.Flags&state.Any != 0
	for _, arg := range args {
		text := arg.String()
		switch n, err := strconv.Atoi(text); {
		case text == "-n":
			use.stays = true
		case text == "--":
		case err == nil && text[0] == '+':
			use.index, use.indexed = n, true
		case err == nil && text[0] == '-':
			use.index, use.indexed = len(use.stack)-1+n, true
		default:
			use.dir = &arg
		}
	}
	return use
}

func (use stackUse) outOfRange() bool { return use.index < 0 || use.index >= len(use.stack) }

// moveTo makes a list the stack, and goes to its first directory unless told to stay.
func (sh *shell) moveTo(stack []trace.Word, stays bool) walk.Outcome {
	sh.Budget.Spend(len(stack))
	sh.Print(sh.Hole("the directory stack", trace.Output))
	outcome := sh.Succeed()
	if !stays {
		outcome = sh.changeDir(stack[0], sh.option("physical"))
	}
	outcome.OK = outcome.OK.Set(stackKey, state.ListOf(stack[1:]))
	return outcome
}

func (sh *shell) moveAnywhere() walk.Outcome {
	sh.LoseDir("a directory from an unknown stack")
	sh.loseStack()
	return sh.Either()
}

func (sh *shell) pushd(args []trace.Word) walk.Outcome {
	use := sh.readStackUse(args)
	stack := use.stack
	switch {
	case use.dir != nil && use.dir.Is("-"):
		stack = slices.Insert(stack, 0, scalar(sh.lookup("OLDPWD", sh.Span)))
	case use.dir != nil && use.stays:
		stack = slices.Insert(stack, 1, *use.dir)
	case use.dir != nil:
		stack = slices.Insert(stack, 0, *use.dir)
	case use.unknown:
		return sh.moveAnywhere()
	case use.outOfRange() || !use.indexed && (len(stack) < 2 || use.stays):
		return sh.Either()
	case use.indexed:
		stack = slices.Concat(stack[use.index:], stack[:use.index])
	default:
		stack[0], stack[1] = stack[1], stack[0]
	}
	outcome := sh.moveTo(stack, use.stays)
	if use.unknown {
		return outcome.Map(func(s *state.State) *state.State {
			return s.Set(stackKey, s.Get(stackKey).Opened("a directory from a changed stack", nil)...)
		})
	}
	return outcome
}

func (sh *shell) popd(args []trace.Word) walk.Outcome {
	use := sh.readStackUse(args)
	switch {
	case use.unknown || use.dir != nil && use.dir.Hole() != nil:
		return sh.moveAnywhere()
	case use.outOfRange() || len(use.stack) < 2 || use.dir != nil:
		return sh.Either()
	case use.stays:
		use.index = max(use.index, 1)
	}
	return sh.moveTo(slices.Delete(use.stack, use.index, use.index+1), use.index > 0)
}

func (sh *shell) dirs(args []trace.Word) walk.Outcome {
	if line := noOptions.Parse(args); line.Has("c") {
		sh.Set(stackKey)
	} else {
		sh.Print(sh.Hole("the directory stack", trace.Output))
	}
	return sh.Either()
}
