package edit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const byteOrderMark = "\uFEFF"

func create(t *testing.T, dir, name, text string) *File {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return open(t, path)
}

func open(t *testing.T, path string) *File {
	t.Helper()
	file, err := Open(path)
	must(t, err)
	return file
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestCommitKeepsMarkModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and permissions")
	}
	dir := t.TempDir()
	target := create(t, dir, "target", byteOrderMark+"old").Path
	must(t, os.Symlink("target", filepath.Join(dir, "link")))
	must(t, os.Symlink("later", filepath.Join(dir, "dangling")))
	link, dangling := open(t, filepath.Join(dir, "link")), open(t, filepath.Join(dir, "dangling"))
	link.Write(link.Before.Text + "er")
	dangling.Write("new")
	must(t, Commit(link, dangling))

	wantText(t, target, byteOrderMark+"older")
	wantText(t, filepath.Join(dir, "later"), "new")
	if mode := open(t, target).Mode; mode != 0o600 {
		t.Errorf("mode is %v, want 0600", mode)
	}
}

func TestCommitWritesAllOrNone(t *testing.T) {
	dir := t.TempDir()
	edited, deleted, raced := create(t, dir, "a", "a"), create(t, dir, "b", "b"), create(t, dir, "c", "c")
	added := open(t, filepath.Join(dir, "d"))
	edited.Write("A")
	deleted.Delete()
	added.Write("D")
	raced.Write("C")
	create(t, dir, "c", "theirs")

	if err := Commit(edited, deleted, added, raced); !errors.Is(err, ErrConflict) {
		t.Fatalf("Commit = %v, want a conflict", err)
	}
	wantText(t, edited.Path, "a")
	wantText(t, deleted.Path, "b")
	wantText(t, raced.Path, "theirs")
	if left, _ := os.ReadDir(dir); len(left) != 3 {
		t.Errorf("the directory holds %v, want a, b and c", left)
	}
}

func TestOpenRefuses(t *testing.T) {
	dir := t.TempDir()
	latin := filepath.Join(dir, "latin")
	must(t, os.WriteFile(latin, []byte("caf\xe9"), 0o600))
	for path, want := range map[string]string{dir: "not a regular file", latin: "not UTF-8"} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%s) = %v, want %q", path, err, want)
		}
	}
}

func TestCommitKeepsUTF16(t *testing.T) {
	file := create(t, t.TempDir(), "wide", "\xff\xfea\x00")
	file.Write(file.Before.Text + "é")
	must(t, Commit(file))
	wantText(t, file.Path, "\xff\xfea\x00\xe9\x00")
}

func TestCommitSweepsUpAfterAKill(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	must(t, ended.Run())
	dir := t.TempDir()
	stale := create(t, dir, fmt.Sprint(".a.curfew-", ended.Process.Pid, "-X"), "")
	live := create(t, dir, fmt.Sprint(".a.curfew-", os.Getpid(), "-X"), "")
	file := create(t, dir, "a", "")
	file.Write("new")
	must(t, Commit(file))
	if open(t, stale.Path).Before.Exists || !open(t, live.Path).Before.Exists {
		t.Error("want the file of the ended process removed, and that of the running one kept")
	}
}

func TestUndo(t *testing.T) {
	const edited = "kept\nnéw\n"
	for _, original := range []Content{{}, {true, ""}, {true, "kept\nöld\n"}} {
		undo := NewUndo(original, edited)
		if got, ok := undo.Apply(edited); !ok || got != original {
			t.Errorf("Apply = %+v, %t, want %+v", got, ok, original)
		}
		if _, ok := undo.Apply(edited + "later\n"); ok {
			t.Error("Apply took a text that changed after the edit")
		}
	}
}

func TestDiff(t *testing.T) {
	const want = "--- /dev/null\n+++ f\n@@ -0,0 +1 @@\n+a\n"
	if got := Diff("f", Content{}, Content{true, "a\n"}); got != want {
		t.Errorf("Diff = %q, want %q", got, want)
	}
}

func TestCommitRollsBack(t *testing.T) {
	dir := t.TempDir()
	edited, first := create(t, dir, "a", "a"), create(t, dir, "b", "b")
	second := open(t, first.Path)
	edited.Write("A")
	first.Delete()
	second.Delete() // which fails once the others are done
	if err := Commit(edited, first, second); err == nil {
		t.Fatal("Commit removed one file twice")
	}
	wantText(t, edited.Path, "a")
	wantText(t, first.Path, "b")
}
