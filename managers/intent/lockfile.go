package intent

import "curfew/registry/spec"

// A Lockfile is all that one file pins, whatever command would install it.
type Lockfile struct {
	File     string
	Packages []LockEntry
	// Problem says why the file cannot be read, as a clause.
	Problem string
	// HidesScripts is set when the file does not say which packages run code as they
	// are installed, and none is installed to look at.
	HidesScripts bool
	// Chain returns the names that lead down to Packages[i], which is the last.
	Chain func(i int) []string
}

// A LockEntry is one package of a [Lockfile]. It may have no version unless it is a registry's.
type LockEntry struct {
	Pin
	Line int
	// Source is the kind of place that it comes from.
	Source spec.Kind
	// RunsCode is set for a package with an install script, a Python package without
	// a wheel, and a Composer plugin.
	RunsCode bool
}
