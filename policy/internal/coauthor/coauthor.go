// Package coauthor is the guard that keeps Co-Authored-By trailers out of commits.
package coauthor

import (
	"context"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
)

// Guard reports a commit message with the trailer. It is off until a policy turns it on.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.Coauthor, Level: finding.Pass, Run: run,
		Codes: []finding.Kind{{
			Code: finding.Coauthor, Decision: finding.Deny,
			When: "A commit message has a Co-Authored-By trailer",
			Then: "Commit without the trailer",
		}},
	}
}

var commitOptions = argv.Table{Style: argv.Getopt, Spec: `message,m= file,F= trailer= author= date= reuse-message,C= reedit-message,c=
	template,t= fixup= squash= cleanup= gpg-sign,S=? untracked-files,u=?`}

func run(_ context.Context, pass *guard.Pass) {
	for _, call := range pass.GitCalls() {
		if usage.Listed("commit commit-tree merge", call.Verb) && slices.ContainsFunc(messages(pass, call), hasTrailer) {
			pass.Object(call.Command, finding.Coauthor, finding.Deny, "writes a Co-Authored-By trailer, which this project does not want",
				"Commit again with that line left out.")
		}
	}
}

func messages(pass *guard.Pass, call guard.GitCall) (texts []string) {
	line := commitOptions.Parse(call.Args)
	for _, word := range line.Values("message", "trailer") {
		texts = append(texts, effects.Text(pass.Host, call.Command, word))
	}
	files, moved := line.Values("file"), *call.Command
	if call.Verb == "commit-tree" {
		files = append(files, trace.Text("-"))
	}
	moved.Dir = call.Dir
	for _, file := range files {
		texts = append(texts, effects.FileText(pass.Host, &moved, file))
	}
	return texts
}

// hasTrailer also counts a line break that is spelled \n, which is meant as one.
func hasTrailer(message string) bool {
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(message, `\n`, "\n"))) {
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), "co-authored-by")
		if ok && strings.IndexAny(strings.TrimSpace(rest), ":=") == 0 {
			return true
		}
	}
	return false
}
