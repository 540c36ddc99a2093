package actions

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/policy/internal/guard"
	"curfew/policy/internal/secrets"
	"curfew/policy/internal/sensitive"
	"curfew/policy/tool"
)

// content returns the text of a call, as the agent wrote it.
func content(call tool.Call) string {
	switch call.Kind {
	case tool.Shell:
		return call.Command
	case tool.Write:
		return "file_path: " + call.Path + "\n" + strings.Join(call.Texts, "\n")
	default:
		return string(call.Input)
	}
}

// meaning returns the text of a call with what it expands to: the words and the
// input of each command, or the decoded values of a tool's arguments.
func meaning(in *guard.Input) string {
	var b strings.Builder
	b.WriteString(content(in.Call) + "\n" + in.Call.URL)
	for _, command := range in.Trace.Commands {
		for _, arg := range command.Args {
			b.WriteString("\n" + arg.String())
		}
		if command.Stdin != nil {
			b.WriteString("\n" + command.Stdin.String())
		}
	}
	if in.Call.Kind != tool.Shell && in.Call.Kind != tool.Write {
		writeValues(&b, gjson.ParseBytes(in.Call.Input), 0)
	}
	return b.String()
}

func writeValues(b *strings.Builder, value gjson.Result, depth int) {
	const maxDepth = 32
	if value.Type != gjson.JSON || depth == maxDepth {
		b.WriteString("\n" + value.String())
		return
	}
	value.ForEach(func(_, member gjson.Result) bool {
		writeValues(b, member, depth+1)
		return true
	})
}

// sensitiveKind names the first sensitive thing in a text, or returns "".
func sensitiveKind(text string) string {
	if len(secrets.Find(text)) > 0 {
		return "a credential"
	}
	return sensitive.Find(text)
}

// Mask returns text without its credentials and sensitive numbers.
func Mask(text string) string { return sensitive.Mask(secrets.MaskCommand(text)) }

// identity is a digest that two calls share only if they are the same call in
// the same project. It covers what scripts on disk would run, and leaves out
// the description that the agent gives a command.
func identity(in *guard.Input, purpose string) string {
	call := in.Call
	text := meaning(in)
	if call.Kind != tool.Shell {
		text = gjson.GetBytes(call.Input, `@pretty:{"sortKeys":true}`).Raw + call.Path + call.URL + strings.Join(call.Texts, "\x00")
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", purpose, in.Policies.Root(), call.Dir, call.Name, text))
	return hex.EncodeToString(sum[:])
}
