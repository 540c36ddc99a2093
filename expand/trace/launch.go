package trace

// A Launcher says what further commands a program starts, as npx -c and
// npm run do. It returns nothing for a program that it does not know.
type Launcher func(*Command) []Launch

// A Launch is a command that another one starts: a program with its arguments,
// or a command line for a shell. It inherits its parent's directory,
// environment and standard input.
type Launch struct {
	// Args is the program and its arguments. With a Script, it holds the words
	// that are appended to the script, as npm run appends those after "--".
	Args []Word
	// Script is a command line for Shell, or nil.
	Script *Word
	Shell  Shell
	// Dir is the directory to start in, or nil. It may be relative to the parent's.
	Dir *Word
	// Env holds variables to add to the environment.
	Env []Assignment
	// Origin is the manifest that holds Script. If it is zero, the parent's counts.
	Origin Origin
	// Container is set when the command runs in a container.
	Container bool
}
