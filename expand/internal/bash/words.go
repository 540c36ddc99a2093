package bash

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

// A chunk is a piece of an expanded word that still knows where it came from,
// since that decides whether it is split and whether it is a pattern.
type chunk struct {
	text string
	hole *trace.Hole // instead of text
	role role
}

type role uint8

const (
	quoted   role = iota // stands for itself
	literal              // may be a pattern
	expanded             // may be a pattern, and is split
	boundary             // between the words of a list, as in "$@"
)

// An expansion gathers the chunks of one word.
type expansion struct {
	*shell
	chunks     []chunk
	emptyLists int // how many lists without items have been expanded
}

func (e *expansion) add(word trace.Word, role role) {
	e.Budget.SpendBytes(word.Size())
	for text, hole := range word.Pieces() {
		if text != "" || role == quoted {
			e.chunks = append(e.chunks, chunk{text: text, role: role})
		}
		if hole != nil {
			e.Budget.Spend(1)
			e.chunks = append(e.chunks, chunk{hole: hole, role: role})
		}
	}
}

// expand returns the chunks of a word, whose braces have been expanded.
func (sh *shell) expand(parts []ast.Part, assigned bool) []chunk {
	e := expansion{shell: sh}
	e.parts(sh.tildes(parts, assigned), literal)
	return e.chunks
}

// parts expands some parts. Unquoted text among them gets the given role.
func (e *expansion) parts(parts []ast.Part, plain role) {
	value := expanded
	if plain == quoted {
		value = quoted
	}
	for _, part := range parts {
		switch p := part.(type) {
		case *ast.Literal:
			e.add(e.Source.Word(p.Text), plain)
		case *ast.Quoted:
			e.add(e.Source.Word(p.Text), quoted)
		case *ast.DoubleQuoted:
			e.doubleQuoted(p)
		case *ast.Template:
			e.add(e.template(p.Text, e.Source.Locate(p.Span)), quoted)
		case *ast.Param:
			e.parameter(p, value)
		case *ast.Arithmetic:
			e.add(e.expandArithmetic(e.text(p.Expression)).word(e.Source.Locate(p.Span)), value)
		case *ast.Substitution:
			e.substitution(p, value)
		case *evaluated:
			e.add(p.value, quoted)
		}
	}
}

func (e *expansion) doubleQuoted(p *ast.DoubleQuoted) {
	// Quotes make a word even if it is empty, except around a list with no items.
	// In dash it has to stand alone in them.
	if !slices.ContainsFunc(p.Parts, isList) || e.posix() && len(p.Parts) > 1 {
		e.add(trace.Word{}, quoted)
	}
	first, emptyLists := len(e.chunks), e.emptyLists
	e.parts(p.Parts, quoted)
	// In bash, empty values in the same quotes go with such a list.
	if e.emptyLists > emptyLists && !e.posix() && slices.ContainsFunc(p.Parts, isList) &&
		!slices.ContainsFunc(e.chunks[first:], func(c chunk) bool { return c != chunk{role: quoted} }) {
		e.chunks = e.chunks[:first]
	}
}

func isList(part ast.Part) bool {
	p, ok := part.(*ast.Param)
	return ok && (p.Name == "@" || p.Index != nil && literalOf(p.Index) == "@")
}

// text expands a word to a single one, as in an assignment.
func (sh *shell) text(word *ast.Word) trace.Word {
	return flatten(sh.expand(word.Parts, looksAssigned(word))).At(sh.Source.Locate(word.Span))
}

func flatten(chunks []chunk) trace.Word {
	if len(chunks) == 1 && chunks[0].hole == nil {
		return trace.Text(chunks[0].text)
	}
	var b trace.Builder
	for _, c := range chunks {
		if b.AddText(c.text); c.hole != nil {
			b.AddHole(splitting(c.hole, false))
		}
	}
	return b.Word()
}

// splitting returns a hole that may, or may not, be several words.
func splitting(hole *trace.Hole, splits bool) *trace.Hole {
	if hole.Splits == splits {
		return hole
	}
	changed := *hole
	changed.Splits = splits
	return &changed
}

// anyWords returns an unknown word as any number of words.
func anyWords(unknown trace.Word) trace.Word { return trace.Unknown(*splitting(unknown.Hole(), true)) }

