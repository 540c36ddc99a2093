// Package decisions is a stand-in for the decision service, on loopback. It
// follows the documented events API of Vulnify.
package decisions

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
)

// maxBody is the largest request that the API takes.
const maxBody = 200_000

// An Event is one action that the service has been told of.
type Event struct {
	Agent       string `json:"agent"`
	Resource    string `json:"resource"`
	Action      string `json:"action"`
	Destination string `json:"destination"`
	Records     int    `json:"recordsAffected"`
	Content     string `json:"content"`

	IdempotencyKey string `json:"-"`
	decision       string
	review         string
}

// A Service answers each action by a fixed table.
type Service struct {
	*httptest.Server

	key      string
	verdicts map[string]string
	mu       sync.Mutex
	events   []Event
}

// Start returns a service that takes one key. verdicts gives REVIEW or BLOCK for
// some kinds of action, and the rest are allowed.
func Start(key string, verdicts map[string]string) *Service {
	s := &Service{key: key, verdicts: verdicts}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/events", s.guarded(s.create))
	routes.HandleFunc("GET /v1/events/{id}", s.guarded(s.show))
	s.Server = httptest.NewServer(routes)
	return s
}

// Events returns the events so far. An event's id is its index.
func (s *Service) Events() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Review gives an event's review the status APPROVED, DENIED or EXPIRED.
func (s *Service) Review(id int, status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.events[id].review = status
}

func (s *Service) guarded(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if given := r.Header.Get("Authorization"); given != "Bearer "+s.key {
			refuse(w, http.StatusUnauthorized, "not a key: "+given)
			return
		}
		handle(w, r)
	}
}

func (s *Service) create(w http.ResponseWriter, r *http.Request) {
	event := Event{IdempotencyKey: r.Header.Get("Idempotency-Key")}
	body, err := io.ReadAll(r.Body)
	switch {
	case len(body) > maxBody:
		refuse(w, http.StatusRequestEntityTooLarge, "too large")
		return
	case err != nil || json.Unmarshal(body, &event) != nil || event.Agent == "" || event.Resource == "" || event.Action == "":
		refuse(w, http.StatusBadRequest, "agent, resource and action are required")
		return
	}
	id := slices.IndexFunc(s.events, func(e Event) bool { return e.IdempotencyKey != "" && e.IdempotencyKey == event.IdempotencyKey })
	if id < 0 {
		if event.decision = cmp.Or(s.verdicts[event.Action], "ALLOW"); event.decision == "REVIEW" {
			event.review = "PENDING"
		}
		id, s.events = len(s.events), append(s.events, event)
	}
	s.describe(w, id)
}

func (s *Service) show(w http.ResponseWriter, r *http.Request) {
	if id, err := strconv.Atoi(r.PathValue("id")); err == nil && 0 <= id && id < len(s.events) {
		s.describe(w, id)
		return
	}
	refuse(w, http.StatusNotFound, "no such event")
}

type review struct {
	Status string `json:"status"`
}

func (s *Service) describe(w http.ResponseWriter, id int) {
	event := s.events[id]
	reply := struct {
		ID            string   `json:"id"`
		Decision      string   `json:"decision"`
		FinalDecision string   `json:"finalDecision"`
		Reasons       []string `json:"reasons"`
		Review        *review  `json:"review"`
	}{ID: strconv.Itoa(id), Decision: event.decision, Reasons: []string{"policy for " + event.Action}}
	reply.FinalDecision = cmp.Or(map[string]string{"APPROVED": "ALLOW", "DENIED": "BLOCK", "EXPIRED": "BLOCK"}[event.review], event.decision)
	if event.review != "" {
		reply.Review = &review{event.review}
	}
	_ = json.NewEncoder(w).Encode(reply) // a client that has gone is no fault of the service
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"message": message})
}
