package standin

import (
	"fmt"
	"strings"
	"time"
)

// Day is the unit in which the ages of releases are usually given.
const Day = 24 * time.Hour

// A Release is one version, served by every registry in its own spelling:
// 2.0.0-rc.1 is 2.0.0rc1 on PyPI and 2.0.0-RC1 on Packagist.
type Release struct {
	Version string
	Age     time.Duration     // 0 serves no publish time
	Needs   map[string]string // dependencies, each at most at the version given
	Scripts bool              // npm: a postinstall script; PyPI: no wheel; Packagist: a plugin
	Retired string            // the message of a deprecation
	Yanked  bool              // on PyPI and JSR
}

// An Advisory is an OSV record, served for npm, PyPI and Packagist with 1, 2 or 3 after its id.
type Advisory struct {
	ID        string
	Package   string
	Versions  []string // none means every version
	Withdrawn bool
	Age       time.Duration // since its last change
}

// defaultPackages lists each package's releases from the oldest on.
func defaultPackages() map[string][]Release {
	old := oldReleases()
	fresh := []Release{{Version: "1.9.0", Age: 40 * Day}, {Version: "2.0.0", Age: 5 * time.Hour}}
	needing := func(needs map[string]string) []Release {
		return []Release{{Version: "1.0.0", Age: 100 * Day, Needs: needs}}
	}
	packages := map[string][]Release{
		"fresh-lib":         fresh,
		"create-fresh-app":  fresh,
		"@acme/fresh-lib":   fresh,
		"@acme/create":      fresh,
		"week-lib":          {{Version: "1.0.0", Age: 200 * Day}, {Version: "1.1.0", Age: 7 * Day}},
		"script-lib":        {{Version: "1.0.0", Age: 100 * Day, Scripts: true}},
		"fresh-script-lib":  {{Version: "1.0.0", Age: 5 * time.Hour, Scripts: true}},
		"retired-lib":       {{Version: "1.0.0", Age: 100 * Day, Retired: "Use old-lib."}},
		"timeless-lib":      {{Version: "1.0.0"}},
		"bad-lib":           {{Version: "1.0.0", Age: 300 * Day}, {Version: "1.0.1", Age: 90 * Day}, {Version: "1.0.2", Age: 60 * Day}},
		"evil-lib":          needing(nil),
		"cleared-lib":       needing(nil),
		"carrier-lib":       needing(map[string]string{"middle-lib": "1.0.0"}),
		"middle-lib":        needing(map[string]string{"evil-lib": "1.0.0", "carrier-lib": "1.0.0"}),
		"clean-carrier-lib": needing(map[string]string{"bad-lib": "1.0.0", "old-lib": "1.0.0"}),
		"young-carrier-lib": needing(map[string]string{"fresh-lib": "2.0.0"}),
		"dropper-lib":       needing(map[string]string{"fresh-script-lib": "1.0.0"}),
	}
	for name := range strings.FieldsSeq(`old-lib other-lib create-old-app @acme/old-lib
		lodash lodahs express expres react preact requests reqeusts
		npm pnpm yarn bun deno pip uv pipx poetry pdm pipenv`) {
		packages[name] = old
	}
	for n := range 200 {
		packages[fmt.Sprint("filler-lib-", n)] = old
	}
	return packages
}

func oldReleases() []Release {
	return []Release{{Version: "1.0.0", Age: 400 * Day}, {Version: "1.2.0", Age: 100 * Day}, {Version: "2.0.0-rc.1", Age: 2 * time.Hour}}
}

func defaultAdvisories() []Advisory {
	return []Advisory{
		{ID: "MAL-2099-1", Package: "bad-lib", Versions: []string{"1.0.1"}, Age: Day},
		{ID: "MAL-2099-2", Package: "evil-lib", Age: Day},
		{ID: "MAL-2099-3", Package: "cleared-lib", Versions: []string{"1.0.0"}, Withdrawn: true, Age: Day},
		{ID: "GHSA-0000-0000-0000", Package: "old-lib", Versions: []string{"1.2.0"}, Age: Day},
	}
}

// latest returns the last version that is no pre-release, or else the last.
func latest(releases []Release) string {
	version := releases[len(releases)-1].Version
	for _, r := range releases {
		if !strings.Contains(r.Version, "-") {
			version = r.Version
		}
	}
	return version
}

// ranges returns the dependencies as ranges, with a prefix before each name.
func (r Release) ranges(prefix string) map[string]string {
	ranges := map[string]string{}
	for name, version := range r.Needs {
		ranges[prefix+name] = "<=" + version
	}
	return ranges
}
