package ast

// The nodes of this file belong to PowerShell.
//
// Its expressions are Parts. It shares [Literal] for a bare word, [Quoted] for a
// string, [DoubleQuoted] for one with expansions and [Param] for a variable,
// whose name keeps its scope or drive: "env:PATH". Operators are spelled in lower
// case and with a plain dash.

// An Invocation runs a command by its name or its value: & $tool build -Fast.
type Invocation struct {
	Span
	Dot  bool   // it runs in the caller's scope: . ./setup.ps1
	Args []Part // the command first
}

// A Stream is two or more commands that pass objects on, in one process: a | b.
type Stream struct {
	Span
	Commands []Command
}

// An Emit is an expression as a statement, which outputs its value.
type Emit struct {
	Span
	Value Part
}

// A Store is an assignment: $a, $b.c = 1, 2.
type Store struct {
	Span
	Target Part
	Op     string // "+" in +=, or ""
	Value  Command
}

// Truth succeeds if the value of its command is true. It is the condition of an
// [If] or a [While].
type Truth struct {
	Span
	Command Command
}

// Labeled stands around every [While], [For] and [Switch]: :outer while (…) { … }.
type Labeled struct {
	Span
	Label string // or ""
	Loop  Command
}

// A Switch runs each clause that matches, for each of some values.
type Switch struct {
	Span
	Options []string // as written, without the dash: "regex"
	Subject Part     // the values, or the file under -file
	Clauses []Clause
}

// A Clause is one pattern of a [Switch] with its body.
type Clause struct {
	Pattern Part
	Body    Command
}

// A Try runs its handlers if its body meets an error. A trap is a Try around the
// statements beside it.
type Try struct {
	Span
	Body       Command
	Catches    []Command
	Finally    Command // or nil
	CatchesAll bool    // its last catch names no type of error
	Resumes    bool    // it is a trap, after which the body goes on
}

// A Jump is return, exit, throw, break or continue.
type Jump struct {
	Span
	Keyword string
	Value   Command // or the label; or nil
}

// A Class holds the code of a class or a data section: a [Function] for each
// method, and a statement for each first value.
type Class struct {
	Span
	Members []Command
}

// A ScriptBlock is code as a value: { param($x) … }. It is also the body of a
// [Function], and a whole script.
type ScriptBlock struct {
	Span
	Attributes []Attribute
	Parameters []Parameter
	// Begin, Process and End may be nil. Code outside any section is End.
	Begin, Process, End Command
}

// A Parameter is one that a [ScriptBlock] declares: [string] $Name = 'x'.
type Parameter struct {
	Attributes []Attribute
	Name       string
	Default    Part // or nil
}

// An Attribute is a type, [int], or a note with arguments, [Alias('n')].
type Attribute struct {
	Name string
	Args []Entry
}

// An Entry is a key and a value of a [Table], or an argument of an [Attribute].
type Entry struct {
	Key   Part
	Value Command // nil where an argument has no =
}

// A Named is the name of a parameter among a command's arguments: -Path or -Path:x.
type Named struct {
	Span
	Text  string // as written, with its dash and its colon
	Value Part   // after the colon, or nil
}

// A Splat hands a variable's elements to a command as its arguments: @name.
type Splat struct {
	Span
	Name string
}

// Verbatim is the text after --%, which a program gets as it is.
type Verbatim struct {
	Span
	Text string
}

// A Number is a number as it is written: 2kb.
type Number struct {
	Span
	Text string
}

// A TypeName is a type as a value: [IO.File].
type TypeName struct {
	Span
	Name string
}

// A Group is the value of statements in brackets.
type Group struct {
	Span
	Open string // "(", "$(" or "@("
	Body Command
}

// An Array is values with commas between them: 1, 2.
type Array struct {
	Span
	Elements []Part
}

// A Table is a hashtable: @{ a = 1 }.
type Table struct {
	Span
	Entries []Entry
}

// A Cast converts a value: [int] $x.
type Cast struct {
	Span
	To      Attribute
	Operand Part
}

// A Unary is an operator with one operand: -not $x, $i++.
type Unary struct {
	Span
	Op      string
	Operand Part
	Postfix bool
}

// An Operation is operators of one precedence, which bind from the left: a + b - c.
type Operation struct {
	Span
	Operands []Part
	Ops      []string // one fewer than Operands
}

// A Ternary chooses between two values: a ? b : c.
type Ternary struct {
	Span
	Condition, Then, Else Part
}

// A Member is a property or the call of a method: $x.Name, [IO.File]::Delete($p).
type Member struct {
	Span
	Object, Name Part
	Static, Call bool
	Args         []Part
}

// An Index picks from a list, a table or a string: $x[0].
type Index struct {
	Span
	Object, Index Part
}

func (*Invocation) command()  {}
func (*Stream) command()      {}
func (*Emit) command()        {}
func (*Store) command()       {}
func (*Truth) command()       {}
func (*Labeled) command()     {}
func (*Switch) command()      {}
func (*Try) command()         {}
func (*Jump) command()        {}
func (*Class) command()       {}
func (*ScriptBlock) command() {}
func (*ScriptBlock) part()    {}
func (*Named) part()          {}
func (*Splat) part()          {}
func (*Verbatim) part()       {}
func (*Number) part()         {}
func (*TypeName) part()       {}
func (*Group) part()          {}
func (*Array) part()          {}
func (*Table) part()          {}
func (*Cast) part()           {}
func (*Unary) part()          {}
func (*Operation) part()      {}
func (*Ternary) part()        {}
func (*Member) part()         {}
func (*Index) part()          {}
