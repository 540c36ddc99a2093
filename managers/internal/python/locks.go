package python

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"curfew/internal/bounded"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// A LockFormat reads the entries of a lockfile, or says why it cannot.
type LockFormat func(text string) (entries []core.FlatEntry, problem string)

// ReadLock reads a lockfile, if it is there.
func ReadLock(c *core.Call, path string, format LockFormat) core.FlatLock {
	return c.ReadFlatLock(path, spec.PyPI, format)
}

// decodeLock leaves out the lines that list files, which are nine tenths of a lockfile.
func decodeLock[T any](text string, lock *T) (problem string) {
	var slim strings.Builder
	for line := range strings.Lines(text) {
		start := strings.TrimLeft(line, " \t")
		listsFile := strings.HasPrefix(start, "{ url = ") || strings.HasPrefix(start, "{file = ") ||
			strings.HasPrefix(start, "{url = ") || strings.HasPrefix(start, "sdist = {")
		if !listsFile || !strings.HasSuffix(strings.TrimRight(line, ", \r\n"), "}") {
			slim.WriteString(line)
		}
	}
	if bounded.TOML(slim.String(), lock) != nil {
		return "it is not a valid lockfile"
	}
	return ""
}

// unknownVersion returns the problem with a format whose major version is not among those known.
func unknownVersion(version string, known ...string) string {
	major, _, _ := strings.Cut(version, ".")
	if version == "" || slices.Contains(known, major) {
		return ""
	}
	return fmt.Sprintf("version %.12q of its format is not known", version)
}

func entry(name, version string, fromRegistry bool) core.FlatEntry {
	if !fromRegistry {
		version = ""
	}
	return core.FlatEntry{Name: spec.PyPI.Normalize(name), Version: version}
}

type byName []struct{ Name string }

func (list byName) names() []string {
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = spec.PyPI.Normalize(item.Name)
	}
	return names
}

// UVLock is the format of uv.lock.
func UVLock(text string) ([]core.FlatEntry, string) {
	var lock struct {
		Version int
		Package []struct {
			Name, Version string
			Source        struct{ Registry string }
			Dependencies  byName
			Optional      map[string]byName `toml:"optional-dependencies"`
		}
	}
	if problem := decodeLock(text, &lock); problem != "" {
		return nil, problem
	}
	var entries []core.FlatEntry
	for _, p := range lock.Package {
		e := entry(p.Name, p.Version, p.Source.Registry != "")
		e.Needs = p.Dependencies.names()
		for _, extra := range slices.Sorted(maps.Keys(p.Optional)) {
			e.Needs = append(e.Needs, p.Optional[extra].names()...)
		}
		entries = append(entries, e)
	}
	return entries, unknownVersion(fmt.Sprint(lock.Version), "1")
}

// PoetryLock is the format of poetry.lock.
func PoetryLock(text string) ([]core.FlatEntry, string) {
	var lock struct {
		Metadata struct {
			Version string `toml:"lock-version"`
		}
		Package []struct {
			Name, Version string
			Source        struct{ Type string }
			Dependencies  map[string]toml.Primitive
		}
	}
	if problem := decodeLock(text, &lock); problem != "" {
		return nil, problem
	}
	var entries []core.FlatEntry
	for _, p := range lock.Package {
		e := entry(p.Name, p.Version, p.Source.Type == "" || p.Source.Type == "legacy")
		for _, name := range slices.Sorted(maps.Keys(p.Dependencies)) {
			e.Needs = append(e.Needs, spec.PyPI.Normalize(name))
		}
		entries = append(entries, e)
	}
	return entries, unknownVersion(lock.Metadata.Version, "1", "2")
}

// PDMLock is the format of pdm.lock.
func PDMLock(text string) ([]core.FlatEntry, string) {
	var lock struct {
		Metadata struct {
			Version string `toml:"lock_version"`
		}
		Package []struct {
			Name, Version, Git, URL, Path string
			Dependencies                  []string
		}
	}
	if problem := decodeLock(text, &lock); problem != "" {
		return nil, problem
	}
	var entries []core.FlatEntry
	for _, p := range lock.Package {
		e := entry(p.Name, p.Version, p.Git+p.URL+p.Path == "")
		for _, requirement := range p.Dependencies {
			e.Needs = append(e.Needs, Name(requirement))
		}
		entries = append(entries, e)
	}
	return entries, unknownVersion(lock.Metadata.Version, "3", "4")
}

// StandardLock is the format of pylock.toml.
func StandardLock(text string) ([]core.FlatEntry, string) {
	var lock struct {
		Version  string `toml:"lock-version"`
		Packages []struct {
			Name, Version           string
			VCS, Directory, Archive map[string]toml.Primitive
			Dependencies            byName
		}
	}
	if problem := decodeLock(text, &lock); problem != "" {
		return nil, problem
	}
	var entries []core.FlatEntry
	for _, p := range lock.Packages {
		e := entry(p.Name, p.Version, len(p.VCS)+len(p.Directory)+len(p.Archive) == 0)
		e.Needs = p.Dependencies.names()
		entries = append(entries, e)
	}
	return entries, unknownVersion(lock.Version, "1")
}

// PipenvLock is the format of Pipfile.lock, which does not say what needs what.
func PipenvLock(text string) ([]core.FlatEntry, string) {
	var categories map[string]json.RawMessage
	var meta struct {
		Version json.Number `json:"pipfile-spec"`
	}
	const invalid = "it is not a valid lockfile"
	if json.Unmarshal([]byte(text), &categories) != nil {
		return nil, invalid
	}
	_ = json.Unmarshal(categories["_meta"], &meta) // the packages count without it
	delete(categories, "_meta")
	var entries []core.FlatEntry
	for _, category := range slices.Sorted(maps.Keys(categories)) {
		var packages map[string]struct{ Version string }
		if json.Unmarshal(categories[category], &packages) != nil {
			return entries, invalid
		}
		for _, name := range slices.Sorted(maps.Keys(packages)) {
			entries = append(entries, entry(name, strings.TrimLeft(packages[name].Version, "="), true))
		}
	}
	return entries, unknownVersion(meta.Version.String(), "6")
}
