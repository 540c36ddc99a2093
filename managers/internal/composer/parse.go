package composer

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// A command is one call of Composer.
type command struct {
	*core.Call
	line argv.Line
	// nameAt is the index of the command's name in Args, or 0 if there is none.
	nameAt int
	// scripts are the scripts of the manifest that the name may stand for.
	scripts []string
	// inHome is set after "composer global".
	inHome bool

	manifest core.Tree
	// above is set when the manifest lies above the directory. Whether Composer
	// takes it then depends on a question to the user, so both readings count.
	above bool
}

// parse finds the command as Composer does: it takes the first word that is no
// option before it knows the command, and so knows only the options that all share.
func parse(c *core.Call) *command {
	cmd := &command{Call: c}
	moved := cmd.move()
	var before argv.Line
	for from := c.From; ; from = cmd.nameAt + 1 {
		line := commands.Shared.ParseFrom(c.Args, from)
		before.Options, before.Opaque = append(before.Options, line.Options...), append(before.Opaque, line.Opaque...)
		if len(line.Operands) == 0 {
			return cmd
		}
		cmd.nameAt = line.OperandAt[0]
		c.Unknown("the command of composer", line.Operands[0])
		cmd.findManifest(moved)
		if cmd.resolve(line.Operand(0)); c.Verb != "global" || cmd.inHome {
			break
		}
		cmd.inHome = true
	}
	own := core.Command{Verb: c.Verb, Options: &runOptions}
	if i := slices.IndexFunc(commands.List, func(known core.Command) bool { return known.Verb == c.Verb }); i >= 0 {
		own = commands.List[i]
	} else if len(cmd.scripts) > 0 {
		own.Op = intent.Run
	}
	cmd.line = commands.EnterAt(c, own, before, cmd.nameAt+1)[0]
	return cmd
}

// move obeys the first word that is, or starts with, -d or --working-dir. Composer
// looks for it before it parses anything, so that a grouped -nd does not count.
func (cmd *command) move() bool {
	args := cmd.Args[cmd.From:]
	for i, arg := range args {
		switch text := arg.Prefix(); {
		case arg.Is("--"):
			return false
		case (arg.Is("-d") || arg.Is("--working-dir")) && i+1 < len(args):
			cmd.Chdir(args[i+1])
		case strings.HasPrefix(text, "--working-dir="):
			cmd.Chdir(arg.Skip(len("--working-dir=")))
		case strings.HasPrefix(text, "-d"):
			cmd.Chdir(arg.Skip(len("-d")))
		default:
			continue
		}
		return true
	}
	return false
}

func (cmd *command) findManifest(moved bool) {
	dir := cmd.WorkDir()
	cmd.Unread, cmd.manifest, cmd.above = nil, core.Tree{}, false
	if cmd.inHome {
		dir = cmd.home()
	} else if nearest := cmd.Nearest(dir, "composer.json"); !moved && nearest != "" && nearest != dir && !cmd.Host.Within(nearest, cmd.Host.Home()) {
		dir, cmd.above = nearest, true
	}
	if dir != "" {
		cmd.manifest = cmd.JSON(cmd.Manifest(cmd.Host.Join(dir, "composer.json")))
	}
}

// home returns the directory of the user's own settings and global packages.
func (cmd *command) home() string {
	if dir := cmd.Host.Getenv("COMPOSER_HOME"); dir != "" {
		return cmd.Host.Join(cmd.Start, dir)
	}
	if dir := cmd.Host.Getenv("APPDATA"); dir != "" && cmd.Host.Windows() {
		return cmd.Host.Join(cmd.Host.Clean(dir), "Composer")
	}
	if legacy := cmd.Home(".composer"); cmd.Files().Kind(legacy) == host.Dir && !cmd.Exists(cmd.ConfigHome("composer")) {
		return legacy
	}
	return cmd.ConfigHome("composer")
}

// A name is a word that starts a command or a script.
type name struct {
	word, target string
	script       bool
}

