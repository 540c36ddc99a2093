package vulnify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/internal/safetext"
	"curfew/policy/action"
)

// Limits of the API, and of what is read from it.
const (
	maxResource = 100
	maxContent  = 20_000
	maxReply    = 1 << 20
)

// ErrGone is the error for an event that the service does not have.
var ErrGone = errors.New("it does not know the event")

// A Decision is the service's answer.
type Decision string

// The answers.
const (
	Allow  Decision = "ALLOW"
	Review Decision = "REVIEW"
	Block  Decision = "BLOCK"
)

// An Event is an action that the service has been told of. Its text is the
// service's, and not yet safe to print.
type Event struct {
	ID       string
	Decision Decision
	Reasons  []string
}

type request struct {
	Agent       string             `json:"agent"`
	Resource    string             `json:"resource"`
	Action      action.Kind        `json:"action"`
	Destination action.Destination `json:"destination"`
	Records     int                `json:"recordsAffected"`
	Content     string             `json:"content,omitempty"`
}

type reply struct {
	ID            string   `json:"id"`
	Decision      Decision `json:"decision"`
	FinalDecision Decision `json:"finalDecision"`
	Reasons       []string `json:"reasons"`
	Review        struct {
		Status string `json:"status"`
		Note   string `json:"note"`
	} `json:"review"`
}

// Submit tells the service of an action. A repeated idempotency key, which may
// be "", gives the same event.
func (s Settings) Submit(ctx context.Context, a action.Action, content, idempotencyKey string) (Event, error) {
	body, err := json.Marshal(request{
		Agent: s.Agent, Resource: firstRunes(a.Resource, maxResource), Action: a.Kind, Destination: a.Destination,
		Records: a.Records, Content: firstRunes(content, maxContent),
	})
	if err != nil {
		return Event{}, err
	}
	return s.do(ctx, http.MethodPost, "/v1/events", body, idempotencyKey)
}

// Event returns an event as it stands now.
func (s Settings) Event(ctx context.Context, id string) (Event, error) {
	return s.do(ctx, http.MethodGet, "/v1/events/"+url.PathEscape(id), nil, "")
}

func firstRunes(text string, limit int) string {
	for i := range text {
		if limit--; limit < 0 {
			return text[:i]
		}
	}
	return text
}

// do makes one request. It is never repeated, and never follows a redirect, so
// the key goes to the configured origin alone.
func (s Settings) do(ctx context.Context, method, path string, body []byte, idempotencyKey string) (Event, error) {
	if s.Key == "" {
		return Event{}, errors.New("VULNIFY_API_KEY is not set")
	}
	req, err := http.NewRequestWithContext(ctx, method, s.Base+path, bytes.NewReader(body))
	if err != nil || req.URL.Scheme != "https" && req.URL.Scheme != "http" {
		return Event{}, errors.New("VULNIFY_BASE_URL is not an http or https URL")
	}
	req.Header.Set("Authorization", "Bearer "+s.Key)
	req.Header.Set("Accept", "application/json")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if idempotencyKey != "" {
		req.Header.Set("Idempotency-Key", url.PathEscape(idempotencyKey))
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(req)
	if err != nil {
		return Event{}, s.describe(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	switch {
	case err != nil:
		return Event{}, s.describe(err)
	case response.StatusCode == http.StatusNotFound && method == http.MethodGet:
		return Event{}, ErrGone
	case response.StatusCode/100 != 2:
		return Event{}, s.refusal(response.StatusCode, data)
	}
	return s.parse(data)
}

func (s Settings) describe(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it took too long")
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return errors.New(s.withoutKey(err.Error()))
}

func (s Settings) refusal(status int, data []byte) error {
	if message := gjson.GetBytes(data, "message"); message.Exists() {
		return fmt.Errorf("it answered %d, %s", status, safetext.Quote(s.withoutKey(message.String())))
	}
	return fmt.Errorf("it answered %d", status)
}

func (s Settings) parse(data []byte) (Event, error) {
	var r reply
	err := json.Unmarshal(data, &r)
	event := Event{ID: s.withoutKey(r.ID), Decision: cmp.Or(r.FinalDecision, r.Decision)}
	if err != nil || event.Decision != Allow && event.Decision != Review && event.Decision != Block {
		return Event{}, errors.New("its reply holds no decision that curfew knows")
	}
	if r.Review.Status == "DENIED" || r.Review.Status == "EXPIRED" {
		r.Reasons = append(r.Reasons, strings.TrimSuffix("the review is "+strings.ToLower(r.Review.Status)+": "+r.Review.Note, ": "))
	}
	for _, reason := range r.Reasons {
		event.Reasons = append(event.Reasons, s.withoutKey(reason))
	}
	return event, nil
}

// withoutKey keeps a service that echoes the key from getting it printed.
func (s Settings) withoutKey(text string) string {
	return strings.ReplaceAll(text, s.Key, "<redacted>")
}
