package document

import (
	"slices"

	"github.com/tidwall/gjson"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

func readNPM(root gjson.Result, _ spec.Package) (*facts.Package, error) {
	var versions, times, tags gjson.Result
	for key, value := range root.ForEach { // one pass: each look-up by name would scan megabytes
		switch key.Str {
		case "versions":
			versions = value
		case "time":
			times = value
		case "dist-tags":
			tags = value
		}
	}
	if !versions.IsObject() {
		if times.Get("unpublished").Exists() {
			return nil, ErrGone
		}
		return nil, errShape
	}
	p := &facts.Package{}
	for name, version := range tags.ForEach {
		if len(p.Tags) < maxEntries {
			p.Tags = append(p.Tags, facts.Tag{Name: note(name.Str), Version: note(version.Str)})
		}
	}
	stamps := map[string]string{}
	for version, stamp := range times.ForEach {
		if len(stamps) < maxEntries {
			stamps[version.Str] = stamp.Str
		}
	}
	for version, manifest := range versions.ForEach {
		r := published(version.Str, stamps[version.Str])
		readManifest(&r, manifest)
		if p.Releases = append(p.Releases, r); len(p.Releases) > maxEntries {
			break
		}
	}
	return p, nil
}

// npmNeeds are the fields of a manifest that say what is installed with it.
type npmNeeds struct{ required, optional, peers, peersMeta, bundled gjson.Result }

func readManifest(r *facts.Release, manifest gjson.Result) {
	var needs npmNeeds
	for key, value := range manifest.ForEach {
		switch key.Str {
		case "scripts":
			r.Traits |= scriptTraits(value)
		case "deprecated":
			if isSet(value) {
				r.Traits, r.Deprecation = r.Traits|facts.Deprecated, note(value.Str)
			}
		case "dependencies":
			needs.required = value
		case "optionalDependencies":
			needs.optional = value
		case "peerDependencies":
			needs.peers = value
		case "peerDependenciesMeta":
			needs.peersMeta = value
		case "bundleDependencies", "bundledDependencies":
			needs.bundled = value
		}
	}
	r.Needs = needs.list()
}

func scriptTraits(scripts gjson.Result) (traits facts.Traits) {
	names := facts.ScriptNames()
	for name, command := range scripts.ForEach {
		if i := slices.Index(names[:], name.Str); i >= 0 && command.Str != "" {
			traits |= facts.Preinstall << i
		}
	}
	return traits
}

// list leaves out what no manager fetches: bundled packages and optional peers.
func (n npmNeeds) list() facts.Needs {
	var list []byte
	settled := map[string]bool{}
	add := func(role facts.Role, section gjson.Result) {
		for name, wanted := range section.ForEach {
			if name.Str != "" && !settled[name.Str] {
				settled[name.Str] = true
				list = facts.AppendNeed(list, role, name.Str+"@"+wanted.Str)
			}
		}
	}
	for _, name := range n.bundled.ForEach {
		settled[name.Str] = true
	}
	add(facts.Optional, n.optional)
	if n.bundled.Type != gjson.True {
		add(facts.Required, n.required)
	}
	for name, meta := range n.peersMeta.ForEach {
		if meta.Get("optional").Bool() {
			settled[name.Str] = true
		}
	}
	add(facts.Peer, n.peers)
	return facts.Needs(list)
}
