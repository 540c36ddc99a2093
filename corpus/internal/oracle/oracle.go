// Package oracle runs generated programs in a real shell, and holds curfew's
// trace against what the shell started. It knows no shell itself: each one is a
// [Shell] value, made by a package such as sh.
package oracle

import (
	"fmt"
	"slices"
	"strings"

	"curfew/corpus/internal/generate"
	"curfew/expand"
	"curfew/expand/trace"
)

// A Shell is a real shell, with the language that programs for it are made from.
type Shell struct {
	Name    string
	Grammar *generate.Grammar
	Dialect string
	// NewSandbox lays a sandbox out in an empty directory.
	NewSandbox func(dir string) (Sandbox, error)
	// Terminals names the tokens of curfew's grammar for the shell, and Scan
	// names those that a program has.
	Terminals []string
	Scan      func(generate.Program) []string
	// Close ends what the sandboxes have left running. It may be nil.
	Close func()
}

// A Sandbox is a place where one program at a time runs against [Stubs].
type Sandbox interface {
	// Prepare clears away the last program's files and writes those of the
	// next. It returns the options under which curfew would read its line.
	Prepare(files map[string]string) (expand.Options, error)
	// Run runs a line, and returns once all that it started has ended.
	Run(line string) ([]Start, error)
}

// A Reader is [expand.Run], or a broken one that the oracle must catch.
type Reader func(line string, options expand.Options) *trace.Trace

// An Outcome is what became of one program.
type Outcome struct {
	Program generate.Program
	Trace   *trace.Trace
	Comparison
}

// Try reads a program and then runs it.
func Try(sandbox Sandbox, read Reader, program generate.Program) (Outcome, error) {
	options, err := sandbox.Prepare(program.Files)
	if err != nil {
		return Outcome{}, err
	}
	traced := read(program.Line, options)
	starts, err := sandbox.Run(program.Line)
	if err != nil {
		return Outcome{}, fmt.Errorf("%w:\n%s", err, program)
	}
	return Outcome{program, traced, Compare(traced, starts)}, nil
}

// Misses reports whether something ran that the trace does not account for.
func (o Outcome) Misses() bool { return len(o.Missed) > 0 }

// Inexact reports whether the program could have been read exactly, and was not.
func (o Outcome) Inexact() bool {
	traits := o.Program.Traits
	return traits&generate.Outside == 0 && (o.Misses() || o.Unknown != "" || traits&generate.Branches == 0 && len(o.Extra) > 0)
}

func (o Outcome) String() string {
	var b strings.Builder
	b.WriteString("    " + strings.ReplaceAll(o.Program.String(), "\n", "\n    ") + "\n")
	for _, start := range o.Missed {
		fmt.Fprintf(&b, "  missed:      %s\n", start)
	}
	for _, command := range o.Extra {
		fmt.Fprintf(&b, "  did not run: %s\n", describe(command))
	}
	if o.Unknown != "" {
		fmt.Fprintf(&b, "  unknown:     %s\n", o.Unknown)
	}
	return b.String()
}

// shrink returns the outcome of the smallest program below tree that has the same fault.
func (s Shell) shrink(sandbox Sandbox, read Reader, tree *generate.Tree, faulty func(Outcome) bool) (Outcome, error) {
	smallest := s.Grammar.Shrink(tree, func(program generate.Program) bool {
		outcome, err := Try(sandbox, read, program)
		return err == nil && faulty(outcome)
	})
	return Try(sandbox, read, smallest)
}

// Unused returns the productions and the terminals that a report has never seen.
func (s Shell) Unused(report *Report) []string {
	all := slices.Concat(s.Grammar.Productions(s.Dialect), s.Terminals)
	return slices.DeleteFunc(all, func(name string) bool { return report.Uses[name] > 0 })
}
