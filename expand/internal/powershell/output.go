package powershell

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A sink gathers the objects that code outputs. They are kept in the state, so
// that each branch has its own. Without a sink, output is text for the process.
type sink struct {
	depth int
	// moments holds the state at each output, where the next stage of a pipeline
	// would run. It is nil elsewhere.
	moments *[]*state.State
}

func (s *sink) key() state.Key {
	return state.Key{Space: state.Own, Name: "output " + strconv.Itoa(s.depth)}
}

// emit outputs values as they are.
func (sh *shell) emit(values ...state.Value) {
	out := sh.here.out
	if len(values) == 0 {
		return
	}
	if out == nil {
		if sh.Descriptor(walk.Stdout).Kind == state.Reference {
			sh.Print(sh.asLines(values))
		}
		return
	}
	if out.moments != nil {
		*out.moments = append(*out.moments, sh.State)
	}
	more := sh.listOf(values...).Items
	sh.Update(out.key(), func(list state.Value) state.Value {
		// In a loop the same unknown output comes again and again.
		if n := len(list.Items); list.Kind == state.List && (n == 0 || len(more) > 1 || !more[0].Word.Splits() || !more[0].Word.Equal(list.Items[n-1].Word)) {
			list.Items = slices.Concat(list.Items, more)
		}
		return list
	})
}

// collect runs code, and returns the list of what it outputs.
func (sh *shell) collect(code func()) state.Value { return sh.collectIn(new(sink), code) }

func (sh *shell) collectIn(out *sink, code func()) state.Value {
	outer := sh.here.out
	if outer != nil {
		out.depth = outer.depth + 1
	}
	sh.here.out = out
	sh.Set(out.key(), sh.listOf())
	code()
	sh.here.out = outer
	slot := sh.State.Get(out.key())
	sh.Set(out.key())
	// Past the bound on alternatives, one with many known values is kept beside the unknown one.
	if open := slices.IndexFunc(slot, func(v state.Value) bool { return v.Flags&state.Any != 0 }); open >= 0 {
		longest := slices.MaxFunc(slot, func(a, b state.Value) int { return len(a.Items) - len(b.Items) })
		if slot = slot[open : open+1]; slices.ContainsFunc(longest.Items, func(item state.Item) bool { return item.Word.Hole() == nil }) {
			slot = state.Slot{slot[0], longest}
		}
	}
	list := sh.Pick(slot)
	if list.Kind != state.List {
		return sh.listOf(sh.anything("the output of a loop", sourceOf(list)))
	}
	return list
}

// output returns the list of what a statement outputs.
func (sh *shell) output(command ast.Command) state.Value {
	return sh.collect(func() { sh.run(sh.here, command) })
}

// valueOf returns the value of a statement, as an assignment takes it.
func (sh *shell) valueOf(command ast.Command) state.Value {
	switch c := command.(type) {
	case *ast.Emit:
		return sh.eval(c.Value)
	case *ast.Store:
		return sh.assignment(c)
	}
	return unwrapped(sh.output(command))
}

func (sh *shell) expressionStatement(c *ast.Emit) {
	sh.RecordRedirects(sh.redirects)
	v := sh.eval(c.Value)
	switch e := c.Value.(type) {
	case *ast.Unary:
		if e.Op == "++" || e.Op == "--" {
			return
		}
	case *ast.Cast, *ast.Member, *ast.Group:
		sh.emit(present(v)...) // [void], a method without a result, or a command without output
		return
	}
	sh.emit(elements(v)...)
}

// pipeline runs its stages one after another, though PowerShell lets them take
// turns. Where that shows, each stage also starts from the states that the
// others pass through.
func (sh *shell) pipeline(c *ast.Stream) {
	start, outer := sh.State, sh.here.turns
	sh.here.turns = new([]*state.State)
	if sh.stages(c) {
		sh.perhaps(func() {
			sh.goOn(start, sh.State, sh.sameOutput(state.Join(&sh.Budget, *sh.here.turns...)))
			sh.collect(func() { sh.stages(c) })
		})
	}
	sh.here.turns = outer
}

// stages runs a pipeline once, and reports whether a stage has changed something
// that an earlier one may read.
func (sh *shell) stages(c *ast.Stream) (feedback bool) {
	var input *state.Value
	var moments []*state.State
	readsLate := false
	for i, command := range c.Commands {
		run := func() {
			place := sh.here
			place.next.input = input
			runsCode := sh.runsCode(command)
			if runsCode || readsLate && isNamed(command, "select Select-Object") { // which may stop the others there
				sh.goOn(sh.reached(), sh.sameOutput(state.Join(&sh.Budget, moments...)))
				moments = nil
			}
			before := sh.State
			sh.run(place, command)
			feedback = feedback || runsCode && readsLate && sh.hasChanged(before)
			readsLate = readsLate || runsCode
		}
		if i == len(c.Commands)-1 {
			run()
			break
		}
		output := sh.collectIn(&sink{moments: &moments}, run)
		input = &output
	}
	return feedback
}

