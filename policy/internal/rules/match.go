package rules

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/jsregexp"
)

// The steps that a rule may take on a command, and those that all rules together
// may take on a call beyond what the length of its commands earns them.
const (
	stepsPerChar = 20
	extraSteps   = 1_000_000
	spareSteps   = 10 * extraSteps
)

// compile takes an expression that the policy's reader has accepted.
func compile(expression string) *jsregexp.Regexp {
	re, err := jsregexp.Compile(expression)
	if err != nil {
		panic(err)
	}
	return re
}

// A matcher tries the rules of one call, under one bound on work.
type matcher struct{ spent int }

func (m *matcher) matchesAny(re *jsregexp.Regexp, texts [][]rune) (bool, error) {
	for _, text := range texts {
		extra := max(0, min(extraSteps, spareSteps-m.spent))
		budget := stepsPerChar*(len(text)+1) + extra
		matches, err := re.Match(text, &budget)
		if m.spent += max(0, extra-budget); matches || err != nil {
			return matches, err
		}
	}
	return false, nil
}

// spellings returns a command's words joined by one space: as the program gets
// them, with its bare name for a path to it, and with patterns for their matches.
// A cmdlet's words are spelled out in the trace, so those on the line count too.
func spellings(in *guard.Input, command *trace.Command) (spelled [][]rune) {
	if len(command.Args) == 0 {
		return nil
	}
	rest := trace.Join(command.Args, " ").String()[len(command.Args[0].String()):]
	texts := []string{command.Args[0].String() + rest, strings.Join(guard.Words(command), " ")}
	if name := command.Program(); name != "" {
		texts = append(texts, name+rest)
	}
	if line := in.Call.Command; command.Builtin && command.Shell == trace.PowerShell && command.Parent == nil &&
		command.Origin.File == "" && command.Span.End <= len(line) {
		texts = append(texts, strings.Join(strings.Fields(line[command.Span.Start:command.Span.End]), " "))
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		spelled = append(spelled, []rune(text))
	}
	return spelled
}

// Settle drops the questions of a pass that the user's allow rules answer.
func Settle(pass *guard.Pass) {
	if len(pass.Findings) == 0 {
		return
	}
	var m matcher
	for _, rule := range pass.Policies.Base().User().Rules.Allow {
		re := compile(rule.Match)
		pass.Findings = slices.DeleteFunc(pass.Findings, func(f guard.Finding) bool {
			if f.Code != rule.Code || f.Decision != finding.Ask || f.Wrapper {
				return false
			}
			matches, _ := m.matchesAny(re, withWrappers(pass.Input, subject(pass.Trace, f))) // in doubt, the question stays
			return matches
		})
	}
}

// subject returns the command that a finding is about, or else the innermost one at its place.
func subject(t *trace.Trace, f guard.Finding) *trace.Command {
	if f.Command != nil || f.Span == (trace.Span{}) {
		return f.Command
	}
	for _, command := range slices.Backward(t.Commands) {
		if command.Span.Start <= f.Span.Start && f.Span.End <= command.Span.End {
			return command
		}
	}
	return nil
}

// withWrappers returns the spellings of a command and of those that start it. A
// shell that is handed a line is left out, since its words hold other commands too.
func withWrappers(in *guard.Input, command *trace.Command) (texts [][]rune) {
	if command == nil {
		return nil
	}
	texts = spellings(in, command)
	for ; command.Parent != nil; command = command.Parent {
		outer, inner := command.Parent.Args, command.Args
		wraps := len(inner) > 0 && len(outer) > len(inner) && slices.EqualFunc(outer[len(outer)-len(inner)+1:], inner[1:], trace.Word.Equal) &&
			outer[len(outer)-len(inner)].Program() == command.Program()
		if wraps || command.Parent.Origin != command.Origin {
			texts = append(texts, spellings(in, command.Parent)...)
		}
	}
	return texts
}
