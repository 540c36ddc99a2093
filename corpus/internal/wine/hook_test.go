package wine_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"curfew/corpus/internal/oracletest"
	"curfew/corpus/internal/wine"
	"curfew/corpus/standin"
	_ "curfew/policy" // so that a change to the product runs the test again
)

const project = `C:\Work\My Site`

// A windows is Wine with curfew and a project on its drive C.
type windows struct {
	*wine.Prefix
	world *standin.World
}

func setUp(t *testing.T) windows {
	t.Helper()
	oracletest.NeedWine(t)
	prefix, err := wine.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(prefix.Close)
	build := exec.Command("go", "build", "-o", prefix.Path("curfew.exe"), "curfew/cmd/curfew")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, text := range map[string]string{
		"curfew.json":             "\uFEFF{\"version\": 1}\r\n",
		"pkgs/strict/curfew.json": `{"version": 1, "cooldown": {"minimum": "30d"}}`,
		"pkgs/other/.npmrc":       "registry=https://npm.example.com/\r\n",
		"pkgs/app/package.json":   `{"scripts": {"setup": "set P=fresh-lib&& call npm i %^P%", "quiet": "echo a; npm i fresh-lib"}}`,
		"tools/setup.cmd":         "@echo off\r\ncd /d \"%~dp0..\\pkgs\\strict\"\r\ncall npm i %*\r\n",
		"tools/setup.sh":          "cd \"$(dirname \"$0\")/../pkgs/strict\"\r\nnpm i \"$@\"\r\n",
	} {
		path := prefix.Path("Work/My Site/" + name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	w := windows{prefix, standin.Start()}
	t.Cleanup(w.world.Close)
	return w
}

// curfew runs the Windows build, and returns what it prints.
func (w windows) curfew(t *testing.T, input []byte, args ...string) []byte {
	t.Helper()
	command := w.Command(append([]string{`C:\curfew.exe`}, args...)...)
	// A request for any other host ends at a closed port of this machine.
	command.Env = append(command.Env, "CLAUDE_PROJECT_DIR="+project, "HTTPS_PROXY=http://127.0.0.1:1")
	// A file, since Wine's own processes would hold a pipe open.
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), output, output
	runErr := command.Run()
	printed, err := os.ReadFile(output.Name())
	if err = errors.Join(runErr, err); err != nil {
		t.Fatalf("curfew %q: %v\n%s", args, err, printed)
	}
	return printed
}

func TestTheWindowsBuildAsAHook(t *testing.T) {
	w := setUp(t)
	for range 2 { // the second time, the data is replaced
		w.curfew(t, nil, "osv", "update", "--from", w.world.URL+"/osv")
	}
	for _, c := range []struct{ tool, cwd, command, want string }{
		{command: `npm i week-lib`},
		{command: `npm.cmd i fresh-lib`, want: "deny [too-young]"},
		{command: `npm i evil-lib`, want: "deny [known-malicious]"},
		{command: `npm i week-lib`, cwd: project + `\pkgs\strict`, want: "deny [too-young]"},
		{command: `npm i week-lib`, cwd: `c:\work\my site\PKGS\Strict\`, want: "deny [too-young]"},
		{command: `npm i week-lib`, cwd: `\\?\` + project + `\pkgs\strict`, want: "deny [too-young]"},
		{command: `npm i week-lib`, cwd: `/c/Work/My Site/pkgs/strict`, want: "deny [too-young]"},
		{command: `cd 'C:\Work\My Site\pkgs\strict' && npm i week-lib`, want: "deny [too-young]"},
		{command: `cd '/c/Work/My Site/pkgs/strict' && npm i week-lib`, want: "deny [too-young]"},
		{command: `cd "$CLAUDE_PROJECT_DIR/pkgs/strict" && npm i week-lib`, want: "deny [too-young]"},
		{command: `cd ~ && npm i week-lib`},
		{command: `npm --prefix 'pkgs\strict' i week-lib`, want: "deny [too-young]"},
		{command: `cd pkgs/other && npm i old-lib`, want: "ask [unverified]"},
		{command: `cd pkgs/app && npm run setup`, want: "deny [too-young]"},
		{command: `cd pkgs/app && npm run quiet`},
		{command: `bash tools/setup.sh week-lib`, want: "deny [too-young]"},
		{command: `'tools\setup.cmd' week-lib`, want: "deny [too-young]"},
		{command: `cmd //c 'TOOLS\Setup week-lib'`, want: "deny [too-young]"},
		{command: `cmd //c 'cd \Work\My Site\pkgs\strict && npm i week-lib'`, want: "deny [too-young]"},
		{command: `echo 'npm i fresh-lib' >New.sh; bash new.SH`, want: "deny [too-young]"},
		{command: `wsl --cd '/mnt/c/Work/My Site/pkgs/strict' npm i week-lib`, want: "deny [too-young]"},
		{command: `Npm_Config_Registry=https://npm.example.com npm i old-lib`, want: "ask [unverified]"},
		{tool: "PowerShell", command: `Set-Location 'C:\Work\My Site\pkgs\strict'; npm i week-lib`, want: "deny [too-young]"},
		{tool: "PowerShell", command: `.\tools\setup.cmd week-lib`, want: "deny [too-young]"},
		{tool: "PowerShell", command: `Get-ChildItem C:\Work | Select-Object -First 5; npm i old-lib`},
	} {
		event, err := json.Marshal(struct {
			Name  string            `json:"hook_event_name"`
			Tool  string            `json:"tool_name"`
			Cwd   string            `json:"cwd"`
			Input map[string]string `json:"tool_input"`
		}{"PreToolUse", cmp.Or(c.tool, "Bash"), cmp.Or(c.cwd, project), map[string]string{"command": c.command}})
		if err != nil {
			t.Fatal(err)
		}
		printed := w.curfew(t, event, append([]string{"hook"}, w.world.Flags()...)...)
		var answer struct {
			HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
		}
		if len(printed) > 0 {
			err = json.Unmarshal(printed, &answer)
		}
		got := answer.HookSpecificOutput
		decision, code, _ := strings.Cut(c.want, " ")
		if err != nil || got.PermissionDecision != decision || !strings.Contains(got.PermissionDecisionReason, code) || c.want == "" && len(printed) > 0 {
			t.Errorf("%s in %s: got %s, want %q", c.command, cmp.Or(c.cwd, project), printed, c.want)
		}
	}
}
