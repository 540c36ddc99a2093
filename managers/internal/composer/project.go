package composer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// useProject records the manifest's dependencies for which Composer would choose a
// version, and what it keeps of composer.lock.
func (s *settings) useProject() {
	if !s.ReadsProject() {
		return
	}
	for _, name := range s.Variable("COMPOSER", core.Exact).Possible() {
		if path, known := s.Resolve(name.Word).Known(); name.Is("") {
			s.useManifest(s.manifest)
		} else if known {
			s.useManifest(s.JSON(s.Manifest(path)))
		}
	}
}

func (s *settings) useManifest(manifest core.Tree) {
	if !manifest.File.Found() {
		return
	}
	var specs []spec.Spec
	var listed []requirement
	for _, table := range [...]core.Tree{manifest.Get("require"), manifest.Get("require-dev")} {
		for _, name := range table.Keys() {
			r := requirement{name: name, constraint: table.Get(name).Text(), word: trace.Word{Span: s.Command.Span}, file: table.File.Path}
			r.dev = table.Key == "require-dev"
			if wanted := spec.ParseComposer(name + ":" + r.constraint); !wanted.Platform {
				wanted.Name = spec.Composer.Normalize(name)
				specs, listed = append(specs, wanted), append(listed, r)
			}
		}
	}
	if s.TooMany(len(listed)) {
		return
	}
	lock := s.ReadFlatLock(strings.TrimSuffix(manifest.File.Path, ".json")+".lock", spec.Composer, parseLock)
	targeted := func(name string) bool {
		return slices.ContainsFunc(s.Targets, func(target trace.Word) bool { return matches(target.String(), name) })
	}
	for _, i := range s.Unsettled(lock, specs, targeted) {
		s.want(listed[i])
	}
	s.NoteCurrent(lock)
}

// links are a package's links to others by name. PHP writes none as an empty list.
type links map[string]string

func (l *links) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return nil
	}
	return json.Unmarshal(data, (*map[string]string)(l))
}

func (l links) names() []string {
	names := slices.Sorted(maps.Keys(l))
	for i, name := range names {
		names[i] = spec.Composer.Normalize(name)
	}
	return names
}

func parseLock(text string) ([]core.FlatEntry, string) {
	type locked struct {
		Name, Version             string
		Require, Replace, Provide links
	}
	var lock struct {
		Packages []locked
		Dev      []locked `json:"packages-dev"`
	}
	if json.Unmarshal([]byte(text), &lock) != nil {
		return nil, "it is not a valid lockfile"
	}
	var entries []core.FlatEntry
	for _, p := range slices.Concat(lock.Packages, lock.Dev) {
		entry := core.FlatEntry{Name: spec.Composer.Normalize(p.Name), Version: p.Version, Needs: p.Require.names()}
		entries = append(entries, entry)
		if !spec.Composer.ValidVersion(p.Version) { // a branch serves whatever it is an alias of
			entries = append(entries, core.FlatEntry{Name: entry.Name})
		}
		for _, name := range slices.Concat(p.Replace.names(), p.Provide.names()) {
			entries = append(entries, core.FlatEntry{Name: name, Needs: []string{entry.Name}})
		}
	}
	return entries, ""
}
