package host

import (
	"iter"
	"path"
	"strings"
)

// Clean returns a path of the host in the package's form. It leaves "" alone.
func (h Host) Clean(name string) string {
	if name == "" {
		return ""
	}
	if h.Windows() {
		name = withDrive(strings.ReplaceAll(name, `\`, "/"))
		if rest, ok := strings.CutPrefix(name, "//"); ok {
			return "//" + path.Clean(rest) // a network share
		}
	}
	drive, rest := cutDrive(name)
	return drive + path.Clean(rest)
}

// withDrive turns the other spellings of a drive into "C:/": //?/C:/, Git Bash's
// /c/, WSL's /mnt/c/ and Cygwin's /cygdrive/c/.
func withDrive(name string) string {
	if rest, ok := strings.CutPrefix(name, "//?/"); ok {
		if share, ok := strings.CutPrefix(rest, "UNC/"); ok {
			return "//" + share
		}
		if drive, _ := cutDrive(rest); drive != "" {
			return rest
		}
	}
	for _, mount := range [...]string{"/", "/mnt/", "/cygdrive/"} {
		rest, ok := strings.CutPrefix(name, mount)
		if letter, below, _ := strings.Cut(rest, "/"); ok && len(letter) == 1 && isLetter(letter[0]) {
			return letter + ":/" + below
		}
	}
	return name
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// Join returns where name leads from the directory dir, without following
// symlinks. An absolute name stands alone.
func (h Host) Join(dir, name string) string {
	name = h.Clean(name)
	if IsAbs(name) {
		return name
	}
	return h.Clean(strings.TrimSuffix(dir, "/") + "/" + name)
}

// IsAbs reports whether a path starts at the root or at a drive's root.
func IsAbs(name string) bool {
	_, rest := cutDrive(name)
	return strings.HasPrefix(rest, "/")
}

// Parent returns the directory that holds name. A root is its own parent.
func Parent(name string) string {
	switch i := strings.LastIndexByte(name, '/'); {
	case i < 0:
		return name
	case i == 0, i == 2 && name[1] == ':':
		return name[:i+1]
	default:
		return name[:i]
	}
}

// TooLong reports whether a path is past all real use. Looking at each directory
// above such a one would take time that grows with the square of its length.
func TooLong(name string) bool {
	const maxBytes, maxParts = 4096, 128
	return len(name) > maxBytes || strings.Count(name, "/") > maxParts
}

// Upward yields dir and then each directory above it, ending with the root.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && Parent(at) != at; {
			at = Parent(at)
		}
	}
}

// Within reports whether name is dir or lies under it.
func (h Host) Within(dir, name string) bool {
	if h.Windows() {
		dir, name = strings.ToLower(dir), strings.ToLower(name)
	}
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// cutDrive splits "C:/x" into "C:" and "/x". Drives count on every host, so
// that a Windows command gets the same answer everywhere.
func cutDrive(name string) (drive, rest string) {
	if len(name) > 2 && name[1:3] == ":/" && isLetter(name[0]) {
		return strings.ToUpper(name[:2]), name[2:]
	}
	return "", name
}
