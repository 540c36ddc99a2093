package bash

import (
	"slices"
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
)

// specialParameters are those whose name is one byte that is no letter.
const specialParameters = "@*#?-$!0123456789"

// dollar scans whatever starts with "$".
func (s *scanner) dollar(in context, start int) {
	s.pos++
	dollarQuotes := !s.POSIX && in.quotes != noQuotes && in.dollars != heredocDollars
	switch c := s.peek(); {
	case isNameStart(c):
		s.emit(Variable, s.take(isNamePart), start)
	case c != eof && strings.IndexByte(specialParameters, byte(c)) >= 0:
		s.pos++
		s.emit(Variable, s.text[s.pos-1:s.pos], start)
	case c == '{':
		s.bracketed(in, start, func() { s.parameter(in, start) })
	case s.POSIX && s.accept("(("):
		s.posixArithmetic(start)
	case s.at("(("):
		s.arithmetic(start)
	case s.accept("("):
		s.substitution("$(", start)
	case c == '[' && !s.POSIX:
		s.bracketed(in, start, func() { s.enclosed(ArithOpen, inOldArith, start) })
	case dollarQuotes && s.accept("'"):
		s.dollarQuotes(in, start)
	case dollarQuotes && c == '"':
		s.doubleQuotes(in, start)
	default:
		s.emitText(in, "$", start)
	}
}

// bracketed steps over the bracket of ${ or $[, and lets scan do the rest. Where
// bash counts parentheses, one that would upset the count is only text.
func (s *scanner) bracketed(in context, start int, scan func()) {
	if in.dollars != looseDollars || s.POSIX {
		s.pos++
		scan()
		return
	}
	if !s.attempt(func() bool {
		first := len(s.tokens)
		s.pos++
		scan()
		s.Budget.SpendBytes(len(s.tokens) - first)
		return balanced(s.tokens[first:])
	}) {
		s.emitText(in, "$", start)
	}
}

// balanced reports whether the unquoted parentheses in tokens pair up.
func balanced(tokens []plexer.Token) bool {
	depth := 0
	for i := range tokens {
		token := &tokens[i]
		// Plain text covers as many bytes as it has, and text in quotes more.
		if start, end := lexer.Bounds(token); token.Type != Literal && (token.Type != Quoted || end-start != len(token.Value)) {
			continue
		}
		if depth += strings.Count(token.Value, "(") - strings.Count(token.Value, ")"); depth < 0 {
			return false
		}
	}
	return depth == 0
}

// dollarQuotes scans what follows $'. In "${x:-$'…'}" bash expands what it has decoded.
func (s *scanner) dollarQuotes(in context, start int) {
	text, closed := s.dollarQuoted()
	switch {
	case !closed:
		s.fail("a $' is not closed")
	case in.quotes == softQuotes:
		s.emit(Template, text, start)
	default:
		s.emit(Quoted, text, start)
	}
}

