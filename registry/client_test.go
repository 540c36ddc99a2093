package registry_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"curfew/corpus/standin"
	"curfew/registry"
	"curfew/registry/spec"
)

// A rig is a world, a cache and a clock. Each look-up has a new client, as each hook call does.
type rig struct {
	*standin.World
	t       testing.TB
	options registry.Options
	now     time.Time
}

func newRig(tb testing.TB) *rig {
	r := &rig{World: standin.Start(), t: tb, now: time.Now()}
	r.options = registry.Options{CacheDir: tb.TempDir(), Now: func() time.Time { return r.now }}
	tb.Cleanup(r.Close)
	return r
}

func (r *rig) query(text string) registry.Query {
	s := spec.Parse(text)
	return registry.Query{Spec: s, Registry: registry.Endpoint{URL: r.Registry(s.Ecosystem)}}
}

func (r *rig) ask(q registry.Query) registry.Result {
	return registry.New(r.options).Lookup(r.t.Context(), q)
}

func (r *rig) expect(text, want string, requests int) {
	r.t.Helper()
	got := outcome(r.ask(r.query(text)))
	if made := len(r.TakeRequests()); got != want || made != requests {
		r.t.Errorf("%s: got %s in %d requests, want %s in %d", text, got, made, want, requests)
	}
}

func (r *rig) cacheFiles() []string {
	files, err := filepath.Glob(filepath.Join(r.options.CacheDir, "*", "*"))
	if err != nil || len(files) == 0 {
		r.t.Fatal("no cache files", err)
	}
	return files
}

func TestFailures(t *testing.T) {
	r := newRig(t)
	r.expect("no-such-lib", "not found", 1)
	r.expect("composer:acme/no-such-lib", "not found", 1)
	r.expect("jsr:@acme/no-such-lib", "not found", 1)
	r.expect("pypi:broken-lib", "unverifiable", 2)
	if err := r.ask(r.query("@acme/no-such-lib")).Err; err.Kind != registry.Unverifiable || !err.Hidden {
		t.Errorf("a scoped 404 gives %+v", err)
	}
	if got := r.ask(r.query("pypi:quarantined-lib")); got.Status != registry.Quarantined || got.Err == nil {
		t.Errorf("a quarantined project gives %+v", got)
	}
}

func TestCacheIsFreshForFiveMinutes(t *testing.T) {
	r := newRig(t)
	r.expect("old-lib", "1.2.0", 1)
	r.Add("old-lib", standin.Release{Version: "1.2.0"}, standin.Release{Version: "1.3.0"})
	r.now = r.now.Add(299 * time.Second)
	r.expect("old-lib", "1.2.0", 0)
	r.now = r.now.Add(time.Second)
	r.expect("old-lib", "1.3.0", 1)
	r.now = r.now.Add(-time.Hour)
	r.expect("old-lib", "1.3.0", 1)
	r.Add("old-lib", standin.Release{Version: "1.4.0"})
	r.expect("old-lib@1.4.0", "1.4.0", 1)
}

func TestRevalidation(t *testing.T) {
	r := newRig(t)
	var sendOnce sync.Once
	r.Handle("GET /npm/a", func(w http.ResponseWriter, request *http.Request) {
		if w.Header().Set("ETag", `"1"`); request.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
		}
		sendOnce.Do(func() { fmt.Fprint(w, npmDocument) })
	})
	r.expect("a", "2.0.0", 1)
	r.now = r.now.Add(time.Hour)
	r.expect("a", "2.0.0", 1)
	r.expect("a", "2.0.0", 0)
}

func TestOffline(t *testing.T) {
	r := newRig(t)
	r.expect("old-lib", "1.2.0", 1)
	r.options.Offline, r.now = true, r.now.AddDate(0, 0, 9)
	r.expect("old-lib@~1.0", "1.0.0", 0)
	r.expect("old-lib@7", "unverifiable", 0)
	r.expect("other-lib", "unverifiable", 0)
}

func TestDamagedOrUnwritableCache(t *testing.T) {
	r := newRig(t)
	r.expect("old-lib", "1.2.0", 1)
	for _, file := range r.cacheFiles() {
		if err := os.Truncate(file, 30); err != nil {
			t.Fatal(err)
		}
	}
	r.expect("old-lib", "1.2.0", 1)
	r.expect("old-lib", "1.2.0", 0)
	r.options.CacheDir = r.cacheFiles()[0]
	r.expect("old-lib", "1.2.0", 1)
}

func TestParallelHooksShareTheCache(t *testing.T) {
	r := newRig(t)
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			if got := outcome(r.ask(r.query("pypi:old-lib"))); got != "1.2.0" {
				t.Errorf("got %s", got)
			}
		})
	}
	group.Wait()
	r.TakeRequests()
	r.expect("pypi:old-lib", "1.2.0", 0)
}

