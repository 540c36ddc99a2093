package bash

import "strings"

// testExpression scans the inside of [[ ]], where a word is an operator only
// by its place.
func (l *list) testExpression() {
	for {
		l.testTerm()
		start := l.offset()
		op := l.acceptAny("&&", "||")
		if op == "" {
			return
		}
		l.emit(AndOr, op, start)
	}
}

func (l *list) testTerm() {
	l.Budget.Descend()
	defer l.Budget.Ascend()
	l.skipLines()
	switch start := l.offset(); {
	case l.accept("("):
		l.emit(LParen, "(", start)
		l.testExpression()
		if start = l.offset(); !l.accept(")") {
			l.fail("( lacks its )")
		}
		l.emit(RParen, ")", start)
		l.skipLines()
	case l.keyword(Bang, "!"):
		l.testTerm()
	default:
		l.comparison()
	}
}

func (l *list) comparison() {
	l.operand()
	if first := l.last(); first.Type == Word && isUnary(first.Value) {
		first.Type = Unary
		l.operand()
		l.skipLines()
		return
	}
	switch l.binaryOperator() {
	case "":
		return
	case "=~":
		l.regexOperand()
	case "=", "==", "!=":
		extGlob := l.ExtGlob
		l.ExtGlob = true
		l.operand()
		l.ExtGlob = extGlob
	default:
		l.operand()
	}
	l.skipLines()
}

func (l *list) operand() {
	if l.skipWord("]]") {
		l.fail("an operand is missing before ]]")
	}
	l.plainWord()
}

// regexOperand scans the word after =~, in which | and parentheses are text.
func (l *list) regexOperand() {
	if l.skipWord("]]") || endsWord(l.peek()) && !l.at("(") && !l.at("|") && !l.at("&&") && !l.at(")") {
		l.fail("an operand is missing after =~")
	}
	l.emit(WordOpen, "", l.offset())
	for l.parts(inRegex); l.group(); {
		l.parts(inRegex)
	}
	l.emit(Close, "", l.offset())
}

func (l *list) binaryOperator() string {
	l.skipBlanks()
	start := l.offset()
	if op := l.acceptAny("<", ">"); op != "" {
		l.emit(Binary, op, start)
		return op
	}
	for _, op := range [...]string{"==", "=", "!=", "=~", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"} {
		if l.keyword(Binary, op) {
			return op
		}
	}
	return ""
}

func isUnary(word string) bool {
	return len(word) == 2 && word[0] == '-' && strings.IndexByte("abcdefghknoprstuvwxzGLNORS", word[1]) >= 0
}
