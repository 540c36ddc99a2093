package pdm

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

// settings are PDM's variables and files as one command gets them.
type settings struct {
	*core.Call
	line     *argv.Line
	manifest core.Tree
	project  core.Tree   // [tool.pdm]
	files    []core.Tree // the one that takes precedence first
}

func userFile(c *core.Call) string {
	if c.Host.Windows() {
		return python.UserFile(c, "pdm/pdm/config.toml", "LOCALAPPDATA")
	}
	return python.UserFile(c, "pdm/config.toml", "LOCALAPPDATA")
}

func readSettings(c *core.Call, line *argv.Line) *settings {
	s := &settings{Call: c, line: line}
	user := userFile(c)
	c.NoteMoved(user)
	manifest, dir := python.Pyproject(c)
	if c.Global && !line.Has("project") {
		dir = c.Host.Join(user, "../global-project")
		manifest = c.TOML(c.Manifest(dir + "/pyproject.toml"))
	}
	s.manifest, s.project = manifest, manifest.Get("tool", "pdm")
	var files []core.File
	if dir != "" {
		files = append(files, c.Settings(c.Host.Join(dir, "pdm.toml"), intent.Project), c.Settings(c.Host.Join(dir, ".pdm.toml"), intent.Project))
	}
	named := slices.Concat(core.FromOption(line, "config"), python.Variable(c, "PDM_CONFIG_FILE"))
	files = append(files, c.SettingsAt(named, user, intent.User)...)
	for _, path := range python.SystemFiles(c, "pdm/config.toml") {
		files = append(files, c.Settings(path, intent.System))
	}
	for _, file := range files {
		s.files = append(s.files, c.TOML(file))
	}
	return s
}

func (s *settings) resolver() *python.Resolver {
	r := &python.Resolver{Unconstrained: s.line.Has("unconstrained")}
	s.readSources(r)
	resolution := s.project.Get("resolution")
	switch option, ok := s.line.Last("pre", "stable"); {
	case !ok:
		r.Prereleases.Switch(resolution.Get("allow-prereleases").Values(), python.Yes)
	case option.Name == "pre":
		r.Prereleases.Set("", python.Yes, true)
	default:
		r.Prereleases.Set("", python.No, true)
	}
	r.Builds.List(slices.Concat(python.Variable(s.Call, "PDM_ONLY_BINARY"), python.Listed(resolution.Get("only-binary"))), python.No)
	r.Builds.List(slices.Concat(python.Variable(s.Call, "PDM_NO_BINARY"), python.Listed(resolution.Get("no-binary"))), python.Yes)

	delay := slices.Concat(core.FromOption(s.line, "exclude-newer"), resolution.Get("exclude-newer").Values())
	for _, file := range s.files {
		delay = append(delay, file.Get("strategy", "exclude-newer").Values().UncertainUnless(python.Installed(s.Call).AtLeast(userDelaySince))...)
	}
	before := s.Delay(delay, core.AnyOf(core.Timestamp, core.Duration))
	if !before.IsZero() && (s.line.Has("exclude-newer") || python.Installed(s.Call).AtLeast(delaySince)) {
		r.Before = before
	}
	for _, name := range resolution.Get("exclude-newer-override").Keys() {
		r.Except(name, time.Time{})
	}
	for _, name := range resolution.Get("overrides").Keys() {
		r.Replace(python.Entry(name, resolution.Get("overrides", name)))
	}
	r.Lists(s.Call).Replace(s.line.Values("override")...)
	return r
}

// useProject covers the groups that PDM locks unasked, and the extras that are named.
// A removal locks them all.
func (s *settings) useProject(r *python.Resolver) {
	if !s.ReadsProject() || !s.manifest.File.Found() {
		return
	}
	groups := python.Words(python.Items(python.Each(s.line, "group"), python.Fields))
	dependencies := python.Declared(s.manifest, func(extra string) bool {
		named := func(group trace.Word) bool { return group.Is(":all") || python.Name(group.String()) == extra }
		return s.Op == intent.Remove || slices.ContainsFunc(groups, named)
	})
	lock := s.lock()
	lock.Sticky = true
	// The first lockfile that pdm add writes has only the group that is added to.
	if !s.line.Has("prod") && (s.Op != intent.Add || lock.File != "" || s.line.Has("dev", "group")) {
		dependencies = slices.Concat(dependencies,
			python.Groups(s.manifest.Get("dependency-groups"), python.Any), python.Groups(s.project.Get("dev-dependencies"), python.Any))
	}
	r.Unconstrained = r.Unconstrained && s.Op == intent.Update
	r.Constrain(dependencies...)
	r.WantProject(s.Call, dependencies, lock)
}

func (s *settings) lock() core.FlatLock {
	path := s.Host.Join(s.manifest.File.Path, "../pdm.lock")
	if standard := s.Host.Join(path, "../pylock.toml"); !s.Exists(path) {
		path = standard
	}
	if named := slices.Concat(core.FromOption(s.line, "lockfile"), python.Variable(s.Call, "PDM_LOCKFILE")); len(named) > 0 {
		s.UnknownArguments(named[0].Word)
		path = s.Resolve(named[0].Word).String()
	}
	if strings.Contains(path[strings.LastIndexByte(path, '/')+1:], "pylock") {
		return python.ReadLock(s.Call, path, python.StandardLock)
	}
	return python.ReadLock(s.Call, path, python.PDMLock)
}

// readSources follows PDM: the source called pypi takes the place of the public
// index, and every other one, also in a file of settings, is searched as well.
func (s *settings) readSources(r *python.Resolver) {
	for _, source := range s.project.Get("source").Items() {
		switch address := python.Interpolated(source.Get("url")); {
		case source.Get("type").Text() == "find_links":
			r.Links = append(r.Links, address...)
		case source.Get("name").Text() == "pypi":
			r.Index = address
		default:
			r.Extra = append(r.Extra, address...)
		}
	}
	var stored core.Values
	for _, file := range s.files {
		sources := file.Get("pypi")
		r.Index = append(r.Index, python.Interpolated(sources.Get("pypi", "url"))...)
		stored = slices.Concat(stored, python.Interpolated(sources.Get("url")), python.Interpolated(file.Get("pypi.url")))
		for _, name := range sources.Keys() {
			if name != "pypi" {
				r.Extra = append(r.Extra, python.Interpolated(sources.Get(name, "url"))...)
			}
		}
		if file.File.Level == intent.User {
			remember(r, sources)
		}
	}
	r.Index = slices.Concat(r.Index, python.Variable(s.Call, "PDM_PYPI_URL"), stored)
}

// remember notes the index in the user's own settings, with its credentials.
func remember(r *python.Resolver, source core.Tree) {
	for _, address := range python.Interpolated(source.Get("url")) {
		own := core.Registry(address)
		if user := source.Get("username").Text(); user != "" {
			own.Authorization = core.Basic(user, source.Get("password").Text())
		}
		r.Own = append(r.Own, own)
	}
}
