package intent

// A Manager is a package manager, under the name that a policy's targets use.
type Manager string

// The managers whose commands are read.
const (
	NPM      Manager = "npm"
	PNPM     Manager = "pnpm"
	Yarn     Manager = "yarn"
	Bun      Manager = "bun"
	Deno     Manager = "deno"
	UV       Manager = "uv"
	Pip      Manager = "pip"
	Pipx     Manager = "pipx"
	Poetry   Manager = "poetry"
	PDM      Manager = "pdm"
	Pipenv   Manager = "pipenv"
	Composer Manager = "composer"
)

// A Language is what a manager's packages are written for.
type Language uint8

// The languages that have managers.
const (
	JavaScript Language = iota
	Python
	PHP
)

// An Entry of the catalogue says what is read for one manager.
type Entry struct {
	Manager  Manager
	Title    string // as its makers write it: "Yarn", "PDM"
	Language Language
	// Programs are the names that start it, as trace.ProgramName gives them.
	Programs []string
	// Shim is set when Windows starts it through a .cmd file, which hands its
	// arguments to cmd.exe again.
	Shim bool

	// Add, Exec and Create are its commands of those kinds, such as "npm i".
	Add, Exec, Create []string
	// Files are the settings files that are read; "~/" starts those of the user.
	Files []string
	// Variables are the variables that are read, or their prefix and a "*".
	Variables []string
	// DirOptions are the options and variables that move one command.
	DirOptions []string
	// Manifests and Lockfiles are the names of a project's files.
	Manifests, Lockfiles []string
	// Delay is its own setting for a release delay. Key is "" if it has none.
	Delay DelaySetting
}

// A Flag is an option of a manager's command.
type Flag struct {
	// Names have no dashes. A name of one letter is a short option.
	Names []string
	// TakesNext is set when the word after the option is, or may be, its value.
	TakesNext bool
}

// A DelaySetting is the place in a manager's own settings for a release delay.
type DelaySetting struct {
	File  string // "pnpm-workspace.yaml"
	Key   string // "minimumReleaseAge"
	Unit  Unit
	Since string // the first version that obeys it
}

// A Unit is a way of writing a release delay.
type Unit uint8

// The ways of writing a delay.
const (
	Date    Unit = iota // the cutoff itself, as in 2026-01-31T12:00:00Z
	Seconds             // a bare number
	Minutes             // a bare number
	Days                // a bare number
)
