package rules

import (
	"slices"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/jsregexp"
)

// The steps that one rule may take on a call: a few milliseconds' worth, and more
// for each character that it is tried on.
const (
	baseSteps    = 500_000
	stepsPerChar = 20
)

// A pattern is one rule's expression, with the work that it has left.
type pattern struct {
	re     *jsregexp.Regexp
	budget int
}

// compile takes an expression that the policy's reader has accepted.
func compile(expression string) *pattern {
	re, err := jsregexp.Compile(expression)
	if err != nil {
		panic(err)
	}
	return &pattern{re, baseSteps}
}

func (p *pattern) matchesAny(texts [][]rune) (bool, error) {
	for _, text := range texts {
		p.budget += stepsPerChar * len(text)
		if matches, err := p.re.Match(text, &p.budget); matches || err != nil {
			return matches, err
		}
	}
	return false, nil
}

// spellings returns a command's words joined by one space: as they are, and with
// the bare name of a program that is given by its path.
func spellings(command *trace.Command) [][]rune {
	if len(command.Args) == 0 {
		return nil
	}
	texts := [][]rune{[]rune(trace.Join(command.Args, " ").String())}
	if name := command.Program(); name != "" && !command.Args[0].Is(name) {
		texts = append(texts, []rune(trace.Join(append(trace.Texts(name), command.Args[1:]...), " ").String()))
	}
	return texts
}

// Settle drops the questions of a pass that the user's allow rules answer.
func Settle(pass *guard.Pass) {
	if len(pass.Findings) == 0 {
		return
	}
	for _, rule := range pass.Policies.Base().User().Rules.Allow {
		p := compile(rule.Match)
		pass.Findings = slices.DeleteFunc(pass.Findings, func(f guard.Finding) bool {
			if f.Code != rule.Code || f.Decision != finding.Ask || f.Wrapper {
				return false
			}
			matches, _ := p.matchesAny(withWrappers(subject(pass.Trace, f))) // in doubt, the question stays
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
func withWrappers(command *trace.Command) (texts [][]rune) {
	if command == nil {
		return nil
	}
	texts = spellings(command)
	for ; command.Parent != nil; command = command.Parent {
		outer, inner := command.Parent.Args, command.Args
		wraps := len(inner) > 0 && len(outer) > len(inner) && slices.EqualFunc(outer[len(outer)-len(inner)+1:], inner[1:], trace.Word.Equal) &&
			outer[len(outer)-len(inner)].Program() == command.Program()
		if wraps || command.Parent.Origin != command.Origin {
			texts = append(texts, spellings(command.Parent)...)
		}
	}
	return texts
}
