// Package wrongmanager is the guard that keeps one JavaScript package manager
// from changing the dependencies of a project that another one manages.
package wrongmanager

import (
	"context"
	"slices"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
)

// Guard reports the wrong manager, and gives the command in the right one.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.WrongManager, Level: finding.Deny, Run: run,
		Codes: []finding.Kind{{
			Code: finding.WrongManager, Decision: finding.Deny,
			When: "A JavaScript manager changes dependencies in a project that another one manages",
			Then: "Run the command that the reason gives",
		}},
	}
}

func run(_ context.Context, pass *guard.Pass) {
	started := map[string]bool{} // the directories in which the line has made a package
	for i := range pass.Intents {
		it := &pass.Intents[i]
		dir, known := it.Dir.Known()
		if it.Verb == "init" && it.Op != intent.Create {
			started[dir] = true
		}
		// A directory that is not there yet may come with a project of its own.
		if !known || !changesDependencies(it) || it.CreatedBy != nil || it.Command.Files.Kind(dir) != host.Dir {
			continue
		}
		own := ownerOf(pass.Host, it.Command.Files, dir, started[dir])
		if len(own.managers) == 0 || slices.Contains(own.managers, it.Manager) {
			continue
		}
		fix := "Run `" + translate(it, own) + "`"
		if !it.Dir.Equal(it.Command.Dir) {
			fix += " in " + pass.Show(dir)
		}
		clause := "uses " + string(it.Manager) + " in a project that " + string(own.managers[0]) + " manages, as " + pass.Show(own.evidence) + " shows"
		pass.Object(it.Command, finding.WrongManager, finding.Deny, clause, fix+" instead.")
	}
}

func changesDependencies(it *intent.Intent) bool {
	return slices.Contains([]intent.Manager{intent.NPM, intent.PNPM, intent.Yarn, intent.Bun}, it.Manager) &&
		slices.Contains([]intent.Op{intent.Add, intent.Install, intent.Update, intent.Remove}, it.Op) &&
		!it.Global && !it.Command.Container && !slices.ContainsFunc(it.Command.Args, func(w trace.Word) bool { return w.Is("--dry-run") })
}
