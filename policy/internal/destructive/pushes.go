package destructive

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
)

var (
	pushOptions = argv.Table{Style: argv.Getopt | argv.Negatable, Spec: `force,f force-with-lease=? force-if-includes mirror all,branches
		delete,d dry-run,n tags push-option,o= repo= receive-pack,exec= recurse-submodules= help,h`}
	switchOptions = argv.Table{Style: argv.Getopt, Spec: "create,b,B,c,C,force-create,orphan= detach,d"}
)

// A push is one git push, with the git commands that come before it.
type push struct {
	guard.GitCall
	pass       *guard.Pass
	before     []guard.GitCall
	repository *repo.Repository // or nil
}

func pushes(ctx context.Context, pass *guard.Pass) {
	calls := pass.GitCalls(ctx)
	for i, call := range calls {
		if call.Verb == "push" {
			(&push{GitCall: call, pass: pass, before: calls[:i]}).check(ctx)
		}
	}
}

func (p *push) check(ctx context.Context) {
	line := pushOptions.Parse(p.Args)
	forced := line.Has("force", "force-with-lease", "mirror")
	refspecs := line.Operands[min(1, len(line.Operands)):]
	marked := slices.ContainsFunc(refspecs, func(w trace.Word) bool { return strings.IndexAny(w.Prefix(), "+:") == 0 })
	if line.Has("dry-run", "help") || !forced && !marked && !line.Has("delete") {
		return
	}
	p.repository = p.pass.Repository(p.GitCall.GitCall)
	switch {
	case line.Has("all", "mirror"):
		refspecs = trace.Texts("*")
	case len(refspecs) == 0 && !line.Has("tags"):
		refspecs = trace.Texts(p.usualRefspec(ctx, line.Operand(0)))
	}
	for _, word := range refspecs {
		refspec, plus := strings.CutPrefix(p.spell(ctx, word), "+")
		source, target, paired := strings.Cut(refspec, ":")
		if refspec == ":" {
			source, target = "*", "*"
		} else if !paired {
			target = source
		}
		switch branch := p.protected(target); {
		case branch == "":
		case source == "" || line.Has("delete"):
			deny(p.pass, p.Command, "deletes the remote branch "+branch, leaveIt)
		case forced || plus:
			deny(p.pass, p.Command, "overwrites the history of "+branch, "Push without force, or push to another branch and open a pull request.")
		}
	}
}

// protected returns the main branch that a refspec's target names, or "".
func (p *push) protected(target string) string {
	if target == "HEAD" || target == "@" {
		target = p.branch()
	}
	target = strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "heads/")
	for _, branch := range [...]string{"main", "master"} {
		if matches, _ := path.Match(target, branch); matches {
			return branch
		}
	}
	return ""
}

// usualRefspec returns what a push that names no branch sends.
func (p *push) usualRefspec(ctx context.Context, remote string) string {
	branch := p.branch()
	if p.repository == nil {
		return branch
	}
	setting := func(key string) string { return p.repository.Setting(ctx, key) }
	if own := setting("remote." + cmp.Or(remote, setting("branch."+branch+".remote"), "origin") + ".push"); own != "" {
		return own
	}
	switch setting("push.default") {
	case "matching":
		return ":"
	case "upstream", "tracking":
		return cmp.Or(setting("branch."+branch+".merge"), branch)
	default:
		return branch
	}
}

// spell returns a refspec's text, with HEAD where the line asks git for the current branch.
func (p *push) spell(ctx context.Context, refspec trace.Word) string {
	text := ""
	for piece, hole := range refspec.Pieces() {
		switch text += piece; {
		case hole == nil:
		case hole.Source == trace.Output && slices.ContainsFunc(p.pass.GitCalls(ctx), func(c guard.GitCall) bool { return printsBranch(c, hole) }):
			text += "HEAD"
		default:
			text += "…"
		}
	}
	return text
}

func printsBranch(call guard.GitCall, hole *trace.Hole) bool {
	words := call.Verb + " " + trace.Join(call.Args, " ").String()
	return call.Command.Span.Start < hole.Span.End && hole.Span.Start < call.Command.Span.End &&
		slices.Contains([]string{"branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD", "symbolic-ref HEAD"}, words)
}

// branch returns the branch that is checked out when the push runs, or "".
func (p *push) branch() string {
	for _, call := range slices.Backward(p.before) {
		if name, moves := p.switchesTo(call); moves && p.pass.Repository(call.GitCall) == p.repository {
			return name
		}
	}
	if p.repository == nil {
		return ""
	}
	return p.repository.Branch()
}

func (p *push) switchesTo(call guard.GitCall) (branch string, moves bool) {
	if call.Verb != "checkout" && call.Verb != "switch" && call.Verb != "branch" {
		return "", false
	}
	line := switchOptions.Parse(call.Args)
	if call.Verb == "branch" {
		return line.Operand(0), line.Has("m", "M", "move") && len(line.Operands) == 1
	}
	if created, ok := line.Value("create"); ok || line.Has("detach") {
		return created.String(), true
	}
	isFile := call.Verb == "checkout" && p.pass.Host.Files.Kind(p.pass.Host.Join(call.Dir.String(), line.Operand(0))) != host.Missing
	return line.Operand(0), len(line.Operands) == 1 && !line.Dashes && (!isFile || guard.Listed("main master", line.Operand(0)))
}
