package destructive

import (
	"strings"

	"curfew/expand/host"
	"curfew/internal/argv"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
	"curfew/policy/internal/usage"
)

var (
	switchOptions = argv.Table{Style: argv.Getopt, Spec: "create,b,B,c,C,force-create,orphan= detach,d track,t"}
	pullRequests  = usage.Forms{{Programs: "gh glab", Verbs: "pr,checkout mr,checkout co", Options: "repo,R="}}
)

// checkouts follows which branch each repository is on as the line goes along.
type checkouts struct {
	*guard.Pass
	moved map[*repo.Repository]position // nil stands for any repository that is not on disk
}

// A position names the branch that is checked out and the one before, or "" for either.
type position struct{ current, previous string }

func (c checkouts) in(r *repo.Repository) position {
	at, moved := c.moved[r]
	if !moved && r != nil {
		at.current = r.Branch()
	}
	return at
}

func (c checkouts) move(call effects.GitCall, branch string) {
	r := c.Repository(call)
	at := c.in(r)
	if branch == "-" {
		branch = at.previous
	}
	c.moved[r] = position{branch, at.current}
}

func (c checkouts) follow(call effects.GitCall) {
	if !usage.Listed("checkout switch branch", call.Verb) {
		return
	}
	if branch, moves := c.switchesTo(call); moves {
		c.move(call, branch)
	}
}

// switchesTo returns the branch that a command checks out, which is "" if it is unknown.
func (c checkouts) switchesTo(call effects.GitCall) (branch string, moves bool) {
	line := switchOptions.Parse(call.Args)
	name := line.Operand(0)
	switch created, creates := line.Value("create"); {
	case call.Verb == "branch":
		return name, line.Has("m", "M", "move") && len(line.Operands) == 1
	case creates || line.Has("detach"):
		return created.String(), true
	case len(line.Operands) != 1 || line.Dashes && line.OperandAt[0] > line.End:
		return "", false
	case line.Has("track"):
		return name[strings.IndexByte(name, '/')+1:], true
	}
	isFile := call.Verb == "checkout" && name != "" && c.Host.Files.Kind(c.Host.Join(call.Dir.String(), name)) != host.Missing
	return name, !isFile || usage.Listed("main master", name)
}
