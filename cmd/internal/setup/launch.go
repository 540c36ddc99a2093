package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"curfew/cmd/internal/hook"
	"curfew/internal/edit"
)

// A project's settings are shared, so they cannot say where one person's binary
// is. They hold a line of sh that tries the places where it may be. One is a
// link that setup makes at the same place in every home: it leads to the native
// binary even where the curfew on PATH is npm's script, or where there is none.
const (
	launcherStart = "for c in "
	linkInHome    = ".local/state/curfew/bin/curfew"

	nativeInProject = "node_modules/@curfew/*/bin/curfew"
	scriptInProject = "node_modules/curfew/bin/curfew.js"

	notInstalled = "curfew is not installed, and this Claude Code set-up needs it. In a terminal, run: "
)

// launcher returns the line of sh that runs curfew with args, or says how to install it and exits with ifMissing.
func launcher(isDependency bool, ifMissing int, args ...string) string {
	places, advice := `"$HOME/`+linkInHome+`"`, "go install ./cmd/curfew (in a clone of curfew), then curfew setup"
	if isDependency {
		places = `"$CLAUDE_PROJECT_DIR"/` + nativeInProject + " " + places + ` "$CLAUDE_PROJECT_DIR/` + scriptInProject + `"`
		advice = "npm ci --ignore-scripts (or the like for the package manager of this project)"
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = quote(arg)
	}
	return fmt.Sprintf(`%s%s curfew; do command -v "$c" >/dev/null && exec "$c" %s; done; echo '%s' >&2; exit %d`,
		launcherStart, places, strings.Join(words, " "), notInstalled+advice, ifMissing)
}

// quote makes one word of an argument. Only the variable that Claude Code fills into arguments is expanded.
func quote(arg string) string {
	if arg != "" && strings.Trim(strings.ToLower(arg), "abcdefghijklmnopqrstuvwxyz0123456789-_./:=@") == "" {
		return arg
	}
	const variable = `"$CLAUDE_PROJECT_DIR"`
	quoted := strings.NewReplacer("'", `'"'"'`, "${CLAUDE_PROJECT_DIR}", "'"+variable+"'", "$CLAUDE_PROJECT_DIR", "'"+variable+"'").Replace(arg)
	return strings.TrimPrefix("'"+quoted+"'", "''")
}

// isDependency reports whether the project installs curfew from npm's packages.
func (p *Plan) isDependency() bool {
	_, err := os.Stat(filepath.Join(p.target.project, scriptInProject))
	return err == nil
}

// The exit codes of a hook that cannot do its work. Either shows its message.
const (
	exitWarn  = 1
	exitBlock = 2
)

// launch returns the handler that starts curfew with args for an event.
func (p *Plan) launch(event string, args []string) handler {
	ifMissing := exitWarn // blocking would swallow a prompt, or keep a turn from ending
	if event == hook.PreToolUse || event == hook.SessionStart {
		ifMissing = exitBlock
	}
	switch {
	case p.target.project == "":
		return handler{Type: "command", Command: cmp.Or(p.machine.Binary, "curfew"), Args: args}
	case p.machine.Shell == "":
		return handler{Type: "command", Command: "curfew", Args: args}
	default:
		return handler{Type: "command", Command: launcher(p.isDependency(), ifMissing, args...)}
	}
}

// link points the link in the home directory at the running binary.
func (p *Plan) link() error {
	if p.hook.Args != nil || p.machine.Binary == "" {
		return nil
	}
	// A project's own copy is found without the link, and should not guard other projects.
	if own, _ := fs.Glob(os.DirFS(p.target.project), nativeInProject+"*"); len(own) > 0 && p.isDependency() {
		return nil
	}
	if p.machine.Home == "" {
		return errors.New("there is no home directory")
	}
	link := filepath.Join(p.machine.Home, linkInHome)
	if ending := filepath.Ext(p.machine.Binary); strings.EqualFold(ending, ".exe") {
		link += ending
	}
	if target, _ := os.Readlink(link); target == p.machine.Binary || link == p.machine.Binary {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	// Other sessions may be starting the hook, so the link is replaced in one step.
	temp := fmt.Sprint(link, ".", os.Getpid())
	defer os.Remove(temp)
	if os.Symlink(p.machine.Binary, temp) != nil {
		// On Windows only some users may make a symlink.
		if err := os.Link(p.machine.Binary, temp); err != nil {
			return err
		}
	}
	return os.Rename(temp, link)
}

func serverPath() edit.Path { return edit.Path{"mcpServers", "curfew"} }

// A server is an entry of Claude Code's list of MCP servers.
type server struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func (p *Plan) addServer(doc *edit.JSON) error {
	// The server asks the registries that the hook asks. Claude Code fills a variable into its arguments only with a default.
	args := []string{"mcp"}
	for _, flag := range p.hook.flags() {
		args = append(args, strings.ReplaceAll(flag, "${CLAUDE_PROJECT_DIR}", "${CLAUDE_PROJECT_DIR:-.}"))
	}
	entry := server{Type: "stdio", Command: "curfew", Args: args}
	switch {
	case p.target.project == "":
		entry.Command = cmp.Or(p.machine.Binary, entry.Command)
		if doc.Has(serverPath()) {
			return doc.Set(serverPath().With("command"), entry.Command) // the binary may have moved
		}
	case doc.Has(serverPath()):
		return nil // the team's entry stands, however this person installed curfew
	case p.isDependency():
		entry.Command, entry.Args = "node", append([]string{"${CLAUDE_PROJECT_DIR:-.}/" + scriptInProject}, args...)
	case !p.machine.OnPath && p.machine.Shell != "":
		entry.Command, entry.Args = "sh", []string{"-c", launcher(false, exitBlock, append([]string{"mcp"}, p.hook.flags()...)...)}
	}
	return doc.Set(serverPath(), entry)
}

// Try runs the installed hook on a harmless call in dir, as Claude Code would.
// It returns the warning that the hook gave, if any.
func (p *Plan) Try(ctx context.Context, dir string) (warning string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(p.hook.Timeout)*time.Second)
	defer cancel()
	argv := []string{p.machine.Shell, "-c", p.hook.Command}
	if p.hook.Args != nil {
		argv = p.hook.words()
		for i := range argv {
			argv[i] = strings.ReplaceAll(argv[i], "${CLAUDE_PROJECT_DIR}", dir)
		}
	}
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), "CLAUDE_PROJECT_DIR="+dir)
	said, err := answerOf(command, "echo hello")
	return cmp.Or(said.PermissionDecisionReason, said.AdditionalContext), err
}
