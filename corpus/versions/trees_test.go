package versions

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"curfew/expand/host"
	"curfew/policy"
)

// TestRealTrees compares the trees that curfew walks with those that npm locks.
// What curfew asks the malware service about is its tree.
func TestRealTrees(t *testing.T) {
	if *documents == "" {
		t.Skip("needs -documents")
	}
	var walked sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			recordBatch(t, w, r, &walked)
			return
		}
		name := strings.TrimPrefix(r.URL.Path, "/")
		_ = fetchDocument(t, name) // a 404 then, as for the optional packages that were never published
		time.Sleep(50 * time.Millisecond)
		http.ServeFile(w, r, documentFile(name))
	}))
	defer server.Close()
	for _, name := range []string{"express", "vite", "jest"} {
		locked, dir := npmTree(t, server.URL, name), t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "depcurfew.json"), []byte(`{"version":1}`), 0o600); err != nil {
			t.Fatal(err)
		}
		machine := host.Local()
		machine.Env = []string{"XDG_CACHE_HOME=" + dir}
		check := func(osv bool) time.Duration {
			judge, err := policy.New(policy.Options{Host: machine, Registry: server.URL, OSV: osv, OSVAPI: server.URL, Timeout: time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			start := time.Now()
			if findings := judge.Check(t.Context(), dir, []string{name}).Packages[0].Findings; len(findings) > 0 {
				t.Logf("%s: %v", name, findings)
			}
			return time.Since(start)
		}
		cold, warm := check(false), min(check(false), check(false), check(false))
		walked.Clear()
		check(true)
		var extra []string
		missed := maps.Clone(locked)
		for version := range walked.Range {
			if delete(missed, version.(string)); !locked[version.(string)] {
				extra = append(extra, version.(string))
			}
		}
		t.Logf("%s: npm locks %d versions; missed %q; extra %q; cold %v, warm %v", name, len(locked), slices.Sorted(maps.Keys(missed)), extra, cold, warm)
		if len(missed)+len(extra) > len(locked)/50 {
			t.Errorf("%s: the trees agree on less than 98%% of the versions", name)
		}
	}
}

func recordBatch(t *testing.T, w http.ResponseWriter, r *http.Request, walked *sync.Map) {
	var batch struct {
		Queries []struct {
			Package struct{ Name string }
			Version string
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&batch); err != nil {
		t.Error(err)
	}
	for _, q := range batch.Queries {
		walked.Store(q.Package.Name+"@"+q.Version, true)
	}
	if err := json.NewEncoder(w).Encode(map[string][]struct{}{"results": make([]struct{}, len(batch.Queries))}); err != nil {
		t.Error(err)
	}
}

// npmTree returns each name@version that npm locks and would download.
func npmTree(t *testing.T, address, name string) map[string]bool {
	dir := t.TempDir()
	run(t, "npm", "install", name, "--package-lock-only", "--ignore-scripts", "--no-audit", "--no-update-notifier",
		"--prefix", dir, "--registry", address, "--cache", t.TempDir())
	var lock struct {
		Packages map[string]struct {
			Name, Version string
			InBundle      bool
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	if err != nil || json.Unmarshal(text, &lock) != nil {
		t.Fatalf("npm left no lockfile: %v", err)
	}
	versions := map[string]bool{}
	for path, entry := range lock.Packages {
		if at := strings.LastIndex(path, "node_modules/"); at >= 0 && !entry.InBundle {
			if entry.Name == "" {
				entry.Name = path[at+len("node_modules/"):]
			}
			versions[entry.Name+"@"+entry.Version] = true
		}
	}
	return versions
}
