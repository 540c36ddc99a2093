package host_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing"

	"curfew/expand/host"
)

func ExampleHost_Join() {
	windows := host.Host{OS: "windows"}
	fmt.Println(windows.Join("C:/Users/Ada", `..\Bo\site`))
	fmt.Println(windows.Join("C:/Users/Ada", `d:\work`))
	// Output:
	// C:/Users/Bo/site
	// D:/work
}

func TestSpellingsOfADrive(t *testing.T) {
	for name, want := range map[string]string{
		`\\?\c:\a`: "C:/a", "/c/a/": "C:/a", "/d": "D:/", "/mnt/c/a": "C:/a", "/cygdrive/c/a": "C:/a",
		`\\?\UNC\host\share`: "//host/share", "/tmp/a": "/tmp/a", "c/a": "c/a",
	} {
		if got := (host.Host{OS: "windows"}).Clean(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got := (host.Host{OS: "linux"}).Clean("/mnt/c/a"); got != "/mnt/c/a" {
		t.Errorf("on Linux: got %s", got)
	}
}

func TestUpwardEndsAtTheRoot(t *testing.T) {
	for dir, want := range map[string][]string{"/a/b": {"/a/b", "/a", "/"}, "C:/a": {"C:/a", "C:/"}, "/": {"/"}} {
		if got := slices.Collect(host.Upward(dir)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}

func TestCaseCountsExceptOnWindows(t *testing.T) {
	for system, folds := range map[string]bool{"linux": false, "windows": true} {
		h := host.Host{OS: system, Env: []string{"Path=x"}}
		if h.Within("/App", "/app/web") != folds || (h.Getenv("PATH") == "x") != folds {
			t.Errorf("%s: want case folded: %t", system, folds)
		}
		if h.Within("/app", "/app-old") || !h.Within("/", "/app") {
			t.Errorf("%s: Within does not go by whole parts", system)
		}
	}
}

func TestReadText(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string]string{"plain": "hé", "utf8": "\ufeffhé", "utf16": "\xff\xfeh\x00\xe9\x00"} {
		if err := os.WriteFile(dir+"/"+name, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := (host.Disk{}).ReadText(dir+"/"+name, 10); text != "hé" || err != nil {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
	for name, want := range map[string]error{"plain": host.ErrTooLarge, ".": host.ErrNotRegular, "none": fs.ErrNotExist, "plain/x": fs.ErrNotExist} {
		if _, err := (host.Disk{}).ReadText(dir+"/"+name, 2); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
