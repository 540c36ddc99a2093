package setup

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"curfew/internal/edit"
)

// KeyVariable holds the key of the decision service. Claude Code hands the hook what its settings have under env.
const KeyVariable = "VULNIFY_API_KEY"

const localSettings = "settings.local.json"

func keyPath() edit.Path { return edit.Path{"env", KeyVariable} }

// personal returns the settings that nobody else gets, or nil if they cannot be edited.
func (p *Plan) personal() *edit.File {
	if p.target.project == "" {
		return p.settings
	}
	return p.local
}

// storeKey puts the key into a file that only the user can read, and that git ignores.
func (p *Plan) storeKey(ctx context.Context, key string) error {
	file := p.personal()
	if file == nil {
		return errors.New(strings.Join(p.Warnings, "; "))
	}
	if p.target.project != "" {
		if err := p.keepOutOfGit(ctx); err != nil {
			return err
		}
	}
	file.Mode, p.receipt.StoredKey = 0o600, true
	return change(file, func(doc *edit.JSON) error { return doc.Set(keyPath(), key) })
}

func (p *Plan) keepOutOfGit(ctx context.Context) error {
	// Without git, or outside a repository, the answer to each question is no.
	git := func(args ...string) bool {
		args = append([]string{"-C", p.target.project, "-c", "core.fsmonitor=false"}, args...)
		return exec.CommandContext(ctx, "git", append(args, "--", p.local.Path)...).Run() == nil
	}
	switch {
	case git("ls-files", "--error-unmatch"):
		return fmt.Errorf("git tracks %s, so a key in it would be committed", p.local.Path)
	case git("check-ignore"):
		return nil
	case p.ignore == nil:
		return fmt.Errorf("cannot edit %s", filepath.Join(p.target.dir, ".gitignore"))
	}
	text, lineEnd := p.ignore.Before.Text, edit.LineEnd(p.ignore.Before.Text)
	if !strings.Contains("\n"+text+lineEnd, "\n"+localSettings+lineEnd) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += lineEnd
		}
		p.ignore.Write(text + localSettings + lineEnd)
	}
	return nil
}

// removeKey takes out a key that setup stored, where giving the file back has not done so.
func (p *Plan) removeKey() error {
	file := p.personal()
	if file == nil || !p.receipt.StoredKey {
		return nil
	}
	if !file.Changed() {
		if err := change(file, func(doc *edit.JSON) error { return doc.Remove(keyPath()) }); err != nil {
			return err
		}
	}
	if p.ignore != nil {
		p.ignore.After = p.receipt.original(p.ignore)
	}
	return nil
}
