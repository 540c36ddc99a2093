package managers

import (
	"slices"

	"curfew/managers/intent"
)

// Catalogue returns what is read for each manager. The caller must not change
// the slices in its entries.
func Catalogue() []intent.Entry {
	var entries []intent.Entry
	for _, manager := range all() {
		entries = append(entries, manager.Entry)
	}
	return entries
}

// Find returns the catalogue's entry for the manager that a program starts. The
// name is in lower case, and has no directory and no Windows ending.
func Find(program string) (intent.Entry, bool) {
	for _, manager := range all() {
		if slices.Contains(manager.Programs, program) {
			return manager.Entry, true
		}
	}
	return intent.Entry{}, false
}
