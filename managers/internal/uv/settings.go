package uv

import (
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// settings are uv's options, variables and files as one command gets them.
type settings struct {
	*core.Call
	line      *argv.Line
	pip, tool bool // the command is one of uv pip, or of uv tool

	workspace workspace
	script    core.Tree   // see readScript
	files     []core.Tree // the one that takes precedence first
	certain   bool        // uv is sure to read them
	// passedOver are the files below the workspace's root. uv takes no setting
	// from them, but the indexes that they name may serve their own packages.
	passedOver []core.Tree
	pyprojects map[string]core.Tree
}

// get returns the values of a setting. Any of its three names may be "".
func (s *settings) get(option, variable, key string) core.Values {
	values := core.FromOption(s.line, option)
	if variable != "" {
		values = append(values, python.Variable(s.Call, variable)...)
	}
	for _, stored := range s.stored(key) {
		values = append(values, stored.Values().UncertainUnless(s.certain)...)
	}
	return values
}

// stored returns a key of each file that has it. uv pip looks under [pip] first.
func (s *settings) stored(key string) []core.Tree {
	var own, general []core.Tree
	for _, file := range s.files {
		if tree := file.Get("pip", key); tree.Exists() && s.pip {
			own = append(own, tree)
		}
		if tree := file.Get(key); tree.Exists() {
			general = append(general, tree)
		}
	}
	return append(own, general...)
}

// given returns the items of an option that may be repeated, or else of its variable.
func (s *settings) given(option, variable string, split func(string) []string) core.Values {
	values := python.Each(s.line, option)
	if len(values) == 0 && variable != "" {
		values = python.Variable(s.Call, variable).Possible()
	}
	return python.Items(values, split)
}

func (s *settings) resolver() *python.Resolver {
	r := &python.Resolver{
		NoIndex: s.get("no-index", "", "no-index").Surely(python.IsTrue),
		Lowest: s.get("resolution", "UV_RESOLUTION", "resolution").Surely(func(strategy string) bool {
			return strings.HasPrefix(strategy, "lowest")
		}),
	}
	s.readCutoffs(r)
	s.readIndexes(r)
	s.readPrereleases(&r.Prereleases)
	s.readBuilds(&r.Builds)
	return r
}

// perPackage returns each use of an option of the form NAME=VALUE, and each key of
// its table in the files. Of two for one name, the later takes precedence.
func (s *settings) perPackage(option string) (names []string, values core.Values) {
	for _, table := range slices.Backward(s.stored(option)) {
		for _, name := range table.Keys() {
			for _, value := range table.Get(name).Values().UncertainUnless(s.certain) {
				names, values = append(names, name), append(values, value)
			}
		}
	}
	for _, value := range python.Each(s.line, option) {
		name, rest, ok := value.Cut("=")
		if ok {
			value.Word = rest
		}
		names, values = append(names, name), append(values, value)
	}
	return names, values
}

func (s *settings) readCutoffs(r *python.Resolver) {
	r.Before = s.Delay(s.get("exclude-newer", "UV_EXCLUDE_NEWER", "exclude-newer"), delayFormat)
	names, values := s.perPackage("exclude-newer-package")
	for i, value := range values {
		if names[i] == "" {
			r.Exempt(s.Call, value)
			continue
		}
		r.Exempt(s.Call, value, names[i])
		value.Setting.Level = intent.Project // it is on record already
		r.Except(names[i], s.Delay(core.Values{value}, delayFormat))
	}
	// An index may have a cutoff of its own, which takes the place of the general one.
	if slices.ContainsFunc(s.indexes(), func(index core.Tree) bool { return index.Get("exclude-newer").Exists() }) {
		r.Before = time.Time{}
	}
}

func (s *settings) readPrereleases(selection *python.Selection) {
	var answer python.Answer
	for _, mode := range selection.Known(s.get("prerelease", "UV_PRERELEASE", "prerelease")) {
		answer |= prereleaseAnswer(mode.String())
	}
	selection.Set("", answer, true)
	selection.Switch(core.FromOption(s.line, "pre"), python.Yes)
	names, modes := s.perPackage("prerelease-package")
	for i, mode := range modes {
		if selection.Known(modes[i : i+1]); mode.Hole() == nil && names[i] != "" {
			selection.Set(names[i], prereleaseAnswer(mode.String()), mode.Final)
		}
	}
}

func prereleaseAnswer(mode string) python.Answer {
	switch mode {
	case "allow":
		return python.Yes
	case "disallow":
		return python.No
	default:
		return python.Unsaid
	}
}

// readBuilds reads the settings that refuse sources before those that refuse
// wheels, so that the worse counts where they disagree.
func (s *settings) readBuilds(selection *python.Selection) {
	if s.line.Has("build") {
		selection.Set("", python.Unsaid, true)
	} else {
		selection.Switch(s.get("no-build", s.outsidePip("UV_NO_BUILD"), "no-build"), python.No)
	}
	s.readList(selection, "no-build-package", s.outsidePip("UV_NO_BUILD_PACKAGE"), python.No)
	if s.pip {
		s.readList(selection, "only-binary", "", python.No)
		s.readList(selection, "no-binary", "", python.Yes)
	} else if !s.line.Has("binary") {
		selection.Switch(s.get("no-binary", "UV_NO_BINARY", "no-binary"), python.Yes)
	}
	s.readList(selection, "no-binary-package", s.outsidePip("UV_NO_BINARY_PACKAGE"), python.Yes)
}

// outsidePip returns the name of a variable that uv pip does not read.
func (s *settings) outsidePip(variable string) string {
	if s.pip {
		return ""
	}
	return variable
}

func (s *settings) readList(selection *python.Selection, name, variable string, answer python.Answer) {
	for _, list := range slices.Backward(s.stored(name)) {
		values := python.Listed(list).UncertainUnless(s.certain)
		if list.Text() == "true" { // the switch outside [pip]
			values[0].Word = trace.Text(":all:")
		}
		selection.List(values, answer)
	}
	if variable != "" {
		selection.List(python.Variable(s.Call, variable), answer)
	}
	for _, value := range python.Each(s.line, name) {
		selection.List(core.Values{value}, answer)
	}
}
