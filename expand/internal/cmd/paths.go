package cmd

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

// file returns a path as the walk takes it: with slashes, with the drive that it
// leaves out, and in the case that it has on disk.
func (sh *shell) file(name string) trace.Word {
	rooted := strings.HasPrefix(name, `\`) && !strings.HasPrefix(name, `\\`)
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case hasDrive(name) && !strings.HasPrefix(name[2:], "/"):
		name = sh.marked(sh.dirOn(name[:2])) + "/" + name[2:]
	case rooted:
		name = driveOf(sh.LogicalDir()) + name
	}
	if !isKnown(name) || sh.Kind(trace.Text(name)) != host.Missing {
		return sh.word(name)
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		dir := strings.Join(parts[:i], "/") + "/"
		if i == 0 {
			dir = "."
		}
		if part == "" || part == "." || part == ".." || i == 0 && hasDrive(part) {
			continue
		}
		names := sh.list(dir)
		at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, part) })
		if at < 0 {
			break
		}
		if !slices.Contains(names, part) {
			parts[i] = names[at]
		}
	}
	return trace.Text(strings.Join(parts, "/"))
}

// list returns the names in a directory, whose path has slashes.
func (sh *shell) list(dir string) []string {
	if sh.Kind(trace.Text(dir)) != host.Dir {
		return nil
	}
	names, _ := sh.Files().ReadDir(sh.Absolute(trace.Text(dir)).Prefix())
	sh.Budget.Spend(1 + len(names)/64)
	return names
}

// fullPath returns an absolute path as cmd prints it. One without a drive keeps
// its slashes, since it names a file of a host that has no backslashes.
func (sh *shell) fullPath(name string) string {
	full := sh.marked(sh.JoinPath(sh.LogicalDir(), sh.file(name)))
	if strings.HasSuffix(name, `\`) && !strings.HasSuffix(full, "/") {
		full += "/"
	}
	if strings.HasPrefix(full, "/") && !sh.Host.Windows() {
		return full
	}
	return strings.ReplaceAll(full, "/", `\`)
}

// matches returns the files, or else the directories, that a pattern matches.
func (sh *shell) matches(pattern string, directories bool) (found []string) {
	cut := strings.LastIndexAny(pattern, `\/`) + 1
	prefix := pattern[:cut]
	dir, ok := sh.file(prefix + ".").Known()
	if !ok {
		return nil
	}
	glob := strings.ToLower(strings.ReplaceAll(pattern[cut:], "[", `\[`))
	for _, name := range sh.list(dir) {
		sh.Budget.SpendBytes(len(name) * len(glob))
		matched, _ := path.Match(glob, strings.ToLower(name))
		if !matched && strings.HasSuffix(glob, ".*") {
			matched, _ = path.Match(strings.TrimSuffix(glob, ".*"), strings.ToLower(name))
		}
		if matched && (sh.Kind(trace.Text(dir+"/"+name)) == host.Dir) == directories {
			found = append(found, prefix+name)
		}
	}
	return found
}
