package composer

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// settings decide where Composer finds a package and which version it takes.
type settings struct {
	*command
	user    core.Tree // config.json
	version func() core.Version
	before  time.Time
}

func (cmd *command) settings() *settings {
	s := &settings{command: cmd, version: sync.OnceValue(cmd.installed)}
	if home := cmd.home(); home != "" {
		cmd.NoteMoved(home + "/config.json")
		cmd.NoteMoved(cmd.Home(".composer/config.json"))
		s.user = cmd.JSON(cmd.Settings(home+"/config.json", intent.User))
	}
	s.before = s.cutoff(cmd.protections())
	return s
}

func (s *settings) want(requirements ...requirement) {
	for _, r := range requirements {
		p := intent.Package{Spec: "composer:" + r.name, Span: r.word.Span, File: r.file, MayBeMissing: r.mayBeValue, Scripts: s.plugins(r.name)}
		if p.InGroup = r.dev; r.constraint != "" {
			p.Spec += ":" + r.constraint
		}
		p.Registry, p.Extra = s.repositories()
		for _, choice := range s.choices(r) {
			p.Choice = choice
			s.Packages = append(s.Packages, p)
		}
	}
}

// choices returns each way in which a version may be chosen.
func (s *settings) choices(r requirement) []intent.Choice {
	isOn := func(option, variable string) bool {
		return s.line.Has(option) || s.Variable(variable, core.Exact).Surely(isTrue)
	}
	plain := intent.Choice{
		PreferStable: isOn("prefer-stable", "COMPOSER_PREFER_STABLE") && s.Op != intent.Create,
		// A new project, and a constraint that is only written down, start from the highest version.
		Lowest: isOn("prefer-lowest", "COMPOSER_PREFER_LOWEST") && s.Op != intent.Create && !s.line.Has("no-update"),
	}
	if !s.ignored(r.name) {
		plain.Before = s.before
	}
	own := plain
	own.Stability = s.manifest.Get("minimum-stability").Text()
	own.PreferStable = own.PreferStable || s.manifest.Get("prefer-stable").Text() == "true"
	if stability, ok := s.line.Value("stability"); ok {
		s.UnknownArguments(stability)
		own.Stability, _ = stability.Known()
	}
	if strings.EqualFold(own.Stability, "stable") {
		own.Stability = ""
	}
	if s.above && s.Op != intent.Create && own != plain {
		return []intent.Choice{own, plain}
	}
	return []intent.Choice{own}
}

// otherManifest returns the values of COMPOSER that name another file.
func (cmd *command) otherManifest() core.Values {
	if cmd.inHome {
		return nil
	}
	return slices.DeleteFunc(cmd.Variable("COMPOSER", core.Exact), func(value core.Value) bool {
		return value.Is("") || value.Is("composer.json") || value.Is("./composer.json")
	})
}

// repositories returns the places that Composer searches, in its order. Packagist
// comes last, unless it is turned off or given another address.
func (s *settings) repositories() (first intent.Registry, others []intent.Registry) {
	var places core.Values
	for _, value := range slices.Concat(s.otherManifest(), s.Variable("COMPOSER_HOME", core.Exact)) {
		if !value.Is("") && (value.Setting.Level == intent.Line || value.Setting.Name != "COMPOSER_HOME") {
			value.Word = trace.Unknown(trace.Hole{Cause: "settings that are not read"})
			places = append(places, value)
		}
	}
	for _, option := range s.line.All("repository") {
		places = append(places, core.OptionValue(option))
	}
	own, ownOff := listed(s.manifest)
	users, usersOff := listed(s.user)
	places = slices.Concat(places, own, users)
	if !ownOff && !usersOff && !s.line.Has("repository") {
		places = append(places, core.Value{})
	}
	var registries []intent.Registry
	for _, place := range places {
		registry := core.Registry(place)
		registry.Vouched, registry.Authorization = false, intent.Secret{} // it may be git, a path or anything else
		registries = append(registries, registry)
	}
	if len(registries) == 1 {
		return registries[0], nil
	}
	return registries[0], registries[1:]
}

