package cases

import "testing"

// BenchmarkDialects times a whole hook call with a plain command in each tool's shell.
func BenchmarkDialects(b *testing.B) {
	for _, c := range []testCase{
		{Tool: "Bash", Run: "git status && ls -la | head -20"},
		{Tool: "PowerShell", Run: "git status; Get-ChildItem -Force | Select-Object -First 20"},
	} {
		b.Run(c.Tool, func(b *testing.B) {
			s := newSite(b, group{Entry: "hook"})
			for b.Loop() {
				if got, text := s.hook(c); got != pass {
					b.Fatalf("got %s: %s", got, text)
				}
			}
		})
	}
}
