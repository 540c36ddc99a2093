package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"curfew/internal/diskfile"
)

const (
	turnVersion = 1
	keepTurns   = 7 * 24 * time.Hour
)

// A turn is what one hook call leaves for the next of the same session.
type turn struct {
	Version int       `json:"version"`
	Started time.Time `json:"started,omitzero"`
	Ended   bool      `json:"ended,omitempty"`
	// Sources is the state of the project's TypeScript that needs no check. Without one, all of it does.
	Sources sources `json:"sources,omitzero"`
}

// StartTurn follows a prompt of the user's.
func (r Runner) StartTurn() {
	if !r.Timer && !r.Typecheck {
		return
	}
	t := turn{Started: r.Now}
	// A turn that the user interrupts has no end, so its work is checked with this one's.
	if earlier := r.load(); !earlier.Ended {
		t.Sources = earlier.Sources
	}
	if r.Typecheck && t.Sources == nil {
		t.Sources = r.scan()
	}
	r.save(t)
	r.pruneTurns()
}

// EndTurn follows the model's last word. again says that a hook has sent the model
// back to work already. It is not sent back twice, so a fault that stays cannot loop.
func (r Runner) EndTurn(ctx context.Context, again bool) Outcome {
	if !r.Timer && !r.Typecheck {
		return Outcome{}
	}
	t := r.load()
	var outcome Outcome
	if r.Typecheck && !again {
		now := r.scan()
		if outcome = r.typecheck(ctx, now.changedSince(t.Sources)); outcome.Block != "" {
			return outcome
		}
		t.Sources = now
	}
	// A turn that background work began had no prompt, and so has no start.
	if r.Timer && !t.Started.IsZero() && (again || !t.Ended) {
		outcome.Message = strings.TrimSpace(outcome.Message + "\nThis turn took " + spell(r.Now.Sub(t.Started)) + ".")
	}
	t.Ended = true
	r.save(t)
	return outcome
}

// forgetSources has the turn checked, even if a write left a file's size and time as they were.
func (r Runner) forgetSources(file string) {
	t := r.load()
	if dir := r.programOf(file); t.Sources[dir] != "" {
		delete(t.Sources, dir)
		r.save(t)
	}
}

func spell(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
	}
	return strings.NewReplacer("h", "h ", "m", "m ").Replace(d.Round(time.Second).String())
}

func (r Runner) turnDir() string { return filepath.Join(r.StateDir, "turns") }

// turnFile is named by a digest, since a session's id is somebody else's text.
func (r Runner) turnFile() string {
	return filepath.Join(r.turnDir(), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(r.Session))))
}

// load returns the zero turn where none can be read, which costs a type check and the time.
func (r Runner) load() turn {
	var t turn
	data, _ := diskfile.Read(r.turnFile(), maxConfigSize)
	if r.StateDir == "" || json.Unmarshal(data, &t) != nil || t.Version != turnVersion {
		return turn{}
	}
	return t
}

func (r Runner) save(t turn) {
	t.Version = turnVersion
	if data, err := json.Marshal(t); err == nil && r.StateDir != "" {
		_ = diskfile.Replace(r.turnFile(), data) // see load
	}
}

func (r Runner) pruneTurns() {
	entries, _ := os.ReadDir(r.turnDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && r.StateDir != "" && r.Now.Sub(info.ModTime()) > keepTurns {
			_ = os.Remove(filepath.Join(r.turnDir(), entry.Name())) // another session may have been faster
		}
	}
}
