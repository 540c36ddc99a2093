// Package bash is what bash and POSIX sh add to the shared walk: their words,
// their variables and their builtins. zsh is read as bash with a few more forms.
package bash

import (
	"errors"
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

// Dialect implements [walk.Dialect] for bash, POSIX sh and zsh.
type Dialect struct{}

// A shell is one step of the walk, with the shell's own ways of evaluating things.
type shell struct {
	*walk.Step
	// arrays holds the a=(…) arguments of a declaration, by name.
	arrays map[string][]element
	// redirects are those of the command, and ownInput says that one is its input.
	redirects []trace.Redirect
	ownInput  bool
	// substituted is set once a command substitution has run, whose status an assignment takes.
	substituted bool
}

// fork reads a command as [walk.Frame.Fork] does.
func fork(f *walk.Frame, s *state.State, at ast.Span, read func(*shell) walk.Outcome) walk.Outcome {
	return f.Fork(s, at, func(step *walk.Step) walk.Outcome { return read(&shell{Step: step}) })
}

func (sh *shell) posix() bool { return sh.Shell == trace.POSIX }

// What a shell process keeps besides its variables.
var (
	argumentsKey = state.Key{Space: state.Own, Name: "arguments"}
	nameKey      = state.Key{Space: state.Own, Name: "name"}
	stackKey     = state.Key{Space: state.Own, Name: "stack"}
	lastWordKey  = state.Key{Space: state.Own, Name: "last word"}
)

func optionKey(name string) state.Key { return state.Key{Space: state.Option, Name: name} }

var on = state.Value{Kind: state.Text}

func (sh *shell) option(name string) bool { return sh.Get(optionKey(name)).Kind == state.Text }

// abort lets a fault end the complete command here. bash goes on with the next
// one, while other shells exit.
func (sh *shell) abort() {
	if !sh.posix() {
		sh.Abort(sh.State)
	}
}

// lineOption is on in the shell of the command as given.
const lineOption = "(line)"

// Start implements [walk.Dialect].
func (Dialect) Start(step *walk.Step, start walk.Start) {
	sh := &shell{Step: step}
	// Whether bash expands aliases depends on how it was set up, so both count.
	if sh.Set(optionKey("expand_aliases"), on); !sh.posix() {
		sh.Add(optionKey("expand_aliases"), state.Value{})
	}
	if sh.Shell == trace.Zsh {
		sh.Set(walk.LastPipe, on)
	}
	if start.Line {
		sh.Set(optionKey(lineOption), on)
		return
	}
	sh.Set(argumentsKey, state.ListOf(start.Args))
	if start.Name != nil {
		sh.Set(nameKey, state.TextOf(*start.Name))
	}
	if !sh.posix() {
		sh.importOptions()
	}
	for _, name := range start.Options {
		sh.setOption(name, true)
	}
	// A shell keeps the symlinks in its directory's path only by way of PWD.
	if given := sh.Get(walk.VariableKey("PWD")); host.IsAbs(given.Text.Prefix()) && sh.RealPath(given.Text).Equal(sh.Dir()) {
		sh.SetDir(given.Text)
	} else if given.Kind != state.Inherited {
		sh.ForgetSymlinks()
	}
	for _, own := range [...]string{"IFS", "PWD"} {
		sh.Set(walk.VariableKey(own))
	}
	if !sh.posix() {
		sh.importFunctions()
	}
	if startup := sh.Get(walk.VariableKey("BASH_ENV")); startup.Kind == state.Text && !sh.posix() {
		sh.Set(walk.VariableKey("BASH_ENV")) // or each bash in it would read it again
		sh.State = sh.After(sh.source([]trace.Word{sh.expandText(startup.Text)}))
	}
}

// Command implements [walk.Dialect].
func (Dialect) Command(f *walk.Frame, s *state.State, command ast.Command) walk.Outcome {
	switch c := command.(type) {
	case *ast.Call:
		return call(f, runTraps(f, s, c.Span), c)
	case *ast.Case:
		return caseClause(f, s, c)
	}
	return fork(f, s, command.Pos(), func(sh *shell) walk.Outcome {
		switch c := command.(type) {
		case *ast.Redirected:
			return sh.redirected(c)
		case *ast.Function:
			return sh.define(c)
		case *ast.For:
			return sh.forLoop(c)
		case *ast.Test:
			return sh.conditional(c)
		case *ast.Arithmetic:
			return sh.arithmeticCommand(c)
		case *ast.Coprocess:
			return sh.coprocess(c)
		}
		panic("bash has no such command")
	})
}

// A reader is a place in a script with the outcome of what came before.
type reader struct {
	script  grammar.BashScript
	outcome walk.Outcome
}

// Script implements [walk.Dialect]. An alias that may or may not apply gives
// the text several readings, which go on as one wherever they meet again.
func (d Dialect) Script(f *walk.Frame, s *state.State) walk.Outcome {
	if cleaned := withoutCarriageReturns(f.Source); cleaned != nil {
		outcomes := make([]walk.Outcome, len(cleaned))
		for i, source := range cleaned {
			outcomes[i] = d.Script(f.Reading(source), s)
		}
		return f.Join(outcomes...)
	}
	var ends []walk.Outcome
	readers := []reader{{grammar.Bash(f.Source.Text), walk.Outcome{OK: s}}}
	for len(readers) > 0 {
		var next reader
		next, readers = takeEarliest(f, readers)
		if s = f.After(next.outcome); s == nil || next.script.Rest() == "" {
			ends = append(ends, next.outcome)
			continue
		}
		ends = append(ends, fork(f, s, ast.Span{}, func(sh *shell) walk.Outcome {
			command, rest, err := next.script.Next(sh.config())
			switch {
			case err != nil:
				sh.unparsed(next.script.Rest(), err)
				return sh.Failed()
			case command == nil:
				return next.outcome
			}
			readers = append(readers, reader{rest, f.Complete(sh.State, command)})
			return walk.Outcome{}
		}))
	}
	return f.Join(ends...)
}

// takeEarliest removes the readers that have the most text left, and returns them as one.
func takeEarliest(f *walk.Frame, readers []reader) (earliest reader, others []reader) {
	earliest = slices.MaxFunc(readers, func(a, b reader) int { return len(a.script.Rest()) - len(b.script.Rest()) })
	var outcomes []walk.Outcome
	others = slices.DeleteFunc(readers, func(r reader) bool {
		same := r.script.Rest() == earliest.script.Rest()
		if same {
			outcomes = append(outcomes, r.outcome)
		}
		return same
	})
	earliest.outcome = f.Join(outcomes...)
	return earliest, others
}

// withoutCarriageReturns returns the readings of a file that was saved with
// CRLF, or nil for any other source. Some shells on Windows drop the carriage
// returns, and to the rest a backslash before one continues no line.
func withoutCarriageReturns(source *state.Source) (readings []*state.Source) {
	if !source.Origin.OnDisk || strings.Count(source.Text, "\r\n") < max(1, strings.Count(source.Text, "\n")) {
		return nil
	}
	for _, text := range slices.Compact([]string{source.Text, strings.ReplaceAll(source.Text, "\\\r\n", "\n")}) {
		reading := *source
		reading.Text = strings.ReplaceAll(text, "\r\n", "\n")
		readings = append(readings, &reading)
	}
	return readings
}

// config returns how the shell reads text at this point.
func (sh *shell) config() grammar.BashConfig {
	config := grammar.BashConfig{POSIX: sh.posix(), ExtGlob: sh.option("extglob"), Budget: &sh.Budget}
	if sh.hasAliases() {
		config.Alias = sh.alias
	}
	return config
}

// unparsed deals with an error in parsing text that ends the source.
func (sh *shell) unparsed(text string, err error) {
	if limit, ok := errors.AsType[grammar.LimitError](err); ok {
		panic(limit)
	}
	size := len(sh.Source.Text)
	sh.Unparsed(text, sh.Source.Locate(ast.Span{Start: max(0, size-len(text)), End: size}), "the shell would refuse the text: "+err.Error())
}
