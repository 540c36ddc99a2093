package yarn

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cockroachdb/apd/v3"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// The versions of Yarn from which something holds.
const (
	berrySince        = "2.0.0"
	modeSince         = "3.0.0"
	delaySince        = "4.10.2"
	scriptsOffSince   = "4.14.0" // enableScripts is false by default
	defaultDelaySince = "4.15.0"
	defaultDelay      = "1d"
)

type settings struct {
	*command
	version   core.Version
	workspace node.Workspace
	yamls     []core.Tree // Berry's files, the nearest first
	yarnrcs   node.RCs    // those of Yarn 1
	npmrcs    node.RCs
}

func (cmd *command) settings() *settings {
	s := &settings{command: cmd, workspace: node.WorkspaceOf(cmd.Call, node.Nearest(cmd.Call, "package.json"))}
	var dirs []string
	for dir := range host.Upward(cmd.WorkDir()) {
		if dir != cmd.Host.Home() {
			dirs = append(dirs, dir)
		}
	}
	for _, name := range cmd.Variable("YARN_RC_FILENAME", core.AnyCase).Possible() {
		cmd.Unknown("the name of Yarn's settings file", name.Word)
		text, _ := name.Known()
		for _, file := range s.files(dirs, text, ".yarnrc.yml") {
			s.yamls = append(s.yamls, cmd.YAML(file))
		}
	}
	if s.version = s.versionInUse(); s.version.AtLeast(berrySince) {
		return s
	}
	files := cmd.SettingsAt(core.FromOption(&cmd.line.Line, "use-yarnrc"), "", intent.Project)
	for _, file := range append(files, s.files(dirs, "", ".yarnrc")...) {
		s.yarnrcs = append(s.yarnrcs, node.ParseRC(cmd.Call, asINI(file)))
	}
	s.npmrcs = append(node.ProjectRCs(cmd.Call, dirs...), node.UserRCs(cmd.Call, node.NPMVariable(cmd.Call, "userconfig"))...)
	return s
}

// files reads the file of that name in each directory, and then the user's.
func (s *settings) files(dirs []string, name, usual string) []core.File {
	if name == "" {
		name = usual
	}
	var files []core.File
	for _, dir := range dirs {
		files = append(files, s.Settings(s.Host.Join(dir, name), intent.Project))
	}
	files = append(files, s.UserSettings(nil, name)...)
	return slices.DeleteFunc(files, func(file core.File) bool { return !file.Found() })
}

// asINI rewrites the lines of a .yarnrc, each a key and a value, as key=value.
func asINI(file core.File) core.File {
	var b strings.Builder
	for line := range node.Lines(file.Text) {
		line = strings.TrimSpace(line)
		if i := strings.IndexFunc(line, unicode.IsSpace); i > 0 {
			value := strings.TrimSpace(line[i:])
			if quoted, _, closed := strings.Cut(strings.TrimPrefix(value, `"`), `"`); closed && value[0] == '"' {
				value = `"` + quoted + `"`
			}
			b.WriteString(strings.TrimSuffix(line[:i], ":") + "=" + value + "\n")
		}
	}
	file.Text = b.String()
	return file
}

// versionInUse follows yarnPath, to which any installed Yarn hands its command.
func (s *settings) versionInUse() core.Version {
	paths := s.inFiles("yarnPath")
	if len(paths) == 0 {
		return node.Version(s.Call)
	}
	name := strings.TrimSuffix(path.Base(paths[0].String()), path.Ext(paths[0].String()))
	if version := strings.TrimPrefix(name, "yarn-"); spec.NPM.ValidVersion(version) {
		return core.Version(version)
	}
	return node.Pinned(s.Call)
}

func (s *settings) berry() bool   { return s.version.AtLeast(berrySince) }
func (s *settings) classic() bool { return s.version.Before(berrySince) }

func (s *settings) inFiles(keys ...string) core.Values {
	var values core.Values
	for _, file := range s.yamls {
		values = append(values, node.Filled(s.Call, file.Get(keys...).Values())...)
	}
	return values
}

// get returns one of Berry's settings, given as its key and as its variable.
func (s *settings) get(key, variable string) core.Values {
	return slices.Concat(s.Variable(variable, core.AnyCase), s.inFiles(key))
}

func (s *settings) registry(scope string) core.Values {
	berry, key := s.get("npmRegistryServer", "YARN_NPM_REGISTRY_SERVER"), "registry"
	if scope != "" {
		berry, key = s.inFiles("npmScopes", scope[1:], "npmRegistryServer"), scope+":registry"
	}
	values := core.FromOption(&s.line.Line, key)
	values = append(values, berry.UncertainUnless(s.berry())...)
	if !s.berry() {
		own := s.Variable("YARN_"+strings.ToUpper(key), core.AnyCase)
		values = slices.Concat(values, own, node.NPMVariable(s.Call, key), s.yarnrcs.Values("--"+key).Uncertain(),
			s.npmrcs.Values(key).UncertainUnless(len(s.yarnrcs.Values(key)) == 0), s.yarnrcs.Values(key))
	}
	for i, value := range values {
		// Yarn's own host passes the public registry through.
		if address, err := url.Parse(value.String()); err == nil && address.Scheme == "https" && strings.HasSuffix(address.Host, ".yarnpkg.com") {
			values[i].Word = trace.Word{}
		}
	}
	return values
}