// listed returns the repositories of a file, which has a list or a table of them.
// One without an address is unknown, and so is Packagist turned off with no other.
func listed(file core.Tree) (places core.Values, packagistOff bool) {
	table := file.Get("repositories")
	unknown := table.File.Value(table.Key, trace.Unknown(trace.Hole{Cause: "a repository without an address"}))
	isPackagist := func(name string) bool { return name == "packagist" || name == "packagist.org" }
	repositories := table.Items()
	for _, name := range table.Keys() {
		packagistOff = packagistOff || isPackagist(name)
		if table.Get(name).Text() != "false" {
			repositories = append(repositories, table.Get(name))
		}
	}
	for _, repository := range repositories {
		keys := repository.Keys()
		switch address := repository.Get("url"); {
		case len(keys) == 1 && repository.Get(keys[0]).Text() == "false":
			packagistOff = packagistOff || isPackagist(keys[0])
		case address.Text() == "":
			places = append(places, unknown)
		default:
			places = append(places, table.File.Value(table.Key, trace.Text(address.Text())))
			packagistOff = packagistOff || isPackagist(repository.Get("name").Text())
		}
	}
	if packagistOff && len(places) == 0 {
		places = append(places, unknown)
	}
	return places, packagistOff
}

// plugins says whether a package would run if it is a plugin. Since 2.2, Composer
// runs none that allow-plugins does not approve.
func (s *settings) plugins(name string) intent.Scripts {
	if s.line.Has("no-plugins") {
		return intent.ScriptsOff
	}
	allowed, refused := rule(s.manifest.Get("config", "allow-plugins"), name)
	byUser, _ := rule(s.user.Get("config", "allow-plugins"), name)
	switch {
	case allowed && !refused && s.approves():
		return intent.ScriptsApproved
	case allowed || byUser || s.Op == intent.Create || len(s.otherManifest()) > 0 || !s.version().AtLeast(pluginsSince):
		return intent.ScriptsRun
	default:
		return intent.ScriptsOff
	}
}

// approves reports whether the manifest's allow-plugins is a list of packages that
// was there before the line, and is sure to be read.
func (s *settings) approves() bool {
	list := s.manifest.Get("config", "allow-plugins")
	before, err := s.Host.Files.ReadText(list.File.Path, core.MaxFile)
	return err == nil && before == list.File.Text && !s.above && len(list.Keys()) > 0
}

// rule returns what the entries of allow-plugins that match a name say.
func rule(list core.Tree, name string) (allowed, refused bool) {
	allowed = list.Text() == "true"
	for _, pattern := range list.Keys() {
		if matches(pattern, name) {
			says := list.Get(pattern).Text() == "true"
			allowed, refused = allowed || says, refused || !says
		}
	}
	return allowed, refused
}

// matches lets a "*" cross the slash, as Composer does.
func matches(pattern, name string) bool {
	flat := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "/", " ")) }
	ok, _ := path.Match(flat(pattern), flat(name))
	return ok
}

// maxProgram is the size of the largest composer.phar that is searched.
const maxProgram = 16 << 20

// installed finds the version in the source of Composer's main class, which is
// inside the phar, in a checkout or where Linux distributions put it.
func (cmd *command) installed() core.Version {
	program := cmd.Executable()
	if code := cmd.Command.Code; code != nil && !cmd.Command.Container {
		dir, _ := cmd.Command.Dir.Known()
		script, _ := code.Text.Known()
		program, _ = cmd.Files().RealPath(cmd.Host.Join(dir, script))
	}
	if program == "" {
		return ""
	}
	bin := host.Parent(program)
	sources := []string{program, cmd.Host.Join(bin, "../src/Composer/Composer.php"), cmd.Host.Join(bin, "../share/php/Composer/Composer.php")}
	if cmd.Host.Windows() {
		sources = append(sources, cmd.Host.Join(bin, "composer.phar"))
	}
	for _, source := range sources {
		text, _ := cmd.Files().ReadText(source, maxProgram)
		// A comment with examples of the same constants stands before them.
		if end := strings.LastIndex(text, "const BRANCH_ALIAS_VERSION"); end >= 0 {
			before := text[:end]
			_, version, _ := strings.Cut(before[max(0, strings.LastIndex(before, "const VERSION")):], "'")
			version, _, _ = strings.Cut(version, "'")
			return core.Version(version)
		}
	}
	return ""
}
