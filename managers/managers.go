// Package managers says what the commands of a trace mean to their package
// managers, by reading options, variables and settings files as each tool does.
// It never runs a manager and makes no request.
package managers

import (
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
)

// A Reader reads the commands of package managers on one host.
type Reader struct {
	Host host.Host
	// Dir is where the line starts. Its settings stand in for those of a
	// directory that is unknown or lies in a container.
	Dir string
	// Now is the time from which delays count.
	Now time.Time
}

// Read returns the meaning of each command of the trace that starts a package
// manager, in order.
func (r Reader) Read(*trace.Trace) []intent.Intent { return nil }

// Launch says what further commands a program starts: the scripts of a manifest,
// the tool that npx runs, the command in a container. It is a [trace.Launcher].
func (r Reader) Launch(*trace.Command) []trace.Launch { return nil }

// Named returns what it would mean to install one spec, as curfew check takes
// it, in r.Dir with npm, pip or Composer. The Intent has no Command. Since any
// manager may install the package, no cutoff and no setting for scripts counts.
func (r Reader) Named(spec string) intent.Intent {
	return intent.Intent{Op: intent.Add, Dir: trace.Text(r.Dir), Packages: []intent.Package{{Spec: spec}}}
}

// Lookups returns the registries that [Reader.Named] finds in r.Dir.
func (r Reader) Lookups() intent.Lookups { return intent.Lookups{} }

// Catalogue returns what is read for each manager.
func Catalogue() []intent.Entry { return nil }

// Find returns the catalogue's entry for the manager that a program starts. The
// name is as [trace.ProgramName] gives it.
func Find(string) (intent.Entry, bool) { return intent.Entry{}, false }
