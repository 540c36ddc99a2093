package facts

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"time"

	"curfew/internal/diskfile"
)

const (
	maxSize    = 256 << 20
	keepFor    = 30 * 24 * time.Hour
	sweepEvery = 24 * time.Hour
	sweepMark  = "swept"
)

// A Cache is a directory with a file for each key. Files are replaced by
// renaming, so any number of processes may share it. "" caches nothing.
type Cache string

func (c Cache) file(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(string(c), hex.EncodeToString(sum[:16]))
}

// Load returns the facts under key, or nil if they are missing or damaged.
func (c Cache) Load(key string) *Package {
	if c == "" {
		return nil
	}
	data, err := diskfile.Read(c.file(key), maxSize)
	if err != nil {
		return nil
	}
	p, _ := Decode(data) // the next Store rebuilds it
	return p
}

// Store files encoded facts under key. A file that a crash tears fails its checksum.
func (c Cache) Store(key string, encoded []byte) error {
	if c == "" {
		return nil
	}
	if err := diskfile.Replace(c.file(key), encoded); err != nil {
		return err
	}
	return c.sweep()
}

// sweep deletes, once a day, the files that have not been written for a month.
func (c Cache) sweep() error {
	mark := filepath.Join(string(c), sweepMark)
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()) < sweepEvery {
		return nil
	}
	if err := diskfile.Replace(mark, nil); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(c))
	for _, entry := range entries {
		if info, _ := entry.Info(); info != nil && time.Since(info.ModTime()) > keepFor {
			err = errors.Join(err, os.Remove(filepath.Join(string(c), entry.Name())))
		}
	}
	return err
}
