// Package approvals keeps the calls that wait for a person, here or at the
// decision service.
//
// Each is one small file that is replaced whole, so a killed process damages
// none. Every change happens under one lock, so an approval is used only once.
package approvals

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"curfew/internal/diskfile"
	"curfew/policy/action"
)

const (
	formatVersion = 1
	// How long a question stays open, and how long its answer holds.
	pendingFor  = 24 * time.Hour
	answeredFor = time.Hour
	// maxWaiting bounds the store against an agent that keeps trying new calls.
	maxWaiting  = 200
	idLength    = 8
	lockTimeout = 5 * time.Second
)

// ErrUnknown is the error for an id that names no call, or one that has lapsed.
var ErrUnknown = errors.New("no such call is waiting")

// A Store is one user's approvals. It touches nothing until it is used.
type Store struct {
	// StateDir is curfew's state directory.
	StateDir string
	Now      time.Time
	// Call is the agent's id for the call at hand, and Hook tells apart the hooks that it asks about it.
	Call, Hook string
}

type record struct {
	Version int `json:"version"`
	// Key is a digest of the call and its project, of which the id is the start.
	Key string `json:"key"`
	// Event is set, instead of a status, for a call that waits at the decision service.
	Event string `json:"event,omitempty"`
	// UsedBy is the id of the call that has used an approval up, and Hooks are those that let it through.
	UsedBy string   `json:"usedBy,omitempty"`
	Hooks  []string `json:"hooks,omitempty"`
	action.Approval
}

// isOpen reports whether a person can still see and answer the call.
func (r record) isOpen() bool { return r.Event == "" && r.UsedBy == "" }

// Use returns what has become of the call with a key. An approval is used up by
// that, and a call that is new starts to wait as request.
//
// Where curfew is set up twice, for the user and for the project, both hooks are
// asked about one call. Each has to let it through, or it could never be approved.
func (s Store) Use(key string, request action.Approval) (result action.Approval, err error) {
	err = s.locked(func() error {
		found, ok := s.read(key[:idLength])
		spent := found.UsedBy != "" && (found.UsedBy != s.Call || slices.Contains(found.Hooks, s.Hook))
		if !ok || found.Key != key || spent {
			request.ID, request.Status, request.Asked, request.Expires = key[:idLength], action.Pending, s.Now, s.Now.Add(pendingFor)
			result = request
			return s.add(record{Key: key, Approval: request})
		}
		switch result = found.Approval; {
		case found.Status != action.Approved:
			return nil
		case s.Call == "":
			return os.Remove(s.path(found.ID))
		default:
			found.UsedBy, found.Hooks = s.Call, append(found.Hooks, s.Hook)
			return s.write(found)
		}
	})
	return result, err
}

// Answer approves or denies a call, and returns it.
func (s Store) Answer(id string, status action.Status) (result action.Approval, err error) {
	err = s.locked(func() error {
		found, ok := s.read(strings.ToLower(id))
		if !ok || !found.isOpen() {
			return ErrUnknown
		}
		found.Status, found.Expires = status, s.Now.Add(answeredFor)
		result = found.Approval
		return s.write(found)
	})
	return result, err
}

// List returns the calls that have not lapsed, oldest first.
func (s Store) List() ([]action.Approval, error) {
	records, _, err := s.all()
	list := []action.Approval{}
	for _, r := range records {
		if r.isOpen() {
			list = append(list, r.Approval)
		}
	}
	return list, err
}

// Event returns the decision service's event for a key, or "" if none waits.
func (s Store) Event(key string) string {
	if found, ok := s.read(key[:idLength]); ok && found.Key == key {
		return found.Event
	}
	return ""
}

// SetEvent notes which event waits for a key. "" notes that none does.
func (s Store) SetEvent(key, event string) error {
	if s.Event(key) == event {
		return nil
	}
	return s.locked(func() error {
		if event == "" {
			return os.Remove(s.path(key[:idLength]))
		}
		return s.add(record{Key: key, Event: event, Approval: action.Approval{ID: key[:idLength], Asked: s.Now, Expires: s.Now.Add(pendingFor)}})
	})
}

func (s Store) dir() string { return filepath.Join(s.StateDir, "approvals") }

func (s Store) path(id string) string { return filepath.Join(s.dir(), id+".json") }

func (s Store) locked(change func() error) error {
	if s.StateDir == "" {
		return errors.New("there is no home directory to keep approvals in")
	}
	if err := os.MkdirAll(s.dir(), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := diskfile.LockOf(s.dir())
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return errors.Join(change(), lock.Unlock())
}

// read returns the record with an id. One that is damaged or has lapsed approves nothing.
func (s Store) read(id string) (r record, ok bool) {
	if s.StateDir == "" || len(id) != idLength || strings.Trim(id, "0123456789abcdef") != "" {
		return record{}, false
	}
	data, err := diskfile.Read(s.path(id), 1<<20)
	ok = err == nil && json.Unmarshal(data, &r) == nil
	return r, ok && r.Version == formatVersion && r.ID == id && s.Now.Before(r.Expires)
}

func (s Store) write(r record) error {
	r.Version = formatVersion
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return diskfile.Replace(s.path(r.ID), data)
}

// add writes a new record, and drops those that have lapsed or are too many.
func (s Store) add(r record) error {
	records, stale, err := s.all()
	records = slices.DeleteFunc(records, func(old record) bool { return old.Status == action.Approved })
	for _, old := range records[:max(0, len(records)+1-maxWaiting)] {
		stale = append(stale, old.ID)
	}
	for _, id := range stale {
		_ = os.Remove(s.path(id)) // one that stays must not keep every later call from being approved
	}
	return errors.Join(err, s.write(r))
}

// all returns the live records, oldest first, and the ids of the others.
func (s Store) all() (records []record, stale []string, err error) {
	entries, err := os.ReadDir(s.dir())
	if s.StateDir == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		id, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if r, ok := s.read(id); ok {
			records = append(records, r)
		} else if isRecord && r.Version <= formatVersion {
			stale = append(stale, id)
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return a.Asked.Compare(b.Asked) })
	return records, stale, err
}
