// Package recipe plans the edits of the tools' own settings. Each tool says as data
// where it keeps what, and one planner brings any such setting in line with the rules.
//
// What curfew wrote follows the rules both ways. What a person wrote is only ever
// tightened. A comment tells the two apart, or else the [record].
package recipe

import (
	"strings"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// A Recipe says how one tool is made to enforce rules.
type Recipe struct {
	intent.Entry
	// Bot is set for an update bot, which installs nothing and so has only a delay.
	Bot bool
	// Used reports whether a project has a file of the tool's own, other than a lockfile. It may be nil.
	Used func(*Scene) bool
	// Version finds the version in use, and the place that pins it. It may be nil.
	Version func(*Scene) (core.Version, native.Place)
	// Workspace returns the directory whose settings count in the scene's. It may be nil.
	Workspace func(*Scene) string
	// Project and User return the settings of a project and of the user. Either may be nil.
	Project, User func(*Scene) []Setting
}

// Ecosystems returns those whose packages the tool installs.
func (r *Recipe) Ecosystems() []spec.Ecosystem {
	switch {
	case r.Bot:
		return []spec.Ecosystem{spec.NPM, spec.JSR, spec.PyPI, spec.Composer}
	case r.Manager == intent.Deno:
		return []spec.Ecosystem{spec.NPM, spec.JSR}
	default:
		return []spec.Ecosystem{[...]spec.Ecosystem{intent.JavaScript: spec.NPM, intent.Python: spec.PyPI, intent.PHP: spec.Composer}[r.Language]}
	}
}

// Settings returns the settings of the scene's project, or of the user.
func (r *Recipe) Settings(s *Scene) []Setting {
	list := r.Project
	if s.Use.Dir == "" {
		list = r.User
	}
	if list == nil {
		return nil
	}
	return list(s)
}

// A Scene is one use of a tool, as a command of it that would run there.
type Scene struct {
	*core.Call
	Use   native.Use
	Rules native.Rules
}

// Before reports whether the version in use is known, and earlier than limit.
func (s *Scene) Before(limit string) bool {
	return limit != "" && core.Version(s.Use.Version).Before(limit)
}

// Path returns the path of a file of the project.
func (s *Scene) Path(name string) string { return s.Host.Join(s.WorkDir(), name) }

// First returns the path of the first of these files that the project has, or "".
func (s *Scene) First(names ...string) string {
	for _, name := range names {
		if s.Exists(s.Path(name)) {
			return s.Path(name)
		}
	}
	return ""
}

// Peek returns what a file has under a key. One that cannot be read has nothing.
func (s *Scene) Peek(file File, key ...string) *edit.Node {
	text, _ := s.Files().ReadText(file.Path, maxFile)
	doc, err := file.Parse(text)
	if err != nil {
		return &edit.Node{}
	}
	return doc.Get(key...)
}

// A File is a place for settings.
type File struct {
	Path  string
	Parse func(text string) (*edit.Document, error)
	// Manifest is set for a file that is more than settings, and so is never made or removed.
	Manifest bool
}

// JSON returns a manifest in JSON, which may have comments.
func JSON(path string) File {
	return File{Path: path, Manifest: true, Parse: func(text string) (*edit.Document, error) {
		doc, err := edit.ParseJSON(text)
		if err != nil {
			return nil, err
		}
		return doc.Document, nil
	}}
}

// TOMLManifest returns a manifest in TOML.
func TOMLManifest(path string) File { return File{Path: path, Parse: edit.ParseTOML, Manifest: true} }

func TOML(path string) File  { return File{Path: path, Parse: edit.ParseTOML} }
func YAML(path string) File  { return File{Path: path, Parse: edit.ParseYAML} }
func NPMRC(path string) File { return File{Path: path, Parse: edit.ParseNPMRC} }

// Key splits a dotted key.
func Key(dotted string) edit.Path { return strings.Split(dotted, ".") }

// A Setting is one key of a tool's, and what the rules make of it.
type Setting struct {
	Feature native.Feature
	File    File
	Key     edit.Path
	Value   Value
	// Since is the first version that obeys it. An older one is given it all the
	// same, for the sake of whoever shares the file, unless it is Refused.
	Since   string
	Refused bool
	// Retired is set when the version in use has another setting in its place.
	Retired bool
	// IfSet is for a setting that can only weaken, and so matters only where it stands.
	IfSet bool
	// Also is a second feature that the rules must ask for.
	Also native.Feature
	// Short is set when the value may stand in the place of the table that holds it.
	Short bool
	// Relock is the command that brings the lockfile up to date after a change, if one must.
	Relock string
}

// A Value is one kind of setting.
type Value interface {
	// Wanted reports whether the rules ask anything of the setting, given that they ask for its feature.
	Wanted(*Step) bool
	// Plan edits the file. If the step is off, it only takes out what is curfew's.
	Plan(*Step)
	// Found adds what the file enforces to rules.
	Found(step *Step, rules *native.Rules)
	// String describes the value for the manual.
	String() string
}

// In gives a file to those of the settings that have none.
func In(file File, settings []Setting) []Setting {
	for i := range settings {
		if settings[i].File.Parse == nil {
			settings[i].File = file
		}
	}
	return settings
}
