package node

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/lockfile"
	"curfew/registry/spec"
)

// maxLockfile is the size of the largest lockfile that is read.
const maxLockfile = 128 << 20

func (in *install) readLock() intent.Lock {
	for _, name := range in.Lockfiles {
		lock := intent.Lock{File: in.Call.Host.Join(in.Workspace.Root.Dir, name)}
		text, err := in.Call.Files().ReadText(lock.File, maxLockfile)
		if in.Call.DoubtDownload(err) || errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
			continue
		}
		if err == nil {
			in.entries, err = lockfile.Parse(name, text)
		}
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		if in.lockText = text; err != nil {
			lock.Problem, in.lockText = err.Error(), ""
		}
		return lock
	}
	return intent.Lock{}
}

func (in *install) pins(lock intent.Lock, dependencies func() []Dependency) intent.Lock {
	lock.Packages = make([]intent.Pin, 0, len(in.entries))
	from := make([]int, 0, len(in.entries))
	gone := func(name string) bool {
		stays := func(d Dependency) bool { return d.Name == name && !in.replaces(d) }
		return in.replaced[name] && !slices.ContainsFunc(dependencies(), stays) || in.updates(name)
	}
	if in.Call.Op == intent.Remove {
		gone = in.removed(dependencies())
	}
	for i, entry := range in.entries {
		if !gone(entry.Name) {
			lock.Packages, from = append(lock.Packages, intent.Pin{Package: entry.Package, Version: entry.Version}), append(from, i)
		}
	}
	lock.Chain = func(i int) []string {
		direct := map[spec.Package]bool{}
		for _, d := range dependencies() {
			direct[in.parse(d).Package()] = true
		}
		return lockfile.Chain(in.entries, from[i], func(p spec.Package) bool { return direct[p] })
	}
	return lock
}

// removed returns the test for the names that leave the lockfile with the command's
// targets, so that a command which removes malware gets through.
func (in *install) removed(dependencies []Dependency) func(name string) bool {
	flat := core.FlatLock{}
	for _, entry := range in.entries {
		needs := entry.Needs()
		for i, need := range needs {
			needs[i] = spec.ParseYarn(need).Name
		}
		flat.Entries = append(flat.Entries, core.FlatEntry{Name: entry.Name, Needs: needs})
	}
	var roots []string
	leaves, stays := maps.Clone(in.replaced), map[string]bool{}
	for _, d := range dependencies {
		name := in.parse(d).Name // of an alias, its target
		if roots = append(roots, name); in.replaces(d) {
			leaves[name] = true
		} else {
			stays[name] = true
		}
	}
	return flat.Gone(roots, func(name string) bool { return leaves[name] && !stays[name] })
}
