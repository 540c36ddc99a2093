package core

import (
	"slices"
	"strconv"
	"strings"

	"curfew/expand/host"
)

// A Version is the version of a manager, or "" if it is unknown.
type Version string

// AtLeast reports whether the version is known, and is minimum or a later one. A
// pre-release comes before its release.
func (v Version) AtLeast(minimum string) bool {
	own, prerelease := v.numbers()
	wanted, _ := Version(minimum).numbers()
	order := slices.Compare(own, wanted)
	return own != nil && (order > 0 || order == 0 && !prerelease)
}

// Before reports whether the version is known, and is earlier than limit.
func (v Version) Before(limit string) bool { return v.Known() && !v.AtLeast(limit) }

// Known reports whether the version starts with a number.
func (v Version) Known() bool {
	numbers, _ := v.numbers()
	return numbers != nil
}

func (v Version) numbers() (numbers []int, prerelease bool) {
	text, _, _ := strings.Cut(string(v), "+")
	release := text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
	numbers = make([]int, 3)
	for i, part := range strings.SplitN(strings.TrimSuffix(release, "."), ".", len(numbers)+1) {
		number, err := strconv.Atoi(part)
		if i == len(numbers) {
			break
		} else if err != nil {
			return nil, false
		}
		numbers[i] = number
	}
	return numbers, release != text
}

// Executable returns the real path of the program that the command starts, or ""
// if that cannot be told: it is not on the host's PATH, the line may change PATH,
// or it runs in a container or as another user. For a command that an interpreter
// runs, it is the interpreter.
func (c *Call) Executable() string {
	name, known := c.Args[0].Known()
	if !known || c.Command.Container {
		return ""
	}
	if strings.ContainsAny(name, `/\`) {
		path, _ := c.Resolve(c.Args[0]).Known()
		return c.program(path)
	}
	return c.Which(name)
}

// Which returns the real path of the program that the command would find under
// a name on PATH, or "" if that cannot be told.
func (c *Call) Which(name string) string {
	paths := c.Variable("PATH", Exact).Possible()
	search, known := paths[0].Known()
	if len(paths) > 1 || !known {
		return ""
	}
	separator := ":"
	if c.Host.Windows() {
		separator = ";"
	}
	for dir := range strings.SplitSeq(search, separator) {
		if found := c.program(c.Host.Join(c.Host.Join(c.WorkDir(), dir), name)); found != "" {
			return found
		}
	}
	return ""
}

func (c *Call) program(path string) string {
	endings := []string{""}
	if c.Host.Windows() {
		endings = []string{".exe", ".cmd", ""}
	}
	for _, ending := range endings {
		if path != "" && c.Files().Kind(path+ending) == host.File {
			resolved, _ := c.Files().RealPath(path + ending)
			return resolved
		}
	}
	return ""
}
