package packages

import (
	"slices"

	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/registry"
	"curfew/registry/spec"
)

// given returns the registry that a flag names for an ecosystem. Without a flag
// it is the zero Endpoint, which stands for the public one.
func given(lookups guard.Lookups, ecosystem spec.Ecosystem) registry.Endpoint {
	switch ecosystem {
	case spec.PyPI:
		return registry.Endpoint{URL: lookups.Index}
	case spec.Composer:
		return registry.Endpoint{URL: lookups.Packagist}
	case spec.JSR:
		return registry.Endpoint{URL: lookups.JSR}
	default:
		return registry.Endpoint{URL: lookups.Registry}
	}
}

// Usual returns the registry that is asked when no setting names another.
func Usual(lookups guard.Lookups, ecosystem spec.Ecosystem) registry.Endpoint {
	if endpoint := given(lookups, ecosystem); endpoint.URL != "" {
		return endpoint
	}
	return registry.Public(ecosystem)
}

// Trusted returns the address at which to ask about the packages of a manager's
// registry. It reports false if that registry may not vouch for them: whoever
// can write a project's file could otherwise have it vouch for anything.
func Trusted(lookups guard.Lookups, policies config.Set, ecosystem spec.Ecosystem, named intent.Registry) (registry.Endpoint, bool) {
	if named.URL == "" {
		endpoint := given(lookups, ecosystem)
		endpoint.Authorization = named.Authorization.Reveal()
		return endpoint, !named.Unknown
	}
	endpoint := endpointOf(named)
	if usual := Usual(lookups, ecosystem); usual.Same(endpoint) {
		usual.Authorization = endpoint.Authorization
		return usual, true
	}
	return endpoint, endpoint.Valid() && (named.Vouched || isListed(policies, endpoint))
}

func endpointOf(named intent.Registry) registry.Endpoint {
	return registry.Endpoint{URL: named.URL, Authorization: named.Authorization.Reveal()}
}

func isListed(policies config.Set, endpoint registry.Endpoint) bool {
	return slices.ContainsFunc(policies.User().Registries, func(url string) bool { return endpoint.Same(registry.Endpoint{URL: url}) })
}

// choosePlaces decides where the package is looked up, and reports each place
// that it may come from unchecked.
func (w *want) choosePlaces() {
	lookups, ecosystem := w.in.pass.Lookups, w.spec.Ecosystem
	main, trusted := Trusted(lookups, w.in.Policies, ecosystem, w.Registry)
	if !trusted && !w.unchecked(w.Registry, "would come") {
		return
	}
	w.places = []registry.Endpoint{main}
	for _, extra := range w.Extra {
		endpoint, trusted := Trusted(lookups, w.in.Policies, ecosystem, extra)
		// A further index can shadow any name, so a mention in the user's settings is not enough.
		chosen := extra.URL == "" || endpoint.Authorization != "" || isListed(w.in.Policies, endpoint) || endpoint.Same(Usual(lookups, ecosystem))
		switch {
		case !trusted || !chosen:
			w.unchecked(extra, "may come")
		case !slices.Contains(w.places, endpoint):
			w.places = append(w.places, endpoint)
		}
	}
	for _, unread := range w.in.Unread {
		if w.elsewhere = true; w.in.askAboutName(unread.Span) {
			continue
		}
		w.add(finding.Unverified, finding.Ask, "may come from anywhere, since "+w.in.pass.Show(unread.File)+" cannot be read: "+unread.Cause, readable(unread))
	}
	if i := slices.IndexFunc(w.places, registry.Endpoint.Insecure); i >= 0 {
		w.add(finding.InsecureRegistry, finding.Pass, "comes from "+w.places[i].String()+" by plain http, so anyone on the way can change it",
			"Tell the user, who can move the registry to https.")
	}
}

// unchecked reports a place that is not asked, unless it is excused: as something
// unknown in a script on disk, or by a question about the line's variables.
func (w *want) unchecked(place intent.Registry, comes string) (excused bool) {
	w.elsewhere = true
	onLine := place.Setting.Level >= intent.Line
	if place.Unknown && onLine && w.in.onDisk() {
		return true
	}
	if place.Unknown && w.in.askAboutName(place.Setting.Span) {
		return true
	}
	where := "a place that cannot be known"
	if place.URL != "" {
		where = place.URL + ", which is not trusted to vouch for it"
	}
	fix := "Tell the user, who alone can decide to trust that place."
	if onLine {
		fix = "Leave " + place.Setting.Name + " out, or tell the user why it is needed."
	}
	w.add(finding.Unverified, finding.Ask, comes+" from "+where+" (set by "+w.in.show(place.Setting)+")", fix)
	return false
}
