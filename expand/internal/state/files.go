package state

import (
	"io/fs"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

// maxLinks bounds the symlinks, made on the line, that one path may go through.
const maxLinks = 8

// Files is the file system as a command finds it: the disk, under what the line
// has written. Where the line may have gone several ways, what may exist does.
type Files struct {
	Disk  host.FS
	State *State
}

// Resolve returns the key of a path, with its symlinks followed as far as it exists.
func (f Files) Resolve(name string) string {
	for range maxLinks {
		name = f.asWritten(f.resolveOnDisk(name))
		link, target := f.writtenLink(name)
		if link == "" {
			break
		}
		name = target + name[len(link):]
	}
	return name
}

func (f Files) resolveOnDisk(name string) string {
	for dir := range host.Upward(name) {
		if resolved, err := f.Disk.RealPath(dir); err == nil {
			if dir == name {
				return resolved
			}
			return strings.TrimSuffix(resolved, "/") + "/" + strings.TrimPrefix(name[len(dir):], "/")
		}
	}
	return name
}

// asWritten gives a path on a drive, where case does not count, the spelling
// under which the line has written it or a directory above it.
func (f Files) asWritten(name string) string {
	const root = len("C:/")
	if len(name) <= root || name[1:root] != ":/" || f.State.Get(Key{File, name}) != nil {
		return name
	}
	for written := range f.State.All(File, name[:root]) {
		if n := len(written); n <= len(name) && (n == len(name) || name[n] == '/') && strings.EqualFold(name[:n], written) {
			name = written + name[n:]
		}
	}
	return name
}

// writtenLink finds a symlink that the line has made on the way to name.
func (f Files) writtenLink(name string) (link, target string) {
	for dir := range host.Upward(name) {
		for _, value := range f.State.Get(Key{File, dir}) {
			if target, ok := value.Text.Known(); ok && value.Kind == Reference {
				return dir, target
			}
		}
	}
	return "", ""
}

// Versions returns what may be at a resolved path. Inherited stands for the disk.
func (f Files) Versions(name string) []Value {
	if slot := f.State.Get(Key{File, name}); slot != nil || f.State.files == nil {
		return slot.Values()
	}
	for dir := range host.Upward(host.Parent(name)) {
		slot := f.State.Get(Key{File, dir})
		if slot != nil && !slices.ContainsFunc(slot, func(v Value) bool { return v.Kind != Unset && v.Flags&Fresh == 0 }) {
			return []Value{{Kind: Unset}}
		}
	}
	return untouched
}

// Kind implements [host.FS].
func (f Files) Kind(name string) host.Kind {
	if f.State.files == nil {
		return f.Disk.Kind(name)
	}
	name = f.Resolve(name)
	kind := host.Missing
	for _, value := range f.Versions(name) {
		switch value.Kind {
		case Directory:
			return host.Dir
		case Inherited:
			kind = max(kind, f.Disk.Kind(name))
		case Unset:
		default:
			kind = max(kind, host.File)
		}
	}
	return kind
}

// ReadText implements [host.FS].
func (f Files) ReadText(name string, limit int) (string, error) {
	if f.State.files == nil {
		return f.Disk.ReadText(name, limit)
	}
	resolved := f.Resolve(name)
	versions := slices.DeleteFunc(slices.Clone(f.Versions(resolved)), func(v Value) bool {
		return v.Kind == Unset || v.Kind == Inherited && f.Disk.Kind(resolved) == host.Missing
	})
	switch {
	case len(versions) == 0:
		return "", &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	case len(versions) > 1:
		return "", &trace.UnknownFileError{Path: name, Hole: Slot(versions).Blur("text that depends on a condition").Text.Hole()}
	case versions[0].Kind == Inherited:
		return f.Disk.ReadText(name, limit)
	case versions[0].Kind == Directory:
		return "", &fs.PathError{Op: "read", Path: name, Err: host.ErrNotRegular}
	}
	text := f.Filled(versions[0].Text, limit)
	switch {
	case text.Hole() != nil:
		return "", &trace.UnknownFileError{Path: name, Hole: text.Hole()}
	case text.Size() > limit:
		return "", &fs.PathError{Op: "read", Path: name, Err: host.ErrTooLarge}
	}
	return text.Prefix(), nil
}

// Filled returns text with the files on disk that it was copied from read in,
// up to about limit bytes.
func (f Files) Filled(text trace.Word, limit int) trace.Word {
	var b trace.Builder
	for known, hole := range text.Pieces() {
		b.AddText(known)
		if hole == nil {
			break
		}
		if hole.Source == trace.FileText {
			if read, err := f.Disk.ReadText(hole.Path, limit); err == nil {
				b.AddText(read)
				limit -= len(read)
				continue
			}
		}
		b.AddHole(hole)
	}
	return b.Word().At(text.Span)
}

// ReadDir implements [host.FS].
func (f Files) ReadDir(dir string) ([]string, error) {
	names, err := f.Disk.ReadDir(dir)
	if f.State.files == nil {
		return names, err
	}
	if f.Kind(dir) != host.Dir {
		return nil, &fs.PathError{Op: "read", Path: dir, Err: fs.ErrNotExist}
	}
	prefix := strings.TrimSuffix(f.Resolve(dir), "/") + "/"
	names = slices.Clone(names)
	for written := range f.State.All(File, prefix) {
		if name := written[len(prefix):]; !strings.ContainsAny(name, "/"+HoleMark) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !slices.ContainsFunc(f.Versions(prefix+name), func(v Value) bool { return v.Kind != Unset })
	}), nil
}

// RealPath implements [host.FS].
func (f Files) RealPath(name string) (string, error) {
	if f.State.files == nil {
		return f.Disk.RealPath(name)
	}
	if f.Kind(name) == host.Missing {
		return "", &fs.PathError{Op: "resolve", Path: name, Err: fs.ErrNotExist}
	}
	return f.Resolve(name), nil
}
