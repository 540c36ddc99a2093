package poetry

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

// settings are Poetry's variables and files as one command gets them.
type settings struct {
	*core.Call
	manifest core.Tree
	project  core.Tree        // [tool.poetry]
	files    []core.Tree      // the one that takes precedence first
	delayed  *python.Resolver // the one for which the delay was read
}

func userFile(c *core.Call) string { return python.UserFile(c, "pypoetry/config.toml", "APPDATA") }

func readSettings(c *core.Call) *settings {
	s := &settings{Call: c}
	if !c.Global {
		if manifest, dir := python.Pyproject(c); dir != "" {
			s.manifest, s.project = manifest, manifest.Get("tool", "poetry")
			s.files = append(s.files, c.TOML(c.Settings(c.Host.Join(dir, "poetry.toml"), intent.Project)))
		}
	}
	paths := python.Variable(c, "POETRY_CONFIG_DIR")
	for i := range paths {
		paths[i].Word = trace.Concat(paths[i].Word, trace.Text("/config.toml"))
	}
	user := userFile(c)
	c.NoteMoved(user)
	for _, file := range c.SettingsAt(paths, user, intent.User) {
		s.files = append(s.files, c.TOML(file))
	}
	return s
}

// get returns the values of a setting. A list has commas between its items.
func (s *settings) get(table, key string) core.Values {
	values := s.Variable("POETRY_"+strings.ToUpper(strings.ReplaceAll(table+"_"+key, "-", "_")), core.Exact)
	for _, file := range s.files {
		values = append(values, python.Listed(file.Get(table, key))...)
	}
	return values
}

func (s *settings) resolver(line *argv.Line) *python.Resolver {
	r := &python.Resolver{}
	if name, ok := line.Value("source"); ok {
		r.Index = s.source(name, core.FromOption(line, "source")[0].Setting)
	} else {
		s.readSources(r)
		s.readPins(r)
	}
	r.Prereleases.Switch(core.FromOption(line, "allow-prereleases"), python.Yes)
	r.Builds.List(s.get("installer", "only-binary"), python.No)
	r.Builds.List(forAll(s.get("installer", "no-binary")), python.Yes)
	if s.delayed == nil {
		s.delayed = r
		s.readDelay(r)
	}
	r.Before, r.BeforeFor = s.delayed.Before, s.delayed.BeforeFor
	return r
}

// forAll reads "true" as ":all:", as Poetry does.
func forAll(values core.Values) core.Values {
	for i := range values {
		if python.IsTrue(values[i].String()) {
			values[i].Word = trace.Text(":all:")
		}
	}
	return values
}

func (s *settings) readDelay(r *python.Resolver) {
	delay := s.get("solver", "min-release-age")
	if before := s.Delay(delay, core.Count(24*time.Hour)); python.Installed(s.Call).AtLeast(delaySince) {
		r.Before = before
		s.Advice.Cutoff = intent.Remedy{Text: "POETRY_SOLVER_MIN_RELEASE_AGE=", Variable: true}
		s.Advice.CutoffUnit = intent.Days
	}
	for _, value := range python.Filled(s.get("solver", "min-release-age-exclude").Possible()) {
		names, _ := value.Known()
		r.Exempt(s.Call, value, python.Fields(names)...)
	}
	for _, value := range python.Filled(s.get("solver", "min-release-age-exclude-source").Possible()) {
		r.Exempt(s.Call, value)
		s.Advice.Cutoff = intent.Remedy{}
	}
}

// readSources follows Poetry: a primary source turns the public index off, unless
// that is listed too. The keys default and secondary are those of Poetry 1.
func (s *settings) readSources(r *python.Resolver) {
	for _, source := range s.project.Get("source").Items() {
		switch priority := strings.ToLower(source.Get("priority").Text()); {
		case priority == "explicit":
		case priority == "supplemental" || priority == "secondary" || source.Get("secondary").Text() == "true" || r.Index != nil:
			r.Extra = append(r.Extra, addressOf(source)...)
		default:
			r.Index = addressOf(source)
		}
	}
}

// addressOf gives the source called PyPI, which has no address, the default.
func addressOf(source core.Tree) core.Values {
	if address := source.Get("url"); address.Exists() {
		return address.Values()
	}
	return core.Values{{Final: true}}
}

// source returns the address of the source that a setting names.
func (s *settings) source(name trace.Word, by intent.Setting) core.Values {
	text, _ := name.Known()
	sources := s.project.Get("source").Items()
	if i := slices.IndexFunc(sources, func(source core.Tree) bool { return strings.EqualFold(source.Get("name").Text(), text) }); i >= 0 {
		return addressOf(sources[i])
	}
	if strings.EqualFold(text, "pypi") {
		return nil
	}
	return core.Values{{Word: trace.Unknown(trace.Hole{Cause: "a source that the project does not list"}), Setting: by, Final: true}}
}

// tables returns the tables of dependencies under [tool.poetry].
func (s *settings) tables() []core.Tree {
	tables := []core.Tree{s.project.Get("dependencies"), s.project.Get("dev-dependencies")}
	for _, group := range s.project.Get("group").Keys() {
		tables = append(tables, s.project.Get("group", group, "dependencies"))
	}
	return tables
}

// dependencies returns those of every group, since Poetry locks them all. Where
// both [project] and [tool.poetry] list one, both narrow it.
func (s *settings) dependencies(r *python.Resolver) []python.Requirement {
	all := slices.Concat(python.Declared(s.manifest, python.Any), python.Groups(s.manifest.Get("dependency-groups"), python.Any))
	r.Constrain(all...)
	for _, table := range s.tables() {
		for _, name := range slices.DeleteFunc(table.Keys(), func(name string) bool { return name == "python" }) {
			entries := table.Get(name).Items() // one for each kind of environment
			if len(entries) == 0 {
				entries = []core.Tree{table.Get(name)}
				r.Constrain(python.Entry(name, entries[0]))
			}
			for _, entry := range entries {
				all = append(all, python.Entry(name, entry))
				if location := python.LocationOf(entry); location != "" && len(entries) == 1 {
					r.Locate(name, location)
				}
				if entry.Get("allow-prereleases").Text() == "true" {
					r.Prereleases.Set(name, python.Yes, true)
				}
			}
		}
	}
	return all
}

func (s *settings) readPins(r *python.Resolver) {
	for _, table := range s.tables() {
		for _, name := range table.Keys() {
			var indexes core.Values
			for _, constraint := range append(table.Get(name).Items(), table.Get(name)) {
				for _, source := range constraint.Get("source").Values() {
					indexes = append(indexes.Uncertain(), s.source(source.Word, source.Setting)...)
				}
			}
			if len(indexes) > 0 {
				r.Pin(name, indexes)
			}
		}
	}
}
