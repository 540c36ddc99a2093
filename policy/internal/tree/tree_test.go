package tree_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"curfew/policy/internal/tree"
	"curfew/registry"
	"curfew/registry/spec"
)

// Every package has the versions 1.0.0 and 2.0.0, each with these fields.
var fields = map[string]string{
	"leaf":    `"private":false`,
	"host":    `"private":false`,
	"top":     `"dependencies":{"ring":"1","leaf":"1"}`,
	"ring":    `"dependencies":{"top":"*","leaf":"*"}`,
	"plugin":  `"peerDependencies":{"host":">=1"}`,
	"kit":     `"dependencies":{"plugin":"1","deep":"1"}`,
	"deep":    `"dependencies":{"host":"1"}`,
	"partial": `"dependencies":{"missing":"1"},"optionalDependencies":{"absent":"1"}`,
}

func serve(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[1:]
	if fields[name] == "" {
		http.NotFound(w, r)
		return
	}
	fmt.Fprintf(w, `{"name":%q,"dist-tags":{"latest":"2.0.0"},"versions":{"1.0.0":{%[2]s},"2.0.0":{%[2]s}}}`, name, fields[name])
}

func TestWalk(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	query := func(_ *tree.Node, s spec.Spec) (registry.Query, string) {
		return registry.Query{Spec: s, Registry: registry.Endpoint{URL: server.URL}}, ""
	}
	locked := func(name string) tree.Walker {
		return tree.Walker{Locked: map[spec.Package][]string{spec.NPM.Package(name): {"1.0.0"}}}
	}
	for _, test := range []struct {
		name, roots, want string
		walker            tree.Walker
	}{
		{name: "a cycle ends", roots: "top", want: "ring@1.0.0 leaf@1.0.0 leaf@2.0.0"},
		{name: "what is locked is not walked", roots: "top", walker: locked("ring"), want: "leaf@1.0.0"},
		{name: "a missing peer comes in", roots: "plugin", want: "host@2.0.0"},
		{name: "a root serves as a peer", roots: "plugin host@1"},
		{name: "a deeper package serves as a peer", roots: "kit", want: "plugin@1.0.0 deep@1.0.0 host@1.0.0"},
		{name: "a locked package serves as a peer", roots: "plugin", walker: locked("host")},
		{name: "the manager skips a peer", roots: "plugin", walker: tree.Walker{SkipsPeer: func(s string) bool { return s == "host@>=1" }}},
		{name: "only what is needed leaves a gap", roots: "partial", want: "absent missing(gap)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			walker := test.walker
			walker.Client, walker.Query = registry.New(registry.Options{}), query
			var roots []*tree.Node
			for text := range strings.FieldsSeq(test.roots) {
				q, _ := query(nil, spec.Parse(text))
				roots = append(roots, &tree.Node{Query: q, Result: walker.Client.Lookup(t.Context(), q)})
			}
			var labels []string
			for _, node := range walker.Walk(t.Context(), roots) {
				if labels = append(labels, node.Label()); node.Gap != "" && !node.Absent() {
					labels[len(labels)-1] += "(gap)"
				}
			}
			if got := strings.Join(labels, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