func TestOneDeadline(t *testing.T) {
	r := newRig(t)
	queries := []registry.Query{r.query("slow-lib"), r.query("old-lib"), r.query("old-lib@1.0"), r.query("slow-lib@1")}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	var got []string
	for _, result := range registry.New(r.options).LookupAll(ctx, queries) {
		got = append(got, outcome(result))
	}
	if want := []string{"unverifiable", "1.2.0", "1.0.0", "unverifiable"}; !slices.Equal(got, want) || len(r.Requests()) != 2 {
		t.Errorf("got %v after %v, want %v after two requests", got, r.Requests(), want)
	}
	if got := outcome(registry.New(r.options).Lookup(ctx, queries[1])); got != "1.2.0" {
		t.Errorf("after the deadline the cache gives %s", got)
	}
}

func TestPanicIsAnError(t *testing.T) {
	client := registry.New(registry.Options{Transport: transport(func(*http.Request) []byte { panic("fault") })})
	if got := outcome(client.LookupAll(t.Context(), []registry.Query{{Spec: spec.Parse("a")}})[0]); got != "unverifiable" {
		t.Errorf("got %s", got)
	}
}

func TestCredentials(t *testing.T) {
	r := newRig(t)
	q := r.query("@acme/old-lib")
	q.Registry = registry.Endpoint{URL: r.URL + "/private/", Authorization: "Bearer " + standin.Token}
	if got := outcome(r.ask(q)); got != "1.2.0" {
		t.Errorf("with the token: %s", got)
	}
	shown := fmt.Appendf(nil, "%v %+v %#v", q, q, q)
	for _, file := range r.cacheFiles() {
		content, _ := os.ReadFile(file)
		shown = fmt.Append(shown, file, string(content))
	}
	for _, address := range []string{
		r.URL + "/private/", // the cache must not answer for it
		strings.Replace(r.URL, "//", "//user:"+standin.Token+"@", 1) + "/private/",
		r.URL + "/private/?key=" + standin.Token,
		"http://user:" + standin.Token + " @127.0.0.1/",
	} {
		q.Registry = registry.Endpoint{URL: address}
		if strings.Contains(address, standin.Token) {
			q.Spec.Name = "@acme/fresh-lib"
		}
		result := r.ask(q)
		if result.Err == nil {
			t.Fatalf("%s let a stranger in", address)
		}
		shown = fmt.Append(shown, result.Err)
	}
	if strings.Contains(string(shown), standin.Token) {
		t.Errorf("the token shows in %q", shown)
	}
}

func TestEstablished(t *testing.T) {
	r := newRig(t)
	for _, tt := range []struct {
		releases, daysApart int
		want                bool
	}{{10, 41, true}, {10, 40, false}, {9, 100, false}} {
		var releases []standin.Release
		for i := range tt.releases {
			releases = append(releases, standin.Release{Version: fmt.Sprint("1.0.", i), Age: time.Duration(1000-i*tt.daysApart) * standin.Day})
		}
		name := fmt.Sprint("lib", tt.daysApart)
		r.Add(name, releases...)
		if got := r.ask(r.query(name)).Established; got != tt.want {
			t.Errorf("%+v: got %v", tt, got)
		}
	}
}

func TestEndpoint(t *testing.T) {
	for _, tt := range []struct {
		address, shown, same string
		insecure             bool
	}{
		{"HTTPS://u:p@R.example:443/npm//?k=v", "https://r.example/npm//", "https://r.example/npm", false},
		{"http://r.example/@a/", "http://r.example/@a/", "http://r.example:80/%40a", true},
		{"http://a.localhost:1", "http://a.localhost:1", "http://a.localhost:1/", false},
		{"http://[::1]/", "http://[::1]/", "http://[::1]", false},
		{"https://u:1/secret@r.example/", "<redacted>", "https://u:1/secret@r.example", false},
	} {
		e := registry.Endpoint{URL: tt.address}
		if e.String() != tt.shown || !e.Same(registry.Endpoint{URL: tt.same}) || e.Same(registry.Endpoint{URL: tt.same + "/x"}) || e.Insecure() != tt.insecure {
			t.Errorf("%+v: shown as %s", tt, e)
		}
	}
	if e := (registry.Endpoint{URL: "ftp://r.example"}); e.Valid() || e.Same(e) {
		t.Error("ftp is a registry")
	}
	for _, e := range []spec.Ecosystem{spec.NPM, spec.JSR, spec.PyPI, spec.Composer} {
		if public := registry.Public(e); !public.Valid() || public.Insecure() {
			t.Errorf("the public registry of %s is %s", e, public)
		}
	}
}
