// Package argv reads a program's arguments as the program would, from a table
// of its options and the habits of the library that parses them.
//
// A table is a constant string of entries with blanks between them:
//
//	verbose,v       a switch; the first name is the one that is reported
//	user,u=         takes a value, in the same word or the next
//	color=?         may have a value, in the same word only
//	editor=~        takes the next word too, unless that looks like an option
//	groups=*        takes all the words up to the next option
//	pair=2          takes two words, and is reported once for each
//
// A name of one character is a short option. Tables in the [Nopt] style have two
// more forms, and their "=?" takes the next word unless it is a short option:
//
//	color{always}   a switch that takes the next word if it is listed
//	q>--level,warn  a shorthand for those words
package argv

import (
	"slices"
	"strings"
	"sync"
)

// A Style is a set of habits in reading options.
type Style uint16

// The habits that parsers differ in.
const (
	Grouped     Style = 1 << iota // -abc is -a -b -c, and -ovalue is -o value
	Abbreviated                   // --reg is --registry if no other name starts so
	Leading                       // options end at the first operand
	ShortEquals                   // -o=value is -o value
	Negatable                     // --no-save is --save, negated
	Nopt                          // npm's parser, which shares none of the above
)

// The habits of the common parsers.
const (
	Getopt   = Grouped | Abbreviated // GNU getopt_long
	Optparse = Grouped | Abbreviated
	Argparse = Grouped | Abbreviated | ShortEquals
	Click    = Grouped
	Symfony  = Grouped               // also Cleo
	Clap     = Grouped | ShortEquals // also pflag
)

// A Table holds the options of one program or subcommand. Declare it as a
// package-level value: Spec is parsed on first use, and costs nothing before.
type Table struct {
	Style Style
	Spec  string

	once       sync.Once
	entries    []Entry
	shorthands []shorthand
}

// An Entry is one option of a table.
type Entry struct {
	Names []string // without dashes
	Arity Arity
	Words []string // what a Nopt switch may be followed by, besides true and false
}

// An Arity says which words an option takes.
type Arity uint8

// The arities, each with its mark in a table.
const (
	Switch   Arity = iota
	Value          // =
	Attached       // =?
	Optional       // =~
	Many           // =*
	Pair           // =2
)

type shorthand struct {
	name  string
	words []string
}

// Entries returns the table's options, in order. The caller must not change them.
func (t *Table) Entries() []Entry {
	t.once.Do(t.build)
	return t.entries
}

// Shorthands returns the words that each shorthand of a [Nopt] table stands for.
func (t *Table) Shorthands() map[string][]string {
	t.once.Do(t.build)
	all := make(map[string][]string, len(t.shorthands))
	for _, s := range t.shorthands {
		all[s.name] = s.words
	}
	return all
}

// Lookup returns the option that has exactly this name. Of several, the last
// counts, so that a table can be appended to one that it overrides.
func (t *Table) Lookup(name string) *Entry {
	entries := t.Entries()
	for i := range slices.Backward(entries) {
		if slices.Contains(entries[i].Names, name) {
			return &entries[i]
		}
	}
	return nil
}

// complete returns the one option that has a long name that starts with prefix.
func (t *Table) complete(prefix string) *Entry {
	var found *Entry
	entries := t.Entries()
	for i := range entries {
		for _, name := range entries[i].Names {
			if len(name) < 2 || prefix == "" || !strings.HasPrefix(name, prefix) {
				continue
			}
			if found != nil && found.Names[0] != entries[i].Names[0] {
				return nil
			}
			found = &entries[i]
		}
	}
	return found
}

// stem returns the option whose name starts with prefix, and with which all other
// such names start. A program refuses that prefix only from the version on that
// added the longer names.
func (t *Table) stem(prefix string) *Entry {
	var names []string
	for _, entry := range t.Entries() {
		for _, name := range entry.Names {
			if len(name) > 1 && prefix != "" && strings.HasPrefix(name, prefix) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 || !strings.HasPrefix(slices.Max(names), slices.Min(names)) {
		return nil
	}
	return t.Lookup(slices.Min(names))
}

func (t *Table) build() {
	fields := strings.Fields(t.Spec)
	t.entries = make([]Entry, 0, len(fields))
	for _, field := range fields {
		if name, words, ok := strings.Cut(field, ">"); ok {
			t.shorthands = append(t.shorthands, shorthand{name, strings.Split(words, ",")})
		} else {
			t.entries = append(t.entries, parseEntry(field))
		}
	}
}

func parseEntry(field string) Entry {
	var entry Entry
	if names, words, ok := strings.Cut(field, "{"); ok {
		field, entry.Words = names, strings.Split(strings.TrimSuffix(words, "}"), ",")
	}
	if names, mark, ok := strings.Cut(field, "="); ok {
		field, entry.Arity = names, arityOf(mark)
	}
	entry.Names = strings.Split(field, ",")
	return entry
}

func arityOf(mark string) Arity {
	switch mark {
	case "":
		return Value
	case "?":
		return Attached
	case "~":
		return Optional
	case "*":
		return Many
	case "2":
		return Pair
	default:
		panic("argv: a table has the unknown mark =" + mark)
	}
}
