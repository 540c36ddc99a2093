// Generate rewrites npm.txt and pypi.txt in the current directory from public
// download rankings. Each flag takes a URL or a file.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"curfew/registry/internal/fetch"
	"curfew/registry/lookalike/internal/names"
	"curfew/registry/spec"
)

func main() {
	npm := flag.String("npm", "https://unpkg.com/npm-high-impact/lib/top-download.js", "npm-high-impact's list, or a name on each line")
	pypi := flag.String("pypi", "https://hugovk.dev/top-pypi-packages/top-pypi-packages.min.json", "top-pypi-packages' list, or a name on each line")
	flag.Parse()
	for ecosystem, source := range map[spec.Ecosystem]string{spec.NPM: *npm, spec.PyPI: *pypi} {
		if err := generate(ecosystem, source); err != nil {
			log.Fatalf("%s: %v", source, err)
		}
	}
}

func generate(e spec.Ecosystem, source string) error {
	const fewest = 10_000
	data, err := read(source)
	if err != nil {
		return err
	}
	ranked := rankedNames(e, string(data))
	if len(ranked) < fewest {
		return fmt.Errorf("only %d names found", len(ranked))
	}
	return os.WriteFile(string(e)+".txt", []byte(names.New(ranked)), 0o600)
}

func read(source string) ([]byte, error) {
	if !strings.Contains(source, "://") {
		return os.ReadFile(source)
	}
	reply, err := fetch.New(nil, os.Getenv).Get(context.Background(), fetch.Request{URL: source, Limit: 16 << 20})
	return reply.Body, err
}

// rankedNames reads a line of a JavaScript array, a bare line, or the field "project".
func rankedNames(e spec.Ecosystem, text string) (ranked []string) {
	pattern := regexp.MustCompile(`(?m)^[ \t]*'?([@\w][\w./~-]*)'?,?\r?$|"project":\s*"([\w.-]+)"`)
	seen := map[string]bool{}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		if name := e.Normalize(match[1] + match[2]); !seen[name] {
			seen[name], ranked = true, append(ranked, name)
		}
	}
	return ranked
}
