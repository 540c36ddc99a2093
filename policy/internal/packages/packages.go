// Package packages is the package guard. It judges what package managers are
// told to install, and the options and settings that they are given.
//
// The work goes in stages, so that all packages of a call share one round of
// requests: each package is judged by its name and source, then looked up, then
// judged by the release that would be installed and by the tree below it, and at
// last given advice.
package packages

import (
	"context"
	"fmt"
	"slices"

	"curfew/managers"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
)

// Limit is the most named packages that one tool call has looked up.
const Limit = 50

// Guard returns the package guard.
func Guard() guard.Guard {
	return guard.Guard{Installs: true, Codes: codes(), Watches: isManager, Run: run}
}

func isManager(program string) bool {
	_, found := managers.Find(program)
	return found
}

func run(ctx context.Context, pass *guard.Pass) {
	installs := installsOf(pass)
	for _, in := range installs {
		in.judgeOrigin()
		in.judgeCommand()
		in.noteUnread()
	}
	limit(installs)
	check(ctx, pass, installs)
	for _, in := range installs {
		// Several ways of choosing a version may end at the same one.
		said := map[string]bool{}
		for _, w := range in.wants {
			for _, f := range w.findings {
				// What a broken policy would allow is unknown. The user is asked about it.
				if !said[f.Message] && (f.Code == finding.KnownMalicious || !in.lawless()) {
					said[f.Message] = true
					in.report(f)
				}
			}
		}
	}
}

// Check judges packages that no command names: one for each intent of the pass.
func Check(ctx context.Context, pass *guard.Pass) { check(ctx, pass, installsOf(pass)) }

// Screen is [Check] with no request. It reports only the exact versions that the
// local data lists as malware.
func Screen(pass *guard.Pass) {
	c := newChecker(pass)
	defer c.close()
	for _, in := range installsOf(pass) {
		for _, w := range in.wants {
			if c.screen(w) {
				pass.Packages = append(pass.Packages, w.describe())
			}
		}
	}
}

func installsOf(pass *guard.Pass) []*install {
	var installs []*install
	for i := range pass.Intents {
		it := &pass.Intents[i]
		if !needsJudging(it) {
			continue
		}
		in := &install{Intent: it, Place: pass.PlaceOf(it), pass: pass}
		for _, pkg := range it.Packages {
			in.wants = append(in.wants, newWant(in, pkg))
		}
		installs = append(installs, in)
	}
	return installs
}

func needsJudging(it *intent.Intent) bool {
	if len(it.Packages)+len(it.Unknowns)+len(it.Overrides)+len(it.Changes)+len(it.Locks)+len(it.Unread) > 0 || it.CreatedBy != nil {
		return true
	}
	_, reread := rereadByCmd(it.Command)
	return reread
}

// limit keeps the named packages past the first [Limit] from being looked up.
func limit(installs []*install) {
	rank := map[string]int{}
	var first *want
	for _, in := range installs {
		for _, w := range in.wants {
			if isNamed(w.Package) && rank[w.Spec] == 0 {
				rank[w.Spec] = len(rank) + 1
			}
			if w.pastLimit = isNamed(w.Package) && rank[w.Spec] > Limit; w.pastLimit && first == nil {
				first = w
			}
		}
	}
	if first != nil {
		first.in.ask(finding.TooManyPackages, first.Span,
			fmt.Sprintf("The command names %d packages, and only the first %d were checked.", len(rank), Limit),
			fmt.Sprintf("Install at most %d in one call.", Limit))
	}
}

// lawless reports whether the rules for the command are unknown, since the hook's
// flags or the user's or the project's policy cannot be used.
func (in *install) lawless() bool {
	return in.pass.Fault != "" || slices.ContainsFunc(in.Policies.Unusable(), func(f *config.File) bool { return f.Role != config.Nearer })
}

func isNamed(pkg intent.Package) bool { return pkg.File == "" }
