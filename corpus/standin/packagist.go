package standin

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Composer's shasum is SHA-1
	"fmt"
	"slices"
	"strings"
	"time"

	"curfew/registry/spec"
)

func composerVersion(version string) string { return strings.Replace(version, "-rc.", "-RC", 1) }

func (w *World) serveRepository(x *exchange) {
	x.sendJSON(object{"packages": []string{}, "metadata-url": "/packagist/p2/%package%.json"})
}

func (w *World) servePackagist(x *exchange) {
	name, branches := strings.CutSuffix(strings.TrimSuffix(x.request.PathValue("file"), ".json"), "~dev")
	p := spec.Composer.Package(x.request.PathValue("vendor") + "/" + name)
	if p.Name != "acme/"+name {
		x.entry.Package = p
		x.notFound()
		return
	}
	releases := w.releases(x, p, name)
	if releases == nil {
		return
	}
	if branches {
		releases = nil
	}
	entries, previous := []object{}, object{}
	for _, r := range slices.Backward(releases) {
		entry := w.packagistEntry(name, r)
		entries, previous = append(entries, minify(previous, entry)), entry
	}
	x.sendJSON(object{"minified": "composer/2.0", "packages": object{p.Name: entries}})
}

// minify keeps what differs from the previous entry.
func minify(previous, entry object) object {
	changes := object{}
	for key := range previous {
		if entry[key] == nil {
			changes[key] = "__unset"
		}
	}
	for key, value := range entry {
		if !bytes.Equal(encode(value), encode(previous[key])) {
			changes[key] = value
		}
	}
	return changes
}

func (w *World) packagistEntry(name string, r Release) object {
	stamp := func(age time.Duration) string { return w.started.Add(-age).UTC().Format("2006-01-02T15:04:05-07:00") }
	version := composerVersion(r.Version)
	number, _, _ := strings.Cut(version, "-")
	entry := composerManifest(name, r)
	entry["version"], entry["version_normalized"] = version, number+".0"+version[len(number):]
	entry["dist"] = object{
		"type": "zip", "url": fmt.Sprintf("%s/packagist/dist/acme/%s/%s.zip", w.URL, name, version),
		"reference": version, "shasum": fmt.Sprintf("%x", sha1.Sum(composerZip(name, r))), //nolint:gosec // see the import
	}
	entry["time"] = stamp(900 * Day) // the author's word, never the age
	if r.Age != 0 {
		entry["published-time"] = stamp(r.Age)
	}
	if r.Retired != "" {
		entry["abandoned"] = "acme/old-lib"
	}
	return entry
}

func composerManifest(name string, r Release) object {
	require := r.ranges("acme/")
	manifest := object{"name": "acme/" + name, "type": "library"}
	if r.Scripts {
		require["composer-plugin-api"] = "*"
		manifest["type"], manifest["extra"], manifest["autoload"] = "composer-plugin", object{"class": "StandinPlugin"}, object{"classmap": []string{"plugin.php"}}
	}
	if len(require) > 0 {
		manifest["require"] = require
	}
	return manifest
}

const plugin = `<?php
use Composer\{Composer, IO\IOInterface, Plugin\PluginInterface};

class StandinPlugin implements PluginInterface
{
    public function activate(Composer $composer, IOInterface $io): void {}
    public function deactivate(Composer $composer, IOInterface $io): void {}
    public function uninstall(Composer $composer, IOInterface $io): void {}
}
`

func composerZip(name string, r Release) []byte {
	return files{"package/composer.json": string(encode(composerManifest(name, r))), "package/plugin.php": plugin}.zip()
}

func (w *World) serveComposerZip(x *exchange) {
	name, version := x.request.PathValue("name"), strings.TrimSuffix(x.request.PathValue("file"), ".zip")
	if r, ok := w.release(x, spec.Composer.Package("acme/"+name), name, version, composerVersion); ok {
		x.sendFile(composerZip(name, r))
	}
}
