package manageroracle_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"curfew/corpus/realtool"
	"curfew/managers/intent"
)

// commandOptions says, for each command of a real tool, which options take a value.
type commandOptions map[string]map[string]bool

func (c commandOptions) add(command string, takesNext bool, names ...string) {
	if c[command] == nil {
		c[command] = map[string]bool{}
	}
	for _, name := range names {
		if name != "" {
			c[command][strings.TrimLeft(name, "-")] = takesNext
		}
	}
}

func (c commandOptions) compare(t *testing.T, manager intent.Manager, verbs ...string) {
	t.Helper()
	for _, verb := range verbs {
		compareOptions(t, manager, verb, c[verb])
	}
}

// definedOptions asks a tool's own parser, which also knows the hidden options.
func definedOptions(t *testing.T, program string) commandOptions {
	t.Helper()
	t.Parallel()
	script, err := filepath.Abs("testdata/options.py")
	if err != nil {
		t.Fatal(err)
	}
	commands := commandOptions{}
	for line := range strings.Lines(output(t, pythonOf(t, program), script, filepath.Base(program))) {
		if fields := strings.Split(strings.TrimRight(line, "\n"), "\t"); len(fields) == 3 {
			commands.add(fields[0], fields[2] != "flag", strings.Fields(fields[1])...)
		}
	}
	return commands
}

func TestPipOptions(t *testing.T) {
	definedOptions(t, modernPip(t)).compare(t, intent.Pip, "", "install", "download", "wheel", "lock", "uninstall", "config")
}

func TestPipxOptions(t *testing.T) {
	definedOptions(t, realtool.Find(t, "pipx")).compare(t, intent.Pipx, "", "install", "inject", "upgrade", "reinstall", "run", "runpip")
}

func TestPoetryOptions(t *testing.T) {
	definedOptions(t, realtool.Find(t, "poetry")).compare(t, intent.Poetry, "", "add", "install", "sync", "lock", "update", "remove", "self add", "config")
}

func TestPDMOptions(t *testing.T) {
	definedOptions(t, realtool.Find(t, "pdm")).compare(t, intent.PDM, "", "add", "install", "sync", "lock", "update", "remove", "run", "self add", "config")
}

func TestPipenvOptions(t *testing.T) {
	definedOptions(t, realtool.Find(t, "pipenv")).compare(t, intent.Pipenv, "", "install", "update", "lock", "sync", "uninstall", "run")
}

// TestUVOptions reads the completions for Nushell, which list hidden options too.
func TestUVOptions(t *testing.T) {
	heading := regexp.MustCompile(`^\s*export extern "?uv ?([^"\[]*)`)
	option := regexp.MustCompile(`^\s+--?([\w-]+)(?:\(-(\w)\))?(:)?`)
	commands, command := commandOptions{}, ""
	for line := range strings.Lines(output(t, realtool.Find(t, "uv"), "generate-shell-completion", "nushell")) {
		if match := heading.FindStringSubmatch(line); match != nil {
			command = strings.TrimSpace(match[1])
		} else if match := option.FindStringSubmatch(line); match != nil {
			commands.add(command, match[3] != "", match[1], match[2])
		}
	}
	commands.compare(t, intent.UV, "", "add", "remove", "sync", "lock", "run", "pip install", "pip sync", "pip compile", "tool run", "tool install", "tool upgrade")
}