// authorize adds the token that the user's own .yarnrc.yml has for a registry.
func (s *settings) authorize(registry *intent.Registry) {
	for _, file := range s.yamls {
		if file.File.Level != intent.User || registry.URL == "" {
			continue
		}
		owners := []core.Tree{file}
		for _, scope := range file.Get("npmScopes").Keys() {
			owners = append(owners, file.Get("npmScopes", scope))
		}
		owners = slices.DeleteFunc(owners, func(owner core.Tree) bool {
			return !core.SameURL(owner.Get("npmRegistryServer").Text(), registry.URL)
		})
		for _, address := range file.Get("npmRegistries").Keys() {
			if core.SameURL(address, registry.URL) || core.SameURL("https:"+address, registry.URL) {
				owners = append(owners, file.Get("npmRegistries", address))
			}
		}
		for _, owner := range owners {
			registry.Vouched = true
			if token, _ := node.Fill(s.Call, owner.Get("npmAuthToken").Text(), intent.User).Known(); token != "" {
				registry.Authorization = intent.NewSecret("Bearer " + token)
			}
		}
	}
}

func (s *settings) fetch() *node.Fetch {
	exempt := s.Variable("YARN_NPM_PREAPPROVED_PACKAGES", core.AnyCase)
	for _, file := range s.yamls {
		exempt = append(exempt, node.Listed(file.Get("npmPreapprovedPackages"))...)
	}
	return &node.Fetch{
		Call:         s.Call,
		Registry:     s.registry,
		Authorize:    s.authorize,
		Highest:      s.berry(),
		MaybeHighest: !s.version.Known(),
		Before:       s.cutoff(),
		Exempt:       node.Names(s.Call, intent.Exemption, exempt),
		Scripts:      s.scripts(),
		Parse:        spec.ParseYarn,
	}
}

func (s *settings) project() node.Project {
	project := node.Project{
		Workspace: s.workspace, Catalogs: s.yamls, LinksMembers: true, NoPeers: true,
		Overrides: []core.Tree{s.workspace.Root.Manifest.Get("resolutions")},
		Latest:    s.line.Has("latest") || s.Verb == "up" && !s.line.Has("recursive"),
	}
	if s.ReadsProject() {
		project.Targets = s.selected()
	}
	if !s.line.Has("no-lockfile") {
		project.Lockfiles = []string{"yarn.lock"}
	}
	return project
}

func (s *settings) cutoff() time.Time {
	values := s.get("npmMinimalAgeGate", "YARN_NPM_MINIMAL_AGE_GATE")
	if s.version.AtLeast(defaultDelaySince) {
		values = append(values, core.Value{Word: trace.Text(defaultDelay), Final: true})
	}
	cutoff := s.Delay(values, duration)
	lifted := core.FromOption(&s.line.Line, "no-time-gate")
	s.OverrideIf(intent.Delay, lifted, node.NotFalse)
	if !s.version.AtLeast(delaySince) || len(lifted) > 0 {
		return time.Time{}
	}
	return cutoff
}

// duration reads a number of minutes, or a number with a unit as in "3d".
func duration(text string, _ time.Time) *apd.Decimal {
	number := strings.TrimRight(text, "smhdw")
	units := map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "": time.Minute, "m": time.Minute,
		"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour,
	}
	unit, ok := units[text[len(number):]]
	if !ok {
		return nil
	}
	return core.Times(number, unit)
}

func (s *settings) scripts() func(spec.Spec) intent.Scripts {
	enabled := s.get("enableScripts", "YARN_ENABLE_SCRIPTS")
	s.OverrideIf(intent.ScriptsOn, enabled, node.NotFalse)
	ignore := slices.Concat(s.Variable("YARN_IGNORE_SCRIPTS", core.AnyCase), s.yarnrcs.Values("ignore-scripts"))
	s.OverrideIf(intent.ScriptsOn, ignore, node.NotTrue)

	// Each Yarn refuses the other's option, or takes its value for a package.
	mode, _ := s.line.Value("mode")
	byOption := s.line.Has("ignore-scripts") || !s.classic() && (mode.Is("skip-build") || mode.Is("update-lockfile"))
	byDefault := s.version.AtLeast(scriptsOffSince) && !enabled.Maybe(node.NotFalse)
	bySetting := s.berry() && (enabled.Surely(node.IsFalse) || byDefault) || s.classic() && ignore.Surely(node.IsTrue)
	inProject := !s.Global && s.Op != intent.Exec && s.Op != intent.Create
	return func(p spec.Spec) intent.Scripts {
		meta := s.workspace.Root.Manifest.Get("dependenciesMeta")
		built := slices.DeleteFunc(meta.Keys(), func(key string) bool { return meta.Get(key, "built").Text() != "true" })
		approval, listed := node.Approval(built, p)
		if approval == intent.ScriptsApproved && inProject {
			return approval
		}
		refused := s.berry() && inProject && meta.Get(p.Name, "built").Text() == "false"
		return node.ScriptsOffIf(!s.Global && (byOption || (bySetting || refused) && !listed)) // yarn global runs them all
	}
}

func (s *settings) advise() {
	if s.version.AtLeast(delaySince) {
		s.Advice.Cutoff = core.Remedy("YARN_NPM_MINIMAL_AGE_GATE=", s.line.All("no-time-gate")...)
		s.Advice.Cutoff.Variable, s.Advice.CutoffUnit = true, intent.Minutes
	}
	downloads := s.Op == intent.Exec || s.Op == intent.Create
	switch {
	case downloads && s.berry():
		s.Advice.ScriptsOff = intent.Remedy{Text: "YARN_ENABLE_SCRIPTS=false", Variable: true}
	case downloads, s.Global:
	case s.version.AtLeast(modeSince), !s.version.Known() && len(s.yamls) > 0:
		s.Advice.ScriptsOff = core.Remedy("--mode=skip-build", s.line.All("mode")...)
	case !s.berry():
		s.Advice.ScriptsOff = core.Remedy("--ignore-scripts")
	}
}
