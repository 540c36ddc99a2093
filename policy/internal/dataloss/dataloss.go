// Package dataloss is the guard that asks before uncommitted work, a development
// database or infrastructure is wiped.
package dataloss

import (
	"context"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
)

const keepIt = "If this is refused, leave the data as it is, and ask the user how to go on."

// Guard reports the commands that would lose data that exists nowhere else.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.DataLoss, Level: finding.Ask, Run: run,
		Watches: func(program string) bool { return guard.Listed("git dropdb prisma artisan docker terraform", program) },
		Codes: []finding.Kind{{
			Code: finding.DataLoss, Decision: finding.Ask,
			When: "Uncommitted work, the stash or the project's `.git` would be lost, or a database, a volume or infrastructure wiped",
			Then: "Commit, stash or back up first",
		}},
	}
}

func run(ctx context.Context, pass *guard.Pass) {
	discards(ctx, pass)
	history(pass)
	for _, command := range pass.Trace.Commands {
		if w := wipeOf(command); w != nil && (!command.Container || w.what == database) {
			ask(pass, command, "wipes "+w.what, keepIt)
		}
	}
}

func ask(pass *guard.Pass, command *trace.Command, clause, fix string) {
	pass.Object(command, finding.DataLoss, finding.Ask, clause, fix)
}

// history reports a delete of the project's .git, or of the commits in it.
func history(pass *guard.Pass) {
	var own *repo.Repository
	for _, change := range pass.Changes() {
		if change.Kind != effects.Delete || !change.Recursive || change.Reached == "" || change.Filtered && change.Names == nil {
			continue
		}
		if own == nil {
			if own = repo.Find(pass.Host, pass.Policies.Root()); own == nil {
				return
			}
		}
		if !change.Filtered && pass.Host.Within(change.Reached, own.Top) {
			continue // far more than .git, and another guard's matter
		}
		for _, part := range [...]string{".git", ".git/objects", ".git/refs"} {
			if path := pass.Host.Join(own.Top, part); change.Touches(pass.Host, change.Reached, path) && pass.Host.Files.Kind(path) != host.Missing {
				ask(pass, change.Command, "deletes the project's .git, with every commit and stash that is not pushed", keepIt)
				break
			}
		}
	}
}
