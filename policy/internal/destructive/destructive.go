// Package destructive is the guard against what cannot be undone: deleting a
// whole tree, rewriting the main branch, dropping a database, overwriting a disk.
package destructive

import (
	"context"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
)

const leaveIt = "Do not do this in another way. If it is really wanted, give the user the command to run."

// Guard reports the commands that destroy something beyond repair.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.Destructive, Level: finding.Deny, Run: run, Watches: watches,
		Codes: []finding.Kind{{
			Code: finding.Destructive, Decision: finding.Deny,
			When: "A recursive delete of the root, a system directory, the home or the project; a forced push to main or master; " +
				"DROP DATABASE; a write to a disk device; a fork bomb. Any other recursive delete outside the project asks",
			Then: "Name a narrower target, or run the command yourself",
		}},
	}
}

func watches(program string) bool {
	return usage.Listed("rm rimraf remove-item rd rmdir del dd git", program) || effects.IsClient(program) ||
		diskWriters.Mention(diskTool(program)) || diskErasers.Mention(program)
}

func run(ctx context.Context, pass *guard.Pass) {
	deletes(pass)
	disks(pass)
	pushes(ctx, pass)
	for _, command := range pass.Trace.Commands {
		dropsDatabase(pass, command)
	}
	for _, span := range pass.Trace.ForkBombs {
		pass.Report(guard.Finding{Finding: finding.Finding{
			Code: finding.Destructive, Decision: finding.Deny, Span: span,
			Message: "The command is a fork bomb: it starts copies of itself until the machine stalls.", Fix: "Give the recursion an end.",
		}})
	}
}

func dropsDatabase(pass *guard.Pass, command *trace.Command) {
	for _, statement := range effects.SQL(pass.Host, command) {
		if statement.Verb == "DROP" && statement.Object == "DATABASE" {
			deny(pass, command, strings.TrimSpace("drops the database "+statement.Name), leaveIt)
			return
		}
	}
}

func deny(pass *guard.Pass, command *trace.Command, clause, fix string) {
	pass.Object(command, finding.Destructive, finding.Deny, clause, fix)
}

// question reports a doubt, which no level makes a denial.
func question(pass *guard.Pass, command *trace.Command, clause, fix string) {
	pass.Object(command, finding.Destructive, finding.Ask, clause, fix).Fixed = true
}
