package bash

import (
	"slices"
	"strings"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// The builtins of this file set variables from outside the command.

var readOptions = argv.Table{Style: builtinStyle, Spec: "r s e a= d= u= i= p= t= partial,n,N="}

// readLine is the read builtin.
func (sh *shell) readLine(args []trace.Word) walk.Outcome {
	line := readOptions.Parse(args)
	records, unknown := sh.records(&line, "what read reads")
	if records == nil || !line.Has("r") && strings.Contains(strings.Join(records, ""), `\`) {
		sh.assignRecord(&line, unknown)
		return sh.Either()
	}
	// Other commands may have read some lines of shared input, so it may be any of them.
	choice, ok := 0, true
	if !sh.ownInput {
		choice, ok = sh.Choose(len(records))
	}
	if !ok || len(records) > state.MaxAlternatives && !sh.ownInput {
		sh.assignRecord(&line, unknown)
		return sh.Either()
	}
	if sh.assignRecord(&line, trace.Text(records[choice])); choice == len(records)-1 {
		return sh.Failed() // what follows the last delimiter
	}
	return sh.Succeed()
}

// records returns the input of read or mapfile, cut at its delimiter, or else
// nil. unknown stands for any part of it.
func (sh *shell) records(line *argv.Line, cause string) (records []string, unknown trace.Word) {
	descriptor := number{walk.Stdin, true}
	if given, ok := line.Value("u"); ok {
		descriptor = decimal(given)
	}
	input := sh.Input(int(descriptor.value))
	if input == nil || !descriptor.known {
		return nil, sh.Hole(cause, trace.Inherited)
	}
	sh.Touch(int(descriptor.value))
	delimiter, given := line.Value("d")
	if !given {
		delimiter = trace.Text("\n")
	}
	unknown = sh.Hole(cause, state.SourceOf(*input))
	if input.Hole() != nil || delimiter.Hole() != nil || line.Has("partial") {
		return nil, unknown
	}
	sh.Budget.SpendBytes(8 * input.Size())
	return strings.Split(input.Prefix(), (delimiter.Prefix() + "\x00")[:1]), unknown
}

// assignRecord shares a line out among the variables that read is given.
func (sh *shell) assignRecord(line *argv.Line, record trace.Word) {
	separators, ok := sh.separators().Known()
	if !ok && record.Hole() == nil {
		record = sh.Hole("a value that is split by an unknown IFS", trace.Computed)
	}
	if name, ok := line.Value("a"); ok {
		var elements []element
		for _, field := range sh.split(unquotedChunks(record)) {
			elements = append(elements, element{word: fieldOf(field)})
		}
		t, _ := sh.targetOf(name)
		sh.assignArray(t, elements, false)
		return
	}
	if len(line.Operands) == 0 {
		sh.assign(target{name: "REPLY"}, record)
	}
	for i, name := range line.Operands {
		field := record
		if text, known := record.Known(); known {
			first, rest := cutField(text, separators, i == len(line.Operands)-1)
			field, record = trace.Text(first), trace.Text(rest)
		}
		sh.assignTo(name, field)
	}
}

func unquotedChunks(word trace.Word) []chunk {
	return []chunk{{text: word.Prefix(), hole: word.Hole(), role: expanded}}
}

// cutField takes one field off a line. The last variable gets all that is left.
func cutField(text, separators string, last bool) (field, rest string) {
	white := strings.Map(func(r rune) rune {
		if strings.ContainsRune(blanks, r) {
			return r
		}
		return -1
	}, separators)
	text = strings.Trim(text, white)
	at := strings.IndexAny(text, separators)
	if at < 0 {
		return text, ""
	}
	rest = strings.TrimLeft(text[at:], white)
	if strings.IndexAny(rest, separators) == 0 {
		rest = rest[1:]
	}
	if last && rest != "" {
		return text, ""
	}
	return text[:at], rest
}

var mapfileOptions = argv.Table{Style: builtinStyle, Spec: "t d= u= C= c= partial,n,O,s="}

func (sh *shell) mapfile(args []trace.Word) walk.Outcome {
	line := mapfileOptions.Parse(args)
	records, unknown := sh.records(&line, "what mapfile reads")
	if callback, ok := line.Value("C"); ok {
		sh.perhaps(sh.eval([]trace.Word{callback, trace.Text("0"), programs.Quote(unknown, trace.Bash)}))
	}
	elements := []element{{word: anyWords(unknown)}}
	if records != nil && line.Has("t") && sh.ownInput {
		if elements = nil; records[len(records)-1] == "" {
			records = records[:len(records)-1]
		}
		for _, record := range records {
			elements = append(elements, element{word: trace.Text(record)})
		}
	}
	t := target{name: "MAPFILE"}
	if len(line.Operands) > 0 {
		t, _ = sh.targetOf(line.Operands[0])
	}
	sh.assignArray(t, elements, false)
	return sh.Either()
}

func (sh *shell) getopts(args []trace.Word) walk.Outcome {
	if len(args) < 2 {
		return sh.Either()
	}
	given := args[2:]
	if len(given) == 0 {
		given = listOf(sh.positional(sh.Span), false).words
	}
	sh.assign(target{name: "OPTIND"}, number{}.word(sh.Span))
	// Where no argument looks like an option, there is none to find.
	if !slices.ContainsFunc(given, func(w trace.Word) bool { return w.Prefix() == "" || w.Prefix()[0] == '-' }) {
		sh.assign(target{name: "OPTIND"}, trace.Text("1"))
		sh.assignTo(args[1], trace.Text("?"))
		return sh.Decided(false)
	}
	sh.assignTo(args[1], sh.Hole("an option that getopts finds", trace.Computed))
	sh.assign(target{name: "OPTARG"}, sh.Hole("the value of an option", trace.Computed))
	for _, word := range sh.sample(given) {
		sh.Add(walk.VariableKey("OPTARG"), state.TextOf(word))
	}
	return sh.Either()
}

var waitOptions = argv.Table{Style: builtinStyle, Spec: "p="}

func (sh *shell) wait(args []trace.Word) walk.Outcome {
	line := waitOptions.Parse(args)
	if name, ok := line.Value("p"); ok {
		sh.assignTo(name, sh.Hole("a process id", trace.Number))
	}
	return sh.Either()
}

// vared lets the user of zsh edit a variable.
func (sh *shell) vared(args []trace.Word) walk.Outcome {
	if len(args) > 0 {
		sh.assignTo(args[len(args)-1], sh.Hole("what the user types", trace.Inherited))
	}
	return sh.Either()
}
