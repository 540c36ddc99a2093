package effects

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// find reads find -delete, and an -exec that hands what is found to rm.
func (r *reading) find(args []trace.Word) {
	follows := false
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x", "-s", "-d", "--"}, args[0].String()) {
		follows = follows || args[0].Is("-H") || args[0].Is("-L")
		args = args[1:]
	}
	var roots []trace.Word
	for ; len(args) > 0 && !strings.HasPrefix(args[0].Prefix(), "-") && !args[0].Is("(") && !args[0].Is("!"); args = args[1:] {
		if roots = append(roots, args[0]); follows {
			roots[len(roots)-1] = trace.Concat(args[0], trace.Text("/"))
		}
	}
	if roots == nil {
		roots = []trace.Word{trace.Text(".").At(r.Span)}
	}
	e := findExpression{args: args}
	e.alternatives(selection{})
	for _, picked := range e.deleted {
		r.add(Change{Kind: Delete, Recursive: true, Filtered: picked.narrowed, Names: picked.names}, roots...)
	}
}

// A selection is the files that reach some point of find's expression.
type selection struct {
	narrowed bool
	names    []string // each of the files matches one of them, if there are any
}

type findExpression struct {
	args    []trace.Word
	depth   int
	shallow bool // -maxdepth is given
	deleted []selection
}

func (e *findExpression) next() string {
	if len(e.args) == 0 {
		return ""
	}
	word := e.args[0]
	e.args = e.args[1:]
	return word.String()
}

// alternatives reads up to a closing parenthesis, and returns what gets past it.
func (e *findExpression) alternatives(in selection) selection {
	const maxDepth = 200
	branches := []selection{in}
	negated := false
	for len(e.args) > 0 {
		word, last := e.next(), len(branches)-1
		switch {
		case word == ")":
			return union(branches)
		case word == "!" || word == "-not":
			negated = !negated
			continue
		case word == "-o" || word == "-or" || word == ",":
			branches = append(branches, in)
		case negated:
			e.primary(word, branches[last])
			branches[last].narrowed = true
		case word == "(" && e.depth < maxDepth:
			e.depth++
			branches[last] = e.alternatives(branches[last])
			e.depth--
		default:
			branches[last] = e.primary(word, branches[last])
		}
		negated = false
	}
	return union(branches)
}

func union(branches []selection) selection {
	all, named := selection{narrowed: true}, true
	for _, branch := range branches {
		all.narrowed, named = all.narrowed && branch.narrowed, named && branch.names != nil
		all.names = append(all.names, branch.names...)
	}
	if slices.Sort(all.names); !named {
		all.names = nil
	}
	all.names = slices.Compact(all.names)
	return all
}

func (e *findExpression) primary(word string, in selection) selection {
	switch word {
	case "-delete":
		in.narrowed = in.narrowed || e.shallow
		e.deleted = append(e.deleted, in)
	case "-exec", "-execdir", "-ok", "-okdir":
		return e.exec(in)
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		if pattern := e.next(); !matchesAll(pattern) {
			return selection{true, []string{pattern[strings.LastIndexByte(pattern, '/')+1:]}}
		}
	case "-type":
		in.narrowed = in.narrowed || !strings.ContainsAny(e.next(), "fd")
	case "-maxdepth":
		e.shallow = e.next() != ""
	case "-mindepth", "-printf", "-regextype":
		e.next()
	case "(", "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow", "-print", "-print0", "-ls":
	default:
		in.narrowed = true
	}
	return in
}

func (e *findExpression) exec(in selection) selection {
	end := slices.IndexFunc(e.args, func(w trace.Word) bool { return w.Is(";") || w.Is("+") })
	if end < 0 {
		end = len(e.args)
	}
	words := e.args[:end]
	e.args = e.args[min(end+1, len(e.args)):]
	at := slices.IndexFunc(words, func(w trace.Word) bool { return w.Program() == "rm" })
	if at == 0 || at == 1 && words[0].Program() == "sudo" {
		line := rmOptions.Parse(words[at+1:])
		if slices.ContainsFunc(line.Operands, func(w trace.Word) bool { return w.Is("{}") }) {
			in.narrowed = in.narrowed || e.shallow && !line.Has("recursive")
			e.deleted = append(e.deleted, in)
		}
		return in
	}
	in.narrowed = true // the program's status is a test
	return in
}
