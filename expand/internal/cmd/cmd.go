// Package cmd is what cmd.exe adds to the shared walk.
//
// cmd has no words, only text, which it rewrites in phases: %NAME% before a line
// is parsed, then loop variables, then !NAME!. What is left goes to the program
// as one command line. So this package works on strings, in which each piece of
// unknown text is a mark, and makes words only for the trace.
package cmd

import (
	"slices"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// New returns the dialect for one process of cmd.exe.
func New() walk.Dialect { return place{process: new(process)} }

// A process holds what all the code of one cmd.exe shares.
type process struct {
	start     walk.Start
	holes     []trace.Hole // by the number in their marks
	numbers   map[trace.Hole]int
	spellings map[string]string // of variables, by their names in upper case
	scopes    []*scope
}

// A place is where some code stands in a process. It implements [walk.Dialect].
type place struct {
	*process
	batch  *batch   // nil on a command line
	reader *reader  // of the batch file, for goto
	loop   *binding // the loop variables
	hidden *binding // those of the callers, which only a further loop brings back
	reread bool     // the text has been through cmd before, and has marks for holes
}

// A shell is one step of the walk, with cmd's own ways of evaluating things.
type shell struct {
	*walk.Step
	place
	redirects []trace.Redirect
}

// fork reads a command as [walk.Frame.Fork] does.
func (p place) fork(f *walk.Frame, s *state.State, at ast.Span, read func(*shell) walk.Outcome) walk.Outcome {
	return f.Fork(s, at, func(step *walk.Step) walk.Outcome { return read(&shell{Step: step, place: p}) })
}

// Start implements [walk.Dialect].
func (p place) Start(step *walk.Step, start walk.Start) {
	p.start = start
	sh := &shell{Step: step, place: p}
	sh.adoptVariables()
	for _, option := range start.Options {
		if option == programs.CmdDelayed || option == programs.CmdNotDelayed {
			sh.setDelayed(option == programs.CmdDelayed)
		}
	}
}

// Script implements [walk.Dialect].
func (p place) Script(f *walk.Frame, s *state.State) walk.Outcome {
	given := func(option string) bool { return slices.Contains(p.start.Options, option) }
	switch {
	case p.start.Name != nil:
		return p.fork(f, s, ast.Span{}, (*shell).startBatch)
	case !given(programs.CmdRun):
		return p.lines(f, s, 0)
	}
	outcome := p.fork(f, s, ast.Span{}, func(sh *shell) walk.Outcome { return sh.commandLine(given(programs.CmdStrip)) })
	if s = f.After(outcome); s == nil || !given(programs.CmdStay) {
		return outcome
	}
	return p.fork(f, s, ast.Span{}, (*shell).readInput)
}

// Command implements [walk.Dialect].
func (p place) Command(f *walk.Frame, s *state.State, command ast.Command) walk.Outcome {
	return p.fork(f, s, command.Pos(), func(sh *shell) walk.Outcome {
		switch c := command.(type) {
		case *ast.Call:
			return sh.simple(c, sh.execute)
		case *ast.Redirected:
			return sh.redirected(c)
		case *ast.CmdTest:
			return sh.test(c)
		case *ast.CmdFor:
			return sh.forLoop(c)
		case *ast.CmdPiped:
			return sh.piped(c.Command)
		}
		panic("cmd has no such command")
	})
}

// End implements [walk.Dialect].
func (place) End(_ *walk.Frame, s *state.State) *state.State { return s }
