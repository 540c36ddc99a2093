package bash

import (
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
	if records == nil || !line.Has("r") && !sh.unescape(records, &line) {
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

// unescape removes the backslashes that read takes out without -r. It fails if
// one keeps a record from ending, or a field from ending where that matters.
func (sh *shell) unescape(records []string, line *argv.Line) bool {
	for i, record := range records {
		var b strings.Builder
		for escaped := true; escaped; {
			var plain string
			plain, record, escaped = strings.Cut(record, `\`)
			if b.WriteString(plain); !escaped {
				break
			}
			separators, known := sh.separators().Known()
			inside := len(line.Operands) < 2 && !line.Has("a") && strings.Trim(b.String(), separators) != "" && strings.Trim(record, separators) != ""
			if record == "" || !known || strings.Contains(separators, record[:1]) && !inside {
				return false
			}
			b.WriteByte(record[0])
			record = record[1:]
		}
		records[i] = b.String()
	}
	return true
}

// records returns the input of read or mapfile, cut at its delimiter, or else
// nil. unknown stands for any part of it.
func (sh *shell) records(line *argv.Line, cause string) (records []string, unknown trace.Word) {
	descriptor := number{walk.Stdin, true}
	if given, ok := line.Value("u"); ok {
		descriptor = decimal(given)
	}
	if opened := sh.Descriptor(int(descriptor.value)); opened.Kind == walk.ScriptInput.Kind && opened.Flags == walk.ScriptInput.Flags {
		sh.AddGap(trace.Gap{Kind: trace.UnknownScript, Span: sh.Span, Cause: "the script reads away some of its own text"})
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
	elements := []element{{word: anyWords(unknown)}}
	if records != nil && line.Has("t") && sh.ownInput {
		if elements = nil; records[len(records)-1] == "" {
			records = records[:len(records)-1]
		}
		for _, record := range records {
			elements = append(elements, element{word: trace.Text(record)})
		}
	}
	if callback, ok := line.Value("C"); ok {
		sh.callBack(callback, elements)
	}
	t := target{name: "MAPFILE"}
	if len(line.Operands) > 0 {
		t, _ = sh.targetOf(line.Operands[0])
	}
	sh.assignArray(t, elements, false)
	return sh.Either()
}

// callBack runs the -C of mapfile, which is given some of the elements with their indexes.
func (sh *shell) callBack(callback trace.Word, elements []element) {
	for i, e := range elements {
		index := number{int64(i), e.word.Hole() == nil}.word(sh.Span)
		sh.perhaps(sh.eval([]trace.Word{callback, index, programs.Quote(oneWord(e.word), trace.Bash)}))
	}
}

var waitOptions = argv.Table{Style: builtinStyle, Spec: "p="}

func (sh *shell) wait(args []trace.Word) walk.Outcome {
	line := waitOptions.Parse(args)
	if name, ok := line.Value("p"); ok {
		sh.assignTo(name, sh.Hole("a process id", trace.Number))
		sh.Add(walk.VariableKey(name.String()), state.Value{Kind: state.Unset}) // if there is no job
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
