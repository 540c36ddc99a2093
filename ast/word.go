package ast

// A Word is one word as it was written, before it is expanded: a"b"$c.
type Word struct {
	Span
	Parts []Part
}

// A Part is a piece of a [Word].
type Part interface {
	Node
	part()
}

// A Literal is unquoted text, in which patterns, braces and a tilde count.
type Literal struct {
	Span
	Text string
}

// Quoted is text that stands for itself, with its quotes and escapes removed.
type Quoted struct {
	Span
	Text string
}

// DoubleQuoted is quoted text with expansions in it: "a $b".
type DoubleQuoted struct {
	Span
	Parts []Part
}

// A Param is the value of a parameter: $x or ${x[1]:-default}.
type Param struct {
	Span
	Name     string
	Length   bool    // ${#x}
	Indirect bool    // ${!x}
	Index    *Word   // ${x[index]}, or nil
	Op       ParamOp // what is done with the value
	Args     []*Word // what follows Op: two words in ${x/a/b} and ${x:1:2}
}

// A ParamOp is an operator of a [Param], spelled as bash spells it: ":-", "##".
type ParamOp string

// The operators that have no spelling.
const (
	NoOp  ParamOp = ""
	BadOp ParamOp = "bad" // a form that the shell refuses when it gets there
)

// A Substitution is the output of commands, $(a), or a file that leads to
// them, <(a) and >(a).
type Substitution struct {
	Span
	Kind SubstitutionKind
	// Body is nil where the shell parses Text only when it gets there, as with `a`.
	Body Command
	// Text is the source of Body, where aliases apply to it only when it runs.
	Text string
	// Misprinted is set where a ";" follows a heredoc in Body. bash 5.2 prints
	// Body and runs that text, and may leave the ";" out of it.
	Misprinted bool
}

// A SubstitutionKind says how a [Substitution] is connected to its commands.
type SubstitutionKind uint8

// The kinds of substitution.
const (
	Output     SubstitutionKind = iota // $(a)
	InputFile                          // <(a)
	OutputFile                         // >(a)
)

// An Assign sets a variable: x=1, x[2]+=a or x=(a [5]=b). It is a [Part] where
// it is the argument of a declaration or an element of an array.
type Assign struct {
	Span
	Name   string // "" in an array's element
	Index  *Word  // or nil
	Append bool
	Value  *Word   // nil if an array is assigned
	Array  []*Word // the elements, if Value is nil
}

func (*Literal) part()      {}
func (*Quoted) part()       {}
func (*DoubleQuoted) part() {}
func (*Param) part()        {}
func (*Substitution) part() {}
func (*Assign) part()       {}
