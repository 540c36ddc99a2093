package bash

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// An ending says where a run of commands stops.
type ending uint8

const (
	endAtLineEnd ending = iota // a complete command
	endAtParen                 // the inside of $( )
)

// A place is where the next token stands in a command.
type place uint8

const (
	atStart        place = iota // a command may start, and none has since the last separator
	afterPipe                   // likewise, but "time" is a program here
	afterCoproc                 // likewise, but neither a function nor a pipeline may follow
	afterPrefix                 // after ! or time
	afterCompound               // after fi, done, } and their kin, where only a reserved word may follow
	inRedirections              // after nothing but redirections
	inAssignments               // among the assignments before a program
	// inLateAssignments follows a redirection that follows an assignment. There
	// bash still assigns, but knows no arrays and no aliases.
	inLateAssignments
	afterProgram // after the first word, which may yet name a function
	inArguments
	inDeclaration // among the arguments of declare and its kin, which may assign arrays
)

func (p place) wantsCommand() bool { return p <= afterCoproc }

func (p place) allowsReserved() bool { return p <= afterCompound }

func (p place) allowsAlias() bool { return p <= inAssignments }

func (p place) allowsAssignment() bool { return p <= inLateAssignments }

// A list is the state of one run of commands.
type list struct {
	*scanner
	ending ending
	place  place
	open   []plexer.TokenType // the compound commands not yet closed
	// unfinished is set while an operator such as && waits for its command.
	unfinished bool
}

// commands scans commands up to their ending.
func (s *scanner) commands(ending ending) {
	l := list{scanner: s, ending: ending}
	first := len(s.tokens)
	for {
		s.skipBlanks()
		switch c := s.peek(); {
		case c == eof:
			l.endCommand()
			s.heredocBodies(ending)
			return
		case c == ')' && ending == endAtParen && len(l.open) == 0:
			if len(s.tokens) == first+1 && s.last().Type == Time {
				l.endCommand()
			}
			return
		case c == '\n':
			l.closeAliases()
			l.lineEnd()
			if ending == endAtLineEnd && len(l.open) == 0 && !l.unfinished && len(s.tokens) > first {
				return
			}
		default:
			l.unfinished = false
			if chained := l.closeAliases(); !l.redirection() && !l.operator() {
				l.commandWord(chained)
			}
		}
	}
}

// endCommand supplies the command that "!" and "time" may go without.
func (l *list) endCommand() {
	if l.place == afterPrefix && !l.POSIX {
		l.emit(Nothing, "", l.offset())
		l.place = afterCompound
	}
}

func (l *list) lineEnd() {
	if l.place == afterCoproc {
		l.fail("coproc lacks its command")
	}
	l.endCommand()
	start := l.offset()
	l.pos++
	if !l.place.wantsCommand() {
		l.emit(Separator, "\n", start)
		l.place = atStart
	}
	l.heredocBodies(l.ending)
}

// skipLines steps over blanks, comments and line ends.
func (l *list) skipLines() {
	for l.skipBlanks(); l.accept("\n"); l.skipBlanks() {
		l.heredocBodies(l.ending)
	}
}

func (l *list) push(kind plexer.TokenType) {
	l.Budget.Descend()
	l.open = append(l.open, kind)
}

// pop closes a compound command. If it is the wrong one, the grammar will say so.
func (l *list) pop() {
	if len(l.open) > 0 {
		l.Budget.Ascend()
		l.open = l.open[:len(l.open)-1]
	}
	l.place = afterCompound
}

// operator scans a control operator, if one comes next.
func (l *list) operator() bool {
	start := l.offset()
	switch l.peek() {
	case ';':
		l.semicolon(start)
	case '&', '|':
		l.connective(start)
	case '(':
		l.openParen(start)
	case ')':
		l.pos++
		l.emit(RParen, ")", start)
		l.pop()
	default:
		return false
	}
	return true
}

func (l *list) semicolon(start int) {
	op := ""
	if !l.POSIX {
		op = l.acceptAny(";;&", ";&")
	}
	if op == "" {
		op = l.acceptAny(";;", ";")
	}
	if op == ";" {
		l.endCommand()
		l.separator(op, start)
		return
	}
	l.emit(CaseEnd, op, start)
	if len(l.open) == 0 || l.open[len(l.open)-1] != Case {
		l.fail("unexpected " + op)
	}
	l.casePatterns()
}

