//go:build unix

// Package faults puts broken things in the place of a file.
package faults

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// A Fault is something that may stand where a file should be.
type Fault struct {
	Name   string
	create func(path string) error
}

// OfFiles returns the faults that any file may have.
func OfFiles() []Fault {
	return []Fault{
		{"a FIFO", func(path string) error { return syscall.Mkfifo(path, 0o600) }},
		{"a directory", func(path string) error { return os.MkdirAll(filepath.Join(path, "inside"), 0o700) }},
		{"a symlink loop", func(path string) error { return os.Symlink(filepath.Base(path), path) }},
		{"an endless device", func(path string) error { return os.Symlink("/dev/zero", path) }},
		{"a huge file", func(path string) error { return errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 1<<34)) }}, // sparse
		Holding("rubbish", "\x00\xff{[\"\n"),
	}
}

// Holding returns the fault of a regular file with a text.
func Holding(name, text string) Fault {
	return Fault{name, func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }}
}

// Put replaces whatever is at path with the fault.
func (f Fault) Put(tb testing.TB, path string) {
	tb.Helper()
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o700), f.create(path)); err != nil {
		tb.Fatal(err)
	}
}
