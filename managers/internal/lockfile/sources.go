package lockfile

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/registry/spec"
)

// ParseAll is [Parse] with the packages that come from elsewhere than a registry.
func ParseAll(name, text string) ([]Entry, error) {
	entries, err := parse(name, text)
	// package-lock.json gives a registry's package an address too, and links a
	// directory as it does a member of the workspace. What was asked for tells them apart.
	asked := map[string]bool{}
	if strings.HasSuffix(name, ".json") && err == nil {
		for _, object := range gjson.Get(text, "packages").ForEach {
			for _, need := range needsIn(object, "dependencies", "devDependencies", "optionalDependencies")() {
				if name, wanted := split(need); strings.HasPrefix(wanted, "http") {
					asked[wanted] = true
				} else if spec.ParseNPM(need).Kind == spec.Directory {
					asked[name] = true
				}
			}
		}
	}
	for i, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Source, "workspace:") && asked[entry.Name]:
			entries[i].Source = "file:" + entry.resolved
		case entry.Source != "" || !strings.HasPrefix(entry.resolved, "http"):
		case asked[entry.resolved] || !strings.Contains(entry.resolved, path.Base(entry.Name)): // as every registry's address does
			entries[i].Source = entry.resolved
		}
	}
	return entries, err
}

// Kind says what kind of place an entry comes from.
func (e Entry) Kind() spec.Kind {
	source, _, _ := strings.Cut(e.Source, "::") // Yarn's own parameters follow
	place, revision, _ := strings.Cut(source, "#")
	switch {
	case source == "":
		return spec.Registry
	// pnpm and Yarn lock a repository on GitHub as the archive of a commit.
	case strings.HasPrefix(place, "git+"), strings.HasSuffix(place, ".git"), strings.Contains(revision, "commit="),
		strings.HasPrefix(place, "https://codeload.github.com/"):
		return spec.Git
	default:
		return spec.ParseYarn("any@" + place).Kind
	}
}
