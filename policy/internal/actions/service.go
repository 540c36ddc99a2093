package actions

import (
	"context"
	"errors"
	"path"
	"strconv"
	"strings"
	"time"

	"curfew/internal/safetext"
	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
	"curfew/policy/internal/vulnify"
	"curfew/policy/tool"
)

// pollInterval is how often a review is asked about while the hook waits for it.
const pollInterval = 3 * time.Second

// A consultation puts the actions of one call before the decision service.
type consultation struct {
	*guard.Pass
	service vulnify.Settings
}

// consult reports what the service has against a call, and whether it allows all of it.
func consult(ctx context.Context, pass *guard.Pass, service vulnify.Settings, deeds []deed) (allowed bool) {
	c, store := consultation{pass, service}, Store(pass.Input)
	patience := time.Now().Add(service.ReviewWait)
	keys, waits := make([]string, len(deeds)), false
	for i, d := range deeds {
		keys[i] = identity(pass.Input, service.Base+" "+d.String())
		event, err := c.decide(ctx, d, i, store.Event(keys[i]), patience)
		if err != nil {
			c.unreachable(err)
			return false
		}
		if event.Decision != vulnify.Allow {
			c.refuse(d, event)
		}
		if event.Decision == vulnify.Block {
			waits = false
			break
		}
		// The retry has another id, so the event is remembered. Failing that, it is reviewed anew.
		if waits = waits || event.Decision == vulnify.Review; event.Decision == vulnify.Review {
			_ = store.SetEvent(keys[i], event.ID)
		}
	}
	for _, key := range keys {
		if key != "" && !waits {
			_ = store.SetEvent(key, "")
		}
	}
	return len(pass.Findings) == 0
}

// decide returns the event of an action: the one that waits, or else a new one.
func (c consultation) decide(ctx context.Context, d deed, index int, waiting string, patience time.Time) (vulnify.Event, error) {
	event, err := vulnify.Event{}, vulnify.ErrGone
	if waiting != "" {
		event, err = c.lookUp(ctx, waiting)
	}
	if errors.Is(err, vulnify.ErrGone) {
		ctx, cancel := context.WithTimeout(ctx, c.service.Timeout)
		defer cancel()
		event, err = c.service.Submit(ctx, d.Action, c.contentFor(d), idempotencyKey(c.Call.ID, index))
	}
	for err == nil && event.Decision == vulnify.Review && event.ID != "" && time.Now().Before(patience) {
		select {
		case <-ctx.Done():
			return event, nil
		case <-time.After(min(pollInterval, time.Until(patience))):
		}
		// A failed look changes nothing: the review still stands, even under fail-open.
		if later, err := c.lookUp(ctx, event.ID); err == nil {
			event = later
		}
	}
	return event, err
}

func (c consultation) lookUp(ctx context.Context, id string) (vulnify.Event, error) {
	ctx, cancel := context.WithTimeout(ctx, c.service.Timeout)
	defer cancel()
	event, err := c.service.Event(ctx, id)
	event.ID = id
	return event, err
}

func idempotencyKey(callID string, index int) string {
	switch {
	case callID == "":
		return ""
	case index == 0:
		return "cc-" + callID
	}
	return "cc-" + callID + "-" + strconv.Itoa(index+1)
}

// contentFor returns the text that goes along for the service's own scan.
func (c consultation) contentFor(d deed) string {
	risky := d.Kind != action.Write && d.Kind != action.Read || d.hint != "" ||
		c.Call.Kind == tool.Fetch || c.Call.Kind == tool.Write && configuresAgent(c.Call.Path)
	switch {
	case c.service.Content == vulnify.Never || c.service.Content == vulnify.Risky && !risky:
		return ""
	case d.hint != "":
		return "# vulnify-hint: " + d.hint + "\n" + content(c.Call)
	}
	return content(c.Call)
}

// configuresAgent reports whether a file holds an agent's settings or instructions.
func configuresAgent(file string) bool {
	file = "/" + strings.ReplaceAll(file, `\`, "/")
	return usage.Listed("CLAUDE.md AGENTS.md .mcp.json .claude.json", path.Base(file)) || strings.Contains(file, "/.claude/")
}

func (c consultation) refuse(d deed, event vulnify.Event) {
	reasons := ""
	if len(event.Reasons) > 0 {
		reasons = " Its reasons: " + safetext.Quote(strings.Join(event.Reasons, "; ")) + "."
	}
	f := finding.Finding{
		Code: finding.ActionBlocked, Decision: finding.Deny, Span: d.span(),
		Message: "Vulnify blocks " + d.String() + "." + reasons, Fix: blockedFix,
	}
	if event.Decision == vulnify.Review {
		f.Code, f.Message = finding.ActionReview, d.String()+" is waiting for approval in Vulnify as the event "+event.ID+"."+reasons
		f.Fix = "Ask the user to approve it at app.vulnify.io/approvals, then make the same call again."
	}
	c.Report(guard.Finding{Finding: f, Fixed: true})
}

func (c consultation) unreachable(cause error) {
	f := finding.Finding{
		Code: finding.ServiceUnreachable, Decision: finding.Deny,
		Message: "The decision service gave no answer: " + cause.Error() + ".", Fix: "Tell the user, and try again when it is back.",
	}
	if c.service.FailOpen {
		f.Decision, f.Fix = finding.Pass, "Protection is degraded: the call goes on without the service's check."
	}
	c.Report(guard.Finding{Finding: f, Fixed: true})
}
