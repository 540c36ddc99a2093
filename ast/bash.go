package ast

// The nodes of this file belong to bash and POSIX sh.

// A Template is text that is expanded as if in double quotes, and parsed only
// then: the body of a heredoc whose delimiter has no quotes.
type Template struct {
	Span
	Text string
}

// Arithmetic is $((x + 1)) as a [Part], and ((x + 1)) as a [Command]. The shell
// expands the word first, and parses the result.
type Arithmetic struct {
	Span
	Expression *Word
}

// A Test is one comparison inside [[ ]]. Its !, && and || become [Not] and [Chain].
type Test struct {
	Span
	Op       string  // as written: "-f", "=="; "-n" for a lone word
	Operands []*Word // one or two
}

// A Coprocess runs a command in the background, with pipes to it: coproc NAME { a; }.
type Coprocess struct {
	Span
	Name    string
	Command Command
}

func (*Template) part()      {}
func (*Arithmetic) part()    {}
func (*Arithmetic) command() {}
func (*Test) command()       {}
func (*Coprocess) command()  {}
