// Package document knows where each kind of registry keeps a package's
// document, and reduces that document to [facts].
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

const (
	maxVersionLength = 255
	maxNoteLength    = 1000
)

// A Format is one kind of registry's way to describe a package.
type Format struct {
	Path   string // of the document, below the registry's address
	Accept string
	Limit  int64 // of the document's size

	pkg         spec.Package
	maxVersions int
	read        func(root gjson.Result, pkg spec.Package) (*facts.Package, error)
}

// For returns the format of the document about pkg.
func For(pkg spec.Package) Format {
	const plain = "application/json"
	escaped := url.PathEscape(pkg.Name)
	nested := strings.Replace(escaped, "%2F", "/", 1)
	switch pkg.Ecosystem {
	case spec.PyPI:
		return Format{escaped + "/", "application/vnd.pypi.simple.v1+json", 64 << 20, pkg, 100_000, readPyPI}
	case spec.Composer:
		return Format{"p2/" + nested + ".json", plain, 16 << 20, pkg, 10_000, readPackagist}
	case spec.JSR:
		return Format{nested + "/meta.json", plain, 16 << 20, pkg, 100_000, readJSR}
	default: // npm's abbreviated document has no times, so this asks for the full one
		return Format{escaped, plain, 256 << 20, pkg, 100_000, readNPM}
	}
}

// ErrGone means that the document says that there is no such package.
var ErrGone = errors.New("the package has been removed")

var errShape = errors.New("its reply is not a package document")

// Read returns the facts in a document. Their strings point into body, which must not change afterwards.
func (f Format) Read(body []byte) (*facts.Package, error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if bytes.HasPrefix(body, []byte("<")) {
		return nil, errors.New("it answered with HTML, not with JSON")
	}
	// gjson reads anything, and its own validator has no bound on depth.
	if !json.Valid(body) {
		return nil, errors.New("its reply is not valid JSON")
	}
	root := gjson.Parse(unsafe.String(&body[0], len(body))) //nolint:gosec // a copy would double the memory for a 70 MB document
	p, err := f.read(root, f.pkg)
	if err != nil {
		return nil, err
	}
	if len(p.Releases) > f.maxVersions {
		return nil, fmt.Errorf("it lists more than %d versions", f.maxVersions)
	}
	p.Releases = descending(f.pkg.Ecosystem, p.Releases)
	return p, nil
}

// maxEntries stops the reading of a list that is past every format's limit.
const maxEntries = 200_000

// descending sorts releases and drops those whose version no manager could read.
func descending(e spec.Ecosystem, releases []facts.Release) []facts.Release {
	versions := make([]string, len(releases))
	for i, r := range releases {
		if len(r.Version) <= maxVersionLength {
			versions[i] = r.Version
		}
	}
	sorted := make([]facts.Release, 0, len(releases))
	for _, i := range e.Descending(versions) {
		releases[i].ShareNeeds()
		sorted = append(sorted, releases[i])
	}
	return sorted
}

// parseTime reads a registry's time stamp. Some leave out the zone, and mean UTC.
func parseTime(stamp string) facts.Time {
	stamp = strings.Replace(stamp, " ", "T", 1)
	t, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		t, _ = time.Parse(time.RFC3339, stamp+"Z") // the zero time is the unknown one
	}
	return facts.TimeOf(t)
}

// published returns a release that was uploaded in one piece.
func published(version, stamp string) facts.Release {
	r := facts.Release{Version: version, Files: []facts.File{{Uploaded: parseTime(stamp)}}}
	if r.Files[0].Uploaded != 0 {
		r.PublishedAt = note(stamp)
	}
	return r
}

// note bounds a publisher's text.
func note(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxNoteLength)], "") }

// isSet reads a field that is false, or else true or a text that explains it.
func isSet(field gjson.Result) bool { return field.Type == gjson.True || field.Str != "" }
