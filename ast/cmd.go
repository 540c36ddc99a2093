package ast

// The nodes of this file belong to cmd.exe.
//
// Each of its words is one [Literal] that still has its quotes, loop variables
// and !NAME!. A program gets its command line as one text, so in a [Call] each
// word after the first starts with the delimiters that stood before it.

// A CmdTest is the condition of an if: exist x, or /i a==b.
type CmdTest struct {
	Span
	Op         string // in lower case: "exist", "==", "geq"
	IgnoreCase bool
	Operands   []*Word // one or two
}

// A CmdFor is a loop: for /f "tokens=2" %v in (set) do body.
type CmdFor struct {
	Span
	Switches string  // their letters, in lower case
	Options  []*Word // the options of /f, or the directory of /r
	Variable string  // one character
	Set      []*Word
	Body     Command
}

// CmdPiped is one side of a [Pipeline]. cmd writes it out as text again, and has
// another cmd read that.
type CmdPiped struct {
	Span
	Command Command
}

func (*CmdTest) command()  {}
func (*CmdFor) command()   {}
func (*CmdPiped) command() {}
