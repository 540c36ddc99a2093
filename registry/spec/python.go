package spec

import "strings"

// ParsePython reads an argument of pip, uv, pipx, Poetry, PDM or Pipenv, or a
// line of Requires-Dist: a PEP 508 requirement, a URL or a path, or the short
// forms of Poetry and uvx (name@1.2, name@^1.2, name@latest).
//
// "." and ".[extras]" are a [Directory] at the location ".": only the caller
// knows whether that is the project itself.
func ParsePython(arg string) Spec {
	s := Spec{Raw: arg, Ecosystem: PyPI}
	if len(arg) > maxLength {
		return s.invalid("it is too long")
	}
	text, marker := cutMarker(strings.TrimSpace(arg))
	s.Marker = marker
	name, rest := cutWhile(text, func(c rune) bool { return isAlnum(c) || strings.ContainsRune("-_.", c) })
	if isPythonSource(text, name, rest) {
		return s.withPythonSource(text)
	}
	if !isWord(name, "-_.") {
		return s.invalid("it is not a valid project name")
	}
	s.Name, s.stem = normalizePythonName(name), name
	if list, ok := strings.CutPrefix(strings.TrimSpace(rest), "["); ok {
		list, rest, ok = strings.Cut(list, "]")
		if s.Extras = splitExtras(list); !ok {
			return s.invalid("its list of extras is not closed")
		}
		s.stem += "[" + strings.Join(s.Extras, ",") + "]"
	}
	return s.withPythonVersion(strings.TrimSpace(rest))
}

// cutMarker follows pip: after a URL, only a semicolon beside a blank starts a marker.
func cutMarker(text string) (requirement, marker string) {
	separator := ";"
	if before, _, _ := strings.Cut(text, ";"); strings.Contains(before, "://") && !strings.HasSuffix(before, " ") {
		separator = "; "
	}
	requirement, marker, _ = strings.Cut(text, separator)
	return strings.TrimSpace(requirement), strings.TrimSpace(marker)
}

// isPythonSource reports whether text, which splits into a would-be name and
// the rest, is a URL or a path with no name before it.
func isPythonSource(text, name, rest string) bool {
	beforeAt, _, _ := strings.Cut(text, "@")
	protocol := protocolOf(text)
	return startsAsPath(text) || isSCP(text) || strings.ContainsAny(beforeAt, `/\`) ||
		protocol == "file" || strings.Contains(protocol, "+") ||
		PyPI.isArchive(name) && (rest == "" || rest[0] == '[') || PyPI.isArchive(beforeAt)
}

func splitExtras(list string) []string {
	var extras []string
	for extra := range strings.SplitSeq(list, ",") {
		if extra = strings.TrimSpace(extra); isWord(extra, "-_.") {
			extras = append(extras, normalizePythonName(extra))
		}
	}
	return extras
}

func (s Spec) withPythonVersion(wanted string) Spec {
	wanted, at := strings.CutPrefix(wanted, "@")
	if at {
		s.stem += "@"
	} else {
		s.stem += "=="
		wanted = strings.TrimPrefix(wanted, ":") // Poetry's name:1.2
	}
	wanted = strings.TrimSpace(wanted)
	if strings.HasPrefix(wanted, "(") && strings.HasSuffix(wanted, ")") {
		wanted = strings.TrimSpace(wanted[1 : len(wanted)-1])
	}
	if wanted == "latest" && at {
		wanted = ""
	}
	switch _, err := parsePythonRange(wanted); {
	case err == nil:
		s.Kind, s.Range = Registry, wanted
		return s
	case at && !strings.ContainsAny(wanted[:1], "<>=!^"):
		return s.withPythonSource(wanted)
	}
	return s.invalid("what follows the name is no version specifier")
}

func (s Spec) withPythonSource(location string) Spec {
	if i := strings.LastIndexByte(location, '['); i > 0 && strings.HasSuffix(location, "]") {
		location, s.Extras = location[:i], splitExtras(location[i+1:len(location)-1])
	}
	switch protocol := protocolOf(location); {
	case protocol == "git" || strings.HasPrefix(protocol, "git+") || protocol == "" && isSCP(location):
		return s.from(Git, location)
	case protocol == "http" || protocol == "https":
		return s.from(RemoteTarball, location)
	case protocol == "" || protocol == "file":
		return s.fromPath(location)
	default:
		return s.fromUnknown(protocol, location)
	}
}

// normalizePythonName implements PEP 503.
func normalizePythonName(name string) string {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == '-' || c == '_' || c == '.' })
	return strings.ToLower(strings.Join(words, "-"))
}

// CutSdistEnding returns a file name without the ending of a Python source
// distribution, and whether it had one.
func CutSdistEnding(filename string) (stem string, found bool) {
	for _, ending := range [...]string{
		".tar.gz", ".zip", ".tar.bz2", ".tbz", ".tgz", ".tar", ".tar.xz", ".txz", ".tlz", ".tar.lz", ".tar.lzma",
	} {
		if i := len(filename) - len(ending); i >= 0 && strings.EqualFold(filename[i:], ending) {
			return filename[:i], true
		}
	}
	return filename, false
}