// commandOf returns what a stage calls, or nil if it is an expression.
func commandOf(stage ast.Command) ast.Part {
	if redirected, ok := stage.(*ast.Redirected); ok {
		stage = redirected.Command
	}
	if c, ok := stage.(*ast.Invocation); ok {
		return c.Args[0]
	}
	return nil
}

func isNamed(stage ast.Command, names string) bool {
	name, plain := commandOf(stage).(*ast.Literal)
	return plain && isAmong(name.Text, names)
}

// runsCode reports whether a stage may run statements of the line's own.
func (sh *shell) runsCode(stage ast.Command) bool {
	name, plain := commandOf(stage).(*ast.Literal)
	if !plain {
		return commandOf(stage) != nil
	}
	return isNamed(stage, "% ForEach-Object foreach ? where Where-Object iex Invoke-Expression") ||
		sh.lookup(state.Function, name.Text).Kind != state.Inherited || sh.lookup(state.Alias, name.Text).Kind != state.Inherited ||
		strings.ContainsAny(name.Text, `/\`)
}

// sameOutput returns an earlier state with the output gathered so far.
func (sh *shell) sameOutput(earlier *state.State) *state.State {
	if earlier == nil {
		return nil
	}
	for _, s := range [...]*state.State{earlier, sh.State} {
		for name := range s.All(state.Own, "output ") {
			key := state.Key{Space: state.Own, Name: name}
			earlier = earlier.Set(key, sh.State.Get(key)...)
		}
	}
	return earlier.After(sh.State)
}

func (sh *shell) hasChanged(before *state.State) bool {
	_, changed := state.Grow(&sh.Budget, sh.sameOutput(before), sh.State, false)
	return changed
}

// redirected runs a command whose streams go to files.
func (sh *shell) redirected(c *ast.Redirected) {
	var output *trace.Redirect
	diverted := false
	for _, r := range c.Redirects {
		isOutput := r.Descriptor == "" || r.Descriptor == "1" || r.Descriptor == "*"
		if r.Op == ast.CopyOutput {
			continue
		}
		target := sh.eval(r.Target.Parts[0])
		if diverted = diverted || isOutput; target.Kind == state.Unset {
			continue
		}
		file := trace.Redirect{Mode: trace.Write, Path: sh.pathOf(target).At(sh.Source.Locate(r.Target.Span))}
		if r.Op == ast.AppendTo {
			file.Mode = trace.Append
		}
		if sh.redirects = append(sh.redirects, file); isOutput {
			output = &file
		} else {
			sh.WriteFile(file.Path, sh.Hole("the messages of a command", trace.Output), file.Mode)
		}
	}
	run := func() {
		place := sh.here
		place.next = sh.connections
		sh.run(place, c.Command)
	}
	if !diverted {
		run()
	} else if printed := sh.collect(run); output != nil {
		sh.WriteFile(output.Path, sh.asLines(elements(printed)), output.Mode)
	}
}

// asLines returns objects as the text that a file or a program gets.
func (sh *shell) asLines(values []state.Value) trace.Word {
	var b trace.Builder
	for _, v := range values {
		switch {
		case v.Kind == state.List:
			b.AddWord(sh.asLines(elements(v)))
		case v.Kind == state.Unset:
		case isOpen(v) && v.Text.Size() == 1:
			b.AddWord(sh.text(v))
		default:
			b.AddWord(sh.concat(sh.text(v), trace.Text("\n")).Text)
		}
	}
	return b.Word()
}

// lines returns a value for each line of a text. One with a hole may be many.
func lines(text trace.Word) (values []state.Value) {
	var line trace.Builder
	for piece, hole := range splitting(text, true).Pieces() {
		for part := range strings.Lines(piece) {
			rest, ends := strings.CutSuffix(part, "\n")
			if line.AddText(strings.TrimSuffix(rest, "\r")); ends {
				values, line = append(values, state.TextOf(line.Word())), trace.Builder{}
			}
		}
		if hole != nil {
			line.AddHole(hole)
		}
	}
	if last := line.Word(); last.Size() > 0 {
		values = append(values, state.TextOf(last))
	}
	return values
}
