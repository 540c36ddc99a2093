package guard

import (
	"strings"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy/internal/secrets"
)

// Words returns a command's words, with a pattern in the place of the files that it matches.
func Words(command *trace.Command) []string {
	words := make([]string, 0, len(command.Args))
	for i, arg := range command.Args {
		if arg.Pattern == "" {
			words = append(words, arg.String())
		} else if i == 0 || command.Args[i-1].Pattern != arg.Pattern {
			words = append(words, arg.Pattern)
		}
	}
	return words
}

// subject returns a command as a message names it.
func (in *Input) subject(command *trace.Command) string {
	const room = 120
	if len(command.Args) == 0 {
		return "A redirection"
	}
	words, home := Words(command), in.Host.Home()
	words = words[:min(len(words), room)]
	for i, word := range words {
		if rest, ok := strings.CutPrefix(word, home+"/"); ok && len(home) > 1 {
			words[i] = "~/" + rest
		}
	}
	shown := "`" + safetext.Cut(safetext.Redact(secrets.MaskCommand(in.withoutSecretValues(strings.Join(words, " ")))), room) + "`"
	if command.Origin.File != "" {
		shown += " in " + in.Show(command.Origin.File)
	}
	return shown
}

// withoutSecretValues masks what variables such as DB_PASSWORD have put into a
// text. The model may never have seen it, if the line took it from a file.
func (in *Input) withoutSecretValues(text string) string {
	const shortest = 4
	if in.secretValues == nil {
		values := []string{}
		for _, a := range in.Trace.Assignments {
			if value, known := a.Value.Known(); known && len(value) >= shortest && secrets.Named(a.Name.String()) {
				values = append(values, value, secrets.Masked)
			}
		}
		in.secretValues = strings.NewReplacer(values...)
	}
	return in.secretValues.Replace(text)
}
