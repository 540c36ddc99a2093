package node

import (
	"strings"

	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// KeepRanges follows a manager that leaves the manifest's entry alone when a
// dependency is added again without a version. It returns each want once for each
// of the packages that it is added to.
func KeepRanges(c *core.Call, wants []Want, targets []Package, catalogs ...core.Tree) []Want {
	if !c.ReadsProject() || len(targets) == 0 {
		return wants
	}
	var all []Want
	for _, want := range wants {
		name, _ := want.Word.Known()
		name = strings.TrimPrefix(name, "npm:")
		seen := map[string]bool{}
		for _, target := range targets {
			kept := want
			if value := InCatalog(catalogs, name, target.requires(name)); value != "" && spec.ParseNPM(name).Name == name {
				kept.Spec = Dependency{Name: name, Value: value}.text()
			}
			if !seen[kept.Spec] {
				seen[kept.Spec], all = true, append(all, kept)
			}
		}
	}
	return all
}

// requires returns what the manifest asks of a dependency, or "".
func (p Package) requires(name string) string {
	for _, field := range [...]string{"optionalDependencies", "dependencies", "devDependencies"} {
		if value := p.Manifest.Get(field, name).Text(); value != "" {
			return value
		}
	}
	return ""
}
