package setup

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"curfew/internal/edit"
)

const receiptVersion = 1

// A receipt records what setup did to one target, so that uninstalling can tell
// a file that setup made from one that was empty, and bring back what it
// replaced. It is private to the user, and setup works without it.
type receipt struct {
	Version int                  `json:"version"`
	Files   map[string]edit.Undo `json:"files"`
	// Dirs are those that were there and empty before, and so stay.
	Dirs []string `json:"dirs"`
	// StoredKey says that the service's key is setup's to take out.
	StoredKey bool `json:"storedKey,omitempty"`

	file *edit.File // nil if there is no place for it
}

func readReceipt(stateDir string, target Target) receipt {
	if stateDir == "" {
		return receipt{}
	}
	file, err := edit.Open(filepath.Join(stateDir, "setup", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(target.dir)))))
	if err != nil {
		return receipt{}
	}
	file.Mode = 0o600
	r := receipt{file: file}
	if json.Unmarshal([]byte(file.Before.Text), &r) != nil || r.Version != receiptVersion {
		return receipt{file: file}
	}
	return r
}

// original returns a file as it was before setup, or as it is if it has been edited since.
func (r *receipt) original(file *edit.File) edit.Content {
	if original, ok := r.Files[file.Path].Apply(file.Before.Text); ok {
		return original
	}
	return file.Before
}

// record notes the edits of files before they are committed, and which of dirs exist.
func (r *receipt) record(files []*edit.File, dirs []string) {
	if r.Files == nil {
		r.Version, r.Files = receiptVersion, map[string]edit.Undo{}
		for _, dir := range dirs {
			if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
				r.Dirs = append(r.Dirs, dir)
			}
		}
	}
	for _, file := range files {
		if file.Changed() {
			r.Files[file.Path] = edit.NewUndo(r.original(file), file.After.Text)
		}
	}
}

// commitWith writes the receipt and then files, all or none.
func (r *receipt) commitWith(files []*edit.File) error {
	if r.file == nil {
		return errors.New("curfew has no state directory")
	}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	r.file.Write(string(text))
	return edit.Commit(append([]*edit.File{r.file}, files...)...)
}

// discard removes the receipt, and those of dirs that uninstalling has emptied.
func (r *receipt) discard(dirs []string) {
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && !slices.Contains(r.Dirs, dir) {
			_ = os.Remove(dir) // fails, as it should, for one that holds something
		}
	}
	if r.file != nil {
		_ = os.Remove(r.file.Path) // one that stays matches no file, and does no harm
	}
}
