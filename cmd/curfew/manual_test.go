package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

const root = "../.."

// eachPage runs a subtest for the README and for each page under docs/.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	must(t, err)
	for _, path := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, readPage(t, path))
		})
	}
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// newProject returns a home with an empty project in it.
func newProject(t *testing.T) (home, project string) {
	home = t.TempDir()
	project = filepath.Join(home, "project")
	must(t, os.MkdirAll(filepath.Join(project, ".git"), 0o700))
	must(t, os.Mkdir(filepath.Join(project, "docs"), 0o700))
	return home, project
}

var (
	exampleCommand = regexp.MustCompile(`(?m)^    (?:go run \./cmd/)?curfew (.*?)(?: +#.*| > \S+)?$`)
	// An example's output is the next block of text, if a sentence introduces it with a colon.
	exampleOutput = regexp.MustCompile("^\n(?:    .*\n)*\n[^\n]*:\n\n```text\n((?s:.*?))```")
	placeholder   = regexp.MustCompile(`\[--|\b(?:COMMAND|DIR|FILE|ID|SPEC|URL)\b`)
)

// The examples of a page run in order in one project, with no network. So one may
// fail, but none may be a usage error, and each prints what the page shows.
func TestManualCommandsRun(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		home, project := newProject(t)
		for _, at := range exampleCommand.FindAllStringSubmatchIndex(text, -1) {
			line := text[at[2]:at[3]]
			if placeholder.MatchString(line) {
				continue
			}
			args, err := shell.Fields(line, nil)
			must(t, err)
			example := command(t, home, "curfew", args...)
			example.Dir, example.Stderr = project, nil
			output, _ := example.CombinedOutput()
			if code := example.ProcessState.ExitCode(); code != 0 && code != 1 {
				t.Errorf("curfew %s exits with %d:\n%s", line, code, output)
			}
			if shown := exampleOutput.FindStringSubmatch(text[at[1]:]); shown != nil {
				for want := range strings.Lines(shown[1]) {
					if !strings.Contains(string(output), want) {
						t.Errorf("curfew %s does not print %q:\n%s", line, want, output)
					}
				}
			}
		}
	})
}

func TestReadmeShowsOutput(t *testing.T) {
	text := readPage(t, filepath.Join(root, "README.md"))
	if first := exampleCommand.FindStringIndex(text); !exampleOutput.MatchString(text[first[1]:]) {
		t.Error("the first example has no output to compare")
	}
}

var jsonBlock = regexp.MustCompile("(?s)```json\n(.*?)```")

func TestManualPoliciesCanBeUsed(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range jsonBlock.FindAllStringSubmatch(text, -1) {
			var document struct{ Version int }
			if err := json.Unmarshal([]byte(block[1]), &document); err != nil {
				t.Errorf("%v in\n%s", err, block[1])
			}
			if document.Version == 0 {
				continue
			}
			home, project := newProject(t)
			must(t, os.WriteFile(filepath.Join(project, "curfew.json"), []byte(block[1]), 0o600))
			if err := command(t, home, "curfew", "policy", project).Run(); err != nil {
				t.Errorf("%v for\n%s", err, block[1])
			}
		}
	})
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
	goPackage   = regexp.MustCompile(`\bgo (?:run|test|install|doc) (\./[\w/]+)`)
)

func TestManualPointsAtWhatExists(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if match[2] != "" && !slices.Contains(anchors(readPage(t, target)), match[2]) {
				t.Errorf("%s has no heading for #%s", target, match[2])
			}
		}
		for _, match := range goPackage.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(root, match[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}
