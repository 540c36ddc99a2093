package jsregexp

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxNesting = 200

// A parser turns a pattern into nodes. It keeps the first fault and reads no further.
type parser struct {
	rest   string
	depth  int
	opened int // the number of capturing groups so far
	// groups and names are those of the whole pattern, which a first reading finds.
	groups int
	names  map[string]int
	err    error
}

func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = errors.New(cause)
	}
	p.rest = ""
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) char() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *parser) alternatives() *node {
	either := &node{op: opEither}
	for more := true; more; more = p.take("|") {
		sequence := &node{op: opSequence}
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
			sequence.subs = append(sequence.subs, p.term())
		}
		either.subs = append(either.subs, sequence)
	}
	return either
}

func (p *parser) term() *node {
	if _, _, ok := p.quantifier(); ok {
		p.fail("there is nothing to repeat")
	}
	first := p.opened + 1
	atom := p.atom()
	least, most, ok := p.quantifier()
	switch {
	case !ok:
		return atom
	case atom.op == opStart || atom.op == opEnd || atom.op == opBoundary || atom.op == opBehind:
		p.fail("there is nothing to repeat")
	case least > most:
		p.fail("the numbers of a repeat are out of order")
	}
	return &node{op: opRepeat, subs: []*node{atom}, least: least, most: most, lazy: p.take("?"), group: first, lastGroup: p.opened}
}

func (p *parser) quantifier() (least, most int, ok bool) {
	switch {
	case p.take("*"):
		return 0, math.MaxInt, true
	case p.take("+"):
		return 1, math.MaxInt, true
	case p.take("?"):
		return 0, 1, true
	}
	// A brace that starts no count is itself.
	if before := p.rest; p.take("{") {
		least, ok = p.number()
		if most = least; p.take(",") {
			var bounded bool
			if most, bounded = p.number(); !bounded {
				most = math.MaxInt
			}
		}
		if ok && p.take("}") {
			return least, most, true
		}
		p.rest = before
	}
	return 0, 0, false
}

func (p *parser) number() (n int, ok bool) {
	size := len(p.rest) - len(strings.TrimLeft(p.rest, "0123456789"))
	n, _ = strconv.Atoi(p.rest[:size]) // too large a number gives the largest
	p.rest = p.rest[size:]
	return n, size > 0
}

func (p *parser) atom() *node {
	switch r := p.char(); r {
	case '^':
		return &node{op: opStart}
	case '$':
		return &node{op: opEnd}
	case '.':
		return &node{op: opSet, set: lineEnds, negated: true}
	case '[':
		return p.class()
	case '(':
		return p.group()
	case '\\':
		return p.atomEscape()
	default:
		return &node{op: opSet, set: set{r, r}}
	}
}

func (p *parser) group() *node {
	n := &node{op: opSequence}
	switch {
	case p.take("?:"):
	case p.take("?="):
		n.op = opAhead
	case p.take("?!"):
		n.op, n.negated = opAhead, true
	case p.take("?<="):
		n.op = opBehind
	case p.take("?<!"):
		n.op, n.negated = opBehind, true
	case p.take("?<"):
		p.opened++
		n.op, n.group, p.names[p.name()] = opGroup, p.opened, p.opened
	case p.take("?"):
		p.fail("JavaScript has no such group, and no flag can be set")
	default:
		p.opened++
		n.op, n.group = opGroup, p.opened
	}
	if p.depth++; p.depth > maxNesting {
		p.fail("its groups nest too deeply")
	}
	n.subs = []*node{p.alternatives()}
	if p.depth--; !p.take(")") {
		p.fail("a ) is missing")
	}
	return n
}

func (p *parser) name() string {
	name, rest, closed := strings.Cut(p.rest, ">")
	if p.rest = rest; !closed || name == "" {
		p.fail("a group's name is not valid")
	}
	return name
}

func (p *parser) atomEscape() *node {
	before := p.rest
	switch number, isNumber := p.number(); {
	case isNumber && before[0] != '0' && number <= p.groups:
		return &node{op: opReference, group: number}
	case isNumber:
		p.rest = before
	case p.take("b"):
		return &node{op: opBoundary}
	case p.take("B"):
		return &node{op: opBoundary, negated: true}
	case len(p.names) > 0 && p.take("k<"):
		return &node{op: opReference, group: p.names[p.name()]}
	}
	return &node{op: opSet, set: p.escape()}
}

// escape reads what follows a backslash, where it stands for characters.
func (p *parser) escape() set {
	if p.rest == "" {
		p.fail("it ends in a backslash")
	}
	r := p.char()
	if class := classOf(r); class != nil {
		return class
	}
	switch at := strings.IndexRune("btnvfr", r); {
	case at >= 0:
		r = '\b' + rune(at)
	case r == 'x':
		r = p.hex(2, r)
	case r == 'u':
		r = p.hex(4, r)
	case r == 'c' && p.rest != "" && p.rest[0]|0x20-'a' < 26:
		r = p.char() % 32
	case r == 'c':
		r, p.rest = '\\', "c"+p.rest
	case '0' <= r && r <= '7':
		r -= '0'
		for i := 0; i < 2 && r < 0o40 && p.rest != "" && p.rest[0]-'0' < 8; i++ {
			r = r*8 + p.char() - '0'
		}
	}
	return set{r, r}
}

func (p *parser) hex(digits int, otherwise rune) rune {
	code, err := strconv.ParseUint(p.rest[:min(digits, len(p.rest))], 16, 16)
	if err != nil || len(p.rest) < digits {
		return otherwise
	}
	p.rest = p.rest[digits:]
	return rune(code)
}

func (p *parser) class() *node {
	n := &node{op: opSet, negated: p.take("^")}
	member := func() set {
		if r := p.char(); r != '\\' {
			return set{r, r}
		}
		return p.escape()
	}
	for !p.take("]") {
		if p.rest == "" {
			p.fail("a ] is missing")
			break
		}
		low := member()
		if strings.HasPrefix(p.rest, "-]") || !p.take("-") {
			n.set = append(n.set, low...)
			continue
		}
		switch high := member(); {
		case !low.single() || !high.single():
			n.set = append(append(append(n.set, low...), high...), '-', '-')
		case low[0] > high[0]:
			p.fail("a range is out of order")
		default:
			n.set = append(n.set, low[0], high[0])
		}
	}
	return n
}
