package oracle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Clear removes all below a directory but the paths of its fixture.
func Clear(dir string, fixture map[string]bool) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || fixture[path] {
			return err
		}
		if err := os.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

// ParseReports reads what stubs write, as fields that end in NUL: the directory,
// each watched variable (after "=" if it is set), the number of arguments, the
// stub's name and the arguments.
func ParseReports(data string) ([]Start, error) {
	var starts []Start
	head := 1 + len(Watched)
	for fields := strings.Split(data, "\x00"); len(fields) > 1; {
		count, err := strconv.Atoi(fields[min(head, len(fields)-1)])
		end := head + 2 + count
		if err != nil || count < 0 || end >= len(fields) {
			return nil, fmt.Errorf("a stub's report is garbled: %q", data)
		}
		start := Start{Dir: fields[0], Args: fields[head+1 : end], Env: map[string]string{}}
		for i, name := range Watched {
			if value, set := strings.CutPrefix(fields[1+i], "="); set {
				start.Env[name] = value
			}
		}
		starts, fields = append(starts, start), fields[end:]
	}
	return starts, nil
}
