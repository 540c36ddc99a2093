package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"curfew/internal/appdirs"
)

// A Machine is what setup has to know about the place where it runs.
type Machine struct {
	Home     string
	StateDir string // curfew's own, or "" if there is none
	Binary   string // the running executable, or "" if it will not last
	OnPath   bool   // the command curfew is found on PATH
	Shell    string // the sh that Claude Code runs hooks in, or "" on Windows without Git Bash
}

// ThisMachine looks at the machine of this process. What it cannot find stays empty.
func ThisMachine() Machine {
	m := Machine{StateDir: appdirs.For(os.Getenv, runtime.GOOS).State, Shell: findShell()}
	m.Home, _ = os.UserHomeDir()
	// `go run` leaves its binary in a directory that Go cleans up.
	isTemporary := func(part string) bool { return strings.HasPrefix(part, "go-build") }
	if self, err := os.Executable(); err == nil && !slices.ContainsFunc(strings.Split(filepath.ToSlash(self), "/"), isTemporary) {
		m.Binary = self
	}
	// npx puts a directory of its own on PATH, which Claude Code will not have.
	path, err := exec.LookPath("curfew")
	m.OnPath = err == nil && !strings.Contains(path, "node_modules")
	return m
}

func findShell() string {
	if runtime.GOOS != "windows" {
		return "/bin/sh"
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return ""
	}
	// git.exe is in Git's cmd or bin directory, or in mingw64/bin.
	for _, up := range []string{"../..", "../../.."} {
		if shell, err := exec.LookPath(filepath.Join(git, up, "bin", "bash.exe")); err == nil {
			return shell
		}
	}
	return ""
}
