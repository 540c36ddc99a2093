package npm

import (
	"slices"
	"strings"
	"unicode"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/internal/core"
)

// resolve returns the command that npm takes a word for, or "": its name, an
// alias, either in camelCase, or the start of exactly one of them.
func resolve(word string) string {
	var dashed strings.Builder
	for _, r := range word {
		if unicode.IsUpper(r) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(r))
	}
	word = dashed.String()
	var started []string
	for entry := range strings.FieldsSeq(commands + aliases) {
		name, target, isAlias := strings.Cut(entry, ">")
		if !isAlias {
			target = name
		}
		if name == word {
			return target
		}
		if strings.HasPrefix(name, word) {
			started = append(started, target)
		}
	}
	if len(started) != 1 {
		return ""
	}
	return started[0]
}

// A command is a command line of npm or npx.
type command struct {
	*core.Call
	line     argv.Line
	operands []trace.Word // after the verb
}

func parse(c *core.Call) *command {
	cmd := &command{Call: c}
	if c.Program == "npx" {
		c.Verb, c.Advice.At = "exec", c.From
		cmd.line = parseNpx(c.Args, c.From)
		cmd.operands = cmd.line.Operands
	} else {
		cmd.line = Options.ParseFrom(c.Args, c.From)
		c.Verb, c.Advice.At = resolve(cmd.line.Operand(0)), cmd.line.End
		if len(cmd.line.Operands) > 0 {
			cmd.operands = cmd.line.Operands[1:]
		}
	}
	// A global command installs into the prefix, and does not work there.
	c.Global = cmd.global()
	if dir, ok := cmd.line.Value("prefix"); ok && !c.Global {
		c.Chdir(c.ExpandHome(dir))
	}
	return cmd
}

// parseNpx reads the arguments of npx, which looks for the program by rules of its
// own, puts "--" before it and hands everything to npm exec.
func parseNpx(args []trace.Word, from int) argv.Line {
	args = slices.Clone(args)
	end := from
	for ; end < len(args) && strings.HasPrefix(args[end].Prefix(), "-") && !args[end].Is("--"); end++ {
		key, takesNext := npxOption(args, end)
		if takesNext && end+1 < len(args) {
			if end++; key == "npm" || key == "node-arg" || key == "n" {
				args[end] = trace.Text("--no-fund") // npx drops the value with its option
			}
		}
	}
	if end < len(args) && !args[end].Is("--") {
		args = slices.Insert(args, end, trace.Text("--"))
	}
	return Options.ParseFrom(args, from)
}

// npxOption rewrites the option at i as npx does, and says whether npx passes over
// the next word as its value.
func npxOption(args []trace.Word, i int) (key string, takesNext bool) {
	word := args[i]
	dashes := len(word.Prefix()) - len(strings.TrimLeft(word.Prefix(), "-"))
	key, _, hasValue := strings.Cut(word.Prefix()[dashes:], "=")
	rename := func(name string) { args[i] = trace.Concat(trace.Text(name), word.Skip(dashes+len(key))).At(word.Span) }
	switch key {
	case "p":
		rename("--package")
		return key, !hasValue
	case "shell":
		rename("--script-shell")
		return key, !hasValue
	case "no-install":
		args[i] = trace.Text("--yes=false").At(word.Span)
		return key, false
	case "always-spawn", "ignore-existing", "shell-auto-fallback":
		args[i] = trace.Text("--no-fund").At(word.Span)
		return key, false
	case "npm", "node-arg", "n":
		args[i] = trace.Text("--no-fund").At(word.Span)
		return key, !hasValue
	}
	if words := Options.Shorthand(key); len(words) > 1 {
		return key, false
	} else if len(words) == 1 {
		key = strings.TrimLeft(words[0], "-")
	}
	if entry := Options.Lookup(key); hasValue || entry != nil && (entry.Arity == argv.Switch || entry.Arity == argv.Attached) {
		return key, false
	}
	always := key == "package" || key == "cache" || key == "userconfig" || key == "call"
	return key, always || i+1 < len(args) && !strings.HasPrefix(args[i+1].Prefix(), "-")
}
