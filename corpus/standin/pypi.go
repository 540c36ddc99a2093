package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"curfew/registry/spec"
)

const (
	simpleJSON  = "application/vnd.pypi.simple.v1+json"
	wheelEnding = "-py3-none-any.whl"
)

func pep440(version string) string { return strings.Replace(version, "-rc.", "rc", 1) }

// A distribution is one release of a Python project.
type distribution struct {
	name string
	Release
}

func (d distribution) module() string { return strings.ReplaceAll(d.name, "-", "_") }

func (d distribution) stem() string { return d.module() + "-" + pep440(d.Version) }

func (d distribution) metadata() string {
	text := fmt.Appendf(nil, "Metadata-Version: 2.2\nName: %s\nVersion: %s\n", d.name, pep440(d.Version))
	for _, name := range slices.Sorted(maps.Keys(d.Needs)) {
		text = fmt.Appendf(text, "Requires-Dist: %s<=%s\n", name, d.Needs[name])
	}
	return string(text)
}

func (d distribution) wheel() []byte {
	info := d.stem() + ".dist-info/"
	content := files{
		d.module() + "/__init__.py": "def main() -> None:\n    pass\n",
		info + "METADATA":           d.metadata(),
		info + "WHEEL":              "Wheel-Version: 1.0\nGenerator: standin\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt":   fmt.Sprintf("[console_scripts]\n%s = %s:main\n", d.name, d.module()),
	}
	var record []byte
	for _, name := range slices.Sorted(maps.Keys(content)) {
		sum := sha256.Sum256([]byte(content[name]))
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(content[name]))
	}
	content[info+"RECORD"] = string(record) + info + "RECORD,,\n"
	return content.zip()
}

// backend builds an sdist without downloading a build tool: it hands over the wheel
// that the sdist carries. That is in hex, or older pips take the sdist for a ZIP file.
const backend = `from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    (carried,) = Path().glob("*.hex")
    Path(wheel_directory, carried.stem).write_bytes(bytes.fromhex(carried.read_text()))
    return carried.stem
`

func (d distribution) sdist() []byte {
	return files{
		"PKG-INFO":                      d.metadata(),
		"pyproject.toml":                "[build-system]\nrequires = []\nbuild-backend = \"backend\"\nbackend-path = [\".\"]\n",
		"backend.py":                    backend,
		d.stem() + wheelEnding + ".hex": hex.EncodeToString(d.wheel()),
	}.tarball(d.stem())
}

func (w *World) serveDistribution(x *exchange) {
	file, wantsMetadata := strings.CutSuffix(x.request.PathValue("file"), ".metadata")
	stem, wantsWheel := strings.CutSuffix(file, wheelEnding)
	module, version, _ := strings.Cut(strings.TrimSuffix(stem, ".tar.gz"), "-")
	p := spec.PyPI.Package(module)
	r, ok := w.release(x, p, p.Name, version, pep440)
	switch d := (distribution{p.Name, r}); {
	case !ok:
	case wantsMetadata:
		x.send("text/plain", []byte(d.metadata()))
	case wantsWheel:
		x.sendFile(d.wheel())
	default:
		x.sendFile(d.sdist())
	}
}

// A link is a file in the simple API.
type link struct {
	Filename   string            `json:"filename"`
	URL        string            `json:"url"`
	Hashes     map[string]string `json:"hashes"`
	Size       int               `json:"size"`
	Metadata   bool              `json:"core-metadata"`
	UploadTime string            `json:"upload-time,omitempty"`
	Yanked     bool              `json:"yanked"`
}

func (w *World) links(d distribution) (links []link) {
	add := func(ending string, content []byte) {
		l := link{
			Filename: d.stem() + ending, URL: w.URL + "/files/" + d.stem() + ending, Size: len(content),
			Hashes: map[string]string{"sha256": fmt.Sprintf("%x", sha256.Sum256(content))}, Metadata: ending == wheelEnding, Yanked: d.Yanked,
		}
		if d.Age != 0 {
			l.UploadTime = w.stamp(d.Age)
		}
		links = append(links, l)
	}
	add(".tar.gz", d.sdist())
	if !d.Scripts {
		add(wheelEnding, d.wheel())
	}
	return links
}

func (w *World) serveSimple(x *exchange) {
	p := spec.PyPI.Package(x.request.PathValue("name"))
	status, versions, links := "active", []string{}, []link{}
	var releases []Release
	if p.Name == "quarantined-lib" {
		x.entry.Package, status = p, "quarantined"
	} else if releases = w.releases(x, p, p.Name); releases == nil {
		return
	}
	for _, r := range releases {
		versions, links = append(versions, pep440(r.Version)), append(links, w.links(distribution{p.Name, r})...)
		if r.Retired != "" {
			status = "deprecated"
		}
	}
	if !strings.Contains(x.request.Header.Get("Accept"), simpleJSON) {
		x.send("text/html", []byte(simplePage(links)))
		return
	}
	x.send(simpleJSON, encode(object{
		"meta": object{"api-version": "1.4"}, "name": p.Name, "project-status": object{"status": status}, "versions": versions, "files": links,
	}))
}

func simplePage(links []link) string {
	var page strings.Builder
	page.WriteString("<!DOCTYPE html>\n<html><body>\n")
	for _, l := range links {
		fmt.Fprintf(&page, `<a href="%s#sha256=%s"`, html.EscapeString(l.URL), l.Hashes["sha256"])
		if l.Metadata {
			page.WriteString(` data-core-metadata="true"`)
		}
		if l.UploadTime != "" {
			fmt.Fprintf(&page, ` data-upload-time="%s"`, l.UploadTime)
		}
		if l.Yanked {
			page.WriteString(` data-yanked=""`)
		}
		fmt.Fprintf(&page, ">%s</a>\n", html.EscapeString(l.Filename))
	}
	return page.String() + "</body></html>\n"
}
