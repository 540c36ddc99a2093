// Package jsregexp matches JavaScript's regular expressions, without flags.
//
// Go's own have no look-around and no back-references, and the libraries that have
// them bound a match by the clock. This one backtracks under a budget of steps, so
// that a busy machine changes no answer. Where that runs out and the pattern needs
// neither, Go's own takes over.
package jsregexp

import (
	"errors"
	"regexp"
	"slices"
	"sync"
)

// A Regexp is a compiled pattern.
type Regexp struct {
	root   *node
	groups int
	linear func() *regexp.Regexp // gives nil if Go has no equal pattern
}

type op uint8

const (
	opSet op = iota
	opSequence
	opEither
	opRepeat
	opGroup
	opReference
	opStart
	opEnd
	opBoundary
	opAhead
	opBehind
)

type node struct {
	op            op
	negated, lazy bool
	subs          []*node
	set           set
	least, most   int
	// group is the one that is captured or referred to. A repeat holds the groups
	// from there to lastGroup.
	group, lastGroup int
}

// Compile reads a pattern as new RegExp(pattern) does.
func Compile(pattern string) (*Regexp, error) {
	// What \2 means depends on how many groups follow it.
	first := parser{rest: pattern, names: map[string]int{}}
	first.alternatives()
	p := parser{rest: pattern, groups: first.opened, names: first.names}
	root := p.alternatives()
	if p.rest != "" {
		p.fail("a ( is missing")
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Regexp{root, max(p.groups, p.opened), sync.OnceValue(root.compileLinear)}, nil
}

// ErrBudget says that a match was given up.
var ErrBudget = errors.New("the pattern takes too much work")

// maxDepth keeps the stack small.
const maxDepth = 50_000

// Match reports whether the pattern matches anywhere in text. It takes its steps
// from budget, and may give [ErrBudget] when that is spent.
func (re *Regexp) Match(text []rune, budget *int) (bool, error) {
	m := matcher{text: text, budget: budget, captures: make([][]rune, re.groups+1)}
	found := false
	for at := 0; at <= len(text) && !found && !m.spent; at++ {
		if found = m.match(re.root, at, 1, func(int) bool { return true }); re.anchored() {
			break
		}
	}
	switch {
	case !m.spent:
		return found, nil
	case re.linear() == nil:
		return false, ErrBudget
	default:
		return re.linear().MatchString(string(text)), nil
	}
}

func (re *Regexp) anchored() bool {
	return !slices.ContainsFunc(re.root.subs, func(n *node) bool { return len(n.subs) == 0 || n.subs[0].op != opStart })
}

type matcher struct {
	text     []rune
	captures [][]rune
	budget   *int
	depth    int
	spent    bool
}

// A sequel matches the rest of the pattern from a position.
type sequel func(at int) bool

func (m *matcher) spend(steps int) bool {
	*m.budget -= steps
	m.spent = m.spent || *m.budget < 0 || m.depth > maxDepth
	return !m.spent
}

// match tries a node and then its sequel. step is 1, or -1 inside a look-behind.
func (m *matcher) match(n *node, at, step int, then sequel) bool {
	if !m.spend(1) {
		return false
	}
	m.depth++
	defer func() { m.depth-- }()
	switch n.op {
	case opSet:
		return m.accepts(n, at, step) && then(at+step)
	case opSequence:
		return m.sequence(n.subs, at, step, then)
	case opEither:
		return slices.ContainsFunc(n.subs, func(sub *node) bool { return m.match(sub, at, step, then) })
	case opRepeat:
		if n.subs[0].op == opSet && !n.lazy {
			return m.run(n, at, step, then)
		}
		return m.repeat(n, 0, at, step, then)
	case opGroup:
		return m.capture(n, at, step, then)
	case opReference:
		want := m.captures[n.group]
		end := at + step*len(want)
		return end >= 0 && end <= len(m.text) && m.spend(len(want)) && slices.Equal(m.between(at, end), want) && then(end)
	case opStart:
		return at == 0 && then(at)
	case opEnd:
		return at == len(m.text) && then(at)
	case opBoundary:
		return (m.isWord(at-1) != m.isWord(at)) != n.negated && then(at)
	default:
		return m.look(n, at, then)
	}
}

func (m *matcher) between(a, b int) []rune { return m.text[min(a, b):max(a, b)] }

func (m *matcher) isWord(i int) bool { return i >= 0 && i < len(m.text) && word.has(m.text[i]) }

func (m *matcher) accepts(n *node, at, step int) bool {
	i := min(at, at+step)
	return i >= 0 && i < len(m.text) && m.spend(len(n.set)/16) && n.set.has(m.text[i]) != n.negated
}

func (m *matcher) sequence(nodes []*node, at, step int, then sequel) bool {
	if len(nodes) == 0 {
		return then(at)
	}
	next, rest := nodes[0], nodes[1:]
	if step < 0 {
		next, rest = nodes[len(nodes)-1], nodes[:len(nodes)-1]
	}
	return m.match(next, at, step, func(at int) bool { return m.sequence(rest, at, step, then) })
}

// run matches a greedy repeat of one character, such as .*, without recursion.
func (m *matcher) run(n *node, at, step int, then sequel) bool {
	count := 0
	for count < n.most && m.spend(1) && m.accepts(n.subs[0], at+count*step, step) {
		count++
	}
	for ; count >= n.least && m.spend(1); count-- {
		if then(at + count*step) {
			return true
		}
	}
	return false
}

func (m *matcher) repeat(n *node, count, at, step int, then sequel) bool {
	again := func() bool {
		inner := m.captures[n.group : n.lastGroup+1]
		before := slices.Clone(inner)
		clear(inner)
		found := count < n.most && m.spend(len(inner)) && m.match(n.subs[0], at, step, func(end int) bool {
			return (end != at || count < n.least) && m.repeat(n, count+1, end, step, then)
		})
		if !found {
			copy(inner, before)
		}
		return found
	}
	switch {
	case count < n.least:
		return again()
	case n.lazy:
		return then(at) || again()
	default:
		return again() || then(at)
	}
}

func (m *matcher) capture(n *node, at, step int, then sequel) bool {
	return m.match(n.subs[0], at, step, func(end int) bool {
		before := m.captures[n.group]
		if m.captures[n.group] = m.between(at, end); then(end) {
			return true
		}
		m.captures[n.group] = before
		return false
	})
}

func (m *matcher) look(n *node, at int, then sequel) bool {
	step := 1
	if n.op == opBehind {
		step = -1
	}
	before := slices.Clone(m.captures)
	if m.spend(len(before)) && m.match(n.subs[0], at, step, func(int) bool { return true }) != n.negated && then(at) {
		return true
	}
	copy(m.captures, before)
	return false
}
