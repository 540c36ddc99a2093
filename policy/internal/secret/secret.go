// Package secret is the guard that keeps credentials out of commands and files.
package secret

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/secrets"
	"curfew/policy/tool"
)

// most is how many credentials of one text are named.
const most = 10

// Guard reports the credentials in a command or in text that is written to a file.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.Secret, Level: finding.Deny, Run: run,
		Codes: []finding.Kind{{
			Code: finding.Secret, Decision: finding.Deny,
			When: "A command, or text written to a file, holds a key, a token, a private key or a password for a remote host",
			Then: "Refer to a variable, and set its value yourself",
		}},
	}
}

func run(_ context.Context, pass *guard.Pass) {
	if pass.Call.Kind == tool.Shell {
		inCommand(pass)
		return
	}
	for i, text := range pass.Call.Texts {
		place := "the text for " + pass.Show(pass.Host.Clean(pass.Call.Path))
		if len(pass.Call.Texts) > 1 {
			place = fmt.Sprintf("edit %d of %s", i+1, pass.Show(pass.Host.Clean(pass.Call.Path)))
		}
		for _, match := range first(text) {
			report(pass, fmt.Sprintf("Line %d of %s holds %s.", match.Line(text), place, match.Kind), trace.Span{})
		}
	}
}

func inCommand(pass *guard.Pass) {
	line := pass.Call.Command
	matches := first(line)
	for _, match := range matches {
		report(pass, fmt.Sprintf("Line %d of the command holds %s.", match.Line(line), match.Kind), trace.Span{Start: match.Start, End: match.End})
	}
	if len(matches) > 0 {
		return
	}
	// Quotes or a variable may split a credential. One that the line takes from a
	// file, as with source .env, is where it should be.
	for word := range builtWords(pass.Trace) {
		const tail = 6
		text := word.String()
		for _, match := range first(text) {
			if strings.Contains(line, text[max(match.Start, match.End-tail):match.End]) {
				report(pass, fmt.Sprintf("A word of the command comes to hold %s.", match.Kind), word.Span)
				return
			}
		}
	}
}

// builtWords yields the arguments and the values of variables, but for those of scripts on disk.
func builtWords(t *trace.Trace) iter.Seq[trace.Word] {
	return func(yield func(trace.Word) bool) {
		for _, command := range t.Commands {
			if !command.Origin.OnDisk && slices.ContainsFunc(command.Args, func(w trace.Word) bool { return !yield(w) }) {
				return
			}
		}
		for _, assignment := range t.Assignments {
			if !assignment.Origin.OnDisk && !yield(assignment.Value.At(assignment.Span)) {
				return
			}
		}
	}
}

func first(text string) []secrets.Match {
	matches := secrets.Find(text)
	return matches[:min(len(matches), most)]
}

func report(pass *guard.Pass, message string, span trace.Span) {
	pass.Report(guard.Finding{Finding: finding.Finding{
		Code: finding.Secret, Decision: finding.Deny, Message: message, Span: span,
		Fix: "Refer to an environment variable or write a placeholder, and let the user fill in the value.",
	}})
}
