package managers

import (
	"slices"
	"strings"
	"unicode"

	"curfew/expand/trace"
	"curfew/managers/intent"
)

// Under returns what an install would mean to each manager that reads a variable,
// were that variable all that is set.
func (r Reader) Under(name string, value trace.Word) []intent.Intent {
	const nowhere = "/nowhere"
	reads := func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return strings.EqualFold(pattern, name) || isPrefix && strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix))
	}
	line := &trace.Trace{Assignments: []trace.Assignment{{Name: trace.Text(name), Value: value}}}
	for _, manager := range all() {
		if slices.ContainsFunc(manager.Variables, reads) {
			args := trace.Texts(append(strings.Fields(manager.Add[0]), "any/any")...)
			line.Commands = append(line.Commands, &trace.Command{Args: args, Dir: trace.Text(nowhere), Files: r.Host.Files})
		}
	}
	r.Host.Env, r.Dir = nil, nowhere
	return r.Read(line)
}

// VariableFor returns the variable that sets what a key of a manager's settings does,
// if there is one: YARN_ENABLE_SCRIPTS for enableScripts.
func VariableFor(manager intent.Manager, key string) string {
	var name strings.Builder
	name.WriteString(string(manager) + "_")
	switch manager {
	case intent.NPM, intent.PNPM:
		name.WriteString("config_")
	case intent.Pip: // its keys start with a section
		key = key[strings.IndexByte(key, '.')+1:]
	default:
	}
	for _, r := range strings.NewReplacer("-", "_", ".", "_").Replace(strings.TrimSuffix(key, "[]")) {
		if unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(r)
	}
	return strings.ToUpper(name.String())
}
