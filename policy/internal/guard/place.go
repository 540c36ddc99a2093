package guard

import (
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/policy/internal/config"
)

// A Place is where a package manager's command runs.
type Place struct {
	// Dir is the directory, or the best guess at it.
	Dir string
	// Doubt is a clause that says why Dir may be wrong, or "" if it is certain.
	Doubt    string
	Policies config.Set
}

// PlaceOf returns where a command runs. For one in a container, that is where the
// container is entered from.
func (in *Input) PlaceOf(it *intent.Intent) Place {
	word, command := it.Dir, it.Command
	for command != nil && command.Container && command.Parent != nil {
		command = command.Parent
		word = command.Dir
	}
	dir, known := word.Known()
	if !known {
		return Place{Dir: in.Call.Dir, Doubt: "it depends on " + word.Hole().Cause, Policies: in.Policies.Base()}
	}
	place := Place{Dir: dir, Policies: in.Policies.Base()}
	if dir != in.Call.Dir {
		place.Policies = in.Policies.At(dir)
	}
	if start, missing := in.missingDir(command); missing && !it.DirIsNew {
		place.Doubt = in.Show(start) + " is not a directory yet"
	}
	return place
}

// missingDir finds a cd that fails unless some program has made its directory.
func (in *Input) missingDir(command *trace.Command) (dir string, missing bool) {
	if command == nil {
		return "", false
	}
	dir, known := command.Dir.Known()
	return dir, known && dir != in.Call.Dir && command.Files.Kind(dir) != host.Dir
}

// Fetches reports whether a manager's command may install or download packages.
func Fetches(it *intent.Intent) bool {
	return len(it.Packages)+len(it.Unknowns) > 0 || it.Project != intent.Untouched ||
		it.Op.Installs() && it.Op != intent.Exec && it.Op != intent.Create
}
