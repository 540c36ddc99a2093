package managers

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/composer"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/python"
)

const maxLockfile = 128 << 20

// Lockfiles reads every lockfile in a directory, and the pins of its files of requirements.
func (r Reader) Lockfiles(dir string) []intent.Lockfile {
	readers := [...]func(*core.Call, core.File) intent.Lockfile{
		intent.JavaScript: node.Lockfile, intent.Python: python.Lockfile, intent.PHP: composer.Lockfile,
	}
	var locks []intent.Lockfile
	for _, name := range r.namesIn(dir) {
		language, isLock := languageOf(name)
		if !isLock {
			continue
		}
		file := r.Host.Join(dir, name)
		text, err := r.Host.Files.ReadText(file, maxLockfile)
		var lock intent.Lockfile
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			lock.Problem = inner.Err.Error()
		} else if err != nil {
			lock.Problem = err.Error()
		} else if strings.TrimSpace(text) != "" {
			lock = readers[language](r.callIn(dir), core.File{Path: file, Text: text})
		}
		if lock.File = file; lock.Chain == nil {
			lock.Chain = func(i int) []string { return []string{lock.Packages[i].Package.Name} }
		}
		locks = append(locks, lock)
	}
	return locks
}

// namesIn lists a directory with its requirements directory. What cannot be listed holds nothing.
func (r Reader) namesIn(dir string) []string {
	names, _ := r.Host.Files.ReadDir(dir)
	lists, _ := r.Host.Files.ReadDir(r.Host.Join(dir, "requirements"))
	for _, name := range lists {
		names = append(names, "requirements/"+name)
	}
	if slices.Contains(names, "bun.lock") { // Bun then passes over its binary one
		names = slices.DeleteFunc(names, func(name string) bool { return name == "bun.lockb" })
	}
	return names
}

func languageOf(lockfile string) (language intent.Language, found bool) {
	for _, manager := range all() {
		if slices.Contains(manager.Lockfiles, lockfile) {
			return manager.Language, true
		}
	}
	return intent.Python, slices.ContainsFunc([]string{"pylock*.toml", "*requirements*.txt", "requirements/*.txt"}, func(pattern string) bool {
		matches, _ := path.Match(pattern, lockfile)
		return matches
	})
}

// callIn returns a call that stands for no command, for reading the files of a directory.
func (r Reader) callIn(dir string) *core.Call {
	return r.line(nil).Call(&trace.Command{Args: trace.Texts(""), Dir: trace.Text(dir), Files: r.Host.Files})
}
