package native

import "curfew/managers/intent"

// A Flaw is something in a tool's files that undoes or hides its settings, and that
// no [Plan] mends.
type Flaw struct {
	Kind  FlawKind
	Place Place
	// Message and Fix are full sentences, without the place.
	Message, Fix string
	// Doubtful is set when it is likely to do no harm.
	Doubtful bool
	// Override is set for a setting that is a flaw only if it weakens a policy.
	// Message is then its name.
	Override *intent.Override
	// Unless names a package that mends the flaw where it is installed for the whole machine.
	Unless string
}

// A FlawKind says what is wrong.
type FlawKind uint8

// The kinds of flaw.
const (
	Unreadable    FlawKind = iota // a file cannot be parsed
	NPMRC                         // an .npmrc overrides a protection, or has one that is not read
	SplitLockfile                 // each package of a pnpm workspace has its own settings
	Scripted                      // code may change pnpm's settings
	Misplaced                     // a Python manager does not look where its setting is
	ProtectionOff                 // Composer's own protections are turned off
	StaleLockfile                 // a lockfile was made under other settings
	Tampered                      // a lockfile holds what no manager writes
	EndOfLife                     // the project's Node.js gets no more fixes
	NoCorepack                    // nothing starts the manager that the project pins
	BundledTooOld                 // the npm of the project's Node.js has no delay
)