// resolve finds what a word may start: with and without the aliases of scripts,
// which Composer reads since 2.7, and without a manifest that may not apply.
func (cmd *command) resolve(word string) {
	var names []name
	for entry := range strings.FieldsSeq(builtins) {
		aliases := strings.Split(entry, ",")
		for _, alias := range aliases {
			names = append(names, name{word: alias, target: aliases[0]})
		}
	}
	own := len(names)
	var aliases []name
	for _, script := range cmd.manifest.Get("scripts").Keys() {
		taken := slices.ContainsFunc(names[:own], func(n name) bool { return n.word == script })
		if !taken && !slices.Contains(strings.Fields(events), script) {
			names = append(names, name{script, script, true})
			for _, alias := range cmd.manifest.Get("scripts-aliases", script).Texts() {
				aliases = append(aliases, name{alias, script, true})
			}
		}
	}
	readings := [][]name{names, slices.Concat(aliases, names)}
	if cmd.above || cmd.Dir.Hole() != nil || cmd.Command.Container || len(cmd.otherManifest()) > 0 {
		readings = append(readings, names[:own])
	}
	cmd.Verb, cmd.scripts = "", nil
	for _, reading := range readings {
		if found := find(reading, word); !found.script && found.target != "" {
			cmd.Verb = found.target
		} else if found.script && !slices.Contains(cmd.scripts, found.target) {
			cmd.scripts = append(cmd.scripts, found.target)
		}
	}
}

// find follows Symfony: a whole name counts first, then the only command that starts
// with the word, then the only one that does so in another letter case.
func find(names []name, word string) name {
	if i := slices.IndexFunc(names, func(n name) bool { return n.word == word }); i >= 0 {
		return names[i]
	}
	for _, fold := range [...]func(string) string{strings.Clone, strings.ToLower} {
		var found name
		for _, n := range names {
			if word == "" || !abbreviates(fold(word), fold(n.word)) {
				continue
			}
			if found.target != "" && found.target != n.target {
				return name{}
			}
			found = n
		}
		if found.target != "" {
			return found
		}
	}
	return name{}
}

// abbreviates lets each part of a name such as "test:unit" be cut short.
func abbreviates(short, full string) bool {
	shortParts, fullParts := strings.Split(short, ":"), strings.Split(full, ":")
	return len(shortParts) <= len(fullParts) && slices.EqualFunc(fullParts[:len(shortParts)], shortParts, strings.HasPrefix)
}

// A requirement is a package with the constraint that its word, or the next, gives.
type requirement struct {
	name, constraint string
	word             trace.Word
	file             string // the manifest that lists it, or ""
	dev              bool   // under require-dev
	// mayBeValue is set when the word may be the value of an unknown option.
	mayBeValue bool
}

// requirements pairs names with constraints. A word that names no package belongs
// to the name before it.
func (cmd *command) requirements(words []trace.Word) []requirement {
	var found []requirement
	open := false // the last name has no constraint yet
	for _, word := range words {
		text, known := word.Known()
		text = strings.TrimSpace(text)
		switch cmd.UnknownArguments(word); {
		case !known:
			open = false
		case open && isConstraint(text):
			last := &found[len(found)-1]
			last.constraint, last.word.Span.End, open = text, max(last.word.Span.End, word.Span.End), false
		default:
			r := requirement{name: text, word: word, mayBeValue: cmd.mayBeValue(word)}
			if i := strings.IndexAny(text, ":= "); i > 0 {
				r.name, r.constraint = text[:i], text[i+1:]
			}
			if !r.mayBeValue || !isConstraint(r.name) {
				found, open = append(found, r), r.constraint == ""
			}
		}
	}
	return found
}

func (cmd *command) mayBeValue(word trace.Word) bool {
	i := slices.IndexFunc(cmd.line.Operands, word.Equal)
	return i >= 0 && core.MayBeValue(&cmd.line, i)
}
