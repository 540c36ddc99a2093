package edit

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the unified diff between two contents of the file called name.
func Diff(name string, before, after Content) string {
	label := func(content Content) string {
		if content.Exists {
			return name
		}
		return "/dev/null"
	}
	return udiff.Unified(label(before), label(after), before.Text, after.Text)
}

// An Undo leads from an edited text back to the content that it replaced. It
// holds only what the edit took away, so keeping one copies no credential that
// stands elsewhere in the file.
type Undo struct {
	Digest  string       `json:"digest"` // of the edited text
	Existed bool         `json:"existed"`
	Edits   []udiff.Edit `json:"edits"`
}

// NewUndo returns the way from edited back to original.
func NewUndo(original Content, edited string) Undo {
	return Undo{Digest: digest(edited), Existed: original.Exists, Edits: udiff.Strings(edited, original.Text)}
}

// Apply returns the original content, unless the text has changed since the edit.
func (u Undo) Apply(edited string) (original Content, ok bool) {
	if digest(edited) != u.Digest {
		return Content{}, false
	}
	text, err := udiff.Apply(edited, u.Edits)
	return Content{Exists: u.Existed, Text: text}, err == nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
