// Package edit changes people's settings files without disturbing them.
//
// An edit is lossless: it splices text, so comments, order, indentation, line
// ends and a byte order mark stay as they were. It is atomic: [Commit] writes
// all of its files or none.
package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const maxFileSize = 32 << 20

// A Content is what stands at a path. The zero Content is no file at all.
type Content struct {
	Exists bool
	Text   string // without a byte order mark
}

// A File is a text file as it was read, and as it is to be.
type File struct {
	Path          string
	Before, After Content
	// Mode is the permissions that the file gets. It starts as those that it has.
	Mode fs.FileMode

	saved   encoding.Encoding // nil for UTF-8 without a byte order mark
	oldMode fs.FileMode
}

// Open reads the file at path, which need not exist.
func Open(path string) (*File, error) {
	file := &File{Path: path, Mode: 0o644}
	// Opening a FIFO would block, so look first.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return file, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileSize>>20)
	default:
		file.Mode, file.oldMode = info.Mode().Perm(), info.Mode().Perm()
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := string(data)
	if file.saved = markedEncoding(text); file.saved != nil {
		text, _ = file.saved.NewDecoder().String(text) // damage shows below
	}
	if !utf8.ValidString(text) || file.encode(text) != string(data) {
		return nil, fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", path)
	}
	file.Before = Content{Exists: true, Text: text}
	file.After = file.Before
	return file, nil
}

// markedEncoding returns the encoding that a byte order mark names. UTF-16 is what
// Windows PowerShell writes, as with pip freeze > requirements.txt.
func markedEncoding(data string) encoding.Encoding {
	switch {
	case strings.HasPrefix(data, "\uFEFF"):
		return unicode.UTF8BOM
	case strings.HasPrefix(data, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(data, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return nil
	}
}

func (f *File) encode(text string) string {
	if f.saved != nil {
		text, _ = f.saved.NewEncoder().String(text) // Unicode has a form for all text
	}
	return text
}

// Write sets the text that the file is to have.
func (f *File) Write(text string) { f.After = Content{Exists: true, Text: text} }

// Delete marks the file for removal.
func (f *File) Delete() { f.After = Content{} }

// Changed reports whether [Commit] has anything to do for the file.
func (f *File) Changed() bool { return f.Before != f.After || f.Before.Exists && f.Mode != f.oldMode }

// LineEnd returns the line end that text uses.
func LineEnd(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
