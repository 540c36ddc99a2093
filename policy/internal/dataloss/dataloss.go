// Package dataloss is the guard that asks before uncommitted work, a development
// database or infrastructure is wiped.
package dataloss

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
	"curfew/policy/internal/usage"
)

const keepIt = "If this is refused, leave the data as it is, and ask the user how to go on."

// Guard reports the commands that would lose data that exists nowhere else.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.DataLoss, Level: finding.Ask, Run: run,
		Watches: func(program string) bool { return program == "git" || effects.MayWipe(program) },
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
		if what := effects.Wipes(command); what != "" && (!command.Container || what == effects.Database) && !forTests(command) {
			ask(pass, command, "wipes "+string(what), keepIt)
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
			if path := pass.Host.Join(own.Top, part); change.Touches(pass.Host, path) && pass.Host.Files.Kind(path) != host.Missing {
				ask(pass, change.Command, "deletes the project's .git, with every commit and stash that is not pushed", keepIt)
				break
			}
		}
	}
}

// forTests reports whether a command names a test database, in its arguments or
// in a variable by which the line picks one. A user or a host is no database.
func forTests(command *trace.Command) bool {
	for _, name := range [...]string{"RAILS_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV", "DATABASE_URL", "DB_DATABASE", "PGDATABASE"} {
		if value, set := effects.Getenv(command, name); set && namesTest(value.String()) {
			return true
		}
	}
	_, args := usage.Tool(command)
	for i := 0; i < len(args); i++ {
		switch option, _, attached := strings.Cut(args[i].String(), "="); {
		case !usage.Listed("-U -u --user --username -h --host", option):
			if namesTest(args[i].String()) {
				return true
			}
		case !attached:
			i++
		}
	}
	return false
}

func namesTest(text string) bool {
	if _, address, isURL := strings.Cut(text, "://"); isURL {
		_, text, _ = strings.Cut(address, "/")
	}
	return slices.Contains(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), "test")
}
