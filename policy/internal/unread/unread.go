// Package unread is the guard that asks about code that could not be read.
package unread

import (
	"context"
	"slices"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
)

// Guard turns the gaps of a trace into findings.
func Guard() guard.Guard {
	return guard.Guard{
		Installs: true,
		Run:      run,
		Codes: []finding.Kind{{
			Code: finding.UnreadableCommand, Decision: finding.Ask,
			When: "Something that decides the answer is unknown, or a limit was reached",
			Then: "Write the program, script or package out",
		}, {
			Code: finding.PipedScript, Decision: finding.Ask,
			When: "An interpreter runs an unknown script from a pipe or a download",
			Then: "Save the script, read it, and run it in a later call",
		}},
	}
}

func run(_ context.Context, pass *guard.Pass) {
	for _, gap := range pass.Trace.Gaps {
		if !matters(gap, pass.Watched) {
			continue
		}
		f := finding.Finding{Code: finding.UnreadableCommand, Decision: finding.Ask, Span: gap.Span}
		subject := "The command"
		if gap.Origin.File != "" {
			subject = pass.Show(gap.Origin.File)
		}
		f.Message = subject + " cannot be read in full: " + gap.Cause + "."
		switch {
		case gap.Kind == trace.PipedScript || gap.Kind == trace.UnknownScript && gap.Download:
			f.Code = finding.PipedScript
			f.Message = subject + " runs code that nobody has read: " + gap.Cause + "."
			f.Fix = "Save the code to a file, read it, and run the file in a later call."
		case gap.Kind == trace.UnknownProgram:
			f.Fix = "Write the program's name out."
		case gap.Kind == trace.UnknownScript:
			f.Fix = "Write the commands out."
		case gap.Kind == trace.SyntaxError:
			f.Fix = "Correct the syntax, or split it into plain commands."
		default:
			f.Fix = "Split it into smaller commands."
		}
		pass.Report(guard.Finding{Finding: f})
	}
}

// matters reports whether a gap is worth a question. A script that was already
// on disk is the user's own, and the shell itself reports a syntax error.
func matters(gap trace.Gap, watched func(program string) bool) bool {
	switch {
	case gap.Kind == trace.LimitReached || gap.Download:
		return true
	case gap.Origin.OnDisk:
		return false
	case gap.Kind == trace.SyntaxError:
		return slices.ContainsFunc(gap.Names, watched)
	default:
		return true
	}
}
