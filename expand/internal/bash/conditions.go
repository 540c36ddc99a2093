package bash

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A truth is the result of a test on values that may be unknown.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

func (sh *shell) outcomeOf(t truth) walk.Outcome {
	if t == maybe {
		return sh.Either()
	}
	return sh.Decided(t == yes)
}

// conditional runs one comparison of [[ ]].
func (sh *shell) conditional(c *ast.Test) walk.Outcome {
	left := sh.text(c.Operands[0])
	if len(c.Operands) == 1 {
		return sh.outcomeOf(sh.unary(c.Op, left))
	}
	switch c.Op {
	case "=", "==":
		return sh.outcomeOf(sh.matches(left, sh.pattern(c.Operands[1])))
	case "!=":
		return sh.outcomeOf(sh.matches(left, sh.pattern(c.Operands[1])).not())
	case "=~":
		return sh.outcomeOf(sh.matchRegex(left, sh.expand(c.Operands[1].Parts, false)))
	case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
		right := sh.text(c.Operands[1])
		return sh.outcomeOf(compareNumbers(c.Op, sh.calculate(left), sh.calculate(right)))
	}
	sh.text(c.Operands[1])
	return sh.Either()
}

// matchRegex is =~, which leaves what matched in BASH_REMATCH.
func (sh *shell) matchRegex(subject trace.Word, regex []chunk) truth {
	var source strings.Builder
	text, known := subject.Known()
	for _, c := range regex {
		// Go and the C library differ on backslashes, on quotes inside brackets, and on (?.
		if known = known && c.hole == nil && !strings.Contains(c.text, `\`) && !strings.Contains(c.text, "(?"); c.role == quoted {
			known = known && !strings.Contains(source.String(), "[")
			c.text = regexp.QuoteMeta(c.text)
		}
		source.WriteString(c.text)
	}
	const longest = 128
	var matched []element
	result := maybe
	if known && source.Len() <= longest && !strings.Contains(source.String(), "{") && !strings.Contains(text, "\n") && !sh.option("nocasematch") {
		sh.Budget.SpendBytes((longest + len(text)) * source.Len())
		if re, err := regexp.CompilePOSIX(source.String()); err == nil {
			for _, group := range re.FindStringSubmatch(text) {
				matched = append(matched, element{word: trace.Text(group)})
			}
			result = truthOf(matched != nil)
		}
	}
	if result == maybe {
		matched = []element{{word: anyWords(sh.Hole("what a regular expression matched", state.SourceOf(subject)))}}
	}
	sh.assignArray(target{name: "BASH_REMATCH"}, matched, false)
	return result
}

// test is the builtin of that name.
func (sh *shell) test(args []trace.Word) walk.Outcome { return sh.outcomeOf(sh.evaluateTest(args)) }

// bracket is test under the name "[".
func (sh *shell) bracket(args []trace.Word) walk.Outcome {
	if len(args) == 0 || !args[len(args)-1].Is("]") {
		return sh.Either()
	}
	return sh.test(args[:len(args)-1])
}

func (sh *shell) evaluateTest(args []trace.Word) truth {
	if slices.ContainsFunc(args, trace.Word.Splits) {
		return maybe
	}
	switch {
	case len(args) == 0:
		return no
	case len(args) == 1:
		return isEmpty(args[0]).not()
	case len(args) == 3 && (args[1].Is("=") || args[1].Is("==") && !sh.posix()):
		return isEqual(args[0], args[2])
	case len(args) == 3 && args[1].Is("!="):
		return isEqual(args[0], args[2]).not()
	case len(args) <= 4 && args[0].Is("!") && (len(args) != 3 || args[1].Is("-z") || args[1].Is("-n")):
		return sh.evaluateTest(args[1:]).not()
	case len(args) == 2:
		return sh.unary(args[0].String(), args[1])
	case len(args) == 3:
		return compareNumbers(args[1].String(), decimal(args[0]), decimal(args[2]))
	}
	return maybe
}

// unary decides the tests on text. Files may change, so tests on them are never decided.
func (sh *shell) unary(op string, operand trace.Word) truth {
	switch op {
	case "-z":
		return isEmpty(operand)
	case "-n":
		return isEmpty(operand).not()
	case "-v":
		if t, ok := sh.targetOf(operand); ok && t.index != nil {
			sh.calculate(*t.index)
		}
	}
	return maybe
}

func isEmpty(word trace.Word) truth {
	for text, hole := range word.Pieces() {
		if text != "" || hole != nil && (hole.Source == trace.Number || hole.NotEmpty) {
			return no
		}
	}
	if word.Hole() != nil {
		return maybe
	}
	return yes
}

func isEqual(a, b trace.Word) truth {
	if a.Hole() != nil || b.Hole() != nil {
		return maybe
	}
	return truthOf(a.Equal(b))
}

func decimal(word trace.Word) number {
	n, err := strconv.ParseInt(word.String(), 10, 64)
	return number{n, err == nil}
}

func compareNumbers(op string, a, b number) truth {
	if !a.known || !b.known {
		return maybe
	}
	switch op {
	case "-eq":
		return truthOf(a.value == b.value)
	case "-ne":
		return truthOf(a.value != b.value)
	case "-lt":
		return truthOf(a.value < b.value)
	case "-le":
		return truthOf(a.value <= b.value)
	case "-gt":
		return truthOf(a.value > b.value)
	case "-ge":
		return truthOf(a.value >= b.value)
	}
	return maybe
}
