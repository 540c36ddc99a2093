// Package policy turns a tool call into a verdict. It reads the policies that
// apply, has the command expanded, and runs the guards on the result.
package policy

import (
	"cmp"
	"fmt"
	"time"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/policy/internal/config"
)

// DefaultTimeout bounds the look-ups of one call when [Options] name no bound.
const DefaultTimeout = 10 * time.Second

// Options set up a [Judge]. The zero Options are for this machine and the
// public registries.
type Options struct {
	// Host is the machine on which calls would run. The default is [host.Local].
	Host host.Host
	// Project is the directory that the agent works on, an absolute path. Without
	// it, the policy nearest to a call's directory is the project's.
	Project string

	// Registry (npm's), Index (PyPI's), Packagist and JSR replace the public
	// addresses. Each counts as what a manager uses when nothing names another.
	Registry, Index, Packagist, JSR string
	// OSV also asks OSV.dev about malware, at OSVAPI if that is set.
	OSV    bool
	OSVAPI string

	// Timeout bounds all look-ups of one call together.
	Timeout time.Duration
	// Offline makes no request: cached facts and local data count.
	Offline bool
	// Now is the clock. The default is [time.Now].
	Now func() time.Time

	// Fault says what is wrong with the caller's own set-up, such as a flag that it
	// does not know. It counts as a broken policy does: installs ask, and other
	// calls get a warning.
	Fault string
}

// A Judge answers tool calls and checks packages. It reads policies and data
// afresh each time, and is safe for concurrent use.
type Judge struct{ options Options }

// New returns a Judge, or an error if an address is not an http or https URL.
// It reads nothing.
func New(options Options) (*Judge, error) {
	for _, address := range [...]string{options.Registry, options.Index, options.Packagist, options.JSR, options.OSVAPI} {
		if address != "" && !config.IsWebAddress(address) {
			return nil, fmt.Errorf("%s is not an http or https URL", safetext.Quote(address))
		}
	}
	if options.Host.Files == nil {
		options.Host = host.Local()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Project = options.Host.Clean(options.Project)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &Judge{options}, nil
}
