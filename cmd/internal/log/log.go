// Package log keeps a record of the calls that curfew stopped or warned about.
//
// The record is a file of JSON lines that hooks append to, each entry in one
// write and without a lock. A full file is renamed, and replaces the one before.
package log

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"curfew/internal/diskfile"
	"curfew/policy/finding"
)

const (
	formatVersion = 1
	maxFileSize   = 2 << 20
)

// An Entry is one call. Its text is masked and safe to print.
type Entry struct {
	Time    time.Time      `json:"time"`
	Project string         `json:"project"`
	Tool    string         `json:"tool"`
	Call    string         `json:"call"` // the command, the file's path or the URL
	Codes   []finding.Code `json:"codes"`
	Answer  Answer         `json:"answer"`
}

// An Answer is what a call got.
type Answer string

// The answers that are recorded.
const (
	Denied Answer = "deny"
	Asked  Answer = "ask"
	Warned Answer = "warn"
)

type line struct {
	Version int `json:"version"`
	Entry
}

// A Log is the record in one directory.
type Log struct{ dir string }

// In returns the log under curfew's state directory.
func In(stateDir string) Log { return Log{filepath.Join(stateDir, "log")} }

func (l Log) current() string  { return filepath.Join(l.dir, "decisions.jsonl") }
func (l Log) previous() string { return filepath.Join(l.dir, "decisions.1.jsonl") }

// Append records an entry. It never waits for another hook.
func (l Log) Append(entry Entry) error {
	data, err := json.Marshal(line{formatVersion, entry})
	if err != nil {
		return err
	}
	switch info, err := os.Lstat(l.current()); {
	case err != nil:
		if err := os.MkdirAll(l.dir, 0o700); err != nil {
			return err
		}
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", l.current()) // a FIFO would hold the hook up
	case info.Size() > maxFileSize:
		l.rotate()
	}
	file, err := os.OpenFile(l.current(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The first line end closes whatever a killed hook left unfinished.
	_, err = fmt.Fprintf(file, "\n%s\n", data)
	return errors.Join(err, file.Close())
}

// rotate sets a full file aside, unless another hook is doing so or has just done it.
func (l Log) rotate() {
	lock := diskfile.LockOf(l.dir)
	defer lock.Close()
	if locked, _ := lock.TryLock(); locked {
		if info, err := os.Lstat(l.current()); err == nil && info.Size() > maxFileSize {
			_ = os.Rename(l.current(), l.previous()) // the next hook tries again
		}
	}
}

// Read returns the entries from the oldest, without any that are unfinished or of
// another version. If one file cannot be read, the error comes with the other's entries.
func (l Log) Read() (entries []Entry, failure error) {
	entries = []Entry{}
	for _, name := range []string{l.previous(), l.current()} {
		content, err := diskfile.Read(name, 16*maxFileSize)
		if !errors.Is(err, fs.ErrNotExist) {
			failure = errors.Join(failure, err)
		}
		for data := range bytes.Lines(content) {
			if read := (line{}); json.Unmarshal(data, &read) == nil && read.Version == formatVersion {
				entries = append(entries, read.Entry)
			}
		}
	}
	return entries, failure
}
