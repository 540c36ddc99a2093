package cases

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkLockfile times whole hook calls. The last package of each lockfile is
// malware, so a call that skipped the file would fail.
func BenchmarkLockfile(b *testing.B) {
	run := func(name, command string, files map[string]string, want outcome) {
		b.Run(name, func(b *testing.B) {
			s := newSite(b, group{Entry: "hook", Files: files})
			for b.Loop() {
				if got, text := s.hook(testCase{Run: command, Tool: "Bash"}); got != want {
					b.Fatalf("got %s, want %s: %s", got, want, text)
				}
			}
			b.ReportMetric(s.cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
	run("plain call", "git status", nil, pass)
	for _, size := range []int{2_000, 20_000} {
		files := map[string]string{"package.json": `{"dependencies":{"lib-0":"^1.0.0"}}`, "package-lock.json": packageLock(size)}
		run(fmt.Sprint(size, " packages"), "npm ci", files, deny)
	}
}

// packageLock returns a lockfile in npm's layout whose packages form a binary tree.
func packageLock(size int) string {
	const entry = `,
    "node_modules/%[1]s": {
      "version": "1.0.0",
      "resolved": "https://npm.example/%[1]s/-/%[1]s-1.0.0.tgz",
      "integrity": "sha512-%[2]s==",
      "license": "MIT",
      "dependencies": {
        %[3]s
      },
      "engines": {
        "node": ">=18"
      }
    }`
	name := func(i int) string {
		if i == size-1 {
			return "evil-lib"
		}
		return fmt.Sprint("lib-", i)
	}
	var text strings.Builder
	text.WriteString(`{"lockfileVersion": 3, "packages": {"": {"dependencies": {"lib-0": "^1.0.0"}}`)
	for i := range size {
		var needs []string
		for child := 2*i + 1; child <= 2*i+2 && child < size; child++ {
			needs = append(needs, `"`+name(child)+`": "^1.0.0"`)
		}
		fmt.Fprintf(&text, entry, name(i), strings.Repeat("A", 86), strings.Join(needs, ",\n        "))
	}
	return text.String() + "\n}}\n"
}
