package safetext

import (
	"strings"
	"unicode"
)

const redacted = "<redacted>"

// Redact hides the user, the password and the values of the query in every URL
// in text.
func Redact(text string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "://")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end < 0 {
			end = len(rest)
		}
		address := rest[:end]
		// Several URLs may share a word, unless the later ones are in the query.
		if next := strings.Index(address, "://"); next >= 0 && !strings.Contains(address[:next], "?") {
			address = address[:next]
		}
		b.WriteString("://" + redactQuery(redactUser(address)))
		text = rest[len(address):]
	}
}

// redactUser takes what follows the "://" of a URL.
func redactUser(address string) string {
	authority, _, _ := strings.Cut(address, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 && !isHostAndPort(authority) {
		at = strings.IndexByte(address, '@') // a password with a slash that nobody escaped
	}
	if at < 0 || address[:at] == "git" { // the user that every git host has
		return address
	}
	return redacted + address[at:]
}

func isHostAndPort(authority string) bool {
	_, port, _ := strings.Cut(authority, ":")
	return strings.HasPrefix(authority, "[") || strings.Trim(port, "0123456789") == ""
}

func redactQuery(address string) string {
	path, query, found := strings.Cut(address, "?")
	if !found {
		return address
	}
	// Punctuation at the end belongs to the sentence around the URL.
	trimmed := strings.TrimRight(query, `"'.,;:)`+"`")
	fields := strings.Split(trimmed, "&")
	for i, field := range fields {
		if name, _, ok := strings.Cut(field, "="); ok {
			fields[i] = name + "=" + redacted
		}
	}
	return path + "?" + strings.Join(fields, "&") + query[len(trimmed):]
}
