package secrets

import (
	"iter"
	"strings"
)

// indexes yields each place where needle starts in text.
func indexes(text, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(needle) {
			i := strings.Index(text[from:], needle)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// reach is how far a search looks around a likely start, which keeps it linear.
const reach = 512

// until returns the start of text up to one of the stops.
func until(text, stops string) string {
	text = text[:min(len(text), reach)]
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}

// privateKeys finds PEM, OpenSSH and PGP blocks that have a body.
func privateKeys(text string) (found []Match) {
	const shortestLine = 40
	for start := range indexes(text, "-----BEGIN ") {
		label := until(text[start+len("-----BEGIN "):], "-\n")
		if !strings.Contains(label, "PRIVATE KEY") {
			continue
		}
		block := text[start+len("-----BEGIN ")+len(label):]
		block = strings.TrimLeft(block, "-")
		from := len(text) - len(block)
		block, _, _ = strings.Cut(block, "-----")
		end := 0
		for i := 0; i < len(block) && i < end+reach; i++ {
			size := base64.span(block[i:])
			if size >= shortestLine && (end > 0 || looksRandom(block[i:i+shortestLine]) || looksRandom(block[i+size-shortestLine:i+size])) {
				end = i + size
			}
			i += size
		}
		if end > 0 && len(block) < end+reach {
			end = len(block) // with the short last line
		}
		if end > 0 {
			found = append(found, Match{"a private key", from, from + end})
		}
	}
	return found
}

// urlPasswords finds scheme://user:password@host.
func urlPasswords(text string) (found []Match) {
	for at := range indexes(text, "://") {
		start := at + len("://")
		authority := until(text[start:], "/ \t\r\n\"'`")
		cut := strings.LastIndexByte(authority, '@')
		user, password, _ := strings.Cut(authority[:max(cut, 0)], ":")
		if cut > 0 && !strings.ContainsAny(user, "?#") && !isPortAndQuery(password) && isPassword(password) && isRemote(hostOf(authority[cut+1:])) {
			found = append(found, Match{"a URL with a password", start + len(user) + 1, start + cut})
		}
	}
	// Go's MySQL driver writes user:password@tcp(host).
	for at := range indexes(text, "@tcp(") {
		before := text[max(0, at-reach/4):at]
		_, password, _ := strings.Cut(before[strings.LastIndexAny(before, "/= \t\r\n\"'`")+1:], ":")
		if isPassword(password) && isRemote(hostOf(text[at+len("@tcp("):])) {
			found = append(found, Match{"a connection string with a password", at - len(password), at})
		}
	}
	return found
}

// isPortAndQuery tells 8080?to=ada from a password.
func isPortAndQuery(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return len(rest) < len(text) && strings.IndexAny(rest, "?#") == 0
}

func hostOf(address string) string {
	if inner, ok := strings.CutPrefix(address, "["); ok {
		return until(inner, "]")
	}
	return address[:dotted.span(address[:min(len(address), reach)])]
}

// settings finds the credentials that only the name before them gives away.
func settings(text string) (found []Match) {
	for _, name := range [...]string{"ecret_access_key", "ECRET_ACCESS_KEY", "ecretAccessKey"} {
		found = append(found, keysAfter(text, name, "an AWS secret key", 40)...)
	}
	found = append(found, keysAfter(text, "AccountKey", "an Azure storage key", 86)...)
	found = append(found, keysAfter(text, "SharedAccessKey", "an Azure access key", 43)...)
	for _, name := range [...]string{"assword=", "ASSWORD=", "wd=", "WD="} {
		for at := range indexes(text, name) {
			start := at + len(name)
			if password := until(text[start:], "; &\t\r\n\"'`"); isPassword(password) && connectsFar(text, at) {
				found = append(found, Match{"a connection string with a password", start, start + len(password)})
			}
		}
	}
	return found
}

func keysAfter(text, name string, kind Kind, size int) (found []Match) {
	for at := range indexes(text, name) {
		rest := strings.TrimLeft(text[at+len(name):], " \t\"'=:\\")
		if key := rest[:base64.span(rest[:min(len(rest), reach)])]; len(key) >= size && looksRandom(key) {
			found = append(found, Match{kind, len(text) - len(rest), len(text) - len(rest) + len(key)})
		}
	}
	return found
}

// connectsFar reports whether the setting whose name ends near at is the password
// of a connection string that names a remote host: Server=…;Password=…, libpq's
// host=… password=…, or a database's URL with ?password=….
func connectsFar(text string, at int) bool {
	if at < 2 || text[at-1]|0x20 != 'p' || !strings.ContainsAny(text[at-2:at-1], "; ?&\"'") {
		return false
	}
	before := text[max(0, at-reach/2):at]
	before = before[strings.LastIndexAny(before, "\n\"'`")+1:]
	for field := range strings.FieldsFuncSeq(before+until(text[at:], "\n\"'`"), func(r rune) bool { return r == ';' || r == ' ' }) {
		name, address, _ := strings.Cut(field, "=")
		if _, rest, isURL := strings.Cut(field, "://"); isURL && strings.Contains(name, "sql") {
			return isRemote(hostOf(rest))
		}
		switch strings.ToLower(name) {
		case "server", "host", "source", "address":
			// A comma at the end marks the arguments of a call in code.
			return !strings.HasSuffix(address, ",") && isRemote(hostOf(strings.TrimPrefix(address, "tcp:")))
		}
	}
	return false
}
