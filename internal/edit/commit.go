package edit

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	for i, s := range ready {
		if err := s.publishIfUntouched(); err != nil {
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
	s := staged{file: file, target: destination(file.Path)}
	if !content.Exists {
		return s, nil
	}
	dir, name := filepath.Split(s.target)
	if err := os.MkdirAll(filepath.Clean(dir), 0o777); err != nil {
		return s, err
	}
	s.temp = filepath.Join(dir, "."+name+"."+rand.Text())
	err := writeDurably(s.temp, file.mark+content.Text, mode)
	if err == nil && file.Before.Exists {
		err = os.Chmod(s.temp, mode) // the umask is for new files only
	}
	if err != nil {
		s.discard()
	}
	return s, err
}

// destination follows path's symlinks, also to a file that does not exist yet.
func destination(path string) string {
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
		return filepath.Join(destination(filepath.Dir(path)), link)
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

func (s staged) publishIfUntouched() error {
	now, err := Open(s.file.Path)
	if err != nil {
		return err
	}
	if now.Before != s.file.Before {
		return ErrConflict
	}
	return s.publish()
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
