package jsregexp

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode"
)

// compileLinear returns Go's form of a pattern, or nil if it has none.
func (n *node) compileLinear() *regexp.Regexp {
	const maxSize = 64 << 10
	var b strings.Builder
	if !n.translate(&b) || b.Len() > maxSize {
		return nil
	}
	re, _ := regexp.Compile(b.String()) // nil where nested counts make it too large
	return re
}

// translate writes a node in Go's syntax, and reports whether it could. Which of
// several matches is found does not matter, so captures and laziness are dropped.
func (n *node) translate(b *strings.Builder) bool {
	switch n.op {
	case opReference, opAhead, opBehind:
		return false
	case opSet:
		n.translateSet(b)
	case opStart:
		b.WriteString(`\A`)
	case opEnd:
		b.WriteString(`\z`)
	case opBoundary:
		b.WriteString(map[bool]string{false: `\b`, true: `\B`}[n.negated])
	default:
		return n.translateGroup(b)
	}
	return true
}

func (n *node) translateGroup(b *strings.Builder) bool {
	b.WriteString("(?:")
	for i, sub := range n.subs {
		if i > 0 && n.op == opEither {
			b.WriteByte('|')
		}
		if !sub.translate(b) {
			return false
		}
	}
	switch b.WriteByte(')'); {
	case n.op != opRepeat:
	case n.most == math.MaxInt:
		fmt.Fprintf(b, "{%d,}", n.least)
	default:
		fmt.Fprintf(b, "{%d,%d}", n.least, n.most)
	}
	// Go takes a count of more than eight digits for plain text.
	return n.least <= maxCount && (n.most <= maxCount || n.most == math.MaxInt)
}

const maxCount = 1000

func (n *node) translateSet(b *strings.Builder) {
	ranges, negated := n.set, n.negated
	if len(ranges) == 0 { // Go cannot spell [] and [^]
		ranges, negated = set{0, unicode.MaxRune}, !negated
	}
	if b.WriteByte('['); negated {
		b.WriteByte('^')
	}
	for i := 0; i < len(ranges); i += 2 {
		fmt.Fprintf(b, `\x{%x}-\x{%x}`, ranges[i], ranges[i+1])
	}
	b.WriteByte(']')
}
