package cmd

import (
	"slices"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// maxTokens is how many tokens of a line for /f can pick.
const maxTokens = 31

// A tokenizer holds the options of for /f.
type tokenizer struct {
	delims     string
	comment    string
	skip       int
	tokens     []int // counted from 1, in order
	rest       bool  // a further variable takes what follows the last token
	backquotes bool
}

func readTokenizer(options string) tokenizer {
	t := tokenizer{delims: blanks, comment: ";", tokens: []int{1}}
	for options = strings.TrimLeft(options, blanks); options != ""; options = strings.TrimLeft(options, blanks) {
		option, rest, _ := strings.Cut(options, " ")
		name, value, _ := strings.Cut(option, "=")
		switch strings.ToLower(name) {
		case "usebackq", "useback":
			t.backquotes = true
		case "skip":
			t.skip, _ = strconv.Atoi(value)
		case "tokens":
			t.readTokens(value)
		case "eol":
			t.comment = value[:min(1, len(value))]
		case "delims":
			// A blank is a delimiter only at the very end.
			if t.delims = value; rest == "" {
				t.delims = options[min(len("delims="), len(options)):]
			}
		}
		options = rest
	}
	return t
}

// readTokens reads a list such as 1,3-5*.
func (t *tokenizer) readTokens(list string) {
	list, t.rest = strings.CutSuffix(list, "*")
	t.tokens = nil
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		first, _ := strconv.Atoi(from)
		last := first
		if isRange {
			last, _ = strconv.Atoi(to)
		}
		for n := max(first, 1); n <= min(last, maxTokens); n++ {
			if !slices.Contains(t.tokens, n) {
				t.tokens = append(t.tokens, n)
			}
		}
	}
	slices.Sort(t.tokens)
}

func (t *tokenizer) variables() int {
	if t.rest {
		return len(t.tokens) + 1
	}
	return len(t.tokens)
}

// split returns the values that a line gives, or nil if it gives no round.
func (t *tokenizer) split(line string) []string {
	line = strings.TrimLeft(line, t.delims)
	if line == "" || t.comment != "" && strings.HasPrefix(line, t.comment) {
		return nil
	}
	var values []string
	for n := 1; len(values) < len(t.tokens); n++ {
		end := strings.IndexAny(line, t.delims)
		if end < 0 {
			end = len(line)
		}
		if slices.Contains(t.tokens, n) {
			values = append(values, line[:end])
		}
		line = strings.TrimLeft(line[end:], t.delims)
	}
	if t.rest {
		values = append(values, line)
	}
	if strings.Join(values, "") == "" {
		return nil
	}
	return values
}

// parsedRows returns the rows of for /f.
func (sh *shell) parsedRows(set, options string) (rows []row) {
	if !isKnown(options) {
		text := strings.Join(sh.inputs(set, strings.HasPrefix(set, "`")), "")
		return []row{{slices.Repeat([]string{sh.partOf(text + options)}, maxTokens), true}}
	}
	t := readTokenizer(options)
	for _, text := range sh.inputs(set, t.backquotes) {
		skip := t.skip
		for line := range strings.Lines(text) {
			sh.Budget.SpendBytes(8 * len(line))
			switch line = strings.TrimRight(line, "\r\n"); {
			case !isKnown(line):
				skip = 0 // it may be any number of lines
				if t.delims != "" {
					line = sh.partOf(line)
				}
				rows = append(rows, row{slices.Repeat([]string{line}, t.variables()), true})
			case skip > 0:
				skip--
			default:
				if values := t.split(line); values != nil {
					rows = append(rows, row{values: values})
				}
			}
		}
	}
	return rows
}

// inputs returns the texts that the set of for /f stands for: itself, the output
// of a command, or files.
func (sh *shell) inputs(set string, backquotes bool) (texts []string) {
	textQuote, commandQuote := `"`, `'`
	if backquotes {
		textQuote, commandQuote = `'`, "`"
	}
	between := func(quote string) bool {
		return len(set) > 1 && strings.HasPrefix(set, quote) && strings.HasSuffix(set, quote)
	}
	switch {
	case between(textQuote):
		return []string{set[1 : len(set)-1]}
	case between(commandQuote):
		return []string{sh.output(set[1 : len(set)-1])}
	}
	for _, name := range fields(set) {
		// Unknown text may as well be a command in its quotes.
		if !isKnown(name) && sh.word(name).From(trace.Download) {
			sh.Nested(sh.word(name))
		}
		texts = append(texts, sh.marked(sh.ReadFile(sh.file(withoutQuotes(name)))))
	}
	return texts
}

// output runs a command line in another cmd, and returns what it prints.
func (sh *shell) output(line string) string {
	outcome, printed := sh.Capture(sh.State, func(f *walk.Frame, s *state.State) walk.Outcome {
		return sh.child(f, s, line, sh.Span)
	})
	sh.State = sh.After(outcome)
	return sh.marked(sh.Pick(printed).Text)
}
