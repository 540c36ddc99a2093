package argv

import (
	"cmp"
	"strings"

	"curfew/expand/trace"
)

// Parse reads arguments, without the program's name. An option that the table
// lacks is taken for a switch, so that it hides no operand.
func (t *Table) Parse(args []trace.Word) Line { return t.ParseFrom(args, 0) }

// ParseFrom reads args[from:], and gives indexes that count from the start of args.
func (t *Table) ParseFrom(args []trace.Word, from int) Line {
	p := parser{table: t, args: args, next: from}
	return p.run()
}

// Readings returns what [Table.ParseFrom] gives and, if an option that the table
// lacks stands before an operand, a second reading in which it takes that word
// for its value. It serves where the place of an operand decides its meaning.
func (t *Table) Readings(args []trace.Word, from int) []Line {
	p := parser{table: t, args: args, next: from}
	first := p.run()
	if !p.doubt {
		return []Line{first}
	}
	p = parser{table: t, args: args, next: from, greedy: true}
	return []Line{first, p.run()}
}

type parser struct {
	table  *Table
	args   []trace.Word
	next   int
	line   Line
	greedy bool // an unknown option takes the next word
	doubt  bool // one could have
}

func (p *parser) is(style Style) bool { return p.table.Style&style != 0 }

func (p *parser) run() Line {
	p.line.End = len(p.args)
	for p.next < len(p.args) {
		at, word := p.next, p.args[p.next]
		p.next++
		switch {
		case word.Is("--") || p.is(Nopt) && allDashes(word):
			p.line.Dashes = true
			return p.finish(at, at+1)
		case !looksLikeOption(word):
			if p.operand(word, at); p.is(Leading) {
				return p.finish(at, at+1)
			}
		case p.is(Nopt):
			p.nopt(word, at)
		case strings.HasPrefix(word.Prefix(), "--"):
			p.long(word, at, 2)
		case p.is(Grouped):
			p.letters(word, at)
		default:
			p.long(word, at, 1)
		}
	}
	return p.line
}

// finish ends the options at end, and takes the words from rest on as operands.
func (p *parser) finish(end, rest int) Line {
	p.line.End = end
	for i := rest; i < len(p.args); i++ {
		p.line.Operands = append(p.line.Operands, p.args[i])
		p.line.OperandAt = append(p.line.OperandAt, i)
	}
	return p.line
}

func (p *parser) operand(word trace.Word, at int) {
	p.line.Operands = append(p.line.Operands, word)
	p.line.OperandAt = append(p.line.OperandAt, at)
	if word.Splits() || word.Hole() != nil && word.Prefix() == "" {
		p.line.Opaque = append(p.line.Opaque, word)
	}
}

// long reads --name and --name=value.
func (p *parser) long(word trace.Word, at, dashes int) {
	name, value, hasValue := word.Skip(dashes).Cut("=")
	if !hasValue {
		var known bool
		if name, known = word.Skip(dashes).Known(); !known {
			p.line.Opaque = append(p.line.Opaque, word)
			return
		}
	}
	option := Option{Name: name, Value: value, HasValue: hasValue, Start: at}
	entry := p.find(name)
	if positive, ok := strings.CutPrefix(name, "no-"); ok && entry == nil && p.is(Negatable) {
		if entry = p.find(positive); entry != nil {
			option.Name, option.Negated = entry.Names[0], true
			p.add(option)
			return
		}
	}
	p.use(entry, option)
}

func (p *parser) find(name string) *Entry {
	if entry := p.table.Lookup(name); entry != nil && (len(name) > 1 || !p.is(Abbreviated)) {
		return entry
	}
	if p.is(Abbreviated) {
		return cmp.Or(p.table.complete(name), p.table.stem(name))
	}
	return nil
}

// letters reads -abc, in which the first letter that takes a value takes the rest.
func (p *parser) letters(word trace.Word, at int) {
	text := word.Prefix()
	for i := 1; i < len(text); i++ {
		option := Option{Name: text[i : i+1], Start: at}
		entry := p.table.Lookup(option.Name)
		rest := word.Skip(i + 1)
		equals := p.is(ShortEquals) && strings.HasPrefix(rest.Prefix(), "=")
		switch {
		case rest.Is(""):
			p.use(entry, option)
			return
		case equals, entry != nil && entry.Arity != Switch:
			if equals {
				rest = rest.Skip(1)
			}
			option.Value, option.HasValue = rest, true
			p.use(entry, option)
			return
		case entry != nil:
			option.Name = entry.Names[0]
		default:
			option.Unknown = true
		}
		p.add(option)
	}
	p.line.Opaque = append(p.line.Opaque, word) // only a word with a hole gets here
}

// use adds an option, with the following words that its entry takes.
func (p *parser) use(entry *Entry, option Option) {
	if entry == nil {
		option.Unknown = true
		if !option.HasValue && p.unknownTakesNext() {
			p.take(&option)
		}
		p.add(option)
		return
	}
	option.Name = entry.Names[0]
	required := entry.Arity == Value || entry.Arity == Pair
	wanted := entry.Arity == Optional || entry.Arity == Many
	attached := option.HasValue
	if !attached && p.next < len(p.args) && (required || wanted && p.operandFollows()) {
		p.take(&option)
	}
	p.add(option)
	if entry.Arity == Pair && p.next < len(p.args) {
		p.take(&option)
		p.add(option)
	}
	for entry.Arity == Many && !attached && p.operandFollows() {
		p.take(&option)
		p.add(option)
	}
}

func (p *parser) unknownTakesNext() bool {
	if !p.operandFollows() {
		return false
	}
	p.doubt = true
	return p.greedy
}

func (p *parser) operandFollows() bool {
	return p.next < len(p.args) && !looksLikeOption(p.args[p.next])
}

func (p *parser) take(option *Option) {
	option.Value, option.HasValue = p.args[p.next], true
	p.next++
}

func (p *parser) add(option Option) {
	option.End = p.next
	option.Span = p.args[option.Start].Span
	option.Span.End = max(option.Span.End, p.args[p.next-1].Span.End)
	if option.Value.Splits() {
		p.line.Opaque = append(p.line.Opaque, option.Value)
	}
	p.line.Options = append(p.line.Options, option)
}

func looksLikeOption(word trace.Word) bool {
	return strings.HasPrefix(word.Prefix(), "-") && !word.Is("-")
}

func allDashes(word trace.Word) bool {
	text, _ := word.Known()
	return len(text) > 1 && strings.Trim(text, "-") == ""
}