func (l *list) separator(op string, start int) {
	if l.place.wantsCommand() {
		l.fail("unexpected " + op)
	}
	l.emit(Separator, op, start)
	l.place = atStart
}

func (l *list) connective(start int) {
	switch op := l.acceptAny("&&", "||", "&", "|"); op {
	case "&":
		l.separator(op, start)
	case "|":
		if !l.POSIX && l.accept("&") {
			op = "|&"
		}
		l.emit(Pipe, op, start)
		l.place, l.unfinished = afterPipe, true
	default:
		l.emit(AndOr, op, start)
		l.place, l.unfinished = atStart, true
	}
}

func (l *list) openParen(start int) {
	if l.place == afterProgram && l.emptyParens() {
		return
	}
	if l.place.allowsReserved() && !l.POSIX && l.arithmeticCommand() {
		l.place = afterCompound
		return
	}
	l.pos++
	l.emit(LParen, "(", start)
	l.push(LParen)
	l.place = atStart
}

// emptyParens scans the () of a function definition, if it comes next.
func (l *list) emptyParens() bool {
	ahead, start := l.Input, l.offset()
	if !ahead.accept("(") {
		return false
	}
	if ahead.take(isBlank); !ahead.accept(")") {
		return false
	}
	l.Input = ahead
	if l.POSIX {
		l.checkFunctionName()
		l.emit(LooseParens, "()", start)
	} else {
		l.emit(Parens, "()", start)
	}
	l.place, l.unfinished = atStart, true
	return true
}

// checkFunctionName holds the last word to what POSIX allows a function to be called.
func (l *list) checkFunctionName() {
	const specialBuiltins = " break continue eval exec exit export local readonly return set shift times trap unset "
	if name := l.last(); name.Type != Word || !isName(name.Value) || strings.Contains(specialBuiltins, " "+name.Value+" ") {
		l.fail("a function cannot have that name")
	}
}

// commandWord scans a word of a command, which its place may make an
// assignment, an alias or a reserved word. chained says that it follows an
// alias whose text ends in a blank.
func (l *list) commandWord(chained bool) {
	start := l.offset()
	if l.place == afterProgram && takesArrays(l.last()) {
		l.place = inDeclaration
	}
	if l.word(l.place) == Assign && l.place != inDeclaration {
		l.place = max(l.place, inAssignments)
		return
	}
	if word := l.last(); word.Type == Word {
		kind, reserved := l.reservedHere(word.Value)
		// Outside POSIX mode even a reserved word may be an alias.
		if (chained || l.place.allowsAlias()) && (!reserved || !l.POSIX) && l.expandAlias(start) {
			l.chainAlias(chained)
			return
		}
		if reserved {
			word.Type = kind
			l.reserved(kind)
			return
		}
	}
	switch {
	case l.place == afterCoproc:
		l.place = inDeclaration // the word might have been a name, so an array may follow
	case l.place.allowsAlias():
		l.place = afterProgram
	case l.place != inDeclaration:
		l.place = inArguments
	}
}

// reservedHere returns the type of a word that is reserved in the present place.
func (l *list) reservedHere(word string) (kind plexer.TokenType, reserved bool) {
	if !l.place.allowsReserved() {
		return 0, false
	}
	kind, reserved = reservedWord(word, l.POSIX)
	switch {
	case kind == Time && (l.place == afterPipe || l.place == afterCoproc):
		return 0, false
	case l.place == afterCoproc && (kind == Coproc || kind == Function), l.POSIX && l.place == afterPrefix && kind == Bang:
		l.fail("unexpected " + word)
	}
	return kind, reserved
}

// chainAlias makes the first word of an alias's text a candidate in turn, where
// its place alone would not.
func (l *list) chainAlias(chained bool) {
	if chained {
		l.aliases = append(l.aliases, openAlias{remaining: l.Remaining(), blank: true})
	}
}

func takesArrays(program *plexer.Token) bool {
	switch program.Value {
	case "declare", "typeset", "local", "export", "readonly", "alias", "eval", "let":
		return program.Type == Word
	}
	return false
}
