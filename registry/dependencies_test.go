package registry_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"curfew/registry"
	"curfew/registry/spec"
)

func dependencies(t *testing.T, client *registry.Client, q registry.Query) (list []string) {
	needs, err := client.Dependencies(t.Context(), client.Lookup(t.Context(), q))
	if err != nil {
		return []string{"unknown"}
	}
	for _, d := range needs {
		list = append(list, d.Spec.Name+" "+d.Spec.Range+map[bool]string{true: " optional"}[d.Optional]+map[bool]string{true: " peer"}[d.Peer])
	}
	return list
}

func TestDependenciesInDocuments(t *testing.T) {
	for _, tt := range []struct {
		spec, document string
		want           []string
	}{
		{"a", npmDocument, []string{"b 2 optional", "a ^2.0.0", "c 2", "p 3 peer"}},
		{"a@1", npmDocument, nil},
		{"a@9", npmDocument, []string{"unknown"}},
		{"composer:a/b.c", packagistDocument, []string{"a/e ^1"}},
		{"pypi:my-lib", pypiDocument, []string{"unknown"}},
	} {
		if got := dependencies(t, serving(tt.document), registry.Query{Spec: spec.Parse(tt.spec)}); !slices.Equal(got, tt.want) {
			t.Errorf("%s needs %q, want %q", tt.spec, got, tt.want)
		}
	}
}

func TestPythonMetadataNeverExpires(t *testing.T) {
	r := newRig(t)
	for _, requests := range []int{2, 1} {
		got := dependencies(t, registry.New(r.options), r.query("pypi:clean-carrier-lib"))
		if made := r.TakeRequests(); !slices.Equal(got, []string{"bad-lib <=1.0.0", "old-lib <=1.0.0"}) || len(made) != requests {
			t.Errorf("got %q after %v, want %d requests", got, made, requests)
		}
		r.now = r.now.AddDate(0, 0, 1)
	}
}

func TestPythonMetadataGetsCredentialsOnlyOnTheIndex(t *testing.T) {
	const metadata = "Name: a\r\nLicense: x\r\n \r\n y\r\nRequires-Dist: b\r\n (>=1)\r\n" +
		"Requires-Dist: c; extra == 'x'\r\nRequires-Dist: d; extra == 'y'\r\n\r\nRequires-Dist: prose\r\n"
	for file, want := range map[string]string{
		"../../f/a.whl#sha256=0":      "https://index.example/f/a.whl.metadata Basic dTpw: [b >=1 c ]",
		"https://files.example/a.whl": "https://files.example/a.whl.metadata : [b >=1 c ]",
		"http://files.example/a.whl":  ": [unknown]",
	} {
		var asked string
		client := registry.New(registry.Options{Transport: transport(func(r *http.Request) []byte {
			if !strings.HasSuffix(r.URL.Path, ".metadata") {
				return fmt.Appendf(nil, `{"files": [{"filename": "a-1-py3-none-any.whl", "url": %q, "core-metadata": {}}]}`, file)
			}
			asked = r.URL.Scheme + "://" + r.URL.Host + r.URL.Path + " " + r.Header.Get("Authorization")
			return []byte(metadata)
		})})
		needs := dependencies(t, client, registry.Query{Spec: spec.Parse("pypi:a[X]"), Registry: registry.Endpoint{URL: "https://u:p@index.example/simple"}})
		if got := fmt.Sprint(asked, ": ", needs); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
