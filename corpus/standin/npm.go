package standin

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // npm's shasum is SHA-1
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"curfew/registry/spec"
)

// jsrOnNPM starts the names under which npm's clients fetch acme's JSR packages.
const jsrOnNPM = "@jsr/acme__"

func (w *World) servePrivate(x *exchange) {
	if x.entry.Authorization != "Bearer "+Token {
		x.fail(http.StatusUnauthorized)
		return
	}
	w.serveNPM(x)
}

// serveNPM serves NAME, NAME/VERSION, NAME/latest and NAME/-/FILE.
func (w *World) serveNPM(x *exchange) {
	path := x.request.PathValue("path")
	base := w.URL + strings.TrimSuffix(x.request.URL.Path, path)
	name, rest, _ := strings.Cut(path, "/")
	if strings.HasPrefix(name, "@") {
		scope := name
		name, rest, _ = strings.Cut(rest, "/")
		name = scope + "/" + name
	}
	p := spec.NPM.Package(name)
	key, isJSR := strings.CutPrefix(name, jsrOnNPM)
	if isJSR {
		p = spec.JSR.Package("@acme/" + key)
	}
	if file, ok := strings.CutPrefix(rest, "-/"+baseName(name)+"-"); ok {
		if r, ok := w.release(x, p, key, strings.TrimSuffix(file, ".tgz"), asIs); ok {
			x.sendFile(npmTarball(name, r))
		}
		return
	}
	releases := w.releases(x, p, key)
	if releases == nil {
		return
	}
	versions, times := object{}, object{}
	for _, r := range releases {
		versions[r.Version] = npmVersion(base, name, r)
		if r.Age != 0 {
			times[r.Version] = w.stamp(r.Age)
		}
	}
	tags := map[string]string{"latest": latest(releases), "next": releases[len(releases)-1].Version}
	switch version := cmp.Or(tags[rest], rest); {
	case rest == "":
		x.sendJSON(object{"name": name, "dist-tags": tags, "versions": versions, "time": times})
	case versions[version] != nil:
		x.sendJSON(versions[version])
	default:
		x.notFound()
	}
}

func npmManifest(name string, r Release) object {
	manifest := object{"name": name, "version": r.Version, "dependencies": r.ranges(""), "bin": object{baseName(name): "index.js"}}
	if r.Scripts {
		manifest["scripts"] = object{"postinstall": "node SCRIPT-BODY.js"}
	}
	return manifest
}

func npmVersion(base, name string, r Release) object {
	tarball := npmTarball(name, r)
	sum := sha512.Sum512(tarball)
	manifest := npmManifest(name, r)
	manifest["dist"] = object{
		"tarball":   fmt.Sprintf("%s%s/-/%s-%s.tgz", base, name, baseName(name), r.Version),
		"shasum":    fmt.Sprintf("%x", sha1.Sum(tarball)), //nolint:gosec // see the import
		"integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
	}
	if r.Retired != "" {
		manifest["deprecated"] = r.Retired
	}
	return manifest
}

func npmTarball(name string, r Release) []byte {
	return files{
		"package.json": string(encode(npmManifest(name, r))), "index.js": "#!/usr/bin/env node\n", "SCRIPT-BODY.js": "",
	}.tarball("package")
}

// serveJSR serves meta.json, VERSION_meta.json and VERSION/mod.ts.
func (w *World) serveJSR(x *exchange) {
	const module = "export {};\n"
	scope, name, path := x.request.PathValue("scope"), x.request.PathValue("name"), x.request.PathValue("path")
	p := spec.JSR.Package(scope + "/" + name)
	if scope != "@acme" {
		x.entry.Package = p
		x.notFound()
	} else if version, ok := strings.CutSuffix(path, "_meta.json"); ok {
		if _, ok := w.release(x, p, name, version, asIs); ok {
			file := object{"size": len(module), "checksum": fmt.Sprintf("sha256-%x", sha256.Sum256([]byte(module)))}
			x.sendJSON(object{"manifest": object{"/mod.ts": file}, "exports": object{".": "./mod.ts"}})
		}
	} else if path != "meta.json" {
		if _, ok := w.release(x, p, name, strings.TrimSuffix(path, "/mod.ts"), asIs); ok {
			x.send("text/typescript", []byte(module))
		}
	} else if releases := w.releases(x, p, name); releases != nil {
		x.sendJSON(object{"scope": "acme", "name": name, "latest": latest(releases), "versions": w.jsrVersions(releases)})
	}
}

func (w *World) jsrVersions(releases []Release) object {
	versions := object{}
	for _, r := range releases {
		entry := object{"yanked": r.Yanked}
		if r.Age != 0 {
			entry["createdAt"] = w.stamp(r.Age)
		}
		versions[r.Version] = entry
	}
	return versions
}
