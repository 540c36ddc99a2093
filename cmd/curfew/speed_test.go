package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"curfew/corpus/standin"
)

// BenchmarkHook times whole hook calls, in turn with an empty Go program, and
// reports the medians. Their ratio carries over from one machine to another.
func BenchmarkHook(b *testing.B) {
	dir := b.TempDir()
	must(b, os.WriteFile(filepath.Join(dir, "empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600))
	curfew, empty := compile(b, "."), compile(b, filepath.Join(dir, "empty.go"))
	world := standin.Start()
	defer world.Close()
	run := func(b *testing.B, input []byte, program string, args ...string) time.Duration {
		c := exec.Command(program, args...)
		c.Dir, c.Env, c.Stdin = dir, sealed(dir), bytes.NewReader(input)
		start := time.Now()
		must(b, c.Run())
		return time.Since(start)
	}
	run(b, nil, curfew, "osv", "update", "--from", world.URL+"/osv")

	for _, call := range []struct{ name, command string }{
		{"plain", "git status && ls -la | head -20"},
		{"heredoc", "cat > notes.md <<'EOF'\n" + strings.Repeat("a line of text, written to a file\n", 600) + "EOF"},
		{"cached-install", "npm i old-lib other-lib week-lib"},
	} {
		b.Run(call.name, func(b *testing.B) {
			event, err := json.Marshal(shellEvent(dir, "Bash", call.command))
			must(b, err)
			var hooks, empties []time.Duration
			for b.Loop() {
				hooks = append(hooks, run(b, event, curfew, append([]string{"hook"}, world.Flags()...)...))
				empties = append(empties, run(b, event, empty))
			}
			b.ReportMetric(median(hooks), "ns/op")
			b.ReportMetric(median(hooks)/median(empties), "x-empty")
		})
	}
}

func compile(b *testing.B, source string) string {
	binary := filepath.Join(b.TempDir(), "program.exe")
	compiler := exec.Command("go", "build", "-o", binary, source)
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0"), b.Output()
	must(b, compiler.Run())
	return binary
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}