// enclosed scans parts and the one byte that closes them.
func (s *scanner) enclosed(kind plexer.TokenType, in context, start int) {
	s.Budget.Descend()
	s.emit(kind, "", start)
	s.parts(in)
	s.pos++
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

// arithmetic scans $(( )). Where the parentheses do not close as a pair, it is
// a command that starts with a subshell, which bash parses only when it runs.
func (s *scanner) arithmetic(start int) {
	s.accept("(")
	first, from := len(s.tokens), s.pos
	s.accept("(")
	s.withoutAliases(func() {
		if s.enclosed(ArithOpen, inArithmetic, start); !s.accept(")") {
			s.enclosed(ArithOpen, inArithmetic, start)
		} else if s.Budget.SpendBytes(s.pos - from); pairsUp(s.text[from+1 : s.pos-2]) {
			s.collapse(len(s.tokens)-1, Close, "")
			return
		}
		s.collapse(first, Backquote, s.text[from:s.pos-1])
	})
}

// pairsUp counts parentheses outside quotes, as bash does to tell arithmetic
// from a command. It does not parse, so the pattern of a nested case upsets it.
func pairsUp(text string) bool {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return depth == 0
}

// posixArithmetic scans what follows $(( as dash does: up to the first )) that
// closes nothing else, with quotes as plain text.
func (s *scanner) posixArithmetic(start int) {
	s.Budget.Descend()
	s.emit(ArithOpen, "", start)
	in := inArithmetic
	in.quotes = noQuotes
	for s.parts(in); !s.accept("))"); s.parts(in) {
		start = s.offset()
		s.pos++
		s.emit(Quoted, ")", start)
	}
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

func (s *scanner) atProcessSubstitution() bool {
	return !s.POSIX && (s.at("<(") || s.at(">("))
}

func (s *scanner) processSubstitution() bool {
	if c := s.peek(); c != '<' && c != '>' || !s.atProcessSubstitution() {
		return false
	}
	start := s.offset()
	opener := s.acceptAny("<(", ">(")
	if s.peek() != '(' {
		s.substitution(opener, start)
		return true
	}
	// As with $((, bash only counts parentheses here.
	s.emit(SubstOpen, opener, start)
	first, from := len(s.tokens), s.pos
	s.withoutAliases(func() { s.enclosed(ArithOpen, inArithmetic, start) })
	s.collapse(first, Deferred, s.text[from:s.pos-1])
	s.emit(Close, "", s.offset())
	return true
}

func (s *scanner) atNestedProcess(in context) bool { return in.processes && s.atProcessSubstitution() }

// nestedProcess scans <( ) inside ${ } or a subscript. In quotes it is only
// text, though the expansions in that text still happen.
func (s *scanner) nestedProcess(in context) {
	first, from := len(s.tokens), s.pos
	if s.processSubstitution(); in.quoted {
		s.collapse(first, Template, s.text[from:s.pos])
	}
}

// substitution scans the commands after "$(", "<(" or ">(". Its Close holds
// their text, since bash expands the aliases in them only when they run.
func (s *scanner) substitution(opener string, start int) {
	s.Budget.Descend()
	s.emit(SubstOpen, opener, start)
	outer, text := s.heredocs, ""
	s.heredocs = nil
	if s.POSIX {
		s.commands(endAtParen)
	} else {
		first, from := len(s.tokens), s.pos
		s.withoutAliases(func() { s.commands(endAtParen) })
		if text = s.text[from:s.pos]; semicolonAfterHeredoc(s.tokens[first:]) {
			s.emit(Misprinted, "", s.offset())
		}
	}
	if !s.accept(")") {
		s.fail(opener + " lacks its )")
	}
	if s.POSIX {
		s.heredocs = nil // dash leaves their bodies empty
	}
	for i := range s.heredocs {
		s.heredocs[i].closes = append(slices.Clip(s.heredocs[i].closes), len(s.tokens))
	}
	s.heredocs = append(outer, s.heredocs...)
	s.emit(Close, text, s.offset())
	s.Budget.Ascend()
}

// semicolonAfterHeredoc reports whether a ";" between two commands follows a heredoc.
func semicolonAfterHeredoc(tokens []plexer.Token) bool {
	heredoc := false
	for i := 1; i < len(tokens); i++ {
		switch before := &tokens[i-1]; {
		case before.Type == Redirect && (before.Value == "<<" || before.Value == "<<-"):
			heredoc = true
		case heredoc && before.Type == Separator && before.Value == ";":
			switch tokens[i].Type {
			case Then, Elif, Else, Fi, Do, Done, Esac, CaseEnd, RBrace, RParen, Close:
			default:
				return true
			}
		}
	}
	return false
}

// parameter scans what follows "${". A form that the shell will refuse when it
// runs gets an empty operator.
func (s *scanner) parameter(outer context, start int) {
	if c := s.peek(); !s.POSIX && (isBlank(c) || c == '\n' || c == '|') {
		s.inlineCommand(start)
		return
	}
	s.Budget.Descend()
	prefix := s.parameterPrefix()
	s.emit(ParamOpen, prefix, start)
	start = s.offset()
	name := s.parameterName(s.POSIX)
	s.emit(Name, name, start)
	if start = s.offset(); !s.POSIX && s.accept("[") {
		s.subscript(start)
	}
	if s.peek() != '}' {
		s.parameterOperation(outer, name == "", prefix != "")
	}
	s.pos++
	s.emit(Close, "", s.offset())
	s.Budget.Ascend()
}

// inlineCommand scans bash 5.3's ${ command; }.
func (s *scanner) inlineCommand(start int) {
	s.accept("|")
	first, from := len(s.tokens), s.pos
	s.withoutAliases(func() { s.enclosed(ParamOpen, inBraces, start) })
	s.collapse(first, Backquote, s.text[from:s.pos-1])
}

// parameterPrefix steps over the # of ${#name} or the ! of ${!name}. Each is
// also the name of a parameter.
func (s *scanner) parameterPrefix() string {
	ahead := s.Input
	prefix := ahead.acceptAny("#", "!")
	if prefix == "" || prefix == "!" && s.POSIX {
		return ""
	}
	if isNamePart(ahead.peek()) || ahead.parameterName(s.POSIX) != "" && (ahead.peek() == '}' || prefix == "!") {
		s.accept(prefix)
		return prefix
	}
	return ""
}

func (in *Input) parameterName(posix bool) string {
	switch c := in.peek(); {
	case isDigit(c):
		return in.take(isDigit)
	case isNameStart(c):
		return in.take(isNamePart)
	case c == '$' && !posix && (in.at("$(") || in.at("${") || in.at("$'") || in.at("$[")):
		return ""
	case c != eof && strings.IndexByte(specialParameters, byte(c)) >= 0:
		in.pos++
		return in.text[in.pos-1 : in.pos]
	}
	return ""
}

// subscript scans the index of ${name[index]}. The "}" ends it even without a "]".
func (s *scanner) subscript(start int) {
	s.emit(IndexOpen, "[", start)
	in := inBraces
	in.ends = "[]}"
	for depth := 1; ; {
		s.parts(in)
		start = s.offset()
		bracket := s.acceptAny("[", "]")
		if bracket == "[" {
			depth++
		} else if depth--; depth == 0 || bracket == "" {
			break
		}
		s.emit(Literal, bracket, start)
	}
	s.emit(Close, "", s.offset())
}

func (s *scanner) parameterOperation(outer context, nameless, prefixed bool) {
	var op string
	start, in := s.offset(), inBraces
	if outer.dollars == heredocDollars {
		in.dollars = heredocDollars
	}
	if s.POSIX {
		op = s.posixOperator(nameless, prefixed)
	} else {
		op = s.acceptAny(":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/#", "/%", "/", "^^", "^", ",,", ",", ":", "@", "*")
	}
	s.emit(Operator, op, start)
	switch takesText := strings.ContainsAny(op, "-=?+") || s.POSIX && op == ""; {
	case takesText && outer.quoted:
		in.quoted, in.escapes, in.quotes = true, doubleEscapes+"}", softQuotes
	case op == ":":
		in.quoted, in.quotes = true, softQuotes
	}
	if op == ":" || strings.HasPrefix(op, "/") {
		s.firstArgument(in, op)
	}
	s.parts(in)
}

// posixOperator steps over an operator. dash also swallows the byte that it
// finds in place of a name or an operator, be it a quote or a brace.
func (s *scanner) posixOperator(nameless, prefixed bool) string {
	if prefixed {
		return ""
	}
	if !nameless {
		if op := s.acceptAny(":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%"); op != "" {
			return op
		}
		s.accept(":")
	}
	if s.peek() != eof {
		s.pos++
	}
	return ""
}

// firstArgument scans the pattern of ${name/pattern/text} or the offset of
// ${name:offset:length}, and the separator if there is one.
func (s *scanner) firstArgument(in context, op string) {
	separator := op[:1]
	if start := s.offset(); op == "//" && s.accept("/") {
		s.emit(Literal, "/", start)
	}
	in.ends = separator + "}"
	s.parts(in)
	if start := s.offset(); s.accept(separator) {
		s.emit(Operator, separator, start)
	}
}
