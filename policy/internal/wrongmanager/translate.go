package wrongmanager

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
)

// options are those that have a counterpart in every manager, and the others that take a value.
var options = argv.Table{Style: argv.Grouped, Spec: `dev,save-dev,D,development optional,save-optional,O exact,save-exact,E peer,save-peer
	ignore-scripts frozen,frozen-lockfile,immutable production,prod member,workspace,filter,F=
	prefix,dir,cwd,C= registry= tag= before= omit= include= loglevel= cache= reporter= min-release-age=`}

// translate writes a command in the words of the project's own manager.
func translate(it *intent.Intent, own owner) string {
	manager := own.managers[0]
	args := slices.Clone(it.Command.Args[1:])
	for i, arg := range args {
		if arg.Is("-w") && it.Manager == intent.NPM {
			args[i] = trace.Text("--workspace")
		} else if arg.Is("-d") && it.Manager == intent.Bun {
			args[i] = trace.Text("--dev")
		}
	}
	line := options.Parse(args)
	operands := line.Operands
	member, inMember := line.Value("member")
	if len(operands) > 1 && operands[0].Is("workspace") {
		member, inMember, operands = operands[1], true, operands[2:]
	}
	words := trace.Texts(string(manager))
	if inMember {
		words = append(words, trace.Text(pick(manager, "--workspace", "--filter", "workspace", "--filter")), member)
	}
	words = append(words, trace.Texts(strings.Fields(verb(it, own, &line))...)...)
	if it.Op == intent.Add && manager == intent.PNPM && own.atRoot && !inMember {
		words = append(words, trace.Text("-w"))
	}
	words = append(words, trace.Texts(flags(it, own, &line)...)...)
	if it.Op != intent.Install && len(operands) > 0 {
		words = append(words, operands[1:]...)
	}
	return (&intent.Intent{Command: &trace.Command{Args: words, Shell: it.Command.Shell}}).Rewrite(intent.Fixes{})
}

func pick(manager intent.Manager, npm, pnpm, yarn, bun string) string {
	return map[intent.Manager]string{intent.NPM: npm, intent.PNPM: pnpm, intent.Yarn: yarn, intent.Bun: bun}[manager]
}

func verb(it *intent.Intent, own owner, line *argv.Line) string {
	manager := own.managers[0]
	const frozen = "install --frozen-lockfile"
	switch locked := it.Project == intent.Locked || line.Has("frozen"); {
	case it.Op == intent.Add:
		return pick(manager, "install", "add", "add", "add")
	case it.Op == intent.Remove:
		return pick(manager, "uninstall", "remove", "remove", "remove")
	case it.Op == intent.Update && own.berry && len(it.Targets) == 0:
		return "up *"
	case it.Op == intent.Update && own.berry:
		return "up"
	case it.Op == intent.Update:
		return pick(manager, "update", "update", "upgrade", "update")
	case locked && own.berry:
		return "install --immutable"
	case locked:
		return pick(manager, "ci", frozen, frozen, frozen)
	default:
		return "install"
	}
}

func flags(it *intent.Intent, own owner, line *argv.Line) (words []string) {
	for _, name := range [...]string{"dev", "optional", "peer", "exact"} {
		if it.Op == intent.Add && line.Has(name) {
			words = append(words, pick(own.managers[0], "--save-", "--save-", "--", "--")+name)
		}
	}
	if omit, _ := line.Value("omit"); (line.Has("production") || omit.Is("dev")) && it.Op == intent.Install && !own.berry {
		words = append(words, pick(own.managers[0], "--omit=dev", "--prod", "--production", "--production"))
	}
	if registry, given := line.Value("registry"); given && !own.berry {
		words = append(words, "--registry="+registry.String())
	}
	if line.Has("ignore-scripts") && own.berry {
		words = append(words, "--mode=skip-build")
	} else if line.Has("ignore-scripts") {
		words = append(words, "--ignore-scripts")
	}
	return words
}
