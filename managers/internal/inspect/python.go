package inspect

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/python"
	"curfew/managers/native"
)

func (in *inspection) python() {
	switch in.use.Tool {
	case intent.UV:
		in.uv()
	case intent.Pip:
		for _, name := range [...]string{"pip.conf", "pip.ini", ".pip/pip.conf"} {
			in.misplaced(in.open(name, edit.ParseINI), "uploaded-prior-to", "pip reads no settings from a project")
		}
		in.misplaced(in.open("pyproject.toml", edit.ParseTOML), "uploaded-prior-to", "pip reads no settings from a project")
	case intent.Poetry:
		const why = "Poetry reads it under [solver] in poetry.toml"
		in.misplaced(in.open("pyproject.toml", edit.ParseTOML), "min-release-age", why)
		in.misplaced(in.open("poetry.toml", edit.ParseTOML), "min-release-age", why, "solver.")
	case intent.PDM:
		project := in.open("pyproject.toml", edit.ParseTOML)
		in.misplaced(project, "exclude-newer", "PDM reads it under [tool.pdm.resolution]", "tool.pdm.resolution.")
		in.pdmLock(project)
	case intent.Pipenv:
		in.misplaced(in.open("Pipfile", edit.ParseTOML), "cool-down-period", "Pipenv reads it under [pipenv]", "pipenv.")
	default:
	}
}

// misplaced records a key, in any spelling, unless it stands in one of the tables that are read.
func (in *inspection) misplaced(d document, key, why string, read ...string) {
	walk(d.Node, nil, func(path edit.Path, value *edit.Node) {
		isRead := func(table string) bool { return path.String() == table+key }
		// uv has the key for one index too.
		another := len(path) > 2 && path[0] == "tool" && path[1] != string(in.use.Tool) || slices.Contains(path, "index")
		if folded(value.Name) == folded(key) && !slices.ContainsFunc(read, isRead) && !another {
			in.add(native.Misplaced, d.at(value), path.String()+" has no effect: "+why+".", "Take it out. `curfew apply` writes it where it counts.")
		}
	})
}

func (in *inspection) uv() {
	const key = "exclude-newer"
	project, own := in.open("pyproject.toml", edit.ParseTOML), in.open("uv.toml", edit.ParseTOML)
	settings := project.Get("tool", "uv")
	if own.path == "" {
		in.misplaced(project, key, "uv reads exclude-newer under [tool.uv]", "tool.uv.", "tool.uv.pip.")
	} else {
		in.misplaced(project, key, "uv reads uv.toml in place of pyproject.toml")
		in.misplaced(own, key, "uv reads exclude-newer at the top of uv.toml", "", "pip.")
		settings = own.Node
	}
	for _, pattern := range project.Get("tool", "uv", "workspace", "members").Children {
		for _, dir := range (node.Workspace{Root: node.Package{Dir: in.use.Dir}, Patterns: []string{pattern.Text}}).Dirs(in.Call) {
			if !slices.ContainsFunc(project.Get("tool", "uv", "workspace", "exclude").Children, func(excluded *edit.Node) bool {
				matches, _ := path.Match(in.Host.Join(in.use.Dir, excluded.Text), dir)
				return matches
			}) {
				in.misplaced(in.open(dir+"/pyproject.toml", edit.ParseTOML), key, "uv reads it at the root of a workspace")
				in.misplaced(in.open(dir+"/uv.toml", edit.ParseTOML), key, "uv reads it at the root of a workspace")
			}
		}
	}
	if lock := in.lockHead("uv.lock"); lock.path != "" && settings.Get(key).Exists() && !in.sameCutoff(settings, lock.Get("options")) {
		in.add(native.StaleLockfile, lock.at(lock.Get("options")), "It was locked under another exclude-newer, so `uv sync --locked` fails.", "Run `uv lock`.")
	}
}

// maxLockfile is the size of the largest lockfile that is read.
const maxLockfile = 64 << 20

// lockHead reads what stands before a lockfile's packages.
func (in *inspection) lockHead(name string) document {
	path := in.Host.Join(in.use.Dir, name)
	text, err := in.Files().ReadText(path, maxLockfile)
	head, _, _ := strings.Cut(text, "[[package]]")
	if parsed, fault := edit.ParseTOML(head); err == nil && fault == nil {
		return document{parsed.Get(), path, head}
	}
	return document{Node: &edit.Node{}}
}

// sameCutoff compares uv's settings with those that its lockfile records.
func (in *inspection) sameCutoff(settings, locked *edit.Node) bool {
	names := func(table *edit.Node) (names []string) {
		for _, entry := range table.Get("exclude-newer-package").Children {
			names = append(names, python.Name(entry.Name))
		}
		return slices.Sorted(slices.Values(names))
	}
	span := core.AnyOf(core.ISODuration, core.Duration)
	wanted, has := span(settings.Get("exclude-newer").Text, in.Now), span(locked.Get("exclude-newer-span").Text, in.Now)
	switch {
	case settings.Get("exclude-newer").Text == "false":
		return true
	case !locked.Get("exclude-newer").Exists() && has == nil || !slices.Equal(names(settings), names(locked)):
		return false
	default: // a date is recorded in the zone of whoever locked
		return wanted == nil && has == nil || wanted != nil && has != nil && wanted.Cmp(has) == 0
	}
}

// pdmLock works out the hash by which PDM itself tells that its lockfile is stale.
func (in *inspection) pdmLock(project document) {
	lock := in.lockHead("pdm.lock")
	recorded := lock.Get("metadata", "content_hash")
	if !strings.HasPrefix(recorded.Text, "sha256:") || !project.Get("tool", "pdm", "resolution", "exclude-newer").Exists() {
		return
	}
	if content, err := pdmContent(project.text); err == nil {
		if sum := sha256.Sum256([]byte(content)); recorded.Text != "sha256:"+hex.EncodeToString(sum[:]) {
			in.add(native.StaleLockfile, lock.at(recorded), "It was locked under other settings or dependencies, so `pdm lock --check` fails.", "Run `pdm lock --update-reuse`.")
		}
	}
}
