package bounded

import (
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const (
	maxTokens = 50_000  // the parser's time grows with the square of a mapping's keys
	maxNodes  = 500_000 // once aliases are unfolded
)

// YAML decodes the first document of a file into a value. Of two equal keys the last counts.
func YAML[T any](text string, into *T) error {
	file, err := ParseYAML(text)
	if err != nil {
		return err
	}
	for _, document := range file.Docs {
		if document.Body != nil && document.Body.Type() != ast.DirectiveType {
			return yaml.NodeToValue(document.Body, into, yaml.AllowDuplicateMapKey())
		}
	}
	return nil
}

// ParseYAML returns the tree of a file, without its comments.
func ParseYAML(text string) (*ast.File, error) {
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	if len(tokens) > maxTokens || isTooDeepYAML(tokens) {
		return nil, ErrTooComplex
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, err
	}
	count := &unfolding{sizes: map[string]int{}}
	for _, document := range file.Docs {
		if ast.Walk(count, document); count.nodes > maxNodes {
			return nil, ErrTooComplex
		}
	}
	return file, nil
}

// A level is a key, a dash or a bracket that is still open.
type level struct {
	column int // 0 for a bracket, which only its partner closes
	weight int // of the path down to here
}

func isTooDeepYAML(tokens token.Tokens) bool {
	open := []level{{}}
	// enter closes what stands at or after a column, and opens a level.
	enter := func(column, keyLength int) {
		for column > 0 && open[len(open)-1].column >= column {
			open = open[:len(open)-1]
		}
		open = append(open, level{column, open[len(open)-1].weight + keyLength + levelWeight})
	}
	closeItem := func() {
		for open[len(open)-1].column > 0 {
			open = open[:len(open)-1]
		}
	}
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			enter(0, 0)
		case token.SequenceEndType, token.MappingEndType:
			closeItem()
			open = open[:max(len(open)-1, 1)]
		case token.CollectEntryType:
			closeItem()
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			enter(max(t.Position.Column, 1), 0)
		case token.MappingValueType:
			if key := t.Prev; key != nil {
				enter(max(key.Position.Column, 1), len(key.Value))
			}
		}
		if open[len(open)-1].weight > maxWeight {
			return true
		}
	}
	return false
}

// An unfolding counts nodes, and each alias as all that it stands for.
type unfolding struct {
	nodes int
	sizes map[string]int // by anchor
}

// Visit implements [ast.Visitor].
func (u *unfolding) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		name, before := node.Name.GetToken().Value, u.nodes
		u.sizes[name] = maxNodes // for an alias inside its own anchor
		ast.Walk(u, node.Value)
		u.sizes[name] = u.nodes - before
		return nil
	case *ast.AliasNode:
		u.nodes += u.sizes[node.Value.GetToken().Value]
	}
	if u.nodes++; u.nodes > maxNodes {
		return nil
	}
	return u
}
