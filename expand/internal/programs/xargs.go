package programs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/internal/escapes"
)

// The wrappers of this file run a command for each of many items.

// maxBatches is how many separate commands are made from known items.
const maxBatches = 64

func xargs(command *trace.Command, line argv.Line) (launches []Launch) {
	args := line.Operands
	if len(args) == 0 {
		args = []trace.Word{trace.Text("echo").At(command.Span)}
	}
	marker, replaces := line.Last("I", "replace")
	for _, batch := range xargsBatches(command, line, replaces) {
		launch := run(append(slices.Clip(args), batch...))
		if replaces {
			launch = run(replaceAll(args, cmp.Or(marker.Value.String(), "{}"), batch[0]))
		}
		launch.NoInput = !line.Has("arg-file")
		launches = append(launches, launch)
	}
	return launches
}

// foundPath returns an item that a program on this machine lists. Pasted into
// a script it is taken for a plain name, as whoever wrote the script takes it.
func foundPath(span trace.Span, cause string) trace.Word {
	return trace.Unknown(trace.Hole{Span: span, Cause: cause, Source: trace.Output, Quoted: true, NotEmpty: true})
}

// xargsBatches returns the words that xargs adds to each command that it runs.
func xargsBatches(command *trace.Command, line argv.Line, wholeLines bool) [][]trace.Word {
	var input trace.Word
	if command.Stdin != nil {
		input = *command.Stdin
	}
	unknown := derived(command.Span, "the input of xargs", input)
	if !wholeLines {
		unknown = anyWords(unknown)
	} else if input.From(trace.Output) && !input.From(trace.Download) && !line.Has("arg-file") {
		unknown = foundPath(command.Span, "the input of xargs")
	}
	text, known := input.Known()
	size, sized := line.Value("max-args")
	count, err := strconv.Atoi(size.String())
	if !known || command.Stdin == nil || line.Has("arg-file", "E", "eof", "L", "max-lines") || sized && (err != nil || count < 1) {
		return [][]trace.Word{{unknown}}
	}
	items := trace.Texts(xargsItems(text, line, wholeLines)...)
	for i := range items {
		items[i].Span = command.Span
	}
	switch {
	case wholeLines:
		count = 1
	case len(items) == 0 && !line.Has("no-run-if-empty"):
		return [][]trace.Word{nil}
	case !sized:
		count = max(len(items), 1)
	}
	batches := slices.Collect(slices.Chunk(items, count))
	if len(batches) > maxBatches {
		batches = append(batches[:maxBatches], []trace.Word{unknown})
	}
	return batches
}

func xargsItems(text string, line argv.Line, wholeLines bool) []string {
	delimiter, delimited := line.Value("delimiter")
	separator, _ := escapes.Decode(delimiter.String(), escapes.Format)
	if line.Has("null") {
		separator, delimited = "\x00", true
	}
	switch {
	case text == "":
		return nil
	case delimited && separator != "":
		return strings.Split(strings.TrimSuffix(text, separator), separator)
	case wholeLines:
		return unquoteItems(text, "\n")
	}
	return unquoteItems(text, " \t\n")
}

// unquoteItems splits xargs' input at separators that are not quoted or escaped.
func unquoteItems(text, separators string) (items []string) {
	var item []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && (c == '"' || c == '\''), c == quote && c != 0:
			quote ^= c
			if item == nil {
				item = []byte{}
			}
		case quote == 0 && c == '\\' && i+1 < len(text):
			i++
			item = append(item, text[i])
		case quote == 0 && item == nil && (c == ' ' || c == '\t' || c == '\n'):
		case quote == 0 && strings.IndexByte(separators, c) >= 0:
			items, item = append(items, string(item)), nil
		default:
			item = append(item, c)
		}
	}
	if item != nil {
		items = append(items, string(item))
	}
	return items
}

// parallel is GNU parallel, which quotes each item into a command line.
func parallel(command *trace.Command, line argv.Line) (launches []Launch) {
	words := line.Operands
	items := []trace.Word{trace.Unknown(trace.Hole{Span: command.Span, Cause: "the input of parallel", Source: trace.Output})}
	if i := slices.IndexFunc(words, func(w trace.Word) bool { return strings.HasPrefix(w.Prefix(), ":::") }); i >= 0 {
		if words[i].Is(":::") && len(words)-i <= maxBatches {
			items = words[i+1:]
		}
		words = words[:i]
	} else if len(words) == 0 && command.Stdin != nil {
		items = []trace.Word{*command.Stdin}
	}
	for _, item := range items {
		script := Joined(words)
		switch {
		case len(words) == 0:
			script = item
		case strings.Contains(script.String(), "{}"):
			script = Replace(script, "{}", Quote(item, trace.Bash))
		default:
			script = trace.Concat(script, trace.Text(" "), Quote(item, trace.Bash))
		}
		launches = append(launches, Launch{Launch: trace.Launch{Script: &script, Shell: trace.Bash}, NoInput: true})
	}
	return launches
}

// Quote returns a word as it is written in a command line of a shell.
func Quote(word trace.Word, shell trace.Shell) trace.Word {
	quote, escaped := "'", `'\''`
	switch shell {
	case trace.PowerShell:
		escaped = "''"
	case trace.Cmd:
		quote, escaped = `"`, `""`
	default:
	}
	var b trace.Builder
	b.AddText(quote)
	for text, hole := range word.Pieces() {
		if b.AddText(strings.ReplaceAll(text, quote, escaped)); hole != nil {
			quoted := *hole
			quoted.Quoted = true
			b.AddHole(&quoted)
		}
	}
	b.AddText(quote)
	return b.Word().At(word.Span)
}

// find runs a command for each -exec and its kin.
func find(command *trace.Command, _ argv.Line) (launches []Launch) {
	args := command.Args[1:]
	for i := 0; i < len(args); i++ {
		action, _ := args[i].Known()
		if !hasName("-exec -execdir -ok -okdir", action) {
			continue
		}
		start := i + 1
		for i = start; i < len(args) && !args[i].Is(";") && (!args[i].Is("+") || !args[i-1].Is("{}")); {
			i++
		}
		found := foundPath(args[start-1].Span, "a path that find finds")
		if i < len(args) && args[i].Is("+") {
			found = anyWords(found)
		}
		launch := run(replaceAll(args[start:i], "{}", found))
		if strings.HasSuffix(action, "dir") {
			dir := derived(args[start-1].Span, "the directory of each path that find finds")
			launch.Dir = &dir
		}
		launches = append(launches, launch)
	}
	return launches
}

// fd runs the command after -x or -X.
func fd(command *trace.Command, _ argv.Line) []Launch {
	i := slices.IndexFunc(command.Args, func(w trace.Word) bool { return hasName("-x --exec -X --exec-batch", w.String()) })
	if i < 0 || i+1 == len(command.Args) {
		return nil
	}
	args, found := command.Args[i+1:], foundPath(command.Args[i].Span, "a path that fd finds")
	if end := slices.IndexFunc(args, func(w trace.Word) bool { return w.Is(";") }); end >= 0 {
		args = args[:end]
	}
	if !strings.Contains(Joined(args).String(), "{") {
		args = append(slices.Clip(args), found)
	}
	for _, marker := range [...]string{"{}", "{/}", "{//}", "{.}", "{/.}"} {
		args = replaceAll(args, marker, found)
	}
	return []Launch{run(args)}
}
