package cmd

import (
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// stackKey holds the directories that pushd has left, the latest last.
var stackKey = state.Key{Space: state.Own, Name: "stack"}

// driveKey holds the working directory of a drive other than the current one.
func driveKey(drive string) state.Key {
	return state.Key{Space: state.Own, Name: "drive " + strings.ToUpper(drive)}
}

func hasDrive(name string) bool { return len(name) >= 2 && isLetter(name[0]) && name[1] == ':' }

// driveOf returns the "C:" of a path, or "".
func driveOf(name trace.Word) string {
	if text := name.Prefix(); hasDrive(text) {
		return strings.ToUpper(text[:2])
	}
	return ""
}

// dirOn returns the working directory of a drive.
func (sh *shell) dirOn(drive string) trace.Word {
	if dir := sh.LogicalDir(); strings.EqualFold(driveOf(dir), drive) {
		return dir
	}
	if dir := sh.Get(driveKey(drive)); dir.Kind == state.Text {
		return dir.Text
	}
	return sh.Hole("the working directory of drive "+strings.ToUpper(drive), trace.Inherited)
}

func (sh *shell) changeDrive(drive string) walk.Outcome {
	before := sh.State
	sh.moveTo(sh.dirOn(drive))
	return walk.Outcome{OK: sh.State, Fail: before}
}

func (sh *shell) moveTo(dir trace.Word) {
	if from := sh.LogicalDir(); driveOf(from) != "" && driveOf(from) != driveOf(dir) {
		sh.Set(driveKey(driveOf(from)), state.TextOf(from))
	}
	sh.SetDir(dir)
}

// cd takes the rest of its line for the name, blanks and all.
func (sh *shell) cd(tail string) walk.Outcome {
	name := strings.Trim(tail, delimiters)
	rest, anyDrive := cutPrefixFold(name, "/d")
	if anyDrive = anyDrive && (rest == "" || strings.ContainsAny(rest[:1], delimiters+`"`)); anyDrive {
		name = strings.Trim(rest, delimiters)
	}
	if name == "" || len(name) == 2 && hasDrive(name) && !anyDrive {
		sh.Print(sh.word(sh.fullPath(name) + "\n"))
		return sh.Succeed()
	}
	return sh.changeDir(withoutQuotes(name), anyDrive)
}

// changeDir goes to a directory. One that does not exist may be made by then,
// so both outcomes count.
func (sh *shell) changeDir(name string, anyDrive bool) walk.Outcome {
	if strings.ContainsAny(name, "*?") {
		if names := sh.matches(name, true); names != nil {
			name = names[0]
		} else {
			name = sh.unknown("a directory that matches a pattern", trace.Computed)
		}
	}
	from, to := sh.LogicalDir(), sh.JoinPath(sh.LogicalDir(), sh.file(strings.TrimRight(name, blanks)))
	before := sh.State
	if drive := driveOf(to); !anyDrive && drive != "" && driveOf(from) != "" && drive != driveOf(from) {
		sh.Set(driveKey(drive), state.TextOf(to))
		return sh.Either()
	}
	if sh.moveTo(to); sh.Kind(to) == host.Dir {
		return sh.Succeed()
	}
	return walk.Outcome{OK: sh.State, Fail: before}
}

func (sh *shell) pushd(tail string) walk.Outcome {
	name := withoutQuotes(strings.Trim(tail, delimiters))
	if name == "" {
		sh.Print(sh.Hole("the directory stack", trace.Output))
		return sh.Succeed()
	}
	from, stack := sh.LogicalDir(), sh.Get(stackKey)
	outcome := sh.changeDir(name, true)
	if sh.Budget.Spend(len(stack.Items)); stack.Flags&state.Any == 0 {
		outcome.OK = outcome.OK.Set(stackKey, state.ListOf(append(stack.Words(), from)))
	}
	return outcome
}

func (sh *shell) popd(string) walk.Outcome {
	stack := sh.Get(stackKey)
	if stack.Flags&state.Any != 0 {
		sh.LoseDir("a directory from an unknown stack")
		return sh.Either()
	}
	dirs := stack.Words()
	if len(dirs) == 0 {
		return sh.Either()
	}
	sh.moveTo(dirs[len(dirs)-1])
	if sh.Set(stackKey); len(dirs) > 1 {
		sh.Set(stackKey, state.ListOf(dirs[:len(dirs)-1]))
	}
	return sh.Succeed()
}
