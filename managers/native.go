package managers

import "curfew/managers/native"

// Uses returns the tools that the project in dir works with. With dir "" they are
// the managers that the user has installed or set up. A tool in given counts too,
// and has that version unless it is "".
func (r Reader) Uses(dir string, given map[native.Tool]string) []native.Use { return nil }

// Plan returns the edits that make tools enforce rules. It writes nothing. What no
// comment can mark as written by curfew is recorded in a file in the directory root.
func (r Reader) Plan(root string, uses []native.Use, rules native.Rules) native.Plan {
	return native.Plan{}
}

// Found returns what a tool's own files enforce already.
func (r Reader) Found(use native.Use) native.Rules { return native.Rules{} }
