package registry_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"curfew/registry"
	"curfew/registry/spec"
)

const npmDocument = `{
	"dist-tags": {"latest": "2.0.0", "next": "3.0.0-rc.1", "old": "1.2.0"},
	"versions": {
		"1.0.0": {}, "1.1.0": {"deprecated": ""}, "1.2.0": {"deprecated": "Leaks."}, "2.1.0": {}, "3.0.0-rc.1": {}, "junk": {},
		"2.0.0": {
			"scripts": {"postinstall": "x", "test": "x", "install": "", "preinstall": "x"},
			"dependencies": {"a": "^2.0.0", "b": "1", "packed": "1", "alias": "npm:c@2"}, "bundleDependencies": ["packed"],
			"optionalDependencies": {"b": "2"},
			"peerDependencies": {"a": "*", "p": "3", "q": "4"}, "peerDependenciesMeta": {"q": {"optional": true}}
		}
	},
	"time": {
		"created": "2019-01-01T00:00:00.000Z", "1.0.0": "2020-01-01T00:00:00.000Z", "1.1.0": "2020-02-01T00:00:00.000Z",
		"1.2.0": "2020-03-01T00:00:00.000Z", "2.0.0": "2020-04-01T00:00:00.000Z", "2.1.0": "2020-05-01T00:00:00.000Z"
	}
}`

const pypiDocument = `{"files": [
	{"filename": "my-lib-0.9.tar.gz", "upload-time": "2020-01-01 00:00:00"},
	{"filename": "My.Lib-1.0.zip", "upload-time": "2020-02-01T00:00:00.000001Z"},
	{"filename": "my_lib-1.0.0-1-py3-none-any.whl", "upload-time": "2020-06-01T00:00:00Z"},
	{"filename": "my_lib-1.0-cp39-none-any.whl", "upload-time": "2020-09-01T00:00:00Z", "yanked": true},
	{"filename": "my_lib-1.1.tar.gz", "upload-time": "2020-07-01T00:00:00Z"},
	{"filename": "my_lib-1.2.tar.gz", "yanked": "Broken."},
	{"filename": "my_lib-2.0b1.tar.gz", "upload-time": "2020-08-01T00:00:00Z"},
	{"filename": "my_lib-3.0-py2.7.egg"}, {"filename": "my-lib-extras-4.0.tar.gz"}
]}`

const packagistDocument = `{"minified": "composer/2.0", "packages": {"a/b.c": [
	{"version": "v2.0.0-beta1", "type": "composer-plugin", "abandoned": "a/d", "published-time": "2020-03-01T00:00:00+00:00"},
	{"version": "v1.1.0", "published-time": "2020-02-01T01:00:00+01:00", "require": {"php": ">=8", "a/e": "^1"}},
	{"version": "v1.0.0", "type": "library", "abandoned": "__unset", "published-time": "__unset", "time": "2001-01-01T00:00:00+00:00"}
]}}`

const jsrDocument = `{"latest": "1.1.0", "versions": {"1.2.0": {"yanked": true}, "1.0.0": {}, "1.1.0": {"createdAt": "2020-01-01T00:00:00.5Z"}}}`

// A transport answers without a network.
type transport func(*http.Request) []byte

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(f(r)))}, nil
}

func serving(document string) *registry.Client {
	return registry.New(registry.Options{Transport: transport(func(*http.Request) []byte { return []byte(document) })})
}

func choose(t *testing.T, text string, choice registry.Choice) registry.Result {
	s := spec.Parse(text)
	documents := map[spec.Ecosystem]string{spec.NPM: npmDocument, spec.PyPI: pypiDocument, spec.Composer: packagistDocument, spec.JSR: jsrDocument}
	return serving(documents[s.Ecosystem]).Lookup(t.Context(), registry.Query{Spec: s, Choice: choice})
}

func month(n int) time.Time { return time.Date(2020, time.Month(n), 1, 0, 0, 0, 0, time.UTC) }

func outcome(r registry.Result) string {
	switch {
	case r.Err != nil:
		return [...]string{"unverifiable", "not found", "no version"}[r.Err.Kind]
	case r.PastCutoff:
		return r.Release.Version + " past the cutoff"
	}
	return r.Release.Version
}

