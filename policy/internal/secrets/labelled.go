package secrets

import (
	"slices"
	"strings"
)

// MaskCommand is [Mask] for a command line. It also hides the values that the line
// itself calls credentials, as TOKEN=a, --password a and curl -u me:a do. Many of
// those are harmless, so none is a finding, but none is shown or stored.
func MaskCommand(text string) string {
	text = Mask(text)
	return mask(text, labelled(text))
}

func labelled(text string) (found []Match) {
	program, previous := "", ""
	for at := 0; at < len(text); {
		word := until(text[at:], " \t\r\n;&|")
		if start, ok := valueIn(word, previous, program); ok {
			if match := literalAt(text, at+start); match.End > match.Start {
				found = append(found, match)
				word = text[at:max(match.End, at+len(word))] // a quoted value may go on past the word
			}
		}
		if word == "curl" || word == "redis-cli" || word == "sqlcmd" || isMySQL(word) {
			program = word
		}
		if at += len(word); at < len(text) && strings.IndexByte("\n;&|", text[at]) >= 0 && !strings.HasSuffix(word, `\`) {
			program, word = "", ""
		}
		previous = word
		at++
	}
	return found
}

// valueIn returns where a credential starts in a word.
func valueIn(word, previous, program string) (start int, ok bool) {
	isHeader := strings.HasSuffix(previous, ":") && strings.IndexAny(previous, `"'`) == 0
	switch {
	case word == "" || word == "Bearer" || word == "Basic" || word == "token":
		return 0, false
	case program == "curl" && (previous == "-u" || previous == "--user"):
		return strings.IndexByte(word, ':') + 1, strings.Contains(word, ":")
	case program == "curl" && (previous == "Bearer" || previous == "Basic" || previous == "token"),
		program == "redis-cli" && previous == "-a", program == "sqlcmd" && previous == "-P",
		isHeader && Named(previous[:len(previous)-1]),
		strings.HasPrefix(previous, "--") && !strings.Contains(previous, "=") && Named(previous):
		return 0, word[0] != '-'
	case isMySQL(program) && strings.HasPrefix(word, "-p"):
		return len("-p"), true
	}
	for at := range indexes(word, "=") {
		if Named(word[:at]) {
			return at + 1, true
		}
	}
	return 0, false
}

func isMySQL(program string) bool {
	return strings.HasPrefix(program, "mysql") || strings.HasPrefix(program, "mariadb")
}

// Named reports whether the name of a variable, an option or a header says that its value is secret.
func Named(name string) bool {
	endings := [...]string{
		"token", "secret", "password", "passwd", "passphrase", "_pass", "-pass", "_pwd", "_auth", "authorization",
		"apikey", "api_key", "api-key", "secret_key", "secret-key",
	}
	return slices.ContainsFunc(endings[:], func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// literalAt returns the plain text at start. It takes in nothing that a shell could
// run, since a person approves a call by what is left of it.
func literalAt(text string, start int) Match {
	stops := "\"'`$<>(){};&|\r\n"
	if strings.HasPrefix(text[start:], `"`) || strings.HasPrefix(text[start:], "'") {
		start++
	} else {
		stops += " \t"
	}
	return Match{"a labelled credential", start, start + len(until(text[start:], stops))}
}
