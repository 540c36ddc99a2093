package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"curfew/internal/diskfile"
)

// An FS is a read-only view of a host's files. Its methods follow symlinks.
type FS interface {
	// Kind says what a path leads to.
	Kind(path string) Kind
	// ReadText returns the text of a regular file of at most limit bytes,
	// without its byte order mark. A missing file gives fs.ErrNotExist.
	ReadText(path string, limit int) (string, error)
	// ReadDir returns the names in a directory, sorted.
	ReadDir(path string) ([]string, error)
	// RealPath returns where a path leads once its symlinks are followed.
	RealPath(path string) (string, error)
}

// A Kind says what a path leads to.
type Kind uint8

// The kinds of thing that a path may lead to.
const (
	Missing Kind = iota
	File
	Dir
	Special // a device, a FIFO, a socket, or something that cannot be examined
)

// Why a file that exists cannot be read.
var (
	ErrNotRegular = diskfile.ErrNotRegular
	ErrTooLarge   = diskfile.ErrTooLarge
)

// Disk is the file system of this process.
type Disk struct{}

// Kind implements [FS].
func (Disk) Kind(path string) Kind {
	info, err := os.Stat(path)
	switch {
	case isMissing(err):
		return Missing
	case err == nil && info.IsDir():
		return Dir
	case err == nil && info.Mode().IsRegular():
		return File
	default:
		return Special
	}
}

// ReadText implements [FS].
func (Disk) ReadText(path string, limit int) (string, error) {
	data, err := diskfile.Read(path, limit)
	if isMissing(err) {
		err = &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// ReadDir implements [FS].
func (Disk) ReadDir(path string) ([]string, error) {
	entries, err := os.ReadDir(path)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// RealPath implements [FS].
func (Disk) RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	return filepath.ToSlash(resolved), err
}

// isMissing also covers a path that goes on below a file.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
