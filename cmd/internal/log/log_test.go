package log

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"curfew/policy/finding"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func calls(entries []Entry) (texts []string) {
	for _, entry := range entries {
		texts = append(texts, entry.Call)
	}
	return texts
}

func TestUnfinishedEntryHarmsNoOther(t *testing.T) {
	l := In(t.TempDir())
	must(t, l.Append(Entry{Call: "before"}))
	file, err := os.OpenFile(l.current(), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = file.WriteString(`{"version":2,"call":"newer"}` + "\n" + `{"version":1,"call":"cut sh`)
	must(t, err)
	must(t, file.Close())
	must(t, l.Append(Entry{Call: "after"}))

	entries, err := l.Read()
	must(t, err)
	if diff := cmp.Diff([]string{"before", "after"}, calls(entries)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if info, _ := os.Stat(l.current()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v, want it private", info.Mode())
	}
}

func TestRotation(t *testing.T) {
	l := In(t.TempDir())
	const writers, size = 50, 10_000
	fill := func(each int) []Entry {
		var wg sync.WaitGroup
		for w := range writers {
			wg.Go(func() {
				for i := range each {
					if err := l.Append(Entry{Call: fmt.Sprint(w, i, strings.Repeat("x", size))}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		wg.Wait()
		entries, err := l.Read()
		must(t, err)
		return entries
	}
	// One and a half files: the rotation in the middle of the race loses nothing.
	if got := len(fill(6)); got != 6*writers {
		t.Errorf("%d entries are left of %d", got, 6*writers)
	}
	// Whoever finds the lock taken appends to the full file, so the bound holds once the race is over.
	for range 3 * maxFileSize / size {
		must(t, l.Append(Entry{Call: strings.Repeat("x", size)}))
	}
	if got := len(fill(0)) * size; got < maxFileSize*9/10 || got > 2*(maxFileSize+size) {
		t.Errorf("the log holds %d bytes, want between one and two files' worth", got)
	}
}

func TestFilterAndSummary(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	entries := []Entry{
		{Time: day(1), Project: "/a", Call: "1", Codes: []finding.Code{"x"}},
		{Time: day(2), Project: "/a/b", Call: "2", Codes: []finding.Code{"x", "y"}},
		{Time: day(3), Project: "/ab", Call: "3", Codes: []finding.Code{"y"}},
		{Time: day(4), Project: "/c", Call: "4", Codes: []finding.Code{"y"}},
	}
	for want, filter := range map[string]Filter{
		"1234": {},
		"23":   {Since: day(2), Until: day(4)},
		"12":   {Project: "/a"},
		"2":    {Project: "/a", Codes: []finding.Code{"y", "z"}},
	} {
		if got := strings.Join(calls(filter.Apply(entries)), ""); got != want {
			t.Errorf("%+v chose %s, want %s", filter, got, want)
		}
	}
	if diff := cmp.Diff([]Tally{{"y", 3}, {"x", 2}}, Summarize(entries)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
