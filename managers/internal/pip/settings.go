package pip

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// settings are pip's options as one command gets them. Each option may also be a
// variable, or a key in the command's section or the global section of a file.
type settings struct {
	*core.Call
	line        *argv.Line
	section     string
	isolated    bool
	environment python.Environment
	version     func() core.Version
	files       []config // the one that takes precedence first
}

func readSettings(c *core.Call, line *argv.Line, section string, environment python.Environment) *settings {
	s := &settings{Call: c, line: line, section: section, environment: environment}
	s.isolated = c.Manager == intent.Pip && c.Spelled(line, "isolated")
	s.version = sync.OnceValue(func() core.Version { return environment.Version(c, "pip") })
	s.readFiles()
	return s
}

// get returns the values of a setting, whose first name is that of its option.
func (s *settings) get(names ...string) core.Values {
	values := core.FromOption(s.line, names[0])
	for _, layer := range s.layers(names...) {
		values = append(values, layer...)
	}
	return values
}

// layers returns what the variable, the command's section and the global one say.
func (s *settings) layers(names ...string) []core.Values {
	var variable core.Values
	for _, name := range names {
		variable = append(variable, s.variable(name)...)
	}
	layers := []core.Values{variable}
	for _, section := range [...]string{s.section, "global"} {
		var values core.Values
		for _, file := range s.files {
			for _, name := range names {
				values = append(values, file.get(section, name)...)
			}
		}
		// An empty value hides those of later files, and then counts as none.
		layers = append(layers, python.Filled(values.Possible()))
	}
	return layers
}

// variable reads "PIP_" and the option's name in any case. pip --isolated reads none.
func (s *settings) variable(option string) core.Values {
	if s.isolated {
		return nil
	}
	name := "PIP_" + strings.ToUpper(strings.ReplaceAll(option, "-", "_"))
	return python.Filled(s.Variable(name, func(written, name string) bool {
		rest, ok := strings.CutPrefix(written, "PIP_")
		return ok && core.AnyCase(strings.TrimPrefix(rest, "__"), name[len("PIP_"):])
	}))
}

// list returns the items of a setting that options add to.
func (s *settings) list(name string) core.Values {
	stored := slices.Concat(s.layers(name)...).Possible()
	return slices.Concat(python.Items(stored, strings.Fields), python.Each(s.line, name))
}

// selection reads two opposite settings, of which a later use overrules an earlier.
func (s *settings) selection(yes, no string) python.Selection {
	var selection python.Selection
	yeses, noes := s.layers(yes), s.layers(no)
	for i := range slices.Backward(yeses) {
		// Within one layer pip goes by the order of writing. The worse order counts.
		selection.List(noes[i], python.No)
		selection.List(yeses[i], python.Yes)
	}
	for _, option := range s.line.All(yes, no) {
		answer := python.No
		if option.Name == yes {
			answer = python.Yes
		}
		selection.List(core.Values{core.OptionValue(option)}, answer)
	}
	return selection
}

func (s *settings) resolver() *python.Resolver {
	r := &python.Resolver{
		Index:       s.get("index-url", "pypi-url"),
		Extra:       s.list("extra-index-url"),
		Links:       s.list("find-links"),
		NoIndex:     s.get("no-index").Surely(python.IsTrue),
		Before:      s.cutoff(),
		Prereleases: s.selection("all-releases", "only-final"),
		Builds:      s.selection("no-binary", "only-binary"),
	}
	r.Prereleases.Switch(s.get("pre"), python.Yes)
	for _, file := range s.files {
		for _, section := range [...]string{s.section, "global"} {
			r.Remember(python.Items(slices.Concat(file.get(section, "index-url"), file.get(section, "extra-index-url")), strings.Fields))
		}
	}
	return r
}

// install records what the line and its files ask for, and returns the resolver.
func (s *settings) install() *python.Resolver {
	s.UnknownArguments(s.line.Opaque...)
	r, editable := s.resolver(), python.Words(s.list("editable"))
	lists := r.Lists(s.Call)
	lists.Constrain(python.Words(s.list("constraint"))...)
	lists.Install(python.Words(s.list("requirement"))...)
	lists.Groups(s.line.Values("group")...)
	for _, script := range s.line.Values("requirements-from-script") {
		s.UnknownArguments(script)
		lists.Add(python.Requirements(python.Script(s.Call, script).Get("dependencies"))...)
	}
	if !s.line.Has("no-deps") {
		lists.Projects(slices.Concat(editable, s.line.Operands)...)
	}
	r.Want(s.Call, editable...)
	r.WantOperands(s.Call, s.line, 0)
	replaces := func(name string) bool { return s.get(name).Maybe(python.IsTrue) }
	if s.section != "install" || s.line.Has("target") || slices.ContainsFunc([]string{"upgrade", "force-reinstall", "ignore-installed"}, replaces) {
		lists.Want(python.Environment{})
	} else {
		lists.Want(s.environment)
	}
	return r
}

// cutoff trusts the option always, since a pip that lacks it refuses it.
func (s *settings) cutoff() time.Time {
	before := s.Delay(s.get("uploaded-prior-to"), delayFormat)
	if before.IsZero() || s.line.Has("uploaded-prior-to") || s.version().AtLeast(cutoffSince) {
		return before
	}
	return time.Time{}
}

// delayFormat reads PnD or a time. A date alone starts at midnight in the local zone.
func delayFormat(text string, now time.Time) *apd.Decimal {
	if date, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return core.Since(date, now)
	}
	return core.AnyOf(core.ISODuration, core.Timestamp)(text, now)
}

// readFiles follows pip: the file that PIP_CONFIG_FILE names comes first, and if it
// exists the user's own are not read. The null device turns all files off.
func (s *settings) readFiles() {
	named := python.Variable(s.Call, "PIP_CONFIG_FILE")
	isNull := func(path string) bool { return path == "/dev/null" || s.Host.Windows() && path == "nul" }
	if named.Surely(isNull) {
		return
	}
	certain := len(named.Possible()) == 1
	named = slices.DeleteFunc(named, func(value core.Value) bool { return isNull(value.String()) })
	for _, file := range s.SettingsAt(named, "", intent.User) {
		s.add(file, certain)
	}
	hidesUser := len(s.files) > 0 && certain || s.isolated
	name := fileName(s.Call)
	if dir := s.environment.Dir; dir != "" {
		s.add(s.Settings(dir+"/"+name, intent.Project), certain)
	}
	if !hidesUser {
		for _, path := range s.userFiles(name) {
			s.NoteMoved(path)
			s.add(s.Settings(path, intent.User), certain)
		}
	}
	for _, path := range append([]string{"/etc/" + name}, python.SystemFiles(s.Call, "pip/"+name)...) {
		s.add(s.Settings(path, intent.System), certain)
	}
}

func fileName(c *core.Call) string {
	if c.Host.Windows() {
		return "pip.ini"
	}
	return "pip.conf"
}

func (s *settings) userFiles(name string) []string {
	current, legacy := python.UserFile(s.Call, "pip/"+name, "APPDATA"), s.Home(".pip/"+name)
	switch {
	case s.Host.Windows():
		legacy = s.Home("pip/" + name)
	case s.Host.OS == "darwin" && !s.Exists(strings.TrimSuffix(current, "/"+name)):
		current = s.Home(".config/pip/" + name)
	}
	return []string{current, legacy}
}

func (s *settings) add(file core.File, certain bool) {
	if file.Found() {
		s.files = append(s.files, config{file, s.Call, parseConfig(s.Call, file), certain})
	}
}