// oneWord returns one of the words that a word may turn out to be.
func oneWord(word trace.Word) trace.Word {
	if !word.Splits() {
		return word
	}
	hole := *splitting(word.Hole(), false)
	if !state.IsNumber(word) {
		hole.Source = cmp.Or(state.SourceOf(word), trace.Output)
	}
	return trace.Unknown(hole)
}

// template expands text in which only $, ` and \ are special.
func (sh *shell) template(text string, span trace.Span) trace.Word {
	if !strings.ContainsAny(text, "$`\\") {
		return sh.Source.Word(text)
	}
	sh.Budget.Descend()
	defer sh.Budget.Ascend()
	outer := sh.Source
	sh.Frame = sh.Reading(sh.Inline(text, span))
	defer func() { sh.Frame = sh.Reading(outer) }()
	word, err := grammar.BashTemplate(text, sh.config())
	if err != nil {
		sh.unparsed(text, err)
		return sh.Hole("text that cannot be expanded", trace.Computed)
	}
	return flatten(sh.expand(word.Parts, false))
}

// expandText expands a value once more, as the shell does with a prompt or a subscript.
func (sh *shell) expandText(value trace.Word) trace.Word {
	if text, ok := value.Known(); ok {
		return sh.template(text, sh.Span)
	}
	sh.template(state.Marked(value), sh.Span)
	return value
}

func (e *expansion) substitution(p *ast.Substitution, value role) {
	span := e.Source.Locate(p.Span)
	if p.Misprinted {
		e.AddGap(trace.Gap{Kind: trace.UnknownScript, Span: span, Cause: `bash 5.2 may drop a ";" that follows a heredoc inside a substitution`})
	}
	// One line of a list may define an alias for the next.
	_, isList := p.Body.(*ast.List)
	reparse := p.Body == nil || p.Text != "" && (e.hasAliases() || isList && strings.Contains(p.Text, "\n"))
	run := func(f *walk.Frame, s *state.State) walk.Outcome {
		s = s.Set(optionKey("errexit"))
		if reparse {
			return f.Script(f.Inline(p.Text, span), s)
		}
		f.Budget.Descend()
		defer f.Budget.Ascend()
		return f.Walk(s, p.Body)
	}
	if p.Kind == ast.OutputFile {
		reader := *e.Step
		reader.Redirect(walk.Stdin, state.TextOf(e.Hole("what the command writes to it", trace.Output)))
		e.State = e.State.After(e.After(reader.Subshell(reader.State, run)))
		e.add(e.openPipe(state.Value{Kind: state.Unset}), quoted)
		return
	}
	if file := onlyInput(p.Body); file != nil && p.Kind == ast.Output && !e.posix() {
		e.add(trimLineEnds(e.ReadFile(e.fileName(file)), span), value) // $(<file)
		return
	}
	outcome, printed := e.Capture(e.State, run)
	e.State, e.substituted = e.After(outcome), true
	if output := e.Pick(printed).Text; p.Kind == ast.InputFile {
		e.add(e.openPipe(state.TextOf(output)), quoted)
	} else {
		e.add(trimLineEnds(output, span), value)
	}
}

// onlyInput returns the file of a command that is nothing but <file.
func onlyInput(command ast.Command) *ast.Word {
	if c, ok := command.(*ast.Call); ok && len(c.Args)+len(c.Assigns) == 0 && len(c.Redirects) == 1 && c.Redirects[0].Op == ast.ReadFrom {
		return c.Redirects[0].Target
	}
	return nil
}

// openPipe returns the path of a process substitution.
func (sh *shell) openPipe(to state.Value) trace.Word {
	number := 63 // bash takes the highest free one from here down
	for number > pickedDescriptor+1 && sh.Descriptor(number).Kind != state.Inherited {
		number--
	}
	sh.Redirect(number, to)
	return trace.Text("/dev/fd/" + strconv.Itoa(number))
}

// trimLineEnds returns output as a substitution at span gives it.
func trimLineEnds(output trace.Word, span trace.Span) trace.Word {
	var b trace.Builder
	for text, hole := range output.Pieces() {
		text = strings.ReplaceAll(text, "\x00", "")
		if hole == nil {
			b.AddText(strings.TrimRight(text, "\n"))
			break
		}
		placed := *hole
		placed.Span = span
		b.AddText(text)
		b.AddHole(&placed)
	}
	return b.Word()
}
