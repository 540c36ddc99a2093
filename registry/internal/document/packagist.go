package document

import (
	"strings"

	"github.com/tidwall/gjson"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

// A composerEntry is the state of a minified list, where each entry holds only
// what differs from the one before it.
type composerEntry struct {
	version, stamp, kind string
	abandoned            gjson.Result
	needs                facts.Needs
}

func readPackagist(root gjson.Result, pkg spec.Package) (*facts.Package, error) {
	list := root.Get("packages." + gjson.Escape(pkg.Name))
	if !list.IsArray() && !list.IsObject() {
		return nil, errShape
	}
	minified := root.Get("minified").Exists()
	p := &facts.Package{}
	var entry composerEntry
	for _, changes := range list.ForEach {
		if !minified {
			entry = composerEntry{}
		}
		entry.apply(changes)
		if p.Releases = append(p.Releases, entry.release()); len(p.Releases) > maxEntries {
			break
		}
	}
	return p, nil
}

func (e *composerEntry) apply(changes gjson.Result) {
	for key, value := range changes.ForEach {
		if value.Str == "__unset" {
			value = gjson.Result{}
		}
		switch key.Str {
		case "version":
			e.version = value.Str
		case "published-time": // "time" is whatever the author wrote
			e.stamp = value.Str
		case "type":
			e.kind = value.Str
		case "abandoned":
			e.abandoned = value
		case "require":
			var list []byte
			for name, constraint := range value.ForEach {
				list = facts.AppendNeed(list, facts.Required, name.Str+":"+constraint.Str)
			}
			e.needs = facts.Needs(list)
		}
	}
}

func (e *composerEntry) release() facts.Release {
	r := published(e.version, e.stamp)
	r.Needs = e.needs
	if strings.EqualFold(e.kind, "composer-plugin") || strings.EqualFold(e.kind, "composer-installer") {
		r.Traits |= facts.Plugin
	}
	if isSet(e.abandoned) {
		r.Traits |= facts.Deprecated
	}
	if e.abandoned.Str != "" {
		r.Deprecation = "Use " + note(e.abandoned.Str) + " instead."
	}
	return r
}
