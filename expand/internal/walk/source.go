package walk

import (
	"slices"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// Nested returns the source for text that a command hands over to be run, and
// notes a gap for what is unknown in it.
func (st *Step) Nested(script trace.Word) *state.Source {
	return st.source(script, trace.UnknownScript)
}

// Inline returns the source for known text that is parsed late, like that of
// `a`. It stands within a span of the line.
func (f *Frame) Inline(text string, within trace.Span) *state.Source {
	source := &state.Source{Text: text, Hole: f.Source.Hole, Origin: f.Source.Origin, Name: f.Source.Name, Span: within}
	f.Budget.SpendBytes((within.End - within.Start) / 8)
	if within.End <= len(f.line) && source.Origin.File == "" && text != "" {
		if at := strings.Index(f.line[within.Start:within.End], text); at >= 0 {
			source.Span, source.Exact = trace.Span{Start: within.Start + at, End: within.Start + at + len(text)}, true
		}
	}
	return source
}

// source returns the source for a script. A gap of the given kind stands for its holes.
func (st *Step) source(script trace.Word, kind trace.GapKind) *state.Source {
	if script.Span == (trace.Span{}) {
		script.Span = st.Span
	}
	origin := st.Source.Origin
	if hole := script.Hole(); hole != nil && hole.Source == trace.FileText {
		// A script that is all one file on disk is no different for coming through cat.
		filled := st.Files().Filled(script, MaxScript)
		if script.Size() == 1 && filled.Hole() == nil {
			origin = trace.Origin{File: hole.Path, OnDisk: true}
		}
		script = filled
	}
	if origin.OnDisk {
		st.Budget.Lift()
	}
	st.Budget.SpendBytes(script.Size())
	source := st.Inline(state.Marked(script), script.Span)
	source.Hole, source.Origin = script.Hole(), origin
	for _, hole := range script.Pieces() {
		if hole != nil && source.Hole.Source == trace.Number {
			source.Hole = hole // one hole stands for all, so it must not promise digits
		}
		// Digits and quoted text add no syntax.
		if hole != nil && hole.Source != trace.Number && !hole.Quoted {
			source.Hole, source.Unknown = hole, true
			st.unknownScript(script, hole, kind)
			break
		}
	}
	if isBlank(script) && source.Unknown {
		source.Text = ""
	}
	return source
}

func (st *Step) unknownScript(script trace.Word, hole *trace.Hole, kind trace.GapKind) {
	gap := trace.Gap{Kind: kind, Span: st.Span, Cause: "the script is " + hole.Cause, Download: script.From(trace.Download)}
	if !isBlank(script) {
		gap.Kind, gap.Cause = trace.UnknownScript, "the script holds "+hole.Cause
	}
	if gap.Download {
		gap.Kind = trace.PipedScript
	}
	if gap.Kind == trace.UnknownScript && hole.Span != (trace.Span{}) {
		gap.Span = hole.Span
	}
	st.AddGap(gap)
}

// isBlank reports whether nothing is known of a text but blanks.
func isBlank(text trace.Word) bool {
	for known := range text.Pieces() {
		if strings.TrimSpace(known) != "" {
			return false
		}
	}
	return true
}

// scriptOn returns the source for the text on a descriptor, or nil if it has none.
func (st *Step) scriptOn(number int) *state.Source {
	opened := st.Descriptor(number)
	if st.Touched(number) {
		st.Nested(st.Hole("what is left of the input", trace.Computed))
	}
	switch opened.Kind {
	case state.Text:
		return st.source(opened.Text, trace.PipedScript)
	case state.Reference:
		return st.ScriptFile(opened.Text)
	}
	return nil
}

// ScriptFile returns the source for a script in a file, or nil if it cannot be
// read. That is no gap, unless the line has downloaded the file.
func (st *Step) ScriptFile(name trace.Word) *state.Source {
	if number, ok := descriptorOf(name); ok {
		return st.scriptOn(number)
	}
	resolved := st.resolve(name)
	text := st.readFile(resolved)
	if download, found := st.unpacked(resolved); found && !st.Wrote(name) {
		text = download
	}
	origin := trace.Origin{File: resolved.String(), OnDisk: st.OnDisk() || isBlank(text) && text.From(trace.FileText)}
	if text.From(trace.Download) && text.Prefix() == "" {
		st.AddGap(trace.Gap{Kind: trace.PipedScript, Span: st.Span, Cause: "the script is " + text.Hole().Cause, Download: true})
		return nil
	}
	if text = st.Files().Filled(text, MaxScript); isBlank(text) && (text.From(trace.FileText) || text.From(trace.Output)) {
		return nil // it is missing, or some program makes it
	}
	if first, _, _ := strings.Cut(text.Prefix(), "\n"); strings.Contains(first, state.HoleMark) {
		return nil // a binary
	}
	inner := *st
	inner.Frame = st.Reading(&state.Source{Origin: origin, Name: name.String(), Span: st.Span})
	return inner.Nested(text.At(st.Span))
}

// Unparsed notes a gap for text that cannot be parsed, with the names in it.
func (f *Frame) Unparsed(text string, span trace.Span, cause string) {
	f.Budget.SpendBytes(8 * len(text))
	// A name counts with its quotes and escapes removed, and with them as separators.
	unquoted := strings.NewReplacer(`"`, "", "'", "", `\`, "", "`", "", "^", "").Replace(text)
	names := strings.FieldsFunc(text+" "+unquoted, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune(";&|(){}[]<>\"'`$=,@", r)
	})
	for i, name := range names {
		names[i] = trace.ProgramName(name)
	}
	slices.Sort(names)
	f.AddGap(trace.Gap{Kind: trace.SyntaxError, Span: span, Cause: cause, Names: slices.Compact(names)})
}

// Unsettle makes all that unknown code in this process could change unknown.
func (st *Step) Unsettle(cause string) {
	for name, slot := range st.State.All(state.Variable, "") {
		if st.Budget.Spend(1); name != "IFS" {
			st.State = st.State.Set(VariableKey(name), slot.Opened("a value from "+cause, nil)...)
		}
	}
	// What is unknown in a script on disk does not ask, not even by way of the directory.
	if !st.OnDisk() {
		st.LoseDir("the effect of " + cause)
	}
}
