package generate

import (
	"cmp"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// startSymbol is the symbol of a whole program.
const startSymbol = "program"

// A program makes between these many fancy choices.
const leastFuel, mostFuel = 3, 16

// A Program is a command line, with the files that it expects in its directory.
type Program struct {
	Line   string            `json:"line"`
	Files  map[string]string `json:"files,omitempty"`
	Traits Traits            `json:"-"`
	// Productions names each use of a production.
	Productions []string `json:"-"`
}

// A Tree is how a program was derived. It is immutable.
type Tree struct {
	production *production
	dialect    string
	children   []*Tree // one for each slot
}

// Tree returns the derivation of a seed's program of that index.
func (g *Grammar) Tree(dialect string, seed uint64, index int) *Tree {
	random := rand.New(rand.NewPCG(seed, uint64(index)))
	tree, _ := g.derive(random, startSymbol, dialect, leastFuel+random.IntN(mostFuel-leastFuel+1))
	return tree
}

// derive makes at most fuel fancy choices, and says how many are left. Without
// random it takes every plain production.
func (g *Grammar) derive(random *rand.Rand, name, dialect string, fuel int) (tree *Tree, left int) {
	symbol := g.symbols[name]
	p := symbol.productions[slices.IndexFunc(symbol.productions, func(p *production) bool { return p.in(dialect) })]
	if random != nil && (fuel > 0 || symbol.appetite == 0) {
		plain := p
		p = symbol.productions[pick(random, symbol.productions, func(p *production) int {
			if !p.in(dialect) {
				return 0
			}
			return p.weight
		})]
		if p != plain && symbol.appetite > 0 {
			fuel--
		}
	}
	shares := make([]int, len(p.slots))
	for range fuel {
		if i := pick(random, p.slots, func(s slot) int { return g.symbols[s.symbol].appetite }); i >= 0 {
			shares[i]++
			fuel--
		}
	}
	tree = &Tree{production: p, dialect: dialect, children: make([]*Tree, len(p.slots))}
	for i, slot := range p.slots {
		tree.children[i], fuel = g.derive(random, slot.symbol, cmp.Or(slot.dialect, dialect), fuel+shares[i])
	}
	return tree, fuel
}

// pick returns the index of a choice, or -1 if none has any weight.
func pick[T any](random *rand.Rand, choices []T, weight func(T) int) int {
	total := 0
	for _, choice := range choices {
		total += weight(choice)
	}
	if total == 0 {
		return -1
	}
	left := random.IntN(total)
	return slices.IndexFunc(choices, func(choice T) bool {
		left -= weight(choice)
		return left < 0
	})
}

// Program writes a tree out.
func (g *Grammar) Program(tree *Tree) Program {
	w := writer{Grammar: g}
	w.program.Line = w.text(tree)
	return w.program
}

type writer struct {
	*Grammar
	program Program
	serials int
}

func (w *writer) text(tree *Tree) string {
	p := tree.production
	w.program.Traits |= p.traits
	w.program.Productions = append(w.program.Productions, p.String())
	if slices.ContainsFunc(p.pieces, func(piece piece) bool { return piece.slot == serial }) {
		w.serials++
	}
	number := strconv.Itoa(w.serials)
	filled := make([]string, len(p.slots))
	for i, slot := range p.slots {
		filled[i] = w.text(tree.children[i])
		for _, name := range slot.filters {
			filled[i] = w.filters[name](filled[i], &w.program)
		}
	}
	var b strings.Builder
	for _, piece := range p.pieces {
		b.WriteString(piece.text)
		if piece.slot == serial {
			b.WriteString(number)
		} else if piece.slot != noSlot {
			b.WriteString(filled[piece.slot])
		}
	}
	return b.String()
}

// Shrink returns the smallest program that it can reach from a tree and that
// still fails. It only ever swaps derivations, so whatever it tries is a program
// that the productions allow, and as safe to run as they are.
func (g *Grammar) Shrink(tree *Tree, fails func(Program) bool) Program {
	best := g.Program(tree)
	tried := map[string]bool{}
	for shrunk := true; shrunk; {
		shrunk = false
		for candidate := range g.simplifications(tree) {
			program := g.Program(candidate)
			if key := program.String(); !tried[key] && candidate.fanciness(g) < tree.fanciness(g) {
				if tried[key] = true; fails(program) {
					tree, best, shrunk = candidate, program, true
					break
				}
			}
		}
	}
	return best
}

// fanciness is what shrinking lowers: it counts the nodes, and those that are not plain twice more.
func (t *Tree) fanciness(g *Grammar) int {
	total := 0
	for node := range t.all() {
		if total++; node.production != g.symbols[node.production.symbol].productions[0] {
			total += 2
		}
	}
	return total
}

// simplifications yields the tree with one node replaced by its symbol's plain
// derivation, or by a node of the same symbol from below it.
func (g *Grammar) simplifications(t *Tree) iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) {
		if plain, _ := g.derive(nil, t.production.symbol, t.dialect, 0); !yield(plain) {
			return
		}
		for below := range t.all() {
			if below != t && below.production.symbol == t.production.symbol && below.dialect == t.dialect && !yield(below) {
				return
			}
		}
		for i, child := range t.children {
			for simpler := range g.simplifications(child) {
				children := slices.Clone(t.children)
				children[i] = simpler
				if !yield(&Tree{t.production, t.dialect, children}) {
					return
				}
			}
		}
	}
}

// all yields every node, parents first.
func (t *Tree) all() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) {
		for stack := []*Tree{t}; len(stack) > 0 && yield(stack[0]); {
			stack = append(stack[1:], stack[0].children...)
		}
	}
}

func (p Program) String() string {
	var b strings.Builder
	b.WriteString(strings.TrimSuffix(p.Line, "\n"))
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		b.WriteString("\n-- " + name + " --\n" + strings.TrimSuffix(p.Files[name], "\n"))
	}
	return b.String()
}
