package effects

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/usage"
)

// A search is what a command of find looks for.
type search struct {
	command *trace.Command
	roots   []trace.Word
	shallow bool // -maxdepth is given
	// What reaches -delete, what is printed, and what reaches each -exec.
	deleted, printed []selection
	handed           []handover
	given            int // how many paths have been recorded for other commands
}

// A selection is the files that reach some point of find's expression.
type selection struct {
	narrowed bool
	names    []string // each of the files matches one of them, if there are any
	dirsOnly bool
}

// A handover is the files that one -exec is given.
type handover struct {
	selection
	span trace.Span
}

// find reads find -delete, and keeps the search for the commands that get its paths.
func (r *reading) find(args []trace.Word) {
	s, follows := &search{command: r.Command}, false
	for len(args) > 0 && usage.Listed("-H -L -P -E -x -s -d --", args[0].String()) {
		follows = follows || args[0].Is("-H") || args[0].Is("-L")
		args = args[1:]
	}
	for ; len(args) > 0 && !strings.HasPrefix(args[0].Prefix(), "-") && !args[0].Is("(") && !args[0].Is("!"); args = args[1:] {
		if s.roots = append(s.roots, args[0]); follows {
			s.roots[len(s.roots)-1] = trace.Concat(args[0], trace.Text("/"))
		}
	}
	if s.roots == nil {
		s.roots = []trace.Word{trace.Text(".").At(r.Span)}
	}
	e := findExpression{search: s, args: args}
	if passed := e.alternatives(selection{}); s.printed == nil {
		s.printed = []selection{passed}
	}
	if r.search = s; s.deleted != nil {
		r.addFound(Change{Kind: Delete}, union(s.deleted))
	}
	r.add(Change{Kind: Write}, e.outputs...)
}

// gives returns the files that a command's word stands for, if it comes from the
// search: as the {} of -exec, or through xargs. Past a bound it is merely unknown.
func (s *search) gives(command *trace.Command, word trace.Word) (selection, bool) {
	const maxGiven = 10_000
	if s == nil || !isOutput(word) || s.given > maxGiven {
		return selection{}, false
	}
	s.given += len(s.roots)
	for parent := command.Parent; parent != nil; parent = parent.Parent {
		if parent == s.command {
			return s.handedAt(word.Hole().Span)
		}
		if parent.Program() == "xargs" && parent.Span == word.Hole().Span && parent.Stdin != nil && s.prints(*parent.Stdin) {
			return union(s.printed), true
		}
	}
	return selection{}, false
}

func isOutput(word trace.Word) bool { return word.Size() == 1 && word.From(trace.Output) }

// prints goes by the hole's cause too, since all commands of a script share one span.
func (s *search) prints(text trace.Word) bool {
	return isOutput(text) && text.Hole().Span == s.command.Span && strings.HasSuffix(text.Hole().Cause, " "+s.command.Program())
}

func (s *search) handedAt(span trace.Span) (selection, bool) {
	var picked []selection
	for _, h := range s.handed {
		if h.span == span {
			picked = append(picked, h.selection)
		}
	}
	return union(picked), picked != nil
}

// addFound records a change of each file that the search picks. Only a delete can
// take a whole tree so, and without recursion of its own it leaves what holds files.
func (r *reading) addFound(model Change, picked selection) {
	s := r.search
	model.Filtered = picked.narrowed || model.Kind != Delete || !model.Recursive && (s.shallow || picked.dirsOnly)
	model.Recursive, model.Names, model.From = true, picked.names, nil
	for _, root := range s.roots {
		r.record(model, s.command, root)
	}
}

type findExpression struct {
	*search
	args    []trace.Word
	last    trace.Word
	depth   int
	outputs []trace.Word
}

func (e *findExpression) next() string {
	if len(e.args) == 0 {
		return ""
	}
	e.last, e.args = e.args[0], e.args[1:]
	return e.last.String()
}

// alternatives reads up to a closing parenthesis, and returns what gets past it.
func (e *findExpression) alternatives(in selection) selection {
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
			// What a test has picked before -o is spared by all that comes after.
			in.narrowed = in.narrowed || word != "," && branches[last].narrowed
			branches = append(branches, in)
		case negated:
			e.term(word, branches[last])
			branches[last].narrowed = true
		default:
			branches[last] = e.term(word, branches[last])
		}
		negated = false
	}
	return union(branches)
}

func (e *findExpression) term(word string, in selection) selection {
	const maxDepth = 200
	if word != "(" || e.depth == maxDepth {
		return e.primary(word, in)
	}
	e.depth++
	defer func() { e.depth-- }()
	return e.alternatives(in)
}

func union(branches []selection) selection {
	all, named := selection{narrowed: true, dirsOnly: true}, true
	for _, branch := range branches {
		all.narrowed, named = all.narrowed && branch.narrowed, named && branch.names != nil
		all.names, all.dirsOnly = append(all.names, branch.names...), all.dirsOnly && branch.dirsOnly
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
		e.deleted = append(e.deleted, in)
	case "-print", "-print0":
		e.printed = append(e.printed, in)
	case "-exec", "-execdir", "-ok", "-okdir":
		e.handed = append(e.handed, handover{in, e.last.Span})
		for len(e.args) > 0 && !usage.Listed("; +", e.next()) {
			continue
		}
		in.narrowed = true // the program's status is a test
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		pattern := e.next()
		if name := pattern[strings.LastIndexByte(pattern, '/')+1:]; !matchesAll(name) {
			in.names = []string{name}
		}
		in.narrowed = in.narrowed || !matchesAll(strings.TrimPrefix(pattern, "./"))
	case "-type":
		kinds := e.next()
		in.narrowed, in.dirsOnly = in.narrowed || !strings.ContainsAny(kinds, "fd"), kinds == "d"
	case "-maxdepth":
		e.shallow = e.next() != ""
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		if e.next() != "" {
			e.outputs = append(e.outputs, e.last)
		}
	case "-mindepth", "-printf", "-regextype":
		e.next()
	case "(", "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow", "-ls":
	default:
		in.narrowed = true
	}
	return in
}
