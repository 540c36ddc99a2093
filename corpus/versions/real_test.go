package versions

import (
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"curfew/corpus/realtool"
	"curfew/registry"
	"curfew/registry/spec"
)

var documents = flag.String("documents", "", "a directory for real npm documents; npm fetches those that it lacks")

// saveDocument prints a package's whole document, through npm's own client and its configured registry.
const saveDocument = `
const [, npm, registry, name] = process.argv;
require("node:module").createRequire(npm)("npm-registry-fetch")("/" + name.replace("/", "%2F"), { registry })
  .then((reply) => reply.body.pipe(process.stdout));`

// TestRealDocuments serves real documents from loopback to both curfew and npm view.
func TestRealDocuments(t *testing.T) {
	if *documents == "" {
		t.Skip("needs -documents")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, documentFile(strings.TrimPrefix(r.URL.Path, "/")))
	}))
	defer server.Close()
	client := registry.New(registry.Options{})
	for text := range strings.FieldsSeq(`next next@^14 typescript typescript@~4.9 vite@^5 react@^18.0.0-rc.0 express@4.x lodash
		jest@<29 eslint@^8||^9 webpack@4 axios@^0.27.0 chalk@~4.1 @types/node@^20 @babel/core@7 esbuild@^0.19 request vue@2 zod@v3.22.4
		prettier@latest core-js@^2 left-pad`) {
		s := spec.Parse(text)
		if err := fetchDocument(t, s.Name); err != nil {
			t.Fatal(err)
		}
		got := client.Lookup(t.Context(), registry.Query{Spec: s, Registry: registry.Endpoint{URL: server.URL}})
		if want := npmView(t, server.URL, text); got.Release.Version != want {
			t.Errorf("%s: got %q (%v), and npm view gives %s", text, got.Release.Version, got.Err, want)
		} else {
			t.Logf("%s is %s", text, want)
		}
	}
}

func documentFile(name string) string {
	return filepath.Join(*documents, strings.ReplaceAll(name, "/", "+")+".json")
}

func fetchDocument(t *testing.T, name string) error {
	if _, err := os.Stat(documentFile(name)); err == nil {
		return nil
	}
	configured := strings.TrimSpace(string(run(t, "npm", "config", "get", "registry")))
	text, err := exec.Command(realtool.Find(t, "node"), "-e", saveDocument, realPath(t, "npm"), configured, name).Output()
	if err != nil {
		return err
	}
	return os.WriteFile(documentFile(name), text, 0o600)
}

// npmView returns the highest of the versions that npm view lists.
func npmView(t *testing.T, address, text string) string {
	out := run(t, "npm", "view", text, "version", "--json", "--registry", address, "--cache", t.TempDir(), "--no-update-notifier")
	versions := []string{""}
	if json.Unmarshal(out, &versions[0]) != nil && json.Unmarshal(out, &versions) != nil {
		t.Fatalf("npm view %s: %s", text, out)
	}
	return slices.MaxFunc(versions, spec.NPM.Compare)
}

func run(t *testing.T, tool string, args ...string) []byte {
	out, err := exec.Command(realtool.Find(t, tool), args...).Output()
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return out
}
