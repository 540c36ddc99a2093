// Package actions is the guard that judges a call by what it does: against the
// action rules of the policies, a person's approvals, and the decision service.
package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"curfew/expand/trace"
	"curfew/internal/appdirs"
	"curfew/internal/safetext"
	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/internal/approvals"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/vulnify"
	"curfew/policy/tool"
)

// Guard applies the action rules. With none, and no service, it classes nothing.
func Guard() guard.Guard {
	return guard.Guard{
		Run:    applyRules,
		Finish: finish,
		Codes: []finding.Kind{{
			Code: finding.ActionBlocked, Decision: finding.Deny,
			When: "An action rule or the decision service blocks what the call does, or a person has denied it",
			Then: "Leave it to the user",
		}, {
			Code: finding.ActionReview, Decision: finding.Ask,
			When: "An action rule or the decision service wants a person to approve the call. With approvals or the service, it denies until one has",
			Then: "Have it approved, and make the same call again",
		}, {
			Code: finding.ServiceUnreachable, Decision: finding.Deny,
			When: "A decision service is set and gave no answer",
			Then: "Check its key and address, or try again later",
		}},
	}
}

const blockedFix = "Do not try it another way. Tell the user what you wanted to do."

// policies returns those that apply anywhere that the call runs something.
func policies(in *guard.Input) config.Set {
	all, seen := in.Policies.Base(), map[string]bool{in.Call.Dir: true}
	for _, command := range in.Trace.Commands {
		if dir, ok := command.Dir.Known(); ok && !seen[dir] {
			seen[dir] = true
			for _, file := range in.Policies.At(dir) {
				if len(file.Actions.Rules) > 0 && !slices.Contains(all, file) {
					all = append(slices.Clip(all), file)
				}
			}
		}
	}
	return all
}

func applyRules(_ context.Context, pass *guard.Pass) {
	deeds := sync.OnceValue(func() []deed { return classify(pass.Input) })
	holds := sync.OnceValue(func() string { return sensitiveKind(meaning(pass.Input)) })
	for _, file := range policies(pass.Input) {
		for _, rule := range file.Actions.Rules {
			for _, total := range merged(deeds()) {
				if !matches(rule, total.Action) || rule.Sensitive != nil && *rule.Sensitive != (holds() != "") {
					continue
				}
				what := total.String()
				if rule.Sensitive != nil && *rule.Sensitive {
					what += ", with " + holds()
				}
				report(pass, ruling(rule, what, pass.Show(file.Path)), total, deeds())
			}
		}
	}
}

func matches(rule config.ActionRule, a action.Action) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return fits(rule.Action, string(a.Kind)) && fits(rule.Destination, string(a.Destination)) && fits(rule.Resource, a.Resource) &&
		int64(a.Records) >= rule.MinRecords
}

func ruling(rule config.ActionRule, what, file string) finding.Finding {
	if rule.Decision == finding.Deny {
		message := fmt.Sprintf("The call is %s, which a rule in %s blocks.", what, file)
		return finding.Finding{Code: finding.ActionBlocked, Decision: finding.Deny, Message: message, Fix: blockedFix}
	}
	message := fmt.Sprintf("The call is %s, which a rule in %s leaves to a person.", what, file)
	return finding.Finding{Code: finding.ActionReview, Decision: finding.Ask, Message: message, Fix: "If the user refuses, do not try it another way."}
}

// report gives a finding once for each command that has a share in an action,
// so that rules.allow settles only the commands that it matches.
func report(pass *guard.Pass, f finding.Finding, total deed, deeds []deed) {
	for _, d := range deeds {
		if sameAction(d, total) && (d.Kind == action.Delete || d.Kind == action.Email || d.Records == total.Records) {
			f.Span = d.span()
			pass.Report(guard.Finding{Finding: f, Command: d.command})
		}
	}
}

func (d deed) span() trace.Span {
	if d.command == nil {
		return trace.Span{}
	}
	return d.command.Span
}

// finish turns to people and to the service, but only about a call that nothing
// else denies: an approval is not spent on it, and it is never sent.
func finish(ctx context.Context, pass *guard.Pass, denied bool) {
	if denied {
		return
	}
	service := vulnify.ReadSettings(pass.Host.Getenv)
	wantsApprovals := func(file *config.File) bool { return file.Actions.Approvals }
	reviews := len(pass.Findings) > 0 && slices.ContainsFunc(policies(pass.Input), wantsApprovals)
	if reviews && !seekApproval(pass) || !service.Enabled || pass.Rehearsal {
		return
	}
	if deeds := merged(classify(pass.Input)); len(deeds) > 0 {
		pass.Vouched = consult(ctx, pass, service, deeds) && service.Allow
	}
}

// Store returns the user's approvals.
func Store(in *guard.Input) approvals.Store {
	return approvals.Store{StateDir: appdirs.For(in.Host.Getenv, in.Host.OS).State, Now: in.Now, Call: in.Call.ID, Hook: in.Call.Hook}
}

// seekApproval replaces the questions of a pass with a denial until a person has
// approved the call, and reports whether one has.
func seekApproval(pass *guard.Pass) bool {
	code, fix := finding.ActionReview, "A person has to approve it with curfew approvals."
	if !pass.Rehearsal {
		switch approval, err := Store(pass.Input).Use(identity(pass.Input, "approval"), request(pass)); {
		case err != nil:
			fix = "It cannot be put up for approval (" + err.Error() + "). Tell the user."
		case approval.Status == action.Approved:
			pass.Findings = nil
			return true
		case approval.Status == action.Denied:
			code, fix = finding.ActionBlocked, "A person has denied it. "+blockedFix
		default:
			fix = "Ask the user to run `curfew approvals approve " + approval.ID + "` in their own terminal, then make the same call again."
		}
	}
	for i := range pass.Findings {
		f := &pass.Findings[i]
		f.Code, f.Decision, f.Fix = code, finding.Deny, fix
	}
	return false
}

// maxShown is how many characters of a call the person who decides is shown.
const maxShown = 4000

func request(pass *guard.Pass) action.Approval {
	var reasons []string
	for _, f := range pass.Findings {
		if !slices.Contains(reasons, f.Message) {
			reasons = append(reasons, f.Message)
		}
	}
	call := content(pass.Call)
	if pass.Call.Kind == tool.Fetch {
		call = pass.Call.URL
	}
	safe := func(text string) string {
		return safetext.Cut(safetext.Escape(safetext.Redact(Mask(text))), maxShown)
	}
	return action.Approval{Project: safe(pass.Policies.Root()), Tool: safe(pass.Call.Name), Call: safe(call), Reason: safe(strings.Join(reasons, " "))}
}
