// Package walk runs a tree symbolically. It holds what all dialects share:
// control flow, descriptors and files, the starting of programs, and the trace.
// Evaluating words and running builtins is left to each [Dialect].
//
// Three types nest. A [Walker] is one whole reading. A [Frame] says where in it
// some code stands. A [Step] is one command with one choice of its variables'
// possible values.
package walk

import (
	"fmt"
	"slices"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
	"curfew/grammar"
)

// MaxScript is the size in bytes of the longest command line or script that is read.
const MaxScript = 1 << 20

// A Dialect is the part of a shell that is its own.
type Dialect interface {
	// Start sets up a new process of the shell, which has only its environment.
	Start(step *Step, start Start)
	// Script parses and runs the frame's source, one complete command at a time.
	Script(frame *Frame, s *state.State) Outcome
	// Command runs a node that is not shared control flow.
	Command(frame *Frame, s *state.State, command ast.Command) Outcome
	// End does what a process of the shell does as it ends.
	End(frame *Frame, s *state.State) *state.State
}

// Start is what a shell is started with.
type Start struct {
	Name    *trace.Word  // what it takes for its own name, or nil
	Args    []trace.Word // for its script
	Options []string     // those that are turned on, by their long names
	// Line is set for the shell of the command as given, whose options are not known.
	Line bool
}

// A Walker reads one command line.
type Walker struct {
	Host     host.Host
	Launcher trace.Launcher
	// Dialect returns the dialect of a shell, or nil if there is none.
	Dialect func(trace.Shell) Dialect
	Budget  grammar.Budget

	line     string
	reached  int // the furthest offset in line at which a command has been read
	recorder recorder
	calls    map[callKey]pastCall
}

// Run reads a command line that shell would run in dir.
func (w *Walker) Run(line string, shell trace.Shell, dir string) (result *trace.Trace) {
	disk := newCachedFS(withoutOtherShares(w.Host, dir), &w.Budget)
	w.line, w.Host.Files = line, disk
	whole := trace.Span{End: len(line)}
	result = &w.recorder.trace
	limit := func(cause string) {
		result.Gaps = append(result.Gaps, trace.Gap{Kind: trace.LimitReached, Span: whole, Cause: cause})
	}
	defer func() {
		disk.budget = nil
		switch fault := recover().(type) {
		case nil:
		case grammar.LimitError:
			limit(fault.Error())
		default:
			panic(fault)
		}
	}()
	if len(line) > MaxScript {
		limit(fmt.Sprintf("the command is longer than %d MiB", MaxScript>>20))
		return result
	}
	w.Budget.Fit(len(line))
	frame := &Frame{Walker: w, Source: &state.Source{Span: whole}, unrolled: 1}
	start := new(state.State).Set(dirKey, state.TextOf(trace.Text(w.Host.Clean(dir))))
	frame.Fork(start, whole, func(step *Step) Outcome {
		return step.RunShell(shell, step.Nested(trace.Text(line).At(whole)), Start{Line: true})
	})
	return result
}

// A Frame says where some code stands. It is copied, never changed.
type Frame struct {
	*Walker
	Shell  trace.Shell
	Source *state.Source
	// Tested is set where a failure is looked at, as in a condition.
	Tested bool
	// InTrap is set while a trap's action runs.
	InTrap bool

	dialect     Dialect
	sh          *trace.Shell // what "sh" has been taken for on the way here
	parent      *trace.Command
	deciding    bool // known values decide a test even on the line, as in a loop's condition
	background  bool
	container   bool
	forks       int // pipelines and background commands on the way here
	unrolled    int // how many times the unrolled loops around repeat this code
	descriptors *descriptor
	loop        *loop
	call        *call
	exits       *exits // of the process
	aborts      *exits // of the complete command
}

// OnDisk reports whether the code comes from a file that was there before the
// line. Known values rule out branches only there.
func (f *Frame) OnDisk() bool { return f.Source.Origin.OnDisk }

// Reading returns the frame for code from another source.
func (f *Frame) Reading(source *state.Source) *Frame {
	inner := *f
	inner.Source = source
	return &inner
}

// Speaking returns the frame with another value of its dialect, in which that
// may keep what it needs to know of the place.
func (f *Frame) Speaking(dialect Dialect) *Frame {
	inner := *f
	inner.dialect = dialect
	return &inner
}

// Trapped returns the frame for a trap's action.
func (f *Frame) Trapped() *Frame {
	inner := *f
	inner.InTrap = true
	return &inner
}

// Script runs the text of a source in this process, as eval does.
func (f *Frame) Script(source *state.Source, s *state.State) Outcome {
	f.Budget.Descend()
	defer f.Budget.Ascend()
	return f.dialect.Script(f.Reading(source), s)
}

// An Outcome holds the state after a command if it succeeds, and if it fails.
// Either is nil if that cannot happen.
type Outcome struct {
	OK, Fail *state.State
}

// Either returns the outcome of a command that may succeed or fail.
func Either(s *state.State) Outcome { return Outcome{s, s} }

// Map returns the outcome with a change made to each of its states.
func (o Outcome) Map(change func(*state.State) *state.State) Outcome {
	var changed Outcome
	if o.OK != nil {
		changed.OK = change(o.OK)
	}
	if o.Fail == o.OK {
		changed.Fail = changed.OK
	} else if o.Fail != nil {
		changed.Fail = change(o.Fail)
	}
	return changed
}

// After returns the state after a command, however it ended.
func (w *Walker) After(o Outcome) *state.State { return state.Join(&w.Budget, o.OK, o.Fail) }

// Join returns an outcome that covers all the given ones.
func (w *Walker) Join(outcomes ...Outcome) Outcome {
	if len(outcomes) == 1 {
		return outcomes[0]
	}
	oks, fails := make([]*state.State, len(outcomes)), make([]*state.State, len(outcomes))
	for i, o := range outcomes {
		oks[i], fails[i] = o.OK, o.Fail
	}
	if slices.Equal(oks, fails) {
		return Either(state.Join(&w.Budget, oks...))
	}
	return Outcome{state.Join(&w.Budget, oks...), state.Join(&w.Budget, fails...)}
}
