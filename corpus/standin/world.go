// Package standin serves stand-ins for npm, PyPI, Packagist, JSR and OSV.dev on
// one loopback port, for curfew and for the real package managers.
//
// One table of packages serves every registry. On Packagist and JSR the names
// carry the vendor acme. Besides them, broken-lib answers 500, slow-lib stalls,
// PyPI has quarantined-lib, and any other name is 404. Every package can be
// installed, and has a command of its own name that does nothing.
//
//	/npm/          npm                /private/   the same, for the bearer of [Token]
//	/pypi/simple/  PyPI, JSON or HTML /files/     its wheels, sdists and metadata
//	/packagist     Packagist          /jsr        JSR
//	/osv           OSV's exports      /v1/querybatch
package standin

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"curfew/registry/spec"
)

// Token is what the registry under /private/ wants as a bearer token.
const Token = "open-sesame"

// A World is a running set of stand-ins. It is safe for concurrent use.
type World struct {
	URL string // such as http://127.0.0.1:4567

	server  *httptest.Server
	mux     *http.ServeMux
	started time.Time
	closing chan struct{}

	mu         sync.Mutex
	packages   map[string][]Release
	advisories []Advisory
	everyName  bool
	requests   []Request
}

// A Request is one entry of the log.
type Request struct {
	Path          string // unescaped
	Authorization string
	Package       spec.Package // whose document or archive it asks for, if any
	Version       string       // of an archive or its metadata, as its registry spells it
}

// Start starts a world with the usual packages. The caller closes it.
func Start() *World {
	w := &World{
		mux: http.NewServeMux(), started: time.Now(), closing: make(chan struct{}),
		packages: defaultPackages(), advisories: defaultAdvisories(),
	}
	for pattern, handler := range map[string]func(*exchange){
		"/":                                      (*exchange).notFound,
		"GET /npm/{path...}":                     w.serveNPM,
		"GET /private/{path...}":                 w.servePrivate,
		"POST /npm/-/":                           func(x *exchange) { x.sendJSON(object{}) }, // audits
		"GET /pypi/simple/{name}":                w.serveSimple,
		"GET /pypi/simple/{name}/{$}":            w.serveSimple,
		"GET /files/{file}":                      w.serveDistribution,
		"GET /packagist/packages.json":           w.serveRepository,
		"GET /packagist/p2/{vendor}/{file}":      w.servePackagist,
		"GET /packagist/dist/acme/{name}/{file}": w.serveComposerZip,
		"GET /jsr/{scope}/{name}/{path...}":      w.serveJSR,
		"GET /osv/{ecosystem}/{file}":            w.serveOSV,
		"POST /v1/querybatch":                    w.serveQueryBatch,
	} {
		w.route(pattern, handler)
	}
	w.server = httptest.NewUnstartedServer(w.mux)
	w.URL = "http://" + w.server.Listener.Addr().String() // the handlers read it
	w.server.Start()
	return w
}

// Close stops the world.
func (w *World) Close() {
	close(w.closing)
	w.server.Close()
}

// Registry returns the address of an ecosystem's stand-in.
func (w *World) Registry(e spec.Ecosystem) string {
	paths := map[spec.Ecosystem]string{spec.NPM: "/npm/", spec.PyPI: "/pypi/simple/", spec.Composer: "/packagist", spec.JSR: "/jsr"}
	return w.URL + paths[e]
}

// Flags returns the flags that point curfew at the registries.
func (w *World) Flags() []string {
	return []string{
		"--registry", w.Registry(spec.NPM), "--index", w.Registry(spec.PyPI),
		"--packagist", w.Registry(spec.Composer), "--jsr", w.Registry(spec.JSR),
	}
}

// Add adds or replaces a package. Its releases go from the oldest to the newest.
func (w *World) Add(name string, releases ...Release) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.packages[name] = releases
}

// AddAdvisory adds an advisory, or replaces the one with its id.
func (w *World) AddAdvisory(a Advisory) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.advisories = append(slices.DeleteFunc(w.advisories, func(old Advisory) bool { return old.ID == a.ID }), a)
}

// HaveEveryName makes every unknown name a package like old-lib.
func (w *World) HaveEveryName() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.everyName = true
}

// Handle serves a pattern of [http.ServeMux] with a handler of the test's own, ahead of wider ones.
func (w *World) Handle(pattern string, handler http.HandlerFunc) {
	w.route(pattern, func(x *exchange) {
		x.log()
		handler(x.ResponseWriter, x.request)
	})
}

// Requests returns the log. A request is in it before it is answered.
func (w *World) Requests() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// TakeRequests returns the log and empties it.
func (w *World) TakeRequests() []Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.requests
	w.requests = nil
	return taken
}

func (w *World) route(pattern string, handler func(*exchange)) {
	w.mux.HandleFunc(pattern, func(out http.ResponseWriter, r *http.Request) {
		x := &exchange{ResponseWriter: out, request: r, entry: Request{Path: r.URL.Path, Authorization: r.Header.Get("Authorization")}}
		x.log = sync.OnceFunc(func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.requests = append(w.requests, x.entry)
		})
		handler(x)
	})
}

// releases finds the table's entry for a package. If there is none it has answered, and returns nil.
func (w *World) releases(x *exchange, p spec.Package, name string) []Release {
	x.entry.Package = p
	x.log()
	w.mu.Lock()
	releases := w.packages[name]
	if releases == nil && w.everyName {
		releases = oldReleases()
	}
	w.mu.Unlock()
	switch {
	case name == "slow-lib":
		select {
		case <-time.After(20 * time.Second):
		case <-x.request.Context().Done():
		case <-w.closing:
		}
		fallthrough
	case name == "broken-lib":
		x.fail(http.StatusInternalServerError)
	case len(releases) == 0:
		x.notFound()
	default:
		return releases
	}
	return nil
}

// release is like releases for one version, which spell turns into the registry's spelling.
func (w *World) release(x *exchange, p spec.Package, name, version string, spell func(string) string) (Release, bool) {
	x.entry.Version = version
	releases := w.releases(x, p, name)
	for _, r := range releases {
		if spell(r.Version) == version {
			return r, true
		}
	}
	if releases != nil {
		x.notFound()
	}
	return Release{}, false
}

func asIs(version string) string { return version }

func (w *World) stamp(age time.Duration) string {
	return w.started.Add(-age).UTC().Format("2006-01-02T15:04:05.000Z")
}

// An object is a JSON object.
type object map[string]any

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only objects, lists, strings and numbers are encoded
	}
	return data
}

// An exchange is one request and its answer.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	entry   Request
	log     func()
}

// send also answers conditional and range requests.
func (x *exchange) send(contentType string, body []byte) {
	x.log()
	x.Header().Set("Content-Type", contentType)
	x.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(body)))
	http.ServeContent(x, x.request, "", time.Time{}, bytes.NewReader(body))
}

func (x *exchange) sendJSON(value any) { x.send("application/json", encode(value)) }

func (x *exchange) sendFile(body []byte) { x.send("application/octet-stream", body) }

func (x *exchange) fail(status int) {
	x.log()
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	fmt.Fprint(x, "{}")
}

func (x *exchange) notFound() { x.fail(http.StatusNotFound) }

// baseName returns a name without its scope.
func baseName(name string) string { return name[strings.IndexByte(name, '/')+1:] }
