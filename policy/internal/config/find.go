package config

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/policy/finding"
)

const maxFileSize = 1 << 20

// A Finder finds the policies of one tool call, and reads each file once. It is
// not safe for concurrent use.
type Finder struct {
	host   host.Host
	schema Schema
	// root is where the project directory really is.
	root string
	// base applies wherever a command runs.
	base    Set
	byDir   map[string][]*File
	skipped []string
}

// Places say where to look for policies.
type Places struct {
	UserFile string // "" if the user has no place for one
	Project  string // "" if the agent names none
	Dir      string // the working directory
}

// NewFinder reads the policies that apply in the working directory.
func NewFinder(h host.Host, schema Schema, places Places) *Finder {
	f := &Finder{host: h, schema: schema, byDir: map[string][]*File{}}
	dir := f.RealPath(places.Dir)
	switch places.Project {
	case "":
		f.root = f.repositoryOr(dir)
	case places.Dir:
		f.root = dir
	default:
		f.root = f.RealPath(places.Project)
	}
	var files []*File
	if places.UserFile != "" {
		files = withRole(f.read(places.UserFile), User)
	}
	own := withRole(f.nearest(f.root), Project)
	if len(own) == 0 && dir != f.root {
		own = withRole(f.nearest(dir), Adopted)
	}
	f.base = WithDefaults(append(files, own...))
	f.base = f.within(dir)
	return f
}

// Root returns where the project directory really is.
func (f *Finder) Root() string { return f.root }

// Base returns the policies of the working directory.
func (f *Finder) Base() Set { return f.base }

// At returns the policies of a command that runs in dir. Those of the working
// directory are among them, since a change of directory may fail.
func (f *Finder) At(dir string) Set { return f.within(f.RealPath(dir)) }

// Skipped returns the policy files met so far that others could have put there.
func (f *Finder) Skipped() []string { return f.skipped }

// RealPath returns where a path leads, even if its last parts do not exist yet.
func (f *Finder) RealPath(path string) string {
	for at := range host.Upward(path) {
		if resolved, err := f.host.Files.RealPath(at); err == nil {
			return f.host.Join(f.host.Clean(resolved), strings.TrimPrefix(path[len(at):], "/"))
		}
	}
	return path
}

// within adds to the base every policy from dir up to the project directory.
func (f *Finder) within(dir string) Set {
	set := slices.Clip(f.base)
	for at := range host.Upward(dir) {
		if at == f.root || !f.host.Within(f.root, at) {
			break
		}
		for _, file := range f.in(at, dir) {
			if !slices.Contains(set, file) {
				set = append(set, file)
			}
		}
	}
	return set
}

// nearest returns the policies of the first directory that has any, from dir up
// to the root of its repository. Outside a repository only dir counts.
func (f *Finder) nearest(dir string) []*File {
	top := f.repositoryOr(dir)
	for at := range host.Upward(dir) {
		if files := f.in(at, dir); len(files) > 0 || at == top {
			return files
		}
	}
	return nil
}

func (f *Finder) repositoryOr(dir string) string {
	for at := range host.Upward(dir) {
		if f.host.Files.Kind(f.host.Join(at, ".git")) != host.Missing {
			return at
		}
	}
	return dir
}

// in returns the policies in one directory on the way up from start.
func (f *Finder) in(dir, start string) []*File {
	if strings.Contains(dir+"/", "/node_modules/") {
		return nil
	}
	files, known := f.byDir[dir]
	if !known {
		for _, name := range [...]string{Name, LegacyName} {
			files = append(files, f.readInRepository(f.host.Join(dir, name))...)
		}
		f.byDir[dir] = withRole(files, Nearer)
	}
	if _, local := f.host.Files.(host.Disk); len(files) == 0 || dir == start || !local || isPrivate(dir) {
		return files
	}
	if !slices.Contains(f.skipped, files[0].Path) {
		f.skipped = append(f.skipped, files[0].Path)
	}
	return nil
}

// readInRepository refuses a link that would have curfew quote any file at all.
func (f *Finder) readInRepository(path string) []*File {
	files := f.read(path)
	if len(files) == 0 {
		return nil
	}
	if target := f.RealPath(path); target != path && !f.host.Within(f.repositoryOr(host.Parent(path)), target) {
		files[0] = unusable(finding.PolicyUnreadable, Fault{Text: "it is a link that leaves the repository"})
		files[0].Path = path
	}
	return files
}

// read returns the policy at path, or nothing if there is no such file.
func (f *Finder) read(path string) []*File {
	var file *File
	switch text, err := f.host.Files.ReadText(path, maxFileSize); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, host.ErrTooLarge):
		file = unusable(finding.PolicyUnreadable, Fault{Text: "it is larger than 1 MiB"})
	case err != nil:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		file = unusable(finding.PolicyUnreadable, Fault{Text: err.Error()})
	default:
		file = f.schema.Parse(path[strings.LastIndexByte(path, '/')+1:], text)
	}
	file.Path = path
	return []*File{file}
}

func withRole(files []*File, role Role) []*File {
	for _, file := range files {
		file.Role = role
	}
	return files
}
