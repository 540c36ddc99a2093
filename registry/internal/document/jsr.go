package document

import (
	"github.com/tidwall/gjson"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

func readJSR(root gjson.Result, _ spec.Package) (*facts.Package, error) {
	versions := root.Get("versions")
	if !versions.IsObject() {
		return nil, errShape
	}
	p := &facts.Package{}
	if latest := root.Get("latest").Str; latest != "" {
		p.Tags = []facts.Tag{{Name: "latest", Version: note(latest)}}
	}
	for version, entry := range versions.ForEach {
		r := published(version.Str, entry.Get("createdAt").Str)
		if entry.Get("yanked").Bool() {
			r.Traits |= facts.Yanked
		}
		if p.Releases = append(p.Releases, r); len(p.Releases) > maxEntries {
			break
		}
	}
	return p, nil
}
