package node

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// A Fetch says how one command gets its packages.
type Fetch struct {
	Call *core.Call
	// Registry returns the setting for a scope such as "@acme", or for "" the one
	// for all other packages.
	Registry func(scope string) core.Values
	// Authorize adds credentials from the manager's own files. It may be nil.
	Authorize func(*intent.Registry)
	// Tags are the dist-tags that may be preferred.
	Tags core.Values
	// Highest says whether a range gives its highest version, whatever the tags say.
	// MaybeHighest is for a manager of which that is not known.
	Highest, MaybeHighest bool
	// Before is the manager's sure cutoff, and Exempt the patterns that it spares.
	Before time.Time
	Exempt []string
	// Scripts says what becomes of the install scripts of a package.
	Scripts func(spec.Spec) intent.Scripts
	// Parse reads an argument. If it is nil, arguments are npm's.
	Parse func(string) spec.Spec

	account    *account
	registries map[string]places
}

type places struct {
	registry intent.Registry
	others   []intent.Registry
}

// A Want is a package that a command names.
type Want struct {
	Word trace.Word
	// Spec is what the word stands for, if that is not its own text.
	Spec         string
	MayBeMissing bool
}

// Wants returns a Want for each word.
func Wants(words ...trace.Word) []Want {
	wants := make([]Want, len(words))
	for i, word := range words {
		wants[i].Word = word
	}
	return wants
}

// Add records packages. A word with a hole is recorded as unknown.
func (f *Fetch) Add(wants ...Want) {
	for _, want := range wants {
		written, known := want.Word.Known()
		if !known {
			f.Call.UnknownArguments(want.Word)
		} else if written != "" {
			f.Call.Packages = append(f.Call.Packages, f.variants(want, written)...)
		}
	}
}

// variants returns a package once for each way in which its version may be chosen.
func (f *Fetch) variants(want Want, written string) (all []intent.Package) {
	p := intent.Package{Spec: written, Span: want.Word.Span, MayBeMissing: want.MayBeMissing}
	if want.Spec != "" {
		p.Spec = want.Spec
	}
	parsed := spec.ParseNPM(p.Spec)
	if f.Parse != nil {
		p.Spec, parsed = plain(p.Spec, f.Parse(p.Spec), parsed)
	}
	if p.Spec != written {
		p.Written = written
	}
	p.Scripts = f.Scripts(parsed)
	if parsed.Kind != spec.Registry {
		return []intent.Package{p}
	}
	found := f.placesOf(parsed)
	p.Registry, p.Extra = found.registry, found.others
	_, exact := parsed.Exact()
	ranged := parsed.Range != "" && !exact
	p.Choice.Highest = ranged && f.Highest
	for _, p.Choice.Tag = range f.tagsOf(parsed) {
		p.Choice.TagSetting, p.Choice.Before = f.tagSetting(p.Choice.Tag), f.cutoff(parsed.Name, cmp.Or(parsed.Tag, p.Choice.Tag))
		all = append(all, p)
	}
	if p.Choice.Highest = true; ranged && f.MaybeHighest {
		all = append(all, p)
	}
	return all
}

// cutoff returns the one that holds for a package. Only npm and Deno step back from
// a young version that a tag such as next names.
func (f *Fetch) cutoff(name, tag string) time.Time {
	stepsBack := f.Call.Manager == intent.NPM || f.Call.Manager == intent.Deno
	if Matches(f.Exempt, name) || tag != "" && tag != "latest" && !stepsBack {
		return time.Time{}
	}
	return f.Before
}

// plain spells a spec of another manager so that npm's rules read it the same.
func plain(text string, own, asNPM spec.Spec) (string, spec.Spec) {
	same := own.Kind == asNPM.Kind && own.Package() == asNPM.Package() && own.Range == asNPM.Range && own.Tag == asNPM.Tag
	if same || own.Kind != spec.Registry {
		return text, asNPM
	}
	return strings.TrimSuffix(own.Package().String()+"@"+own.Range+own.Tag, "@"), own
}

