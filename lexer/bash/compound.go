package bash

import (
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// reserved follows up a reserved word. The heads of for, case, function, coproc
// and [[ have rules of their own for what is reserved, so they are scanned here.
func (l *list) reserved(kind plexer.TokenType) {
	l.place = atStart
	switch kind {
	case If, While, LBrace:
		l.push(kind)
	case Fi, Done, Esac, RBrace:
		l.pop()
	case Bang:
		l.place = afterPrefix
	case Time:
		l.place = afterPrefix
		l.skipWord("-p")
		l.skipWord("--")
	case For:
		l.forHead()
	case Case:
		l.caseHead()
	case Function:
		l.name()
		l.skipBlanks()
		l.emptyParens()
		l.unfinished = true
	case Coproc:
		l.coprocName()
	case TestStart:
		l.testExpression()
		if !l.keyword(TestEnd, "]]") {
			l.fail("[[ lacks its ]]")
		}
		l.place = afterCompound
	}
}

// skipWord steps over a plain word if it comes next.
func (s *scanner) skipWord(word string) bool {
	s.skipBlanks()
	ahead := s.Input
	if !ahead.accept(word) || !endsWord(ahead.peek()) {
		return false
	}
	s.pos += s.Remaining() - ahead.Remaining()
	return true
}

// keyword scans a reserved word if it comes next.
func (s *scanner) keyword(kind plexer.TokenType, word string) bool {
	s.skipBlanks()
	start := s.offset()
	if !s.skipWord(word) {
		return false
	}
	s.emit(kind, word, start)
	return true
}

// aliasedKeyword scans a reserved word that comes next, or that an alias starts with.
func (s *scanner) aliasedKeyword(kind plexer.TokenType, word string) bool {
	return s.keyword(kind, word) || s.Alias != nil && s.attempt(func() bool {
		start := s.offset()
		s.plainWord()
		return s.last().Type == Word && s.expandAlias(start) && s.aliasedKeyword(kind, word)
	})
}

// atWord steps over blanks and reports whether a word starts there.
func (s *scanner) atWord() bool {
	s.skipBlanks()
	return !endsWord(s.peek()) || s.atProcessSubstitution()
}

// plainWord scans a word that is neither reserved nor an assignment.
func (s *scanner) plainWord() {
	if !s.atWord() {
		s.fail("a word is missing")
	}
	s.word(inArguments)
}

// name scans the name of a loop variable or a function. The shell takes any
// word here, and refuses a bad one only when the command runs.
func (s *scanner) name() {
	first := len(s.tokens)
	s.plainWord()
	s.collapse(first, Name, s.tokens[first].Value)
}

// forHead scans up to the body of a for or select loop, without its separators.
func (l *list) forHead() {
	arithmetic := l.last().Value == "for" && !l.POSIX
	if l.skipBlanks(); !arithmetic || !l.arithmeticCommand() {
		if l.name(); l.POSIX && !isName(l.last().Value) {
			l.fail("a loop variable cannot have that name")
		}
		l.skipBlanks()
		if l.at("\n") {
			if l.skipLines(); !l.POSIX && l.at(";") {
				l.fail("unexpected ;")
			}
		}
		if l.aliasedKeyword(In, "in") {
			for l.atWord() {
				l.plainWord()
			}
		}
	}
	l.skipBlanks()
	l.accept(";")
	l.skipLines()
	if !l.aliasedKeyword(Do, "do") && (l.POSIX || !l.keyword(LBrace, "{")) {
		l.fail("do is missing")
	}
	l.push(For)
}

func (l *list) caseHead() {
	l.push(Case)
	l.plainWord()
	if l.skipLines(); !l.aliasedKeyword(In, "in") {
		l.fail("in is missing")
	}
	l.casePatterns()
}

// casePatterns scans up to the commands of a case's next arm, or its esac.
func (l *list) casePatterns() {
	if l.skipLines(); l.keyword(Esac, "esac") {
		l.pop()
		return
	}
	l.accept("(")
	for {
		l.plainWord()
		l.skipBlanks()
		if !l.accept("|") {
			break
		}
	}
	start := l.offset()
	if !l.accept(")") {
		l.fail("a pattern lacks its )")
	}
	l.emit(RParen, ")", start)
	l.place = atStart
}

// coprocName scans the word that names a coprocess, which only a compound
// command after it tells from a program.
func (l *list) coprocName() {
	l.place = afterCoproc
	l.attempt(func() bool {
		if !l.atWord() || l.atReserved() {
			return false
		}
		l.emit(Name, "", l.offset())
		isAssignment := l.word(atStart) == Assign
		l.skipBlanks()
		return !isAssignment && (l.atReserved() || l.peek() == '(')
	})
}

// atReserved reports whether a reserved word other than "time" comes next.
func (s *scanner) atReserved() bool {
	ahead := s.Input
	kind, reserved := reservedWord(ahead.take(func(c int) bool { return !endsWord(c) }), false)
	return reserved && kind != Time
}

// arithmeticCommand scans (( )). Where the parentheses do not close as a pair,
// they open two subshells, and nothing is scanned.
func (s *scanner) arithmeticCommand() bool {
	return s.at("((") && s.attempt(func() bool {
		start := s.offset()
		s.accept("((")
		s.emit(ArithStart, "((", start)
		s.withoutAliases(func() { s.parts(inArithmetic) })
		closed := s.accept("))")
		s.emit(Close, "", s.offset())
		return closed
	})
}
