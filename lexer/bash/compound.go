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
		l.name()
		l.skipBlanks()
		if !l.at(";") {
			l.skipLines()
		}
		if l.keyword(In, "in") {
			for l.atWord() {
				l.plainWord()
			}
		}
	}
	l.skipBlanks()
	l.accept(";")
	l.skipLines()
	if !l.keyword(Do, "do") && (l.POSIX || !l.keyword(LBrace, "{")) {
		l.fail("do is missing")
	}
	l.push(For)
}

func (l *list) caseHead() {
	l.push(Case)
	l.plainWord()
	if l.skipLines(); !l.keyword(In, "in") {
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

// coprocName scans the name that a coprocess may have before a compound command.
func (l *list) coprocName() {
	l.place = afterPipe
	l.skipBlanks()
	ahead, start := l.Input, l.offset()
	name := ahead.take(isNamePart)
	ahead.skipBlanks()
	next := ahead.take(func(c int) bool { return !endsWord(c) })
	_, nameReserved := reservedWord(name, false)
	kind, reserved := reservedWord(next, false)
	if name != "" && !nameReserved && (reserved && kind != Time || next == "" && ahead.peek() == '(') {
		l.take(isNamePart)
		l.emit(Name, name, start)
	}
}

// arithmeticCommand scans (( )). Where the parentheses do not close as a pair,
// they open two subshells, and nothing is scanned.
func (s *scanner) arithmeticCommand() bool {
	before, first, heredocs, start := s.Input, len(s.tokens), s.heredocs, s.offset()
	if !s.accept("((") {
		return false
	}
	s.emit(ArithStart, "((", start)
	s.withoutAliases(func() { s.parts(inArithmetic) })
	if s.accept("))") {
		s.emit(Close, "", s.offset())
		return true
	}
	s.Budget.SpendBytes(before.Remaining() - s.Remaining())
	s.Input, s.tokens, s.heredocs = before, s.tokens[:first], heredocs
	return false
}
