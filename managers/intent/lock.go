package intent

import "curfew/registry/spec"

// A Lock is a lockfile that a command installs from.
type Lock struct {
	File string
	// Packages are the registry's packages that it pins, less those that the
	// command replaces. An alias appears as its target.
	Packages []Pin
	// Problem says why the file cannot be read, as a clause. Packages is then empty.
	Problem string
	// Chain returns the names that lead from a dependency of the project down to
	// Packages[i], both included.
	Chain func(i int) []string
}

// A Pin is one version of a package in a lockfile.
type Pin struct {
	Package spec.Package
	Version string
}
