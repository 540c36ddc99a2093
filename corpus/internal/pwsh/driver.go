package pwsh

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// patience is only there for a production that hangs by mistake.
const patience = 2 * time.Minute

// A driver is one pwsh process that answers many texts, since each start takes half a second.
type driver struct {
	process        *exec.Cmd
	texts, answers *os.File
	lines          *bufio.Reader
}

// startDriver runs a script of the folder drivers, and keeps pwsh's own files in dir.
func startDriver(dir, name string, environment []string, args ...string) (*driver, error) {
	own, errOwn := embedded.ReadFile("drivers/" + name)
	loop, errLoop := embedded.ReadFile("drivers/serve.ps1")
	script := filepath.Join(dir, name)
	theirTexts, texts, errTexts := os.Pipe()
	answers, theirAnswers, errAnswers := os.Pipe()
	if err := errors.Join(errOwn, errLoop, errTexts, errAnswers, os.WriteFile(script, append(own, loop...), 0o644)); err != nil {
		return nil, err
	}
	process := exec.Command("pwsh", append([]string{"-NoProfile", "-NonInteractive", "-File", script}, args...)...)
	process.Dir, process.ExtraFiles = dir, []*os.File{theirTexts, theirAnswers}
	process.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir, "XDG_CACHE_HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_DATA_HOME=" + dir,
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_EnableDiagnostics=0",
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		// These only save time: each program is compiled to run once, and its threads mostly wait.
		"DOTNET_TieredPGO=0", "DOTNET_EnableWriteXorExecute=0", "DOTNET_ThreadPool_UnfairSemaphoreSpinLimit=0",
		"DOTNET_gcConcurrent=0", "DOTNET_GCgen0size=4000000",
	}, environment...)
	return &driver{process, texts, answers, bufio.NewReader(answers)}, errors.Join(process.Start(), theirTexts.Close(), theirAnswers.Close())
}

func (d *driver) ask(text string) (string, error) {
	_, err := fmt.Fprintln(d.texts, base64.StdEncoding.EncodeToString([]byte(text)))
	if err = errors.Join(err, d.answers.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return "", err
	}
	line, err := d.lines.ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("pwsh gave no answer: %w", err)
	}
	answer, err := base64.StdEncoding.DecodeString(line)
	return string(answer), err
}

func (d *driver) close() {
	_ = errors.Join(d.process.Process.Kill(), d.process.Wait(), d.texts.Close(), d.answers.Close()) // it may have ended
}
