// Package ast is the tree that every dialect of shell is parsed into.
//
// Control flow is shared: an If is an If in any dialect. A node that belongs to
// one dialect says so. Every node knows its span in the text that was parsed.
package ast

// A Command is a node that runs, and then has succeeded or failed.
type Command interface {
	Node
	command()
}

// A List is commands that run one after another: a; b. So is a { } group.
type List struct {
	Span
	Commands []Command
}

// Background is a command that the shell does not wait for: a &.
type Background struct {
	Span
	Command Command
}

// A Chain is commands joined by && and ||, which bind equally, from the left.
type Chain struct {
	Span
	First Command
	Links []Link
}

// A Link is one further command of a [Chain].
type Link struct {
	OnSuccess bool // && rather than ||
	Command   Command
}

// Not swaps a command's success and failure: ! a.
type Not struct {
	Span
	Command Command
}

// A Pipeline is two or more commands, each reading the one before: a | b.
type Pipeline struct {
	Span
	Commands []Command
}

// A Subshell runs its body in a copy of the shell: (a).
type Subshell struct {
	Span
	Body Command
}

// An If runs the body of the first branch whose condition succeeds.
type If struct {
	Span
	Branches []Branch // the if and each elif
	Else     Command  // or nil
}

// A Branch is a condition of an [If] with its body.
type Branch struct {
	Condition, Body Command
}

// A While repeats its body while the condition succeeds. An until loop has a
// [Not] for its condition.
type While struct {
	Span
	Condition, Body Command
	Step            Command // runs after each round, as in for ((;; i++)); or nil
}

// A For runs its body with a variable set to each word: for x in a b; do …; done.
type For struct {
	Span
	Name   string
	Words  []*Word // "$@" where the loop has no "in"
	Body   Command
	Select bool // bash's select, in which the user picks the word
}

// A Case runs the arm whose pattern matches a word.
type Case struct {
	Span
	Word *Word
	Arms []Arm
}

// An Arm is one arm of a [Case]: a | b) body ;;.
type Arm struct {
	Patterns []*Word
	Body     Command
	End      ArmEnd
}

// An ArmEnd says what happens after the body of an [Arm].
type ArmEnd uint8

// The ends of an arm.
const (
	Leave       ArmEnd = iota // ;;
	FallThrough               // ;&
	TryNext                   // ;;&
)

// A Function defines a function: f() { …; }.
type Function struct {
	Span
	Name string
	Body Command
}

// A Call is a simple command: CI=1 npm install >log.
type Call struct {
	Span
	Assigns   []*Assign
	Args      []*Word
	Redirects []*Redirect
}

// Redirected is a compound command with redirections: { a; b; } >log.
type Redirected struct {
	Span
	Command   Command
	Redirects []*Redirect
}

// A Redirect opens, copies or closes a file descriptor: 2>>log.
type Redirect struct {
	Span
	Descriptor string // the 2 of 2>, the name of {name}>, or ""
	Op         RedirectOp
	Target     *Word // for a heredoc, its body
}

// A RedirectOp says what a [Redirect] does.
type RedirectOp uint8

// The redirections.
const (
	ReadFrom    RedirectOp = iota // <
	WriteTo                       // > and >|
	AppendTo                      // >>
	ReadWrite                     // <>
	CopyInput                     // <&
	CopyOutput                    // >&
	WriteAllTo                    // &>
	AppendAllTo                   // &>>
	Heredoc                       // << and <<-
	HereString                    // <<<
)

func (*List) command()       {}
func (*Background) command() {}
func (*Chain) command()      {}
func (*Not) command()        {}
func (*Pipeline) command()   {}
func (*Subshell) command()   {}
func (*If) command()         {}
func (*While) command()      {}
func (*For) command()        {}
func (*Case) command()       {}
func (*Function) command()   {}
func (*Call) command()       {}
func (*Redirected) command() {}
