package walk

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

// InAnyCase returns a path with slashes in the case that it has on disk, so that
// the shells of Windows find the same files on every host.
func (st *Step) InAnyCase(name trace.Word) trace.Word {
	text, known := name.Known()
	if !known || st.Kind(name) != host.Missing {
		return name
	}
	parts := strings.Split(text, "/")
	for i, part := range parts {
		dir := strings.Join(parts[:i], "/") + "/"
		if i == 0 {
			dir = "."
		}
		if part == "" || part == "." || part == ".." || i == 0 && strings.HasSuffix(part, ":") {
			continue
		}
		names := st.List(dir)
		at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, part) })
		if at < 0 {
			break
		}
		if !slices.Contains(names, part) {
			parts[i] = names[at]
		}
	}
	return trace.Text(strings.Join(parts, "/")).At(name.Span)
}

// List returns the names in a directory, whose path has slashes.
func (st *Step) List(dir string) []string {
	if st.Kind(trace.Text(dir)) != host.Dir {
		return nil
	}
	names, _ := st.Files().ReadDir(st.Absolute(trace.Text(dir)).Prefix())
	st.Budget.Spend(1 + len(names)/64)
	return names
}

// searchPath returns the directories of a value of PATH. In a shell of Windows
// they may be separated as on either system.
func (st *Step) searchPath(value string) (dirs []string) {
	if !st.Shell.Backslashes() {
		return strings.Split(value, ":")
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(value, `\`, "/"), ";") {
		if host.IsAbs(entry) && entry[0] != '/' { // on a drive
			dirs = append(dirs, entry)
		} else {
			dirs = append(dirs, strings.Split(entry, ":")...)
		}
	}
	return dirs
}
