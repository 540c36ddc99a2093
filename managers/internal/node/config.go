package node

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// Config reads the operands of a config command: an action, and keys with their
// values. Shared is set for a manager that writes .npmrc, which the others read too.
func Config(c *core.Call, operands []trace.Word, shared bool) {
	c.Op = intent.Configure
	if len(operands) == 0 {
		return
	}
	action, known := operands[0].Known()
	if known && !slices.Contains([]string{"set", "delete", "del", "rm", "unset", "edit", "fix"}, action) {
		return
	}
	what := string(c.Manager) + " config " + operands[0].String()
	if len(operands) > 1 {
		what += " " + keyOf(operands[1])
	}
	manager := c.Manager
	c.Configure(what).Affects = func(other *intent.Intent) bool {
		return other.Manager == manager && other.Op != intent.Configure || shared && IsJavaScript(other.Manager) && other.Op.Installs()
	}
}

// keyOf returns the key of key=value, and no part of the value.
func keyOf(word trace.Word) string {
	key, _, _ := strings.Cut(word.String(), "=")
	key, _, _ = strings.Cut(key, " ")
	return key
}

// Pkg reads the operands of npm pkg, which edits package.json.
func Pkg(c *core.Call, operands []trace.Word) {
	c.Op = intent.Configure
	if len(operands) == 0 || operands[0].Is("get") {
		return
	}
	for _, field := range operands[1:] {
		Field(c, string(c.Manager)+" pkg "+operands[0].String(), keyOf(field))
	}
}

// Field records that a command changes a field of package.json, unless the field
// has no bearing on what is installed or run.
func Field(c *core.Call, command, key string) {
	field, rest, _ := strings.Cut(strings.NewReplacer("[", ".", "]", "").Replace(key), ".")
	if slices.Contains(strings.Fields(plainFields), field) {
		return
	}
	// A script matters only beside a command that may run it.
	ownScript := field == "scripts" && rest != "" && !strings.HasSuffix(rest, "install") &&
		!strings.HasSuffix(rest, "prepare") && rest != "prepublish" && !strings.Contains(rest, "…")
	c.Configure(command + " " + key).Affects = func(other *intent.Intent) bool {
		return IsJavaScript(other.Manager) && (other.Op == intent.Run || !ownScript && other.Op.Installs())
	}
}

const plainFields = `name version description keywords homepage bugs license author contributors funding
	repository files main module browser types typings exports imports type private sideEffects engines`

// IsJavaScript reports whether a manager works on package.json.
func IsJavaScript(manager intent.Manager) bool {
	return slices.Contains([]intent.Manager{intent.NPM, intent.PNPM, intent.Yarn, intent.Bun, intent.Deno}, manager)
}

// UnknownVerb records that a manager's command is not known, if the word has a hole
// and its known start does not rule out every command that installs.
func UnknownVerb(c *core.Call, word trace.Word) {
	if !strings.Contains(word.Prefix(), ":") { // as in test:$SUITE, which is a script
		c.Unknown("the command of "+string(c.Manager), word)
	}
}
