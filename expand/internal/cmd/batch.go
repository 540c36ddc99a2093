package cmd

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

// A batch is one call of a batch file, or of a label in it.
type batch struct {
	*batchFile
	name string // %0, before any shift
	all  string // %*
}

type batchFile struct {
	source *state.Source
	path   string
	labels []grammar.CmdLabel // nil until one is needed
}

// argumentsKey holds %0, %1 and the rest, with their quotes.
var argumentsKey = state.Key{Space: state.Own, Name: "arguments"}

// startBatch runs the source as a batch file that another shell has started.
func (sh *shell) startBatch() walk.Outcome {
	name, tail := sh.marked(*sh.start.Name), " "+sh.marked(programs.WindowsLine(sh.start.Args))
	// Windows hands the whole line to cmd /c, where an argument may turn into syntax.
	var line walk.Outcome
	if hasSyntax(tail) || strings.Contains(tail, "%") {
		line = sh.child(sh.Frame, sh.State, `@"`+name+`"`+tail, sh.Source.Span)
	}
	return sh.Join(line, sh.callBatch(&batchFile{source: sh.Source, path: sh.fullPath(name)}, 0, name, tail))
}

// callBatch runs a batch file from an offset, in this process.
func (sh *shell) callBatch(file *batchFile, from int, name, tail string) walk.Outcome {
	var args []trace.Word
	for _, field := range fields(tail) {
		args = append(args, sh.field(field, false))
	}
	inner := place{process: sh.process, batch: &batch{file, name, strings.Trim(tail, blanks)}, hidden: sh.loop.over(sh.hidden)}
	outerArguments, outerScope := sh.State.Get(argumentsKey), sh.State.Get(scopeKey)
	// The end sets this block apart from the whole script, which is a call already.
	code := &state.Block{Body: ast.Span{Start: from, End: from}, Source: file.source}
	outcome := sh.CallBlock(code, args, func(f *walk.Frame, s *state.State, given []trace.Word) walk.Outcome {
		if f.Budget.Spend(len(given)); !slices.EqualFunc(given, args, trace.Word.Equal) {
			inner.batch.all = sh.marked(trace.Join(given, " "))
		}
		s = s.Set(argumentsKey, state.ListOf(append([]trace.Word{sh.word(name)}, given...)))
		return inner.lines(f, s.Set(scopeKey), from)
	})
	return outcome.Map(func(s *state.State) *state.State {
		s = sh.After(sh.fork(sh.Frame, s, ast.Span{}, (*shell).endScopes))
		return s.Set(argumentsKey, outerArguments...).Set(scopeKey, outerScope...)
	})
}

// parameter returns %0 to %9.
func (sh *shell) parameter(n int) string {
	value := sh.Get(argumentsKey)
	before := value.Items[:min(n, len(value.Items))]
	switch {
	case value.Kind != state.List:
		return sh.marked(value.Text)
	case slices.ContainsFunc(before, func(item state.Item) bool { return item.Word.Splits() }):
		return sh.partOf(sh.marked(trace.Concat(value.Words()...)))
	case n < len(value.Items):
		return sh.marked(value.Items[n].Word)
	}
	return ""
}

func (sh *shell) shift(tail string) walk.Outcome {
	from, _ := strconv.Atoi(strings.TrimPrefix(strings.Trim(tail, delimiters), "/"))
	sh.Update(argumentsKey, func(value state.Value) state.Value {
		words := value.Words()
		if from < 0 || from >= len(words) {
			return value
		}
		// A word that splits may be any number of arguments, so it is never used up.
		if next := min(from+1, len(words)-1); words[next].Splits() {
			words[from] = sh.word(sh.marked(words[next]))
			return state.ListOf(words)
		}
		return state.ListOf(slices.Delete(words, from, from+1))
	})
	return sh.Succeed()
}