// tagsOf returns the dist-tags that may decide the version, with "" for latest.
func (f *Fetch) tagsOf(parsed spec.Spec) []string {
	if _, exact := parsed.Exact(); exact || parsed.Tag != "" || parsed.Ecosystem != spec.NPM {
		return []string{""}
	}
	var tags []string
	for _, value := range f.Tags.Possible() {
		f.Call.Unknown("the dist-tag in "+value.Setting.String(), value.Word)
		tag, _ := value.Known()
		if tag == "latest" {
			tag = ""
		}
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (f *Fetch) tagSetting(tag string) intent.Setting {
	if i := slices.IndexFunc(f.Tags, func(value core.Value) bool { return value.Is(tag) }); i >= 0 && tag != "" {
		return f.Tags[i].Setting
	}
	return intent.Setting{}
}

func (f *Fetch) placesOf(parsed spec.Spec) places {
	scope := ""
	if parsed.Ecosystem == spec.JSR {
		scope = "@jsr"
	} else if strings.HasPrefix(parsed.Name, "@") {
		scope, _, _ = strings.Cut(parsed.Name, "/")
	}
	if found, ok := f.registries[scope]; ok {
		return found
	}
	var found places
	if parsed.Ecosystem == spec.JSR {
		// JSR's packages are vouched for by JSR alone, so no account counts.
		found.registry, found.others = core.Registries(slices.DeleteFunc(f.Registry(scope), isJSR))
		found.registry.Vouched, found.registry.Authorization = false, intent.Secret{}
	} else {
		found = f.resolve(scope)
	}
	if f.registries == nil {
		f.registries = map[string]places{}
	}
	f.registries[scope] = found
	return found
}

func isJSR(value core.Value) bool {
	text, _ := value.Known()
	return core.SameURL(text, "https://npm.jsr.io") || core.SameURL(text, "https://jsr.io")
}

func (f *Fetch) resolve(scope string) places {
	var scoped core.Values
	if scope != "" {
		scoped = f.Registry(scope)
	}
	if f.account == nil {
		read := readAccount(f.Call)
		f.account = &read
	}
	var all []intent.Registry
	for i, value := range slices.Concat(scoped, f.Registry("")).Possible() {
		registry := core.Registry(value)
		if i < len(scoped) {
			registry.Scope = scope
		}
		if f.account.vouch(&registry); f.Authorize != nil {
			f.Authorize(&registry)
		}
		all = append(all, registry)
	}
	// Of a value that the manager may not read and the default below it, a file's
	// value is the likely one, and a variable's is the one to be told of.
	main := len(all) - 1
	if main > 0 && all[main].Setting.Level == intent.Default && all[main-1].Setting.Level < intent.Line {
		all, main = all[:main], main-1
	}
	registry := all[main]
	if scope != "" && registry.Setting.Level == intent.Default && f.Call.NPMRegistry != nil && len(f.account.rc.entries) > 0 {
		registry.Authorization = f.account.credentials(f.Call.NPMRegistry(), true)
	}
	others := slices.DeleteFunc(all[:main], func(other intent.Registry) bool { return core.SameURL(other.URL, registry.URL) })
	return places{registry, slices.Clip(others)}
}

// Matches reports whether one of a manager's patterns may cover a package. A
// version after the name is left out of account.
func Matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = NameOf(pattern)
		if strings.ContainsAny(pattern, "{(!") {
			return true // a form that is not followed
		}
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " "))
		return matched
	})
}

// NameOf returns a spec or a pattern without its prefix and its version.
func NameOf(text string) string {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "npm:"), "jsr:")
	if i := strings.IndexByte(text[min(1, len(text)):], '@'); i >= 0 {
		return text[:i+1]
	}
	return text
}

// Names returns the entries of a list of packages, and records those of options and
// variables as overrides. An unknown entry may be any package, and gives "*".
func Names(c *core.Call, kind intent.OverrideKind, values core.Values) []string {
	var all []string
	for _, value := range values {
		text, known := value.Known()
		names := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
		if value.Overrides() && (!known || len(names) > 0) {
			c.Override(intent.Override{Kind: kind, Setting: value.Setting, Names: names, Unknown: !known})
		}
		if all = append(all, names...); !known {
			all = append(all, "*")
		}
	}
	const most = 256 // each is tried on every package
	if len(all) > most {
		return []string{"*"}
	}
	return all
}

// Listed returns the items of a list in a file as values.
func Listed(list core.Tree) core.Values {
	var values core.Values
	for _, text := range list.Texts() {
		values = append(values, list.File.Value(list.Key, trace.Text(text)))
	}
	return values
}

// Approval says what a project's list of approved install scripts means for a
// package. An entry for other versions only, or a pattern, approves nothing for
// sure but may let the script run. The second result is false if none bears on it.
func Approval(approved []string, parsed spec.Spec) (intent.Scripts, bool) {
	version, exact := parsed.Exact()
	for _, entry := range approved {
		if name := NameOf(entry); name == parsed.Name && parsed.Kind == spec.Registry &&
			(strings.HasSuffix(entry, name) || exact && strings.HasSuffix(entry, name+"@"+version)) {
			return intent.ScriptsApproved, true
		}
	}
	return intent.ScriptsRun, Matches(approved, parsed.Name)
}

// Allowed returns the keys of a table whose values are true.
func Allowed(table core.Tree) []string {
	return slices.DeleteFunc(table.Keys(), func(key string) bool { return table.Get(key).Text() != "true" })
}

// ScriptsOffIf returns ScriptsOff if the condition holds, and otherwise ScriptsRun.
func ScriptsOffIf(off bool) intent.Scripts {
	if off {
		return intent.ScriptsOff
	}
	return intent.ScriptsRun
}
