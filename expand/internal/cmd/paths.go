package cmd

import (
	"path"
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
	return sh.InAnyCase(sh.word(name))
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
	for _, name := range sh.List(dir) {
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
