package manageroracle_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"curfew/corpus/realtool"
	"curfew/managers/intent"
)

// compareOptions fails for each option of a real tool that curfew's table lacks or gives
// another arity. The options map a name to whether the next word is its value.
func compareOptions(t *testing.T, manager intent.Manager, verb string, options map[string]bool, except ...string) {
	t.Helper()
	if len(options) == 0 {
		t.Fatalf("no option of %s %s was found", manager, verb)
	}
	for name, takesNext := range options {
		flag, ok := hasFlag(manager, verb, name)
		if positive, negated := strings.CutPrefix(name, "no-"); negated && !ok && manager == intent.PNPM {
			flag, ok = hasFlag(manager, verb, positive)
			flag.TakesNext = false
		}
		switch {
		case slices.Contains(except, name):
		case !ok:
			t.Errorf("%s %s: --%s is missing", manager, verb, name)
		case flag.TakesNext != takesNext:
			t.Errorf("%s %s: --%s takes the next word: %t", manager, verb, name, takesNext)
		}
	}
}

// listedOptions reads the options in a help text, each at the start of a line.
func listedOptions(help string) map[string]bool {
	options := map[string]bool{}
	entry := regexp.MustCompile(`(?m)^ {1,8}(?:-(\w), ?)?--([\w.-]+)( ?=?<| \[<| #)?`)
	for _, match := range entry.FindAllStringSubmatch(help, -1) {
		if options[match[2]] = match[3] != ""; match[1] != "" {
			options[match[1]] = match[3] != ""
		}
	}
	return options
}

func TestNPMOptions(t *testing.T) {
	program, err := filepath.EvalSymlinks(realtool.Find(t, "npm"))
	if err != nil {
		t.Fatal(err)
	}
	const script = `
		const { definitions, shorthands } = require(process.argv[1] + '/node_modules/@npmcli/config/lib/definitions')
		/** @type {Record<string, boolean>} */
		const options = {}
		for (const [name, { type }] of Object.entries(definitions)) {
			options[name] = ![type].flat().includes(Boolean) || [type].flat().includes(String)
		}
		for (const [name, [option, value]] of Object.entries(shorthands)) {
			if (!value && option.slice(2) in options) options[name] = options[option.slice(2)]
		}
		console.log(JSON.stringify(options))`
	var options map[string]bool
	text := output(t, realtool.Find(t, "node"), "-e", script, filepath.Dir(filepath.Dir(program)))
	if err := json.Unmarshal([]byte(text), &options); err != nil {
		t.Fatal(err, text)
	}
	compareOptions(t, intent.NPM, "install", options)
}

func TestPNPMOptions(t *testing.T) {
	program := realtool.Find(t, "pnpm")
	// Shorthands with a value of their own, and the one that version 12 gives another meaning.
	except := []string{"silent", "s", "d", "no-reporter-hide-prefix"}
	if major, _, _ := strings.Cut(output(t, program, "--version"), "."); len(major) < 2 || major < "12" {
		// The help of these versions shows no value for them, though they take one.
		except = append(except, "allow-build", "package", "global-dir", "package-import-method", "trust-policy",
			"reporter", "resume-from", "filter", "cpu", "os", "libc")
	}
	for _, verb := range []string{"add", "install", "update", "dlx", "create", "exec", "run"} {
		if options := listedOptions(output(t, program, "help", verb)); len(options) > 0 || verb == "add" {
			compareOptions(t, intent.PNPM, verb, options, except...)
		}
	}
}

func TestYarnClassicOptions(t *testing.T) {
	program := yarnProgram(t, true)
	for _, verb := range []string{"add", "install"} {
		compareOptions(t, intent.Yarn, verb, listedOptions(output(t, program, "help", verb)))
	}
}

func TestYarnBerryOptions(t *testing.T) {
	program := yarnProgram(t, false)
	var commands []struct {
		Path    string
		Options []struct{ Definition string }
	}
	if err := json.Unmarshal([]byte(output(t, program, "--clipanion=definitions")), &commands); err != nil {
		t.Fatal(err)
	}
	for _, command := range commands {
		if verb := strings.TrimPrefix(command.Path, "yarn "); slices.Contains([]string{"add", "install", "up", "dlx", "run"}, verb) {
			var help strings.Builder
			for _, option := range command.Options {
				help.WriteString(" " + option.Definition + "\n")
			}
			compareOptions(t, intent.Yarn, verb, listedOptions(help.String()))
		}
	}
}

func TestBunOptions(t *testing.T) {
	program := realtool.Find(t, "bun")
	for _, verb := range []string{"add", "install", "update", "x"} {
		// These have a value in the same word only, which the help does not show.
		compareOptions(t, intent.Bun, verb, listedOptions(output(t, program, verb, "--help")), "config", "c", "catalog")
	}
}

func TestDenoOptions(t *testing.T) {
	program := realtool.Find(t, "deno")
	for _, verb := range []string{"add", "install", "x", "run", "task"} {
		compareOptions(t, intent.Deno, verb, listedOptions(output(t, program, verb, "--help=full")))
	}
}
