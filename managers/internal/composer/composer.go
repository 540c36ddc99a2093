// Package composer reads the commands of Composer.
package composer

import (
	"cmp"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// The versions of Composer from which a protection holds.
const (
	pluginsSince = "2.2.0"
	delaySince   = "2.11.0"
)

// Manager is Composer.
var Manager = core.Manager{
	Entry: intent.Entry{
		Manager: intent.Composer, Title: "Composer", Language: intent.PHP, Shim: true,
		Programs:   []string{"composer", "composer.phar"},
		Add:        []string{"composer require", "composer global require", "composer update"},
		Create:     []string{"composer create-project"},
		Files:      []string{"composer.json", "~/.config/composer/config.json", "~/.config/composer/composer.json"},
		Variables:  []string{"COMPOSER", "COMPOSER_*"},
		DirOptions: []string{"--working-dir", "-d"},
		Manifests:  []string{"composer.json"},
		Lockfiles:  []string{"composer.lock"},
		Delay:      intent.DelaySetting{File: "composer.json", Key: "config.policy.cooldown.period", Unit: intent.Seconds, Since: delaySince},
	},
	Commands: &commands,
	Starts:   starts,
	Read:     read,
	Launch:   launch,
}

// starts knows composer2, composer-2.8.phar and the scripts that php runs. An
// unknown script counts if a word follows it that would make Composer install.
func starts(command *trace.Command) string {
	program := command.Program()
	if code := command.Code; code != nil {
		if code.Kind != trace.ScriptFile || !strings.HasPrefix(program, "php") {
			return ""
		}
		if program = code.Text.Program(); program == "" {
			line := commands.Shared.Parse(code.Args)
			if slices.Contains([]string{"require", "req", "r", "create-project", "global", "update", "install"}, line.Operand(0)) {
				return "composer"
			}
		}
	}
	rest, ok := strings.CutPrefix(program, "composer")
	rest = strings.TrimSuffix(rest, ".phar")
	if ok && (strings.Trim(rest, "-0123456789.") == "" || rest == "-stable" || rest == "-preview") {
		return "composer"
	}
	return ""
}

func read(c *core.Call) {
	cmd := parse(c)
	if code := c.Command.Code; code != nil && code.Text.Program() == "" {
		c.Unknown("the script that php runs", code.Text)
	}
	c.Global = cmd.inHome && (c.Op.Installs() && c.Op != intent.Create || c.Op == intent.Remove)
	if c.Op.Installs() || c.Op == intent.Remove {
		cmd.install()
	} else {
		cmd.configure()
	}
}

func (cmd *command) install() {
	cmd.UnknownArguments(cmd.line.Opaque...)
	if cmd.Op == intent.Create {
		cmd.manifest, cmd.Unread = core.Tree{}, nil // the new project brings its own
	}
	s := cmd.settings()
	switch cmd.Op {
	case intent.Add:
		s.want(cmd.requirements(cmd.line.Operands)...)
	case intent.Create:
		cmd.create(s)
	case intent.Update:
		cmd.update(s)
	case intent.Remove:
		cmd.Targets = cmd.line.Operands
	}
	s.useProject()
}

// create reads the operands PACKAGE [DIRECTORY [VERSION]].
func (cmd *command) create(s *settings) {
	readings := [][]trace.Word{cmd.line.Operands}
	// An option that takes a value takes the command's name if it stands right before
	// it, and Composer then takes the first operand for the name.
	if before := cmd.Args[cmd.nameAt-1]; before.Is("--ignore-platform-req") || before.Is("--require") {
		readings = append(readings, cmd.line.Operands[min(1, len(cmd.line.Operands)):])
	}
	for _, operands := range readings {
		if len(operands) == 0 {
			continue
		}
		for _, project := range cmd.requirements(operands[:1]) {
			if len(operands) > 2 {
				cmd.UnknownArguments(operands[2])
				version, _ := operands[2].Known()
				project.constraint = cmp.Or(version, project.constraint)
			}
			s.want(project)
		}
	}
	for _, value := range cmd.line.Values("require") {
		s.want(cmd.requirements([]trace.Word{value})...)
	}
}

// update checks the packages that it names, at their constraint or at that of the
// manifest. What else would move is the project's.
func (cmd *command) update(s *settings) {
	if cmd.line.Has("lock") {
		cmd.Project = intent.Resolved
	}
	for i, word := range slices.Concat(cmd.line.Operands, cmd.line.Values("with")) {
		for _, r := range cmd.requirements([]trace.Word{word}) {
			if i < len(cmd.line.Operands) {
				cmd.Targets = append(cmd.Targets, trace.Text(r.name).At(word.Span))
			}
			if strings.Contains(r.name, "*") || !strings.Contains(r.name, "/") {
				continue
			}
			if r.constraint == "" && cmd.inHome {
				cmd.Doubt(word.Span, "the constraint of "+r.name, "the global composer.json")
			} else if r.constraint = cmp.Or(r.constraint, cmd.required(r.name)); r.constraint != "" {
				s.want(r)
			}
		}
	}
}

// required returns the constraint that the manifest has for a package, or "".
func (cmd *command) required(name string) string {
	for _, table := range [...]core.Tree{cmd.manifest.Get("require"), cmd.manifest.Get("require-dev")} {
		for _, key := range table.Keys() {
			if strings.EqualFold(key, name) {
				return table.Get(key).Text()
			}
		}
	}
	return ""
}

// isConstraint reports whether Composer takes a word after a name for its constraint.
func isConstraint(text string) bool {
	return !strings.Contains(text, "/") && !spec.ParseComposer(text).Platform
}

// configure records a change of settings. One outside the project's manifest matters
// on its own, since later commands obey it wherever they run.
func (cmd *command) configure() {
	line, action := &cmd.line, cmd.line.Operand(0)
	var changes bool
	switch cmd.Verb {
	case "config":
		changes = line.Has("unset", "editor") || len(line.Operands) > 1 && !line.Has("list")
	case "repository":
		changes = slices.Contains([]string{"add", "remove", "rm", "set-url", "enable", "disable"}, action)
	case "policy":
		changes = action == "add-source"
	default:
		return
	}
	if changes || slices.ContainsFunc(line.Opaque, trace.Word.Splits) || cmd.Verb != "config" && len(line.Opaque) > 0 {
		cmd.Configure(strings.TrimSpace("composer " + cmd.Verb + " " + action)).Alone = cmd.inHome || line.Has("global", "file")
	}
}