func TestChoice(t *testing.T) {
	type choice = registry.Choice
	for _, tt := range []struct {
		spec   string
		choice choice
		want   string
	}{
		{"a", choice{}, "2.0.0"},
		{"a@^2", choice{}, "2.0.0"},
		{"a@^2", choice{Order: registry.Highest}, "2.1.0"},
		{"a", choice{Order: registry.Highest}, "2.0.0"},
		{"a@1", choice{}, "1.1.0"},
		{"a@1", choice{Order: registry.Lowest}, "1.0.0"},
		{"a@1.2", choice{}, "1.2.0"},
		{"a@old", choice{}, "1.2.0"},
		{"a", choice{Tag: "next"}, "3.0.0-rc.1"},
		{"a", choice{Before: month(3)}, "1.1.0"},
		{"a@latest", choice{Before: month(2)}, "1.1.0"},
		{"a@2.0.0", choice{Before: month(2)}, "2.0.0 past the cutoff"},
		{"a@4", choice{}, "no version"},
		{"a@junk", choice{}, "no version"},
		{"user/repo", choice{}, "unverifiable"},

		{"pypi:My_Lib", choice{}, "1.1"},
		{"pypi:my-lib", choice{WheelsOnly: true}, "1.0"},
		{"pypi:my-lib", choice{Prereleases: registry.PrereleasesAllow}, "2.0b1"},
		{"pypi:my-lib>1.1", choice{}, "2.0b1"},
		{"pypi:my-lib>1.1", choice{Prereleases: registry.PrereleasesDeny}, "no version"},
		{"pypi:my-lib==1.2", choice{}, "1.2"},
		{"pypi:my-lib@^0.9", choice{}, "0.9"},
		{"pypi:my-lib@~1.0", choice{}, "1.0"},
		{"pypi:my-lib@0.9 || 1.0.*", choice{}, "1.0"},
		{"pypi:my-lib", choice{Before: month(3)}, "1.0"},
		{"pypi:my-lib>=3", choice{}, "no version"},

		{"composer:a/b.c", choice{}, "v1.1.0"},
		{"composer:a/b.c:^2", choice{}, "no version"},
		{"composer:a/b.c:^2@beta", choice{}, "v2.0.0-beta1"},
		{"composer:a/b.c", choice{MinStability: spec.Beta}, "v2.0.0-beta1"},
		{"composer:a/b.c", choice{MinStability: spec.Dev}, "unverifiable"},
		{"composer:a/b.c", choice{MinStability: spec.Dev, PreferStable: true}, "v1.1.0"},
		{"composer:a/b.c:@stable", choice{MinStability: spec.Dev}, "v1.1.0"},
		{"composer:a/b.c:1.0.0", choice{MinStability: spec.Dev}, "v1.0.0"},
		{"composer:a/b.c:dev-main", choice{PreferStable: true}, "unverifiable"},
		{"composer:a/b.c:1.x-dev", choice{}, "unverifiable"},

		{"jsr:@a/b", choice{}, "1.1.0"},
		{"jsr:@a/b@1.2.0", choice{}, "1.2.0"},
	} {
		if got := outcome(choose(t, tt.spec, tt.choice)); got != tt.want {
			t.Errorf("%s with %+v: got %s, want %s", tt.spec, tt.choice, got, tt.want)
		}
	}
}

func TestReleaseFacts(t *testing.T) {
	type release = registry.Release
	for _, tt := range []struct {
		spec   string
		before time.Time
		want   release
	}{
		{spec: "a", want: release{Version: "2.0.0", Published: month(4), PublishedAt: "2020-04-01T00:00:00.000Z", InstallScripts: []string{"preinstall", "postinstall"}}},
		{spec: "a@old", want: release{Version: "1.2.0", Published: month(3), PublishedAt: "2020-03-01T00:00:00.000Z", Deprecated: true, Deprecation: "Leaks."}},
		{spec: "a@next", want: release{Version: "3.0.0-rc.1"}},
		{spec: "pypi:my-lib==0.9", want: release{Version: "0.9", Published: month(1), PublishedAt: "2020-01-01 00:00:00", SdistOnly: true}},
		{spec: "pypi:my-lib==1", want: release{Version: "1.0", Published: month(6), PublishedAt: "2020-02-01T00:00:00.000001Z"}},
		{"pypi:my-lib==1", month(3), release{Version: "1.0", Published: month(2), PublishedAt: "2020-02-01T00:00:00.000001Z", SdistOnly: true}},
		{spec: "pypi:my-lib==1.2", want: release{Version: "1.2", SdistOnly: true, Yanked: true, YankReason: "Broken."}},
		{spec: "composer:a/b.c", want: release{
			Version: "v1.1.0", Published: month(2), PublishedAt: "2020-02-01T01:00:00+01:00", Plugin: true, Deprecated: true, Deprecation: "Use a/d instead.",
		}},
		{spec: "composer:a/b.c:1.0", want: release{Version: "v1.0.0"}},
		{spec: "jsr:@a/b", want: release{Version: "1.1.0", Published: month(1).Add(time.Second / 2), PublishedAt: "2020-01-01T00:00:00.5Z"}},
	} {
		if diff := cmp.Diff(tt.want, choose(t, tt.spec, registry.Choice{Before: tt.before}).Release); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.spec, diff)
		}
	}
}

