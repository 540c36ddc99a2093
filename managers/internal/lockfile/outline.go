package lockfile

import (
	"errors"
	"iter"
	"strings"
)

// A row is one line of an indented file: the plain YAML that pnpm and Yarn write,
// or Yarn 1's own format.
type row struct {
	depth      int // 0 at the margin
	offset     int
	key, value string
}

func outline(text string) iter.Seq[row] {
	return func(yield func(row) bool) {
		var indents []int
		end := 0
		for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
			end += len(line)
			content := strings.TrimSpace(line)
			if content == "" || content[0] == '#' || content == "---" {
				continue
			}
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			for len(indents) > 0 && indents[len(indents)-1] >= indent {
				indents = indents[:len(indents)-1]
			}
			key, value := cutKey(content)
			if !yield(row{len(indents), end - len(line), key, value}) {
				return
			}
			indents = append(indents, indent)
		}
	}
}

func cutKey(content string) (key, value string) {
	if heading, ok := strings.CutSuffix(content, ":"); ok {
		return unquoted(heading), ""
	}
	key, value, _ = strings.Cut(content, " ")
	value, _, _ = strings.Cut(value, " #")
	return unquoted(strings.TrimSuffix(key, ":")), unquoted(value)
}

func unquoted(text string) string { return strings.Trim(text, `'" `) }

// A block is a package's heading with the dependencies under it.
type block struct {
	name, version string
	needs         []string
	Details
}

func entriesOf(blocks []*block) []Entry {
	entries := make([]Entry, 0, len(blocks))
	for _, b := range blocks {
		entries = add(entries, b.name, b.version, func() []string {
			var needs []string
			for i := 0; i < len(b.needs); i += 2 {
				needs = append(needs, b.needs[i]+"@"+b.needs[i+1])
			}
			return needs
		}, b.Details)
	}
	return entries
}

func listsNeeds(key string) bool { return key == "dependencies" || key == "optionalDependencies" }

// parsePNPM reads versions 5 to 9. From 9 on, dependencies stand under "snapshots".
func parsePNPM(text string) ([]Entry, error) {
	var blocks []*block
	var current *block
	byKey := map[[2]string]*block{}
	var format, section, field string
	for r := range outline(text) {
		switch {
		case r.depth == 0:
			if section, current = r.key, nil; section == "lockfileVersion" {
				format = r.value
			}
		case section != "packages" && section != "snapshots":
		case r.depth == 1:
			name, version := pnpmKey(r.key, strings.HasPrefix(format, "5"))
			if current = byKey[[2]string{name, version}]; current == nil {
				current = &block{name: name, version: version, Details: Details{Offset: r.offset}}
				byKey[[2]string{name, version}], blocks = current, append(blocks, current)
			}
		case r.depth == 2 && current != nil:
			field = r.key
			current.notePNPM(r)
		case r.depth == 3 && listsNeeds(field) && current != nil:
			current.needs = append(current.needs, r.key, pnpmNeed(r.value, strings.HasPrefix(format, "5")))
		}
	}
	if major, _, _ := strings.Cut(format, "."); len(major) != 1 || major < "5" {
		return nil, unknownVersion(format)
	}
	return entriesOf(blocks), nil
}

// notePNPM takes a field of a package. Before version 9, the key of one that is no
// registry's is no name, and the name has a field of its own.
func (b *block) notePNPM(r row) {
	switch r.key {
	case "requiresBuild":
		b.Scripts = r.value == "true"
	case "resolution":
		b.resolved = r.value
	case "name":
		if b.name != r.value {
			b.name, b.Source = r.value, pnpmSource(b.resolved)
		}
	}
}

// pnpmSource reads a resolution such as {commit: c, repo: URL, type: git}.
func pnpmSource(resolution string) string {
	for field := range strings.SplitSeq(strings.Trim(resolution, "{}"), ", ") {
		switch key, value := cutKey(field); key {
		case "tarball":
			return value
		case "repo":
			return "git+" + value
		case "directory":
			return "file:" + value
		}
	}
	return ""
}

// pnpmKey reads name@1.0.0(peer@2), or in version 5 /name/1.0.0_peer@2.
func pnpmKey(key string, old bool) (name, version string) {
	key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(")
	if i := strings.LastIndexByte(key, '/'); old && i >= 0 {
		version, _, _ = strings.Cut(key[i+1:], "_")
		return key[:i], version
	}
	return split(key)
}

// pnpmNeed reads a version, or an alias's target in the form of a key.
func pnpmNeed(value string, old bool) string {
	value, _, _ = strings.Cut(value, "(")
	if value == "" || isVersion(value) {
		version, _, _ := strings.Cut(value, "_")
		return version
	}
	name, version := pnpmKey(value, old)
	return "npm:" + name + "@" + version
}

// parseYarn reads both formats. Berry's has a resolution that names the real package.
func parseYarn(text string) ([]Entry, error) {
	var blocks []*block
	current, field := &block{}, ""
	for r := range outline(text) {
		switch {
		case r.depth == 0 && r.value != "":
			return nil, errors.New("it is in neither of Yarn's formats")
		case r.depth == 0:
			first, _, _ := strings.Cut(r.key, ", ")
			current = &block{Details: Details{Offset: r.offset}}
			current.name, current.Source = yarnName(unquoted(first))
			blocks = append(blocks, current)
		case r.depth == 1 && r.key == "version" && current.name != "__metadata":
			current.version = r.value
		case r.depth == 1 && r.key == "resolution":
			current.name, current.Source = split(r.value)
			if strings.HasPrefix(current.Source, "npm:") || strings.HasPrefix(current.Source, "patch:") {
				current.Source = ""
			}
		case r.depth == 1 && r.key == "resolved":
			current.resolved = r.value
		case r.depth == 1:
			field = r.key
		case r.depth == 2 && listsNeeds(field):
			current.needs = append(current.needs, r.key, r.value)
		}
	}
	return entriesOf(blocks), nil
}

// yarnName returns the package that name@range or alias@npm:name@range stands for,
// and its path or URL if it comes from one.
func yarnName(descriptor string) (name, source string) {
	name, source = split(descriptor)
	if target, ok := strings.CutPrefix(source, "npm:"); ok {
		name, _ = split(target)
	} else if strings.ContainsAny(source, ":/") {
		return name, source
	}
	return name, ""
}
