package policy

import (
	"context"
	"fmt"
	"slices"

	"curfew/expand"
	"curfew/expand/trace"
	"curfew/internal/appdirs"
	"curfew/managers"
	"curfew/policy/finding"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/packages"
	"curfew/policy/internal/rules"
	"curfew/policy/tool"
	"curfew/registry/spec"
)

// Call judges a tool call with every guard. It never fails: an error of its own
// makes an install ask.
func (j *Judge) Call(ctx context.Context, call tool.Call) Verdict {
	return j.judge(ctx, j.input(call), guards())
}

// Explain is [Judge.Call] for a call that is not about to be made. It also lists
// the call's actions. No approval is asked for or used up, and the decision
// service is not told.
func (j *Judge) Explain(ctx context.Context, call tool.Call) Verdict {
	in := j.input(call)
	in.Rehearsal = true
	verdict := j.judge(ctx, in, guards())
	verdict.Actions = actions.Of(in)
	return verdict
}

// Installs judges a tool call as [Judge.Call] does, with the package guard alone.
func (j *Judge) Installs(ctx context.Context, call tool.Call) Verdict {
	if call.Kind != tool.Shell {
		return conclude(&trace.Trace{}, nil)
	}
	return j.judge(ctx, j.input(call), slices.DeleteFunc(guards(), func(g guard.Guard) bool { return !g.Installs }))
}

func (j *Judge) judge(ctx context.Context, in *guard.Input, guards []guard.Guard) Verdict {
	own := &guard.Pass{Input: in}
	passes := []*guard.Pass{own}
	if err := attempt(func() { j.read(ctx, in) }); err != nil {
		// Nobody can say that a command that was not read installs nothing.
		own.Report(failure(err, true))
	}
	if err := attempt(func() { in.Policies = j.findPolicies(in.Call.Dir) }); err != nil {
		own.Report(failure(err, len(in.Intents)+len(in.Trace.Gaps) > 0))
		return conclude(in.Trace, passes)
	}
	guards = slices.DeleteFunc(guards, func(g guard.Guard) bool {
		level, _ := in.Policies.Base().Level(g.Key, g.Level)
		return g.Key != "" && level == finding.Pass
	})
	in.Watched = func(program string) bool {
		return slices.ContainsFunc(guards, func(g guard.Guard) bool { return g.Watches != nil && g.Watches(program) })
	}
	for _, g := range guards {
		passes = append(passes, run(ctx, g, in))
	}
	finish(ctx, guards, passes)
	return conclude(in.Trace, passes)
}

// finish lets the guards that wait for the others go on. The passes end with theirs.
func finish(ctx context.Context, guards []guard.Guard, passes []*guard.Pass) {
	denies := func(pass *guard.Pass) bool {
		return slices.ContainsFunc(pass.Findings, func(f guard.Finding) bool { return f.Decision == finding.Deny })
	}
	for i, pass := range passes[len(passes)-len(guards):] {
		if guards[i].Finish == nil {
			continue
		}
		if err := attempt(func() { guards[i].Finish(ctx, pass, slices.ContainsFunc(passes, denies)) }); err != nil {
			pass.Report(failure(err, true))
		}
	}
}

func (j *Judge) input(call tool.Call) *guard.Input {
	o := j.options
	call.Dir = o.Host.Clean(call.Dir)
	return &guard.Input{
		Call: call, Trace: &trace.Trace{}, Host: o.Host, Now: o.Now(), Fault: o.Fault,
		Lookups: guard.Lookups{
			Registry: o.Registry, Index: o.Index, Packagist: o.Packagist, JSR: o.JSR,
			OSV: o.OSV, OSVAPI: o.OSVAPI, Timeout: o.Timeout, Offline: o.Offline,
		},
	}
}

// read fills in what a shell command may run, and what that means to the managers.
func (j *Judge) read(ctx context.Context, in *guard.Input) {
	if in.Call.Kind != tool.Shell {
		return
	}
	reader := readerFor(in)
	launch := func(command *trace.Command) []trace.Launch {
		return append(reader.Launch(command), in.GitAlias(ctx, command)...)
	}
	in.Trace = expand.Run(in.Call.Command, expand.Options{Shell: in.Call.Shell, Host: in.Host, Dir: in.Call.Dir, Launcher: launch})
	in.Intents = reader.Read(in.Trace)
}

func readerFor(in *guard.Input) managers.Reader {
	usual := func() string { return packages.Usual(in.Lookups, spec.NPM).URL }
	return managers.Reader{Host: in.Host, Dir: in.Call.Dir, Now: in.Now, NPMRegistry: usual}
}

func (j *Judge) findPolicies(dir string) *config.Finder {
	h := j.options.Host
	places := config.Places{Project: j.options.Project, Dir: dir}
	if userDir := appdirs.For(h.Getenv, h.OS).Config; userDir != "" {
		places.UserFile = h.Join(userDir, config.Name)
	}
	return config.NewFinder(h, schema(), places)
}

// run gives one guard its pass, and brings the findings to the level that the
// policies set for it, less the questions that the user has settled.
func run(ctx context.Context, g guard.Guard, in *guard.Input) *guard.Pass {
	pass := &guard.Pass{Input: in}
	err := attempt(func() { g.Run(ctx, pass) })
	if level, set := in.Policies.Base().Level(g.Key, g.Level); set {
		for i, f := range pass.Findings {
			if !f.Fixed && f.Decision != finding.Pass {
				pass.Findings[i].Decision = level
			}
		}
	}
	rules.Settle(pass)
	if err != nil {
		watched := func(c *trace.Command) bool { return g.Watches != nil && g.Watches(c.Program()) }
		pass.Report(failure(err, g.Finish != nil || len(in.Intents)+len(in.Trace.Gaps) > 0 || slices.ContainsFunc(in.Trace.Commands, watched)))
	}
	return pass
}

// attempt turns a panic into an error.
func attempt(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	work()
	return nil
}

func failure(err error, ask bool) guard.Finding {
	f := finding.Finding{
		Code:    finding.InternalError,
		Message: "curfew failed while checking: " + err.Error() + ".",
		Fix:     "Tell the user that it was not checked in full.",
	}
	if ask {
		f.Decision = finding.Ask
	}
	return guard.Finding{Finding: f}
}
