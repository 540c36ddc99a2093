package destructive

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/effects/remote"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
	"curfew/policy/internal/usage"
)

// A push is one git push.
type push struct {
	guard.GitCall
	pass   *guard.Pass
	branch string // the one that is checked out, or ""
}

func pushes(ctx context.Context, pass *guard.Pass) {
	checkouts := checkouts{pass, map[*repo.Repository]position{}}
	for command := range pass.OnHost() {
		call, isGit := effects.Git(pass.Host, command)
		switch {
		case isGit && call.Verb == "push":
			push{guard.GitCall{GitCall: call, Command: command}, pass, checkouts.in(pass.Repository(call)).current}.check(ctx)
		case isGit:
			checkouts.follow(call)
		case pullRequests.Fit(usage.Tool(command)):
			checkouts.move(effects.GitCall{Dir: command.Dir}, "")
		}
	}
}

func (p push) check(ctx context.Context) {
	const elsewhere = "Push without force, or push to another branch and open a pull request."
	line := remote.PushOptions.Parse(p.Args)
	if line.Has("dry-run", "help") {
		return
	}
	forced := line.Has("force", "force-with-lease", "mirror")
	for _, refspec := range p.refspecs(ctx, &line) {
		refspec, plus := strings.CutPrefix(refspec, "+")
		source, target, paired := strings.Cut(refspec, ":")
		if refspec == ":" {
			source, target = "*", "*"
		}
		deletes := source == "" || line.Has("delete")
		if !forced && !plus && !deletes {
			continue
		}
		if !paired {
			target = p.destination(ctx, source)
		}
		switch branch := p.protected(target); {
		case target == unknown && p.protected("HEAD") != "" && !deletes && !p.Command.Origin.OnDisk:
			question(p.pass, p.Command, "forces a push to a branch that is not known, from "+p.branch, "If this is refused, write the branch out.")
		case branch == "":
		case deletes:
			deny(p.pass, p.Command, "deletes the remote branch "+branch, leaveIt)
		default:
			deny(p.pass, p.Command, "overwrites the history of "+branch, elsewhere)
		}
	}
}

// unknown stands for a hole in a refspec.
const unknown = "…"

// refspecs returns what the push sends, without tags.
func (p push) refspecs(ctx context.Context, line *argv.Line) (refspecs []string) {
	if line.Has("all", "mirror") {
		return []string{"*"}
	}
	if len(line.Operands) < 2 && !line.Has("tags") {
		return []string{p.usualRefspec(ctx, line.Operand(0))}
	}
	for i := 1; i < len(line.Operands); i++ {
		if line.Operand(i) == "tag" {
			i++
		} else {
			refspecs = append(refspecs, p.spell(line.Operands[i]))
		}
	}
	return refspecs
}

// usualRefspec returns what a push that names no branch sends.
func (p push) usualRefspec(ctx context.Context, remote string) string {
	remote = cmp.Or(remote, p.setting(ctx, "branch."+p.branch+".remote"), "origin")
	if own := p.setting(ctx, "remote."+remote+".push"); own != "" {
		return own
	}
	if p.setting(ctx, "push.default") == "matching" {
		return ":"
	}
	return cmp.Or(p.branch, "HEAD")
}

// destination returns the remote branch for a refspec that names only its source.
func (p push) destination(ctx context.Context, source string) string {
	if mode := p.setting(ctx, "push.default"); mode == "upstream" || mode == "tracking" {
		return cmp.Or(p.setting(ctx, "branch."+source+".merge"), source)
	}
	return source
}

func (p push) setting(ctx context.Context, key string) string {
	return p.pass.GitSetting(ctx, p.GitCall.GitCall, key)
}

// protected returns the main branch that a refspec's target names, or "".
func (p push) protected(target string) string {
	if target == "HEAD" || target == "@" {
		target = p.branch
	}
	target = strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "heads/")
	for _, branch := range [...]string{"main", "master"} {
		if matches, _ := path.Match(target, branch); matches {
			return branch
		}
	}
	return ""
}

// spell returns a refspec's text, with HEAD where the line asks git for the current branch.
func (p push) spell(refspec trace.Word) string {
	var text strings.Builder
	for piece, hole := range refspec.Pieces() {
		switch text.WriteString(piece); {
		case hole == nil:
		case slices.ContainsFunc(p.pass.GitCalls(), func(c guard.GitCall) bool { return printsBranch(c, hole) }):
			text.WriteString("HEAD")
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

var branchPrinters = usage.Forms{
	{Programs: "branch", Options: "needs,show-current"},
	{Programs: "rev-parse", Verbs: "head", Options: "needs,abbrev-ref"},
	{Programs: "symbolic-ref", Verbs: "head,$"},
}

func printsBranch(call guard.GitCall, hole *trace.Hole) bool {
	return guard.MayPrint(call.Command.Span, hole) && branchPrinters.Fit(call.Verb, call.Args)
}
