package argv

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// nopt, the parser of npm and of pnpm up to 11, rewrites a word before it reads
// it: --a=b becomes two words and a shorthand becomes the words that it stands
// for. So the b of a switch is left over as an operand, and --save=x installs x.
// The number of dashes means nothing.

// maxRewrites stops a table whose shorthands stand for each other.
const maxRewrites = 64

// nopt reads one word that looks like an option, and all that it is rewritten to.
func (p *parser) nopt(word trace.Word, at int) {
	pending := []trace.Word{word}
	for rewrites := 0; len(pending) > 0; {
		word, pending = pending[0], pending[1:]
		if !looksLikeOption(word) {
			p.operand(word, at)
			continue
		}
		flag, value, hadEquals := word.Cut("=")
		if hadEquals {
			pending = slices.Insert(pending, 0, value)
		} else if flag, _ = word.Known(); flag == "" {
			p.line.Opaque = append(p.line.Opaque, word)
			continue
		}
		name := strings.TrimLeft(flag, "-")
		if words := p.table.expand(name); words != nil && rewrites < maxRewrites {
			rewrites++
			pending = slices.Insert(pending, 0, trace.Texts(words...)...)
			continue
		}
		pending = p.noptOption(name, hadEquals, pending, at)
	}
}

// noptOption adds one option, and returns the pending words that it leaves.
func (p *parser) noptOption(name string, hadEquals bool, pending []trace.Word, at int) []trace.Word {
	option := Option{Start: at}
	prefixed := false
	for len(name) >= 3 && strings.EqualFold(name[:3], "no-") {
		name, prefixed, option.Negated = name[3:], true, !option.Negated
	}
	entry := p.table.Lookup(name)
	if entry == nil {
		entry = p.table.complete(name)
	}
	if entry == nil {
		entry, option.Unknown = &Entry{Names: []string{name}}, true
		if hadEquals || !prefixed && len(pending) == 0 && p.unknownTakesNext() {
			entry.Arity = Value
		}
	}
	option.Name = entry.Names[0]

	var next trace.Word
	switch {
	case len(pending) > 0:
		next = pending[0]
	case p.next < len(p.args):
		next = p.args[p.next]
	default:
		p.add(option)
		return nil
	}
	isSwitch := prefixed || entry.Arity == Switch || entry.Arity == Attached
	switch {
	case isSwitch && (next.Is("true") || next.Is("false")):
		option.Negated = option.Negated != next.Is("false")
	case isSwitch && !switchTakes(entry, next, hadEquals), !isSwitch && !valueTakes(entry, next):
		p.add(option)
		return pending
	default:
		option.Value, option.HasValue = next, true
	}
	if len(pending) > 0 {
		pending = pending[1:]
	} else {
		p.next++
	}
	if option.HasValue && isSwitch && next.Hole() != nil && !next.Splits() {
		p.line.Opaque = append(p.line.Opaque, next) // it may be left over as an operand
	}
	p.add(option)
	return pending
}

func switchTakes(entry *Entry, next trace.Word, hadEquals bool) bool {
	text, known := next.Known()
	switch {
	case !known && hadEquals:
		return true
	case entry.Arity == Attached:
		return !next.Is("") && dashesBeforeText(next) != 1
	default:
		return known && slices.Contains(entry.Words, text)
	}
}

func valueTakes(entry *Entry, next trace.Word) bool {
	dashes := dashesBeforeText(next)
	return !allDashes(next) && (entry.Arity != Optional || dashes == 0 || dashes > 2)
}

// dashesBeforeText counts the dashes that start a word, if anything follows them.
func dashesBeforeText(word trace.Word) int {
	text := word.Prefix()
	rest := strings.TrimLeft(text, "-")
	if rest == "" && word.Hole() == nil {
		return 0
	}
	return len(text) - len(rest)
}

// expand returns the words that a name stands for if it is a shorthand, a group
// of one-letter shorthands, or the start of one shorthand and of no one option.
func (t *Table) expand(name string) []string {
	if t.Lookup(name) != nil {
		return nil
	}
	if words := t.Shorthand(name); words != nil {
		return words
	}
	var grouped []string
	for i := range len(name) {
		words := t.Shorthand(name[i : i+1])
		if words == nil {
			grouped = nil
			break
		}
		grouped = append(grouped, words...)
	}
	if grouped != nil || name == "" || t.complete(name) != nil {
		return grouped
	}
	for _, s := range t.shorthands {
		if strings.HasPrefix(s.name, name) {
			if grouped != nil {
				return nil
			}
			grouped = s.words
		}
	}
	return grouped
}

// Shorthand returns the words that a shorthand of a [Nopt] table stands for, or nil.
func (t *Table) Shorthand(name string) []string {
	t.once.Do(t.build)
	for _, s := range slices.Backward(t.shorthands) {
		if s.name == name {
			return s.words
		}
	}
	return nil
}
