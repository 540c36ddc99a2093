package walk

import (
	"hash/maphash"
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// commandCost is the budget's price for the memory of one traced command.
const commandCost = 16

// A recorder builds the trace. Code is often read more than once, in a loop or
// for another value of a variable, and what it does alike is recorded once.
type recorder struct {
	trace       trace.Trace
	commands    map[commandKey][]*trace.Command
	assignments map[assignmentKey]bool
	gaps        map[gapKey]bool
}

type commandKey struct {
	parent     *trace.Command
	span       trace.Span
	at         ast.Span
	origin     trace.Origin
	words      uint64
	background bool
}

type assignmentKey struct {
	name, value string
	origin      trace.Origin
}

type gapKey struct {
	kind   trace.GapKind
	span   trace.Span
	cause  string
	origin trace.Origin
}

var seed = maphash.MakeSeed()

// describe returns the command that the step would start with these words.
func (st *Step) describe(args []trace.Word, redirects []trace.Redirect) *trace.Command {
	command := &trace.Command{
		Args: args, Dir: st.Dir(), Stdin: st.Input(Stdin), Redirects: redirects, Parent: st.parent,
		Span: st.Span, Origin: st.Source.Origin, Shell: st.Shell, Background: st.background, Container: st.container,
	}
	view := &view{disk: st.Host.Files, states: []*state.State{st.withPipes(args)}}
	command.Env, command.Files = view, view
	return command
}

// withPipes returns the state with the text of each <( ) among args as a file.
func (st *Step) withPipes(args []trace.Word) *state.State {
	s := st.State
	for _, arg := range args {
		if strings.HasPrefix(arg.Prefix(), "/dev/fd/") {
			s = s.Set(fileKey(st.resolve(arg)), state.TextOf(st.ReadFile(arg)))
		}
	}
	return s
}

// Record adds a builtin to the trace, or redirections without a command.
func (st *Step) Record(args []trace.Word, redirects []trace.Redirect) *trace.Command {
	command := st.describe(args, redirects)
	command.Builtin = true
	return st.record(command)
}

// RecordRedirects adds redirections that belong to no program, if there are any.
func (st *Step) RecordRedirects(redirects []trace.Redirect) {
	if len(redirects) > 0 {
		st.Record(nil, redirects)
	}
}

// record adds a command to the trace, and returns the one that stands for it there.
func (st *Step) record(command *trace.Command) *trace.Command {
	r := &st.recorder
	key := commandKey{command.Parent, command.Span, st.at, command.Origin, st.hash(command), command.Background}
	for _, earlier := range r.commands[key] {
		if st.Budget.Spend(1); sameWords(earlier, command) {
			earlier.Env.(*view).add(st.State) //nolint:forcetypeassert // describe made it
			return earlier
		}
	}
	st.Budget.Spend(commandCost + 2*len(command.Args))
	if r.commands == nil {
		r.commands = map[commandKey][]*trace.Command{}
	}
	r.commands[key] = append(r.commands[key], command)
	r.trace.Commands = append(r.trace.Commands, command)
	return command
}

func (st *Step) hash(command *trace.Command) uint64 {
	sum := maphash.String(seed, command.Dir.Prefix())
	for _, arg := range command.Args {
		st.Budget.SpendBytes(arg.Size() / 8)
		sum = 31*sum + maphash.String(seed, arg.Prefix())
	}
	for _, redirect := range command.Redirects {
		sum = 31*sum + maphash.String(seed, redirect.Path.Prefix())
	}
	return sum
}

func sameWords(a, b *trace.Command) bool {
	sameInput := a.Stdin == b.Stdin || a.Stdin != nil && b.Stdin != nil && a.Stdin.Equal(*b.Stdin)
	return sameInput && a.Dir.Equal(b.Dir) && slices.EqualFunc(a.Args, b.Args, trace.Word.Equal) &&
		slices.EqualFunc(a.Redirects, b.Redirects, func(a, b trace.Redirect) bool { return a.Mode == b.Mode && a.Path.Equal(b.Path) })
}

// Assigned notes in the trace that the line may set a variable.
func (st *Step) Assigned(name, value trace.Word) {
	r := &st.recorder
	key := assignmentKey{state.Marked(name), state.Marked(value), st.Source.Origin}
	if st.Budget.SpendBytes(value.Size()); r.assignments[key] {
		return
	}
	if r.assignments == nil {
		r.assignments = map[assignmentKey]bool{}
	}
	st.Budget.Spend(commandCost / 2)
	r.assignments[key] = true
	r.trace.Assignments = append(r.trace.Assignments, trace.Assignment{Name: name, Value: value, Span: st.Span, Origin: key.origin})
}

// AddGap notes in the trace that code may run here which could not be read.
func (f *Frame) AddGap(gap trace.Gap) {
	r := &f.recorder
	gap.Origin, gap.Container = f.Source.Origin, f.container
	key := gapKey{gap.Kind, gap.Span, gap.Cause, gap.Origin}
	if r.gaps[key] && gap.Names == nil {
		return
	}
	if r.gaps == nil {
		r.gaps = map[gapKey]bool{}
	}
	f.Budget.Spend(commandCost + len(gap.Names))
	r.gaps[key] = true
	r.trace.Gaps = append(r.trace.Gaps, gap)
}

func (r *recorder) forkBomb(span trace.Span) {
	if !slices.Contains(r.trace.ForkBombs, span) {
		r.trace.ForkBombs = append(r.trace.ForkBombs, span)
	}
}
