package jobs

import (
	"context"
	"fmt"
	"hash"
	"hash/fnv"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/internal/edit"
	"curfew/internal/safetext"
)

const (
	tsconfig   = "tsconfig.json"
	mostErrors = 15
	// mostEntries bounds the scan, which the user's prompt waits for.
	mostEntries = 200_000
)

// sources maps each directory that has a tsconfig.json to a digest of the
// names, sizes and times of the files under it that tsc may read. Comparing two
// finds a change by any tool, and spares a turn that only talked or looked.
type sources map[string]string

func (s sources) changedSince(earlier sources) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(dir string) bool { return s[dir] != "" && s[dir] == earlier[dir] })
}

func isTypeScriptInput(name string) bool {
	switch path.Ext(name) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return true
	default:
		return name == "package.json" || strings.HasPrefix(name, "tsconfig") && strings.HasSuffix(name, ".json")
	}
}

// programOf returns the directory of the tsconfig.json nearest to a file, or "".
func (r Runner) programOf(file string) string {
	return host.Parent(r.nearest(host.Parent(file), tsconfig))
}

func (r Runner) scan() sources {
	s := scanner{found: sources{}, budget: mostEntries}
	s.walk(r.Project, fnv.New64a())
	return s.found
}

type scanner struct {
	found  sources
	budget int
}

// walk adds the files under dir to the digest of the nearest program.
func (s *scanner) walk(dir string, digest hash.Hash64) {
	entries, _ := os.ReadDir(dir) // tsc cannot read it either
	s.budget -= len(entries)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == tsconfig }) {
		digest = fnv.New64a()
		defer func() {
			if s.found[dir] = ""; s.budget > 0 { // a scan that was cut short vouches for nothing
				s.found[dir] = fmt.Sprintf("%x", digest.Sum64())
			}
		}()
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case s.budget <= 0 || name == "node_modules" || strings.HasPrefix(name, "."):
		case entry.IsDir():
			s.walk(path.Join(dir, name), digest)
		case isTypeScriptInput(name):
			if info, err := entry.Info(); err == nil {
				_, _ = fmt.Fprintln(digest, dir, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
}

// typecheck runs the project's own tsc in each of dirs, until one has errors.
func (r Runner) typecheck(ctx context.Context, dirs []string) Outcome {
	ctx, cancel := context.WithTimeout(ctx, TypecheckTimeout)
	defer cancel()
	var outcome Outcome
	for _, dir := range dirs {
		tsc := r.nodeTool(dir, "tsc", "node_modules/typescript/bin/tsc")
		for _, config := range r.configsIn(dir) {
			// From the project's root, tsc names files as the model does.
			output, err := tsc.run(ctx, r.Project, "--noEmit", "--pretty", "false", "--project", config)
			if reason := typeErrors(output); reason != "" {
				return Outcome{Block: reason}
			}
			if err != nil {
				outcome.Message = fmt.Sprintf("curfew did not check the types: %v.", err)
			}
		}
	}
	return outcome
}

// configsIn returns dir's tsconfig.json and those beside it that it refers to.
// Starter kits leave the first empty, and tsc follows references only when it builds.
func (r Runner) configsIn(dir string) []string {
	configs := []string{r.Host.Join(dir, tsconfig)}
	text, _ := r.Host.Files.ReadText(configs[0], maxConfigSize) // tsc reports a file that cannot be read
	var references []struct{ Path string }
	if doc, err := edit.ParseJSON(text); err == nil && doc.Decode(edit.Path{"references"}, &references) == nil {
		for _, reference := range references {
			if config := r.Host.Join(dir, reference.Path); host.Parent(config) == dir && strings.HasSuffix(config, ".json") {
				configs = append(configs, config)
			}
		}
	}
	return configs
}

// typeErrors returns the reason that tsc's output gives to send the model back, or "".
func typeErrors(output string) string {
	var found []string
	for line := range strings.Lines(output) {
		// An error without a place, such as that no file matches, is about the compiler's set-up.
		if strings.Contains(line, "): error TS") {
			found = append(found, safetext.Clean(strings.TrimSpace(line)))
		}
	}
	if len(found) == 0 {
		return ""
	}
	if more := len(found) - mostErrors; more > 0 {
		found = append(found[:mostErrors], fmt.Sprintf("And %d more.", more))
	}
	return "[typecheck] tsc --noEmit finds errors. Mend those that your changes caused, and tell the user of any others.\n" + strings.Join(found, "\n")
}
