// Package wine runs Windows programs under Wine, in a prefix of their own, and
// builds the few that tests need with mingw-w64.
package wine

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const compiler = "x86_64-w64-mingw32-gcc"

// Tools names the programs that this package needs on PATH.
var Tools = []string{"wine", "wineserver", compiler}

//go:embed native/bcryptprimitives.c
var randomSource []byte

// A Prefix is an installation of Windows.
type Prefix struct{ dir string }

// New makes a prefix in a directory, which takes some seconds. Go programs can run in it.
func New(dir string) (*Prefix, error) {
	p := &Prefix{dir}
	// Wine's own processes would hold a pipe open, so the output goes nowhere.
	if err := p.Command("wineboot", "--init").Run(); err != nil {
		return nil, fmt.Errorf("wineboot: %w", err)
	}
	return p, Compile(randomSource, p.Path("windows/system32/bcryptprimitives.dll"), "-shared")
}

// Path returns where a path of drive C lies on this machine.
func (p *Prefix) Path(name string) string { return filepath.Join(p.dir, "drive_c", name) }

// Command returns a command that runs a Windows program.
func (p *Prefix) Command(args ...string) *exec.Cmd {
	command := exec.Command("wine", args...)
	command.Env = p.environment()
	return command
}

func (p *Prefix) environment() []string {
	return []string{
		"WINEPREFIX=" + p.dir, "HOME=" + p.dir, "PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // or Wine offers to download the first two
	}
}

// Close ends the processes of this prefix, and no others.
func (p *Prefix) Close() {
	for _, option := range []string{"--kill", "--wait"} {
		server := exec.Command("wineserver", option)
		server.Env = p.environment()
		_ = server.Run() // it fails if they have all ended
	}
}

// Compile builds a program or a library for Windows from C.
func Compile(source []byte, output string, flags ...string) error {
	command := exec.Command(compiler, append([]string{"-O1", "-s", "-o", output, "-xc", "-"}, flags...)...)
	command.Stdin = bytes.NewReader(source)
	if message, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", compiler, err, message)
	}
	return nil
}

// WindowsPath returns the name under which Wine shows a path of this machine.
func WindowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }
