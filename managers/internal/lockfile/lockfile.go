// Package lockfile reads the lockfiles of the JavaScript managers.
//
// An install reads its lockfile on every call, and one may hold 20,000 packages.
// So no reader builds a tree of the whole file: each walks the text once, and what
// a package needs is worked out only when a chain is asked for.
package lockfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"curfew/registry/spec"
)

// An Entry is one version of a package.
type Entry struct {
	spec.Package
	Version string
	// Needs lists its dependencies, each as name@range or alias@npm:name@range.
	Needs func() []string
	Details
}

// Details are what a lockfile says of a package beside its version.
type Details struct {
	Offset int // of the entry in the text
	// Source is its URL or path as package.json would have it, or "" for a registry.
	Source string
	// Scripts is set where the lockfile says that it has install scripts. Some formats never do.
	Scripts bool

	resolved string // package-lock.json's address, which alone does not tell the source
}

// Parse reads the registry's packages in the lockfile of that name. An error is a
// clause that says why not.
func Parse(name, text string) ([]Entry, error) {
	entries, err := parse(name, text)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Source != "" }), err
}

func parse(name, text string) ([]Entry, error) {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return parseNPM(text)
	case "pnpm-lock.yaml":
		return parsePNPM(text)
	case "yarn.lock":
		return parseYarn(text)
	case "bun.lock":
		return parseBun(text)
	case "deno.lock":
		return parseDeno(text)
	default:
		return nil, errors.New("its format is binary")
	}
}

var errNotJSON = errors.New("it is not valid JSON")

func unknownVersion(version string) error {
	if version == "" || len(version) > 8 || strings.Trim(version, "0123456789.") != "" {
		return errors.New("it does not name the version of its format")
	}
	return errors.New("version " + version + " of its format is not known")
}

// split cuts name@version, where the name may have a scope.
func split(text string) (name, version string) {
	if i := strings.IndexByte(text[min(1, len(text)):], '@'); i >= 0 {
		return text[:i+1], text[i+2:]
	}
	return text, ""
}

func isVersion(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// add appends an entry. A path, a URL or the like in place of its version is its source.
func add(entries []Entry, name, version string, needs func() []string, details Details) []Entry {
	if !isVersion(version) {
		details.Source, version = cmp.Or(details.Source, version), ""
	}
	if name == "" || version == "" && details.Source == "" {
		return entries
	}
	p := spec.Package{Ecosystem: spec.NPM, Name: name}
	if rest, ok := strings.CutPrefix(name, "@jsr/"); ok { // JSR's name for itself on npm's protocol
		p = spec.Package{Ecosystem: spec.JSR, Name: "@" + strings.Replace(rest, "__", "/", 1)}
	}
	return append(entries, Entry{p, version, needs, details})
}

// Chain returns the shortest run of names from a package that direct accepts down
// to entries[target]. Without one it starts as far up as anything leads.
func Chain(entries []Entry, target int, direct func(spec.Package) bool) []string {
	type need struct {
		parent int
		text   string
	}
	needed := map[string][]need{} // by the last name in the text, which is an alias's target
	for i, entry := range entries {
		for _, text := range entry.Needs() {
			name, rest := split(strings.TrimPrefix(strings.TrimPrefix(text, "jsr:"), "npm:"))
			needed[name] = append(needed[name], need{i, text})
			if aliased, ok := strings.CutPrefix(rest, "npm:"); ok {
				name, _ = split(aliased)
				needed[name] = append(needed[name], need{i, text})
			}
		}
	}
	below := map[int]int{target: -1}
	top := target
	for queue := []int{target}; len(queue) > 0; queue = queue[1:] {
		if top = queue[0]; direct(entries[top].Package) {
			break
		}
		for _, n := range needed[entries[top].Name] {
			if _, seen := below[n.parent]; !seen && allows(n.text, entries[top]) {
				below[n.parent], queue = top, append(queue, n.parent)
			}
		}
	}
	var names []string
	for at := top; at >= 0; at = below[at] {
		names = append(names, entries[at].String())
	}
	return slices.Clip(names)
}

func allows(need string, entry Entry) bool {
	wanted := spec.ParseYarn(need)
	allowed, err := spec.NPM.ParseRange(wanted.Range)
	return wanted.Kind != spec.Registry || wanted.Name == entry.Name && (err != nil || wanted.Range == "" || allowed.Contains(entry.Version))
}
