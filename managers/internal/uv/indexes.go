package uv

import (
	"maps"
	"slices"
	"strings"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// indexes returns the [[index]] tables that are in force.
func (s *settings) indexes() []core.Tree {
	var indexes []core.Tree
	for _, list := range s.stored("index") {
		indexes = append(indexes, list.Items()...)
	}
	return indexes
}

// readIndexes follows uv's order for the default index: --default-index, a table
// marked default, then index-url. Only uv pip puts --index-url before the tables.
func (s *settings) readIndexes(r *python.Resolver) {
	r.Index = s.addresses(s.get("default-index", "UV_DEFAULT_INDEX", ""))
	if s.pip {
		r.Index = append(r.Index, s.get("index-url", "UV_INDEX_URL", "")...)
	}
	r.Extra = slices.Concat(
		s.addresses(s.given("index", "UV_INDEX", strings.Fields)),
		s.given("extra-index-url", "UV_EXTRA_INDEX_URL", strings.Fields),
		s.storedItems("extra-index-url"),
	)
	r.Links = slices.Concat(s.given("find-links", "UV_FIND_LINKS", python.Fields), s.storedItems("find-links"))
	for _, index := range s.indexes() {
		switch address := index.Get("url").Values(); {
		case isSet(index, "default"):
			r.Index = append(r.Index, address.UncertainUnless(s.certain)...)
		case isSet(index, "explicit"):
		case index.Get("format").Text() == "flat":
			r.Links = append(r.Links, address...)
		default:
			r.Extra = append(r.Extra, address...)
		}
		s.remember(r, index)
	}
	r.Index = append(r.Index, s.get("index-url", "UV_INDEX_URL", "index-url")...)
	r.Remember(slices.Concat(r.Index, r.Extra))
	for _, file := range s.passedOver {
		r.Extra = append(r.Extra, namedIn(file)...)
	}
	if !s.get("no-sources", "UV_NO_SOURCES", "no-sources").Surely(python.IsTrue) {
		s.readSources(r)
	}
}

func isSet(index core.Tree, key string) bool { return index.Get(key).Text() == "true" }

func (s *settings) storedItems(key string) core.Values {
	var values core.Values
	for _, list := range s.stored(key) {
		values = append(values, items(list)...)
	}
	return values
}

// items returns a value for each item of a list, or for a lone scalar.
func items(list core.Tree) core.Values {
	if _, ok := list.Scalar(); ok {
		return list.Values()
	}
	var values core.Values
	for _, item := range list.Items() {
		values = append(values, item.Values()...)
	}
	return values
}

// namedIn returns the places that a file names for all packages.
func namedIn(file core.Tree) core.Values {
	values := slices.Concat(items(file.Get("index-url")), items(file.Get("extra-index-url")), items(file.Get("find-links")))
	for _, index := range file.Get("index").Items() {
		if !isSet(index, "explicit") {
			values = append(values, index.Get("url").Values()...)
		}
	}
	return values
}

// addresses reads the values of --index and --default-index, which are an address,
// NAME=ADDRESS or the name of a table.
func (s *settings) addresses(values core.Values) core.Values {
	for i, value := range values {
		if name, address, ok := value.Cut("="); ok && !strings.ContainsAny(name, ":/") {
			values[i].Word = address
		} else if address := s.address(value.String()); len(address) > 0 {
			values[i].Word = address[0].Word
		}
	}
	return values
}

// address returns the address of the index of that name, if a table has it.
func (s *settings) address(name string, manifests ...core.Tree) core.Values {
	var indexes []core.Tree
	for _, manifest := range append(manifests, s.workspace.manifests...) {
		indexes = append(indexes, manifest.Get("tool", "uv", "index").Items()...)
	}
	for _, index := range append(indexes, s.indexes()...) {
		if name != "" && index.Get("name").Text() == name {
			return index.Get("url").Values()
		}
	}
	return nil
}

// remember notes an index of the user's own, with the credentials that the host's
// environment holds under its name. A project may give any address that name, so
// its indexes get none.
func (s *settings) remember(r *python.Resolver, index core.Tree) {
	address := index.Get("url").Values()
	if len(address) == 0 || index.File.Level != intent.User {
		return
	}
	own := core.Registry(address[0])
	name := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(index.Get("name").Text()))
	user, password := s.Host.Getenv("UV_INDEX_"+name+"_USERNAME"), s.Host.Getenv("UV_INDEX_"+name+"_PASSWORD")
	if user+password != "" {
		own.Authorization = core.Basic(user, password)
	}
	r.Own = append(r.Own, own)
}

// readSources reads [tool.uv.sources], which says where single packages come from.
// uv pip applies it only to the project's own requirements, but a package that is
// pinned to an index is no less private there.
func (s *settings) readSources(r *python.Resolver) {
	manifests := slices.Clone(s.workspace.manifests)
	for _, name := range slices.Sorted(maps.Keys(s.workspace.members)) {
		manifests = append(manifests, s.pyproject(s.workspace.members[name]))
	}
	for _, manifest := range slices.Backward(manifests) {
		sources := manifest.Get("tool", "uv", "sources")
		for _, name := range sources.Keys() {
			var pinned core.Values
			for _, source := range append(sources.Get(name).Items(), sources.Get(name)) {
				pinned = append(pinned, s.address(source.Get("index").Text(), manifest)...)
				if location := python.LocationOf(source); location != "" && !s.pip {
					r.Locate(name, location)
				}
			}
			if len(pinned) > 0 {
				r.Pin(name, s.pinned(r, pinned, len(sources.Get(name).Items()) == 0 && !sources.Get(name, "marker").Exists()))
			}
		}
	}
	for name, dir := range s.workspace.members {
		r.Locate(name, dir)
	}
}

// pinned returns the indexes that a package may come from. A pin that holds only on
// some platforms, or for some commands, leaves the usual indexes possible.
func (s *settings) pinned(r *python.Resolver, indexes core.Values, everywhere bool) core.Values {
	if everywhere && !s.pip {
		return indexes
	}
	return slices.Concat(indexes.Uncertain(), r.Extra.Uncertain(), r.Index)
}