func TestAlternatives(t *testing.T) {
	for _, tt := range []struct{ spec, latest, newest, earlier string }{
		{"a", "2.0.0", "1.1.0", "1.1.0"}, // neither the untagged 2.1.0 nor the deprecated 1.2.0
		{"a@next", "2.0.0", "2.1.0", "2.1.0"},
		{"a@^2", "2.0.0", "", "1.1.0"},
		{"pypi:my-lib>=2.0b1", "1.1", "", "1.1"},
		{"composer:a/b.c", "v1.1.0", "v1.0.0", "v1.0.0"},
		{"a@9", "2.0.0", "", ""},
	} {
		r := choose(t, tt.spec, registry.Choice{})
		other := func(candidate registry.Release) bool { return candidate.Version != r.Release.Version }
		newest, _ := r.Newest(other)
		earlier, _ := r.Earlier(other)
		if r.Latest.Version != tt.latest || newest.Version != tt.newest || earlier.Version != tt.earlier {
			t.Errorf("%+v: got %q, %q and %q", tt, r.Latest.Version, newest.Version, earlier.Version)
		}
	}
}

func TestUndatedReleasesOfJSR(t *testing.T) {
	for address, dated := range map[string]bool{"": true, "https://jsr.io/": true, "https://mirror.example": false} {
		r := serving(jsrDocument).Lookup(t.Context(), registry.Query{Spec: spec.Parse("jsr:@a/b@1.0.0"), Registry: registry.Endpoint{URL: address}})
		if r.Err != nil || r.Release.Published.IsZero() == dated || r.Release.PublishedAt != "" {
			t.Errorf("at %q: got %+v", address, r)
		}
	}
}

func TestMalformedDocuments(t *testing.T) {
	for _, document := range []string{
		"", "<html>", "null", "[]", "{}", `{"versions": 3, "files": 3, "packages": 3}`, npmDocument[:200], strings.Repeat("[", 1<<20),
		`{"meta": {"api-version": "2.0"}, "files": []}`,
	} {
		for _, text := range []string{"a", "pypi:a", "composer:a/b", "jsr:@a/b"} {
			if got := outcome(serving(document).Lookup(t.Context(), registry.Query{Spec: spec.Parse(text)})); got != "unverifiable" {
				t.Errorf("%s in %.40q: %s", text, document, got)
			}
		}
	}
	if got := outcome(serving(`{"time": {"unpublished": {}}}`).Lookup(t.Context(), registry.Query{Spec: spec.Parse("a")})); got != "not found" {
		t.Errorf("an unpublished package: %s", got)
	}
}

func FuzzDocument(f *testing.F) {
	for _, document := range []string{npmDocument, pypiDocument, packagistDocument, jsrDocument} {
		f.Add(document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		client := serving(document)
		for _, text := range []string{"a@latest", "pypi:my-lib", "composer:a/b.c", "jsr:@a/b"} {
			s := spec.Parse(text)
			r := client.Lookup(t.Context(), registry.Query{Spec: s, Choice: registry.Choice{Before: month(3)}})
			if r.Err == nil && !s.Ecosystem.ValidVersion(r.Release.Version) {
				t.Errorf("%s: chose %q", text, r.Release.Version)
			}
			_, _ = client.Dependencies(t.Context(), r)
		}
	})
}
