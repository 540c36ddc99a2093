// Package spec reads the words that name a package to a package manager, and
// knows each ecosystem's rules for names, versions and ranges. It does no I/O.
//
// The parsers never fail: what they cannot read is a [Spec] of kind [Invalid]
// that says why, because a caller has to report on every word either way.
package spec

import "strings"

// An Ecosystem is a family of registries that share names and version rules.
type Ecosystem string

// The ecosystems. Each but npm's is also the prefix of its names in a policy.
const (
	NPM      Ecosystem = "npm"
	JSR      Ecosystem = "jsr"
	PyPI     Ecosystem = "pypi"
	Composer Ecosystem = "composer"
)

// A Kind says where a package comes from.
type Kind string

// The kinds of spec.
const (
	Registry      Kind = "registry"      // lodash@^4
	Git           Kind = "git"           // github:user/repo
	RemoteTarball Kind = "remoteTarball" // https://example.com/a.tgz
	File          Kind = "file"          // ./a.tgz
	Directory     Kind = "directory"     // ../lib
	Workspace     Kind = "workspace"     // lib@workspace:*
	Other         Kind = "other"         // lib@catalog:, hg+https://…, ext-json
	Invalid       Kind = "invalid"
)

// maxLength bounds a spec, and with it the work of matching its range.
const maxLength = 4096

// A Package is a name in an ecosystem, in the form that [Ecosystem.Package] gives it.
type Package struct {
	Ecosystem Ecosystem
	Name      string
}

// Package returns the package that the ecosystem's registries mean by name.
func (e Ecosystem) Package(name string) Package { return Package{e, e.Normalize(name)} }

// Normalize returns the one spelling of name under which registries file it.
// Names of npm and JSR have only one.
func (e Ecosystem) Normalize(name string) string {
	switch e {
	case PyPI:
		return normalizePythonName(name)
	case Composer:
		return strings.ToLower(name)
	default:
		return name
	}
}

// String returns the name as a policy writes it: "lodash", "pypi:requests".
func (p Package) String() string {
	if p.Ecosystem == NPM {
		return p.Name
	}
	return string(p.Ecosystem) + ":" + p.Name
}

// Label names one version for people and for [Parse]: "lodash@4.17.21",
// "pypi:requests==2.32.0", "composer:monolog/monolog:3.9.0". Without a version
// it is [Package.String].
func (p Package) Label(version string) string {
	if version == "" {
		return p.String()
	}
	return p.String() + p.Ecosystem.pin() + version
}

// pin returns what stands between a name and an exact version.
func (e Ecosystem) pin() string {
	switch e {
	case PyPI:
		return "=="
	case Composer:
		return ":"
	default:
		return "@"
	}
}

// A Spec is one request for a package.
type Spec struct {
	Raw       string // the text that was parsed
	Kind      Kind
	Ecosystem Ecosystem
	Name      string // normalised; of an alias, its target; a source may have none

	Range string // a version or a range for [Ecosystem.ParseRange]; "" is any
	Tag   string // npm's dist-tag, as in react@next; then Range is ""
	Alias string // the name to install under, as in alias@npm:name

	Extras []string // Python's name[a,b], normalised
	Marker string   // Python's environment marker, without the semicolon

	Location string // the URL or path of a source, as written; it may hold credentials
	Platform bool   // Composer's php or ext-json, which is no package; its kind is Other
	Problem  string // why the kind is Invalid or Other

	stem, tail string // Raw before and after the place of a version
}

// Parse reads the form that "curfew check" takes: an npm spec, or another
// ecosystem's after "pypi:", "composer:" or "jsr:".
func Parse(text string) Spec {
	prefix, rest, _ := strings.Cut(text, ":")
	var s Spec
	switch Ecosystem(prefix) {
	case PyPI:
		s = ParsePython(rest)
	case Composer:
		s = ParseComposer(rest)
	default:
		return ParseNPM(text)
	}
	s.Raw, s.stem = text, prefix+":"+s.stem
	return s
}

// Package returns the package that s names.
func (s Spec) Package() Package { return Package{s.Ecosystem, s.Name} }

// Exact returns the version that s pins, if it admits no other.
func (s Spec) Exact() (version string, ok bool) {
	if s.Kind != Registry || s.Range == "" {
		return "", false
	}
	r, err := s.Ecosystem.ParseRange(s.Range)
	if err != nil {
		return "", false
	}
	return r.Exact()
}

// At returns a registry spec rewritten to ask for exactly version, in the
// syntax that it was parsed from and with its alias, prefix or extras. The
// result is not quoted for a shell.
func (s Spec) At(version string) string {
	if s.stem == "" {
		return s.Name + s.Ecosystem.pin() + version
	}
	return s.stem + version + s.tail
}

// MaybeGit reports whether s is a URL that a manager may clone rather than
// download, so that the rule for git sources applies to it too.
func (s Spec) MaybeGit() bool {
	if s.Kind != RemoteTarball {
		return false
	}
	path, _ := cutAny(s.Location, "?#")
	return !s.Ecosystem.isArchive(path)
}

func (s Spec) invalid(problem string) Spec {
	return Spec{Raw: s.Raw, Kind: Invalid, Ecosystem: s.Ecosystem, Problem: problem}
}

func (s Spec) from(kind Kind, location string) Spec {
	s.Kind, s.Location = kind, location
	return s
}

func (s Spec) fromPath(path string) Spec {
	if s.Ecosystem.isArchive(path) {
		return s.from(File, path)
	}
	return s.from(Directory, path)
}

func (s Spec) fromUnknown(protocol, location string) Spec {
	s.Problem = "the protocol " + protocol + ": cannot be looked up"
	return s.from(Other, location)
}

// isArchive reports whether the ecosystem's managers take path for a packed package.
func (e Ecosystem) isArchive(path string) bool {
	path = strings.ToLower(path)
	if e == PyPI {
		_, sdist := CutSdistEnding(path)
		return sdist || strings.HasSuffix(path, ".whl")
	}
	return strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz") || strings.HasSuffix(path, ".tar")
}
