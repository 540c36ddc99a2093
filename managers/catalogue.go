package managers

import (
	"maps"
	"slices"

	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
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

// Flags returns the options that are known for one of a manager's commands, named
// as [intent.Intent.Verb] has it.
func Flags(name intent.Manager, verb string) []intent.Flag {
	var flags []intent.Flag
	for _, manager := range all() {
		if manager.Manager != name {
			continue
		}
		tables := manager.Tables
		if manager.Commands != nil {
			tables = manager.Commands.Tables()
		}
		i := slices.IndexFunc(tables, func(table core.Table) bool { return table.Verb == verb })
		if i < 0 {
			i = slices.IndexFunc(tables, func(table core.Table) bool { return table.Verb == "" })
		}
		if i >= 0 {
			flags = flagsOf(tables[i].Options)
		}
	}
	return flags
}

func flagsOf(table *argv.Table) []intent.Flag {
	var flags []intent.Flag
	shorthands := table.Shorthands()
	for _, entry := range table.Entries() {
		if table.Lookup(entry.Names[0]).Arity != entry.Arity {
			continue // a later entry takes its place
		}
		attached := entry.Arity == argv.Attached && table.Style&argv.Nopt == 0
		flag := intent.Flag{Names: slices.Clone(entry.Names), TakesNext: entry.Arity != argv.Switch && !attached}
		for _, name := range slices.Sorted(maps.Keys(shorthands)) {
			if slices.Equal(shorthands[name], []string{"--" + entry.Names[0]}) {
				flag.Names = append(flag.Names, name)
			}
		}
		flags = append(flags, flag)
	}
	return flags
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