// targets returns the offsets that a label may stand for.
func (sh *shell) targets(label string) (offsets []int) {
	file := sh.batch.batchFile
	if file.labels == nil {
		sh.Budget.SpendBytes(len(file.source.Text))
		file.labels = append([]grammar.CmdLabel{}, grammar.CmdLabels(file.source.Text)...)
	}
	sh.Budget.Spend(len(file.labels) / 8)
	name := grammar.CmdLabelName(label)
	prefix, _, unknown := strings.Cut(name, markEdge)
	for _, label := range file.labels {
		if label.Name == name || unknown && strings.HasPrefix(label.Name, prefix) || !isKnown(label.Name) {
			offsets = append(offsets, label.Next)
		}
	}
	if unknown || len(offsets) < 2 || !isKnown(file.source.Text) {
		return offsets
	}
	// The search starts after the command that is running, and wraps around.
	_, end, _ := grammar.Cmd(file.source.Text, sh.reader.current, grammar.CmdConfig{Budget: &sh.Budget})
	first := max(0, slices.IndexFunc(offsets, func(offset int) bool { return offset > end }))
	return offsets[first : first+1]
}

func (sh *shell) goTo(tail string) walk.Outcome {
	if sh.batch == nil {
		return sh.Either()
	}
	label, colon := strings.CutPrefix(strings.TrimLeft(tail, delimiters), ":")
	if colon && grammar.CmdLabelName(label) == "eof" {
		return sh.Return(sh.Either())
	}
	targets := sh.targets(label)
	for _, offset := range targets {
		sh.reader.arrive(offset, sh.Succeed())
	}
	switch {
	case targets == nil:
		return sh.Failed() // the rest of the line still runs
	case !isKnown(label):
		return sh.Return(sh.Either())
	}
	return walk.Outcome{}
}

func (sh *shell) callLabel(line string) walk.Outcome {
	if sh.batch == nil {
		return sh.Failed()
	}
	name, tail := cutField(line)
	outcomes := []walk.Outcome{}
	for _, offset := range sh.targets(name[1:]) {
		outcomes = append(outcomes, sh.callBatch(sh.batch.batchFile, offset, name, tail))
	}
	if len(outcomes) == 0 || !isKnown(name) {
		outcomes = append(outcomes, sh.Either())
	}
	return sh.Join(outcomes...)
}

func (sh *shell) exit(tail string) walk.Outcome {
	operands, switches := sh.operands(tail)
	outcome := sh.Either()
	if len(operands) > 0 && isKnown(operands[0]) {
		if outcome = sh.Failed(); strings.Trim(operands[0], "0") == "" {
			outcome = sh.Succeed()
		}
	}
	switch {
	case strings.Contains(switches, "?"):
		return sh.Either()
	case strings.Contains(switches, "b") && sh.batch != nil:
		return sh.Return(outcome)
	}
	return sh.Exit(outcome)
}

// call reads its command a second time, with its carets doubled.
func (sh *shell) call(tail string) walk.Outcome {
	sh.Budget.Descend()
	defer sh.Budget.Ascend()
	text := strings.ReplaceAll(strings.TrimLeft(tail, delimiters), "^", "^^")
	if strings.HasPrefix(text, ":") {
		text = "." + text // so that it is not taken for a label itself
	}
	again := *sh
	again.reread = true
	expand := func(line string, i int) (string, int) { return again.percent(line, i, -1) }
	command, _, err := grammar.Cmd(text, 0, grammar.CmdConfig{Expand: expand, Budget: &sh.Budget})
	source := sh.Inline(text, sh.Span)
	switch c, isSimple := command.(*ast.Call); {
	case err != nil:
		again.Step = &walk.Step{Frame: sh.Reading(source), State: sh.State}
		again.unparsed(0, err)
		return sh.Failed()
	case command == nil:
		return sh.Either()
	case !isSimple:
		return sh.Reading(source).Walk(sh.State, command)
	default:
		line := invocation{text: joined(c.Args, literal), spans: locateAll(source, c.Args)}
		if strings.HasPrefix(line.text, ".:") {
			return sh.callLabel(line.text[1:])
		}
		return sh.execute(line)
	}
}
