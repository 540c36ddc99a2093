// Package facts holds the little that curfew keeps of a registry's document,
// and the disk cache of it.
package facts

import (
	"strings"
	"time"
)

// A Package is what a registry said about one name at one time.
type Package struct {
	Fetched            Time
	ETag, LastModified string

	Status, StatusReason string // PyPI's project-status
	Tags                 []Tag
	Releases             []Release // from the highest version down
}

// A Tag is a name for a version, such as "latest".
type Tag struct{ Name, Version string }

// A Release is one version.
type Release struct {
	Version     string
	PublishedAt string // as the registry wrote it; of several files, the earliest
	Traits      Traits
	Deprecation string
	YankReason  string
	Needs       Needs
	Metadata    string // PyPI: the address of a file that lists the dependencies
	Files       []File
}

// A File is one upload. Only PyPI has more than one for a release.
type File struct {
	Uploaded Time
	Sdist    bool
}

// A Time counts milliseconds since 1970. Zero is unknown.
type Time int64

// TimeOf returns t as a Time.
func TimeOf(t time.Time) Time { return Time(max(0, t.UnixMilli())) }

// UTC returns t as a time.Time, which is zero if t is unknown.
func (t Time) UTC() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t)).UTC()
}

// Traits are the yes-or-no facts of a release.
type Traits uint8

// The traits.
const (
	Preinstall Traits = 1 << iota
	Install
	Postinstall
	Plugin
	Deprecated
	Yanked
)

// Scripts returns the names of the install scripts, in the order in which they run.
func (t Traits) Scripts() (names []string) {
	for i, name := range ScriptNames() {
		if t&(Preinstall<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// ScriptNames lists npm's install scripts. The trait of the i-th is Preinstall<<i.
func ScriptNames() [3]string { return [...]string{"preinstall", "install", "postinstall"} }

// Needs lists dependencies in one string, a line each: a [Role], then a spec
// in the ecosystem's syntax. Releases with the same list share it in the cache,
// and only the list of a chosen release is ever split.
type Needs string

// A Role says how a dependency is declared.
type Role byte

// The roles.
const (
	Required Role = 'r'
	Optional Role = 'o'
	Peer     Role = 'p'
)

// AppendNeed adds a line to a list that will become [Needs].
func AppendNeed(list []byte, role Role, spec string) []byte {
	list = append(list, byte(role))
	list = append(list, strings.ReplaceAll(spec, "\n", " ")...)
	return append(list, '\n')
}

// ownVersion stands for a release's own version at the end of a line.
const ownVersion = "\x00\n"

// ShareNeeds takes the release's own version out of its list. The packages of
// a monorepo pin each other, and their lists would otherwise all differ.
func (r *Release) ShareNeeds() {
	r.Needs = Needs(strings.ReplaceAll(string(r.Needs), r.Version+"\n", ownVersion))
}

// Dependencies yields each line of the release's list.
func (r *Release) Dependencies(yield func(Role, string) bool) {
	for line := range strings.Lines(strings.ReplaceAll(string(r.Needs), ownVersion, r.Version+"\n")) {
		if !yield(Role(line[0]), strings.TrimSuffix(line[1:], "\n")) {
			return
		}
	}
}
