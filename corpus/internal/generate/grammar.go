// Package generate builds random programs from productions that are kept as
// text, and shrinks them. It knows no shell: a language is a folder of
// productions and the filters that quote text for it.
//
// A file of productions has a heading for each symbol, and a line for each
// way to write it:
//
//	[command 3]
//	install                 → npm i pkg«#»
//	if      branches x2     → if «test»; then «command»; fi
//	nested  bash            → dash -c «command@posix|single»
//
// The number in a heading is the symbol's appetite: its share of the fancy
// choices that a program may make. A symbol's first production is its plain
// one, taken when there are none left. A symbol with no appetite is always
// chosen at random.
//
// After a production's name come its weight (x2), its [Traits], and the one
// dialect that has it. In a template, «symbol» is a slot, which may change the
// dialect (@) and pass its text through filters (|). «1» repeats the first
// slot, and «#» is a number that no other use of a production has. ⏎, ⇥, ␍ and ␣
// are a line feed, a tab, a carriage return and a blank.
package generate

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// Traits say what a fair reader cannot know about a program.
type Traits uint8

// The traits of a production, which every program that uses it has too.
const (
	Branches Traits = 1 << iota // some of its commands may not run
	Outside                     // it uses input from outside, such as a program's output
)

// A Filter rewrites the text of a slot. It may add files to the program.
type Filter func(text string, program *Program) string

// A Grammar holds the productions of a family of dialects.
type Grammar struct {
	symbols map[string]*symbol
	filters map[string]Filter
}

type symbol struct {
	appetite    int
	productions []*production
}

type production struct {
	symbol, name string
	dialect      string // or "" for all
	weight       int
	traits       Traits
	pieces       []piece
	slots        []slot
}

func (p *production) String() string { return p.symbol + "/" + p.name }

func (p *production) in(dialect string) bool { return cmp.Or(p.dialect, dialect) == dialect }

// A piece is text, and then the slot of that index or one of the constants below.
type piece struct {
	text string
	slot int
}

const (
	noSlot = -1 - iota
	serial
)

type slot struct {
	symbol, dialect string
	filters         []string
}

// Load reads the productions in every .txt file of a folder.
func Load(folder fs.FS, dialects []string, filters map[string]Filter) (*Grammar, error) {
	g := &Grammar{symbols: map[string]*symbol{}, filters: filters}
	files, err := fs.Glob(folder, "*.txt")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		heading := ""
		for number, line := range strings.Split(string(text), "\n") {
			if heading, err = g.addLine(heading, strings.TrimSpace(line), dialects); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", file, number+1, err)
			}
		}
	}
	return g, g.checkSlots(dialects)
}

// addLine reads a line under a heading, and returns the heading of the next.
func (g *Grammar) addLine(heading, line string, dialects []string) (string, error) {
	if line == "" || line[0] == '#' {
		return heading, nil
	}
	if line[0] == '[' {
		name, appetite, _ := strings.Cut(strings.Trim(line, "[]"), " ")
		if g.symbols[name] != nil {
			return "", fmt.Errorf("%s has two headings", name)
		}
		number, err := strconv.Atoi(cmp.Or(appetite, "0"))
		g.symbols[name] = &symbol{appetite: number}
		return name, err
	}
	head, template, found := strings.Cut(line, "→")
	words := strings.Fields(head)
	if !found || len(words) == 0 || heading == "" {
		return "", fmt.Errorf("%q is no production", line)
	}
	p := &production{symbol: heading, name: words[0], weight: 1}
	owner := g.symbols[heading]
	if slices.ContainsFunc(owner.productions, func(other *production) bool { return other.name == p.name }) {
		return "", fmt.Errorf("there are two of %s", p)
	}
	owner.productions = append(owner.productions, p)
	if err := p.setFlags(words[1:], dialects); err != nil {
		return "", err
	}
	return heading, p.setTemplate(strings.TrimSpace(template))
}

func (p *production) setFlags(flags, dialects []string) (err error) {
	for _, flag := range flags {
		switch {
		case flag == "branches":
			p.traits |= Branches
		case flag == "outside":
			p.traits |= Outside
		case slices.Contains(dialects, flag):
			p.dialect = flag
		default:
			if p.weight, err = strconv.Atoi(strings.TrimPrefix(flag, "x")); err != nil {
				return fmt.Errorf("%s has the unknown flag %s", p, flag)
			}
		}
	}
	return nil
}

func (p *production) setTemplate(template string) error {
	template = strings.NewReplacer("⏎", "\n", "⇥", "\t", "␍", "\r", "␣", " ").Replace(template)
	for {
		text, rest, found := strings.Cut(template, "«")
		if !found {
			p.pieces = append(p.pieces, piece{text, noSlot})
			return nil
		}
		inside, rest, _ := strings.Cut(rest, "»")
		template = rest
		switch number, err := strconv.Atoi(inside); {
		case inside == "#":
			p.pieces = append(p.pieces, piece{text, serial})
		case err != nil:
			names := strings.Split(inside, "|")
			name, dialect, _ := strings.Cut(names[0], "@")
			p.pieces = append(p.pieces, piece{text, len(p.slots)})
			p.slots = append(p.slots, slot{name, dialect, names[1:]})
		case number < 1 || number > len(p.slots):
			return fmt.Errorf("%s has no slot %d to repeat", p, number)
		default:
			p.pieces = append(p.pieces, piece{text, number - 1})
		}
	}
}

func (g *Grammar) checkSlots(dialects []string) error {
	for _, symbol := range g.symbols {
		for _, p := range symbol.productions {
			for _, slot := range p.slots {
				unknownFilter := slices.ContainsFunc(slot.filters, func(name string) bool { return g.filters[name] == nil })
				if g.symbols[slot.symbol] == nil || unknownFilter || slot.dialect != "" && !slices.Contains(dialects, slot.dialect) {
					return fmt.Errorf("%s has a slot with an unknown name: %v", p, slot)
				}
			}
		}
	}
	return nil
}

// Productions returns the name of each production that programs of a dialect
// are built from, leaving out those of the other dialects that they may nest.
func (g *Grammar) Productions(dialect string) []string {
	var names []string
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		for _, p := range g.symbols[name].productions {
			if !p.in(dialect) || p.weight == 0 {
				continue
			}
			names = append(names, p.String())
			for _, slot := range p.slots {
				if cmp.Or(slot.dialect, dialect) == dialect {
					visit(slot.symbol)
				}
			}
		}
	}
	visit(startSymbol)
	slices.Sort(names)
	return names
}
