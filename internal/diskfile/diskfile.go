// Package diskfile reads, replaces and locks small files without ever waiting,
// whatever stands in their place. Opening a FIFO in the usual way would block.
package diskfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Why a file that exists cannot be read.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("file too large")
)

// Read returns the content of a regular file of at most limit bytes. It follows symlinks.
func Read(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > int64(limit):
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, int64(limit)))
	return content.Bytes(), err
}

// Replace puts a file that only the user can read at path, in one step, and makes
// its directory if need be. It does not sync, so a crash of the system may tear it.
func Replace(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}

// LockOf returns the lock of a directory, not yet taken.
func LockOf(dir string) *flock.Flock {
	// A FIFO that is opened for both reading and writing does not block.
	return flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
}
