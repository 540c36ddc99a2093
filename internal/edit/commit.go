package edit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// ErrConflict means that another program wrote a file after [Open] read it.
var ErrConflict = errors.New("another program changed it meanwhile: try again")

// Commit writes the files that changed, all or none. Each is replaced in one
// step, so neither a reader nor a kill ever meets half a file. A symlink stays,
// and the file that it leads to is replaced.
func Commit(files ...*File) error {
	var ready []staged
	defer func() {
		for _, s := range ready {
			s.discard()
		}
	}()
	for _, file := range files {
		if !file.Changed() {
			continue
		}
		s, err := stage(file, file.After, file.Mode)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Path, err)
		}
		ready = append(ready, s)
	}
	for _, s := range ready {
		if err := s.untouched(); err != nil {
			return fmt.Errorf("cannot write %s: %w", s.file.Path, err)
		}
	}
	// Nothing slow stands between the renames, and a signal waits for the last of them.
	_, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	for i, s := range ready {
		if err := s.publish(); err != nil {
			return errors.Join(fmt.Errorf("cannot write %s: %w", s.file.Path, err), rollBack(ready[:i]))
		}
	}
	return nil
}

func rollBack(published []staged) error {
	var errs []error
	for _, done := range slices.Backward(published) {
		s, err := stage(done.file, done.file.Before, done.file.oldMode)
		if err == nil {
			err = s.publish()
			s.discard()
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot restore %s: %w", done.file.Path, err))
		}
	}
	return errors.Join(errs...)
}

// A staged file has its new text on disk beside it, ready to be renamed.
type staged struct {
	file   *File
	target string
	temp   string // "" if the target is to be removed
}

func stage(file *File, content Content, mode fs.FileMode) (staged, error) {
	s := staged{file: file, target: Destination(file.Path)}
	if !content.Exists {
		return s, nil
	}
	dir, name := filepath.Split(s.target)
	if err := os.MkdirAll(filepath.Clean(dir), 0o777); err != nil {
		return s, err
	}
	prefix := "." + name + "." + owner + "-"
	sweep(dir, prefix)
	s.temp = filepath.Join(dir, fmt.Sprint(prefix, os.Getpid(), "-", rand.Text()))
	err := writeDurably(s.temp, file.encode(content.Text), mode)
	if err == nil && file.Before.Exists {
		err = os.Chmod(s.temp, mode) // the umask is for new files only
	}
	if err != nil {
		s.discard()
	}
	return s, err
}

// sweep removes what a process that was killed has staged.
func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(filepath.Clean(dir)) // what cannot be listed stays
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), prefix)
		number, _, _ := strings.Cut(rest, "-")
		pid, err := strconv.Atoi(number)
		if !ok || err != nil || pid <= 0 {
			continue
		}
		if process, err := os.FindProcess(pid); err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Destination follows path's symlinks, also to a file that does not exist yet.
func Destination(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	link, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(link):
		return link
	default:
		return filepath.Join(Destination(filepath.Dir(path)), link)
	}
}

func writeDurably(path, text string, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

func (s staged) untouched() error {
	now, err := Open(s.file.Path)
	if err == nil && now.Before != s.file.Before {
		return ErrConflict
	}
	return err
}

func (s staged) publish() error {
	if s.temp == "" {
		return os.Remove(s.target)
	}
	return os.Rename(s.temp, s.target)
}

func (s staged) discard() {
	if s.temp != "" {
		_ = os.Remove(s.temp) // already gone once it is published
	}
}
