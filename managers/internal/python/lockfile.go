package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// Lockfile reads all of a Python manager's lockfile, or of a file of requirements.
func Lockfile(c *core.Call, file core.File) intent.Lockfile {
	switch name := path.Base(file.Path); {
	case name == "uv.lock":
		return tableLockfile(c, file, UVLock)
	case name == "poetry.lock":
		return tableLockfile(c, file, PoetryLock)
	case name == "pdm.lock":
		return tableLockfile(c, file, PDMLock)
	case name == "Pipfile.lock":
		return pipenvLockfile(file)
	case strings.HasSuffix(name, ".toml"):
		return tableLockfile(c, file, StandardLock)
	default:
		return pinnedRequirements(c, file)
	}
}

func pin(name, version string) intent.Pin {
	return intent.Pin{Package: spec.PyPI.Package(name), Version: version}
}

// tableLockfile reads the four formats that have a table for each package.
func tableLockfile(c *core.Call, file core.File, format LockFormat) intent.Lockfile {
	entries, problem := format(file.Text)
	if problem != "" {
		return intent.Lockfile{Problem: problem}
	}
	var lock intent.Lockfile
	var headings []int
	for i, line := range strings.Split(file.Text, "\n") {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[[package]]") || strings.HasPrefix(line, "[[packages]]") {
			headings = append(headings, i+1)
		}
	}
	document := c.TOML(file)
	members, tables := document.Get("manifest", "members").Texts(), slices.Concat(document.Get("package").Items(), document.Get("packages").Items())
	if len(tables) < len(entries) {
		return intent.Lockfile{Problem: "it is not a valid lockfile"}
	}
	for i, table := range tables {
		locked := intent.LockEntry{Pin: pin(table.Get("name").Text(), table.Get("version").Text()), Source: sourceOf(table)}
		if slices.Contains(members, locked.Package.Name) {
			locked.Source = spec.Workspace
		}
		if locked.RunsCode = locked.Source == spec.Registry && lacksWheel(table); i < len(headings) {
			locked.Line = headings[i]
		}
		lock.Packages = append(lock.Packages, locked)
	}
	lock.Chain = func(i int) []string { return core.FlatLock{Entries: entries}.Chain(lock.Packages[i].Package.Name) }
	return lock
}

// sourceOf knows uv's source table, Poetry's, PDM's keys and those of pylock.toml.
func sourceOf(table core.Tree) spec.Kind {
	source := table.Get("source")
	kind := source.Get("type").Text()
	local := cmp.Or(source.Get("path").Text(), source.Get("directory").Text(), source.Get("editable").Text(), source.Get("virtual").Text(),
		table.Get("path").Text(), table.Get("directory", "path").Text(), table.Get("archive", "path").Text())
	switch {
	case kind == "legacy":
		return spec.Registry
	case kind == "git" || source.Get("git").Exists() || table.Get("git").Exists() || table.Get("vcs").Exists():
		return spec.Git
	case kind == "file" || kind == "directory":
		return pathKind(source.Get("url").Text())
	case local != "":
		return pathKind(local)
	case source.Get("url").Exists() || table.Get("url").Exists() || table.Get("archive").Exists():
		return spec.RemoteTarball
	default:
		return spec.Registry
	}
}

// pathKind takes the lockfile's own directory for the project itself.
func pathKind(location string) spec.Kind {
	if path.Clean(location) == "." {
		return spec.Workspace
	}
	return spec.ParsePython("./" + path.Base(location)).Kind
}

// lacksWheel reports whether a package's files are listed, and it has to be built from them.
func lacksWheel(table core.Tree) bool {
	files := table.Get("files").Items()
	isWheel := func(file core.Tree) bool {
		return strings.Contains(file.Get("file").Text()+file.Get("url").Text(), ".whl")
	}
	return (len(files) > 0 || table.Get("sdist").Exists()) && len(table.Get("wheels").Items()) == 0 && !slices.ContainsFunc(files, isWheel)
}

func pipenvLockfile(file core.File) intent.Lockfile {
	if _, problem := PipenvLock(file.Text); problem != "" {
		return intent.Lockfile{Problem: problem}
	}
	var lock intent.Lockfile
	lines := core.LinesOf(file.Text)
	for category, packages := range gjson.Parse(file.Text).ForEach {
		for name, entry := range packages.ForEach {
			locked := intent.LockEntry{Pin: pin(name.Str, strings.TrimLeft(entry.Get("version").Str, "=")), Line: lines.At(name.Index), Source: spec.Registry}
			switch location := cmp.Or(entry.Get("file").Str, entry.Get("path").Str); {
			case category.Str == "_meta":
				continue
			case entry.Get("git").Exists():
				locked.Source = spec.Git
			case strings.HasPrefix(location, "http"):
				locked.Source = spec.RemoteTarball
			case location != "":
				locked.Source = pathKind(location)
			}
			lock.Packages = append(lock.Packages, locked)
		}
	}
	return lock
}

// pinnedRequirements reads the file's own exact versions, URLs and paths.
func pinnedRequirements(c *core.Call, file core.File) intent.Lockfile {
	var lock intent.Lockfile
	lines, from := core.LinesOf(file.Text), 0
	for _, requirement := range new(Resolver).Lists(c).read(trace.Text(file.Path), true) {
		if requirement.File != file.Path {
			continue
		}
		first, _, _ := strings.Cut(requirement.Text, " ")
		from += indexOutsideComments(file.Text[from:], first)
		wanted := spec.ParsePython(requirement.Text)
		version, exact := wanted.Exact()
		if wanted.Kind == spec.Directory && path.Clean(wanted.Location) == "." || wanted.Kind == spec.Registry && !exact {
			continue
		}
		lock.Packages = append(lock.Packages, intent.LockEntry{Pin: pin(wanted.Name, version), Line: lines.At(from), Source: wanted.Kind})
	}
	return lock
}

// indexOutsideComments returns where a word first stands, or 0.
func indexOutsideComments(text, word string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if i := strings.Index(line, word); i >= 0 && !strings.Contains(line[:i], "#") {
			return offset + i
		}
		offset += len(line)
	}
	return 0
}
