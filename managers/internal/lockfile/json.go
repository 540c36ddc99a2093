package lockfile

import (
	"strings"

	"github.com/tidwall/gjson"

	"curfew/registry/spec"
)

// maxNesting bounds the tree of a version 1 package-lock.json, whose text is read
// again at each level.
const maxNesting = 64

// needsIn returns the lister of the dependencies under these keys of an object.
func needsIn(object gjson.Result, keys ...string) func() []string {
	raw := object.Raw
	return func() []string {
		var needs []string
		for _, key := range keys {
			for name, value := range gjson.Get(raw, key).ForEach {
				needs = append(needs, name.Str+"@"+value.Str)
			}
		}
		return needs
	}
}

func needsOfManifest(object gjson.Result) func() []string {
	return needsIn(object, "dependencies", "optionalDependencies", "peerDependencies")
}

// validJSON also refuses a depth at which the validator's recursion would end the process.
func validJSON(text string) bool {
	const most = 100_000
	if strings.Count(text, "[")+strings.Count(text, "{") > most {
		depth := 0
		for i := range len(text) {
			if c := text[i] | 0x20; c == '{' {
				depth++
			} else if c == '}' {
				depth--
			}
			if depth > most {
				return false
			}
		}
	}
	return gjson.Valid(text)
}

func parseNPM(text string) ([]Entry, error) {
	if !validJSON(text) {
		return nil, errNotJSON
	}
	if version := gjson.Get(text, "lockfileVersion"); version.Int() > 3 {
		return nil, unknownVersion(version.String())
	}
	packages := gjson.Get(text, "packages")
	if !packages.Exists() {
		return nested(nil, gjson.Get(text, "dependencies"), 0), nil
	}
	var entries []Entry
	for key, object := range packages.ForEach {
		at := strings.LastIndex(key.Str, "node_modules/")
		if at < 0 {
			continue // the project, or a member of its workspace
		}
		name := key.Str[at+len("node_modules/"):]
		if strings.Contains(object.Raw, `"name"`) {
			if target := object.Get("name").Str; target != "" {
				name = target
			}
		}
		details := Details{Offset: key.Index, Scripts: isSet(object, "hasInstallScript"), resolved: object.Get("resolved").Str}
		if isSet(object, "link") {
			details.Source = "workspace:" + details.resolved
		} else if strings.HasPrefix(details.resolved, "git") || strings.HasPrefix(details.resolved, "file:") {
			details.Source = details.resolved
		}
		entries = add(entries, name, object.Get("version").Str, needsOfManifest(object), details)
	}
	return entries, nil
}

// isSet reads a switch that few entries have, and so first looks for its name.
func isSet(object gjson.Result, key string) bool {
	return strings.Contains(object.Raw, key) && object.Get(key).Type == gjson.True
}

func nested(entries []Entry, dependencies gjson.Result, depth int) []Entry {
	for key, object := range dependencies.ForEach {
		name, version := key.Str, object.Get("version").Str
		if target, ok := strings.CutPrefix(version, "npm:"); ok {
			name, version = split(target)
		}
		if entries = add(entries, name, version, needsIn(object, "requires"), Details{Offset: key.Index}); depth < maxNesting && object.IsObject() {
			entries = nested(entries, object.Get("dependencies"), depth+1)
		}
	}
	return entries
}

// parseBun reads JSON with trailing commas, which gjson passes over.
func parseBun(text string) ([]Entry, error) {
	if version := gjson.Get(text, "lockfileVersion"); !version.Exists() || version.Int() > 3 {
		return nil, unknownVersion(version.String())
	}
	var entries []Entry
	for key, row := range gjson.Get(text, "packages").ForEach {
		name, version := split(row.Get("0").Str)
		details := Details{Offset: key.Index, Scripts: strings.Contains(row.Raw, `"hasInstallScript": true`)}
		entries = add(entries, name, version, func() []string { return needsOfManifest(row.Get("2"))() }, details)
	}
	return entries, nil
}

func parseDeno(text string) ([]Entry, error) {
	if !validJSON(text) {
		return nil, errNotJSON
	}
	npm, jsr := "npm", "jsr"
	switch version := gjson.Get(text, "version").String(); version {
	case "2":
		npm = "npm.packages"
	case "3":
		npm, jsr = "packages.npm", "packages.jsr"
	case "4", "5":
	default:
		return nil, unknownVersion(version)
	}
	var entries []Entry
	for key, object := range gjson.Get(text, jsr).ForEach {
		name, version := split(key.Str)
		entries = append(entries, Entry{spec.Package{Ecosystem: spec.JSR, Name: name}, version, denoNeeds(object), Details{Offset: key.Index}})
	}
	for key, object := range gjson.Get(text, npm).ForEach {
		name, version := split(key.Str)
		version, _, _ = strings.Cut(version, "_") // its peers follow
		entries = add(entries, name, version, denoNeeds(object), Details{Offset: key.Index, Scripts: isSet(object, "scripts")})
	}
	return entries, nil
}

// denoNeeds reads a list of specs, or in older files a table of them.
func denoNeeds(object gjson.Result) func() []string {
	return func() []string {
		var needs []string
		for _, key := range [...]string{"dependencies", "optionalDependencies"} {
			for _, value := range object.Get(key).ForEach {
				name, version := split(value.Str)
				version, _, _ = strings.Cut(version, "_")
				needs = append(needs, strings.TrimSuffix(name+"@"+version, "@"))
			}
		}
		return needs
	}
}
