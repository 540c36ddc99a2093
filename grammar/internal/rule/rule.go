// Package rule builds participle parsers one construct at a time.
//
// Building a parser for a whole dialect costs more than reading a typical
// command. So each construct has a parser of its own, built when the construct
// is first met, and a small participle.Parseable picks it by the next token.
package rule

import (
	"cmp"
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/lexer"
)

// A Production is a struct whose tags give a piece of grammar, and which knows
// the node that it stands for.
type Production[Node any] interface {
	Lower(span ast.Span) Node
}

// A Rule parses the production P and lowers it. The zero value is ready.
type Rule[P Production[Node], Node any] struct {
	once   sync.Once
	parser *participle.Parser[P]
}

// Parse reads one P from tokens, which come from the lexer that definition returns.
func (r *Rule[P, Node]) Parse(definition func() *lexer.Definition, tokens *plexer.PeekingLexer) (Node, error) {
	r.once.Do(func() {
		// There is no memoisation, so any lookahead would take exponential time.
		r.parser = participle.MustBuild[P](participle.Lexer(definition()), participle.UseLookahead(0))
	})
	start := tokens.Peek().Pos.Offset
	production, err := r.parser.ParseFromLexer(tokens, allowTrailing)
	if err != nil {
		var none Node
		return none, err
	}
	return (*production).Lower(SpanFrom(start, tokens)), nil
}

var allowTrailing = participle.AllowTrailing(true)

// SpanOf returns the span of a token.
func SpanOf(token *plexer.Token) ast.Span {
	start, end := lexer.Bounds(token)
	return ast.Span{Start: start, End: end}
}

// SpanFrom returns the span from start to the end of the last token read.
func SpanFrom(start int, tokens *plexer.PeekingLexer) ast.Span {
	end := start
	if at := tokens.RawCursor(); at > 0 {
		end = max(start, SpanOf(&tokens.Range(at-1, at)[0]).End)
	}
	return ast.Span{Start: start, End: end}
}

// Between returns the span from the start of one node to the end of another.
func Between(first, last ast.Node) ast.Span {
	return ast.Span{Start: first.Pos().Start, End: max(first.Pos().End, last.Pos().End)}
}

// All runs parse on tokens, which it must use up. A fault becomes a [*lexer.SyntaxError].
func All(tokens []plexer.Token, parse func(*plexer.PeekingLexer) error) error {
	stream, err := plexer.Upgrade(lexer.Replay(tokens))
	if err != nil {
		return err
	}
	err = parse(stream)
	if fault, ok := errors.AsType[*lexer.SyntaxError](err); ok {
		return fault
	}
	next := stream.Peek()
	if fault, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		next = &fault.Unexpected
	}
	switch {
	case err == nil && next.EOF():
		return nil
	case next.EOF():
		return &lexer.SyntaxError{Offset: next.Pos.Offset, Message: "the command is not finished"}
	case next.Value == "\n":
		return &lexer.SyntaxError{Offset: next.Pos.Offset, Message: "unexpected end of line"}
	}
	return &lexer.SyntaxError{Offset: next.Pos.Offset, Message: "unexpected " + cmp.Or(next.Value, "word")}
}
