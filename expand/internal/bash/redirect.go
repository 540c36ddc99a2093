package bash

import (
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// The number that bash picks for {name}> depends on what else it has open. Here
// it is a hole, which stands for one and the same descriptor when it is used.
const (
	pickedCause      = "the descriptor that the shell picks"
	pickedDescriptor = 10
)

// A connector points a descriptor somewhere, for one command or for good.
type connector func(number int, to state.Value)

func (sh *shell) redirected(c *ast.Redirected) walk.Outcome {
	refused := sh.redirect(c.Redirects, sh.Redirect)
	sh.RecordRedirects(sh.redirects)
	return sh.Join(sh.Walk(sh.State, c.Command), refused)
}

// reopen is exec without a command.
func (sh *shell) reopen(redirects []*ast.Redirect, args []trace.Word) walk.Outcome {
	sh.redirect(redirects, sh.Reopen)
	sh.Record(args, sh.redirects)
	return sh.Either()
}

// redirect performs redirections. If a file may fail to open, so that the
// command is not run, it returns that outcome.
func (sh *shell) redirect(redirects []*ast.Redirect, connect connector) (refused walk.Outcome) {
	for _, r := range redirects {
		number := sh.descriptorNumber(r)
		sh.ownInput = sh.ownInput || number == walk.Stdin
		switch r.Op {
		case ast.Heredoc:
			connect(number, state.TextOf(sh.text(r.Target)))
		case ast.HereString:
			connect(number, state.TextOf(trace.Concat(sh.assignedText(r.Target), trace.Text("\n"))))
		default:
			if sh.redirectToWord(r, number, connect) {
				refused = sh.Failed()
			}
		}
	}
	return refused
}

func (sh *shell) descriptorNumber(r *ast.Redirect) int {
	if number, err := strconv.Atoi(r.Descriptor); err == nil {
		return number
	}
	if r.Descriptor != "" {
		sh.assign(target{name: r.Descriptor}, sh.Hole(pickedCause, trace.Number))
		return pickedDescriptor
	}
	switch r.Op {
	case ast.ReadFrom, ast.ReadWrite, ast.CopyInput, ast.Heredoc, ast.HereString:
		return walk.Stdin
	default:
		return walk.Stdout
	}
}

// redirectToWord opens a file or copies a descriptor, and reports whether that may fail.
func (sh *shell) redirectToWord(r *ast.Redirect, number int, connect connector) (mayFail bool) {
	name := sh.fileName(r.Target)
	mode, withErrors := trace.Write, r.Op == ast.WriteAllTo || r.Op == ast.AppendAllTo
	switch r.Op {
	case ast.CopyInput, ast.CopyOutput:
		if hole := name.Hole(); hole != nil && hole.Cause == pickedCause {
			name = trace.Text(strconv.Itoa(pickedDescriptor))
		}
		if from, err := strconv.Atoi(strings.TrimSuffix(name.String(), "-")); err == nil {
			connect(number, sh.Descriptor(from))
			return from > walk.Stderr
		}
		if name.Is("-") || r.Op == ast.CopyInput || r.Descriptor != "" {
			connect(number, state.TextOf(sh.Hole("the text on a descriptor", trace.Inherited)))
			return !name.Is("-")
		}
		withErrors = true // >&file
	case ast.ReadFrom, ast.ReadWrite:
		mode = trace.Read
	case ast.AppendTo, ast.AppendAllTo:
		mode = trace.Append
	default:
	}
	redirect := trace.Redirect{Mode: mode, Path: name}
	if sh.redirects = append(sh.redirects, redirect); r.Op == ast.ReadWrite {
		sh.redirects = append(sh.redirects, trace.Redirect{Mode: trace.Append, Path: name})
	}
	exists, before := sh.Kind(name) == host.File, sh.State
	mayFail = isFile(redirect) && !exists
	opened := sh.Open(name, mode)
	if exists && mode == trace.Write && sh.option("noclobber") {
		if choice, _ := sh.Choose(2); choice == 1 { // unless it is >|, the file is kept
			sh.State = before
			connect(number, state.Value{Kind: state.Unset})
			return true
		}
	}
	if connect(number, opened); withErrors {
		connect(walk.Stderr, opened)
	}
	return mayFail && (mode == trace.Read || sh.Kind(trace.Concat(name, trace.Text("/.."))) != host.Dir)
}

// isFile reports whether a redirection is to anything but a device.
func isFile(r trace.Redirect) bool {
	return !strings.HasPrefix(r.Path.Prefix(), "/dev/") || strings.HasPrefix(r.Path.Prefix(), "/dev/shm/")
}

// fileName expands the target of a redirection. More than one word is an error.
func (sh *shell) fileName(word *ast.Word) trace.Word {
	if sh.posix() {
		return sh.text(word)
	}
	return trace.Join(sh.appendFields(nil, word), " ").At(sh.Source.Locate(word.Span))
}
