// Release builds curfew's static binaries, its npm tarballs and their checksums.
//
// From the root of the repository:
//
//	go run ./cmd/internal/release [-out dist] [-only linux/amd64]
//
// The same source and Go version give the same bytes.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"curfew/cmd/internal/version"
)

// A platform is a system and a processor, as Go and npm name them.
type platform struct{ goos, goarch, npmOS, npmCPU string }

var platforms = []platform{
	{"darwin", "amd64", "darwin", "x64"},
	{"darwin", "arm64", "darwin", "arm64"},
	{"linux", "amd64", "linux", "x64"},
	{"linux", "arm64", "linux", "arm64"},
	{"windows", "amd64", "win32", "x64"},
	{"windows", "arm64", "win32", "arm64"},
}

func (p platform) String() string { return p.goos + "/" + p.goarch }

func (p platform) executable(name string) string {
	if p.goos == "windows" {
		return name + ".exe"
	}
	return name
}

func (p platform) binaryName() string {
	return p.executable(fmt.Sprintf("curfew-%s-%s-%s", version.Number, p.goos, p.goarch))
}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the `directory` to write to")
	only := flag.String("only", "", "build for this `os/arch` alone")
	flag.Parse()
	chosen := slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool { return *only != "" && *only != p.String() })
	if len(chosen) == 0 {
		log.Fatalf("-only takes one of %v", platforms)
	}
	if err := build(context.Background(), ".", *out, chosen, "-trimpath", "-ldflags=-s -w"); err != nil {
		log.Fatal(err)
	}
}

// A release is the directory being filled.
type release struct {
	dir       string
	license   []byte
	checksums strings.Builder
}

// build makes a release of the repository at root.
func build(ctx context.Context, root, dir string, chosen []platform, buildFlags ...string) error {
	license, err := os.ReadFile(filepath.Join(root, "LICENSE"))
	if err != nil {
		return fmt.Errorf("run this from the root of the repository: %w", err)
	}
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	if err != nil {
		return err
	}
	r := &release{dir: dir, license: license}
	for _, p := range chosen {
		binary, err := r.compile(ctx, p, buildFlags)
		if err != nil {
			return fmt.Errorf("building for %s: %w", p, err)
		}
		if err := r.pack(platformManifest(p), member{p.executable("bin/curfew"), 0o755, binary}); err != nil {
			return err
		}
	}
	if err := r.pack(mainManifest(), member{launcherPath, 0o755, launcher}, member{"README.md", 0o644, readme}); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), []byte(r.checksums.String()), 0o644)
}

func (r *release) compile(ctx context.Context, p platform, flags []string) ([]byte, error) {
	path := filepath.Join(r.dir, p.binaryName())
	compiler := exec.CommandContext(ctx, "go", slices.Concat([]string{"build", "-o", path}, flags, []string{"curfew/cmd/curfew"})...)
	compiler.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.goos, "GOARCH="+p.goarch)
	compiler.Stderr = os.Stderr
	if err := compiler.Run(); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	r.list(p.binaryName(), binary)
	return binary, err
}

// list adds a file to the checksums, in the format of sha256sum.
func (r *release) list(name string, data []byte) {
	log.Print(filepath.Join(r.dir, name))
	fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(data), name)
}
