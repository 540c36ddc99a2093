package node

import (
	"strings"

	"curfew/managers/internal/core"
)

// An override forces a version on a package.
type override struct {
	Dependency
	// everywhere is set when it holds whoever needs the package, in whatever range.
	everywhere bool
}

// readOverrides reads npm's nested tables, pnpm's "a>b" and Yarn's "a/**/b".
func readOverrides(project Project) []override {
	root := project.Workspace.Root
	var all []override
	var walk func(table core.Tree, nested bool)
	walk = func(table core.Tree, nested bool) {
		for _, key := range table.Keys() {
			entry := table.Get(key)
			if walk(entry, true); entry.Get(".").Exists() {
				entry = entry.Get(".")
			}
			name, value := lastName(key), entry.Text()
			if direct, ok := strings.CutPrefix(value, "$"); ok {
				value = root.Manifest.Get("dependencies", direct).Text() + root.Manifest.Get("devDependencies", direct).Text()
			}
			if key != "." && value != "" && value != "-" {
				d := Dependency{name, InCatalog(project.Catalogs, name, value), table.File.Path, root.Dir, true}
				all = append(all, override{d, !nested && strings.TrimPrefix(key, "**/") == name})
			}
		}
	}
	for _, table := range project.Overrides {
		walk(table, false)
	}
	return all
}

// lastName returns the package that the key of an override ends with.
func lastName(key string) string {
	for i := len(key) - 2; i > 0; i-- {
		if key[i] == '>' && !strings.ContainsAny(key[i-1:i], "@ |") { // not the > of a range
			key = key[i+1:]
			break
		}
	}
	parts := strings.Split(key, "/")
	last := len(parts) - 1
	if last > 0 && strings.HasPrefix(parts[last-1], "@") {
		last--
	}
	return NameOf(strings.Join(parts[last:], "/"))
}

// overridden returns the value that is forced on a name everywhere, or else value.
func (in *install) overridden(name, value string) string {
	for _, o := range in.overrides {
		if o.everywhere && o.Name == name {
			return o.Value
		}
	}
	return value
}
