package powershell

import (
	"slices"
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// word returns the name that follows, in lower case, if it could be a keyword.
func (s *scanner) word() string {
	name := s.span(s.at, isNamePart)
	if after := s.runeAt(s.at + len(name)); !endsWord(after) && (after != '[' || len(name) < len("trap")) {
		return ""
	}
	return strings.ToLower(name)
}

// keyword makes a token of one of some keywords, on this line or a later one.
func (s *scanner) keyword(kind plexer.TokenType, words ...string) bool {
	if !s.ahead(func() bool { return slices.Contains(words, s.word()) }) {
		return false
	}
	word, start := s.word(), s.at
	s.at += len(s.span(s.at, isNamePart))
	s.emit(kind, word, start)
	return true
}

// skipName moves past a word that means nothing here.
func (s *scanner) skipName() {
	s.skipLines()
	s.at += len(s.span(s.at, func(r rune) bool { return !endsWord(r) }))
}

// body scans the inside of a script or a script block.
func (s *scanner) body() {
	for s.skipSeparators(); s.word() == "using" || s.startsAttributeOfBlock(); s.skipSeparators() {
		if s.peek() == '[' {
			s.attribute()
		} else {
			s.at += len(s.span(s.at, func(r rune) bool { return !isLineEnd(r) && r != ';' }))
		}
	}
	if s.word() == "param" && s.followedBy('(') {
		s.keyword(Param, "param")
		s.parameters()
	}
	for s.skipSeparators(); s.keyword(Section, "begin", "process", "end", "clean", "dynamicparam"); s.skipSeparators() {
		s.block()
	}
	s.statements()
}

func (s *scanner) startsAttributeOfBlock() bool {
	return s.peek() == '[' && s.runeAt(s.typeEnd()) == '('
}

// followedBy reports whether a character comes after the next name.
func (s *scanner) followedBy(r rune) bool {
	probe := *s
	probe.at += len(s.span(s.at, isNamePart))
	return probe.ahead(func() bool { return probe.peek() == r })
}

func (s *scanner) skipSeparators() {
	for s.skipLines(); s.peek() == ';'; s.skipLines() {
		s.at++
	}
}

// statements scans up to a closing bracket or the end.
func (s *scanner) statements() { s.separated(s.statement) }

// separated scans items with line ends or semicolons between them. Each item
// says whether it needs one after it.
func (s *scanner) separated(item func() (open bool)) {
	for s.skipSeparators(); s.peek() != end && !isOneOf(s.peek(), ")}"); s.skipSeparators() {
		open := item()
		if s.skipBlanks(); open && !s.atStatementEnd() {
			s.unexpected()
		}
		s.emit(Separator, ";", s.at)
	}
}

func (s *scanner) atStatementEnd() bool { return s.peek() == end || isOneOf(s.peek(), "\r\n;)}") }

// statement reports whether something has to end the statement before the next.
func (s *scanner) statement() (open bool) {
	if s.peek() == ':' && isNamePart(s.second()) {
		s.label()
	}
	switch word := s.word(); word {
	case "if":
		s.ifStatement()
	case "while":
		s.keyword(While, word)
		s.condition()
		s.block()
	case "do":
		s.keyword(Do, word)
		s.block()
		s.keyword(While, "while", "until")
		s.condition()
	case "for":
		s.forLoop()
	case "foreach":
		s.forEachLoop()
	case "switch":
		s.switchStatement()
	case "try":
		s.tryStatement()
	case "trap":
		s.handler(Trap, word)
	case "function", "filter", "workflow":
		s.keyword(Function, word)
		s.function()
	case "class", "enum", "data", "configuration":
		s.declaration(word)
	case "return", "exit", "throw", "break", "continue":
		s.keyword(Jump, word)
		s.jumpOperand(word)
		return true
	default:
		return s.chain()
	}
	return false
}

// label scans :name where a loop follows. Anywhere else it is a command.
func (s *scanner) label() {
	start, name := s.at, s.span(s.at+1, isNamePart)
	s.at += 1 + len(name)
	if s.ahead(func() bool { return slices.Contains([]string{"while", "do", "for", "foreach", "switch"}, s.word()) }) {
		s.emit(Label, name, start)
	} else {
		s.at = start
	}
}

func (s *scanner) jumpOperand(word string) {
	switch s.skipBlanks(); {
	case s.atStatementEnd():
	case (word == "break" || word == "continue") && isNamePart(s.peek()):
		s.take(Bare, len(s.span(s.at, isNamePart)))
	default:
		s.chain()
	}
}

func (s *scanner) block() { s.enclosed(BlockOpen, "{", "}", s.statements) }

func (s *scanner) scriptBlock() { s.enclosed(BlockOpen, "{", "}", s.body) }

func (s *scanner) condition() { s.enclosed(ParenOpen, "(", ")", func() { s.chain() }) }

func (s *scanner) ifStatement() {
	for more := s.keyword(If, "if"); more; more = s.keyword(ElseIf, "elseif") {
		s.condition()
		s.block()
	}
	if s.keyword(Else, "else") {
		s.block()
	}
}

func (s *scanner) forLoop() {
	s.keyword(For, "for")
	s.enclosed(ParenOpen, "(", ")", func() {
		for range 3 {
			if s.skipLines(); !s.atStatementEnd() {
				s.chain()
			}
			if s.skipLines(); !s.accept(Separator, ";") {
				s.emit(Separator, ";", s.at)
			}
		}
	})
	s.block()
}

func (s *scanner) forEachLoop() {
	s.keyword(ForEach, "foreach")
	s.enclosed(ParenOpen, "(", ")", func() {
		if s.peek() != '$' {
			s.unexpected()
		}
		s.variable()
		s.skipLines()
		if !strings.EqualFold(s.span(s.at, isNamePart), "in") {
			s.unexpected()
		}
		s.take(In, len("in"))
		s.skipLines()
		s.chain()
	})
	s.block()
}

func (s *scanner) switchStatement() {
	s.keyword(Switch, "switch")
	fromFile := false
	for s.skipLines(); isDash(s.peek()); s.skipLines() {
		start := s.at
		s.next()
		option := s.span(s.at, isNamePart)
		s.at += len(option)
		s.emit(Parameter, strings.ToLower(option), start)
		if file := "file"; strings.HasPrefix(file, strings.ToLower(option)) {
			s.skipLines()
			s.argumentValue()
			fromFile = true
		}
	}
	if !fromFile {
		s.condition()
	}
	s.enclosed(TableOpen, "{", "}", func() {
		s.separated(func() bool {
			s.argumentValue()
			s.block()
			return false
		})
	})
}

func (s *scanner) tryStatement() {
	s.keyword(Try, "try")
	s.block()
	for s.handler(Catch, "catch") {
		s.budget.Spend(1)
	}
	if s.keyword(Finally, "finally") {
		s.block()
	}
}

// handler scans a catch or a trap.
func (s *scanner) handler(kind plexer.TokenType, word string) bool {
	if !s.keyword(kind, word) {
		return false
	}
	for s.skipLines(); isOneOf(s.peek(), "[,"); s.skipLines() {
		if s.peek() == '[' {
			s.value()
		} else {
			s.next()
		}
	}
	s.block()
	return true
}

// function scans what follows the keyword.
func (s *scanner) function() {
	s.skipLines()
	s.bareWord()
	if s.skipLines(); s.peek() == '(' {
		s.parameters()
	}
	s.scriptBlock()
}

func (s *scanner) parameters() {
	s.enclosed(ParenOpen, "(", ")", func() {
		for more := s.peek() != ')'; more; more = s.accept(Separator, ",") {
			for s.skipLines(); s.peek() == '['; s.skipLines() {
				s.attribute()
			}
			if s.peek() != '$' {
				s.unexpected()
			}
			s.variable()
			if s.skipLines(); s.accept(Assign, "=") {
				s.skipLines()
				s.expression(withoutCommas)
			}
			s.skipLines()
		}
	})
}

// declaration scans a class or one of its kin, of which only the code is kept.
func (s *scanner) declaration(word string) {
	s.keyword(Class, word)
	for s.skipLines(); s.peek() != '{'; s.skipLines() {
		if s.peek() == end || isOneOf(s.peek(), "&();|}") {
			s.unexpected()
		}
		s.next()
	}
	if word != "class" && word != "enum" {
		s.block()
		return
	}
	s.enclosed(BlockOpen, "{", "}", func() {
		for s.skipSeparators(); s.peek() != '}'; s.skipSeparators() {
			s.classMember()
		}
	})
}

// classMember scans a method as a function, and a property as its first value.
func (s *scanner) classMember() {
	first := len(s.tokens)
	for ; s.peek() == '[' || s.word() == "static" || s.word() == "hidden"; s.skipLines() {
		if s.peek() == '[' {
			s.attribute()
		} else {
			s.at += len("static")
		}
	}
	s.tokens = s.tokens[:first]
	if s.peek() != '$' && s.followedBy('(') {
		s.method()
		return
	}
	if s.peek() == '$' {
		s.next()
	}
	name := s.span(s.at, isNamePart)
	if name == "" {
		s.unexpected()
	}
	s.at += len(name)
	if s.skipBlanks(); s.has("=") {
		s.next()
		s.skipLines()
		s.expression(withCommas)
		s.emit(Separator, ";", s.at)
	}
}

func (s *scanner) method() {
	s.emit(Function, "function", s.at)
	s.bareWord()
	s.parameters()
	if s.skipLines(); !s.has(":") {
		s.scriptBlock()
		s.emit(Separator, ";", s.at)
		return
	}
	// The call of the base class's constructor becomes the first statement.
	s.emit(BlockOpen, "{", s.at)
	s.next()
	s.skipName()
	s.enclosed(ParenOpen, "(", ")", func() {
		if s.peek() == ')' {
			s.emit(Text, "", s.at)
		} else {
			s.expression(withCommas)
		}
	})
	s.emit(Separator, ";", s.at)
	s.emit(Command, ".", s.at)
	s.scriptBlock()
	s.emit(Separator, ";", s.at)
	s.emit(Close, "}", s.at)
	s.emit(Separator, ";", s.at)
}
