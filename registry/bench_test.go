package registry_test

import (
	"fmt"
	"testing"

	"curfew/corpus/standin"
)

func BenchmarkCachedLookup(b *testing.B) {
	for _, count := range []int{3, 300, 3000} {
		b.Run(fmt.Sprint(count, " releases"), func(b *testing.B) {
			r := newRig(b)
			var releases []standin.Release
			for i := range count {
				needs := map[string]string{"old-lib": "1.0.0", "other-lib": fmt.Sprintf("1.%d.0", i/10)}
				releases = append(releases, standin.Release{Version: fmt.Sprintf("1.%d.0", i), Age: standin.Day, Needs: needs})
			}
			r.Add("lib", releases...)
			q := r.query("lib@^1")
			r.ask(q)
			for b.Loop() {
				if result := r.ask(q); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
	}
}
