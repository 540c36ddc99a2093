package cmd

import (
	"strconv"
	"strings"

	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A number is a result of set /a, which counts in 32 bits.
type number struct {
	value int32
	known bool
}

// A calculator evaluates an expression as it reads it.
type calculator struct {
	*shell
	rest   string
	failed bool
}

const operators = "()!~-*/%+<>&^|=,"

// calculate is set /a.
func (sh *shell) calculate(expression string) walk.Outcome {
	c := &calculator{shell: sh, rest: withoutQuotes(expression)}
	result := c.sequence()
	if c.failed || strings.Trim(c.rest, blanks) != "" {
		return sh.Either()
	}
	if sh.batch == nil {
		sh.Print(sh.word(c.text(result)))
	}
	if !result.known {
		return sh.Either()
	}
	return sh.Succeed()
}

func (c *calculator) text(n number) string {
	if !n.known {
		return c.unknown("the result of set /a", trace.Number)
	}
	return strconv.Itoa(int(n.value))
}

// take reads one of some operators, and returns it or "".
func (c *calculator) take(candidates ...string) string {
	c.rest = strings.TrimLeft(c.rest, blanks)
	for _, op := range candidates {
		if rest, ok := strings.CutPrefix(c.rest, op); ok {
			c.rest = rest
			return op
		}
	}
	return ""
}

// operand reads a name or a number.
func (c *calculator) operand() string {
	c.Budget.Spend(1)
	c.rest = strings.TrimLeft(c.rest, blanks)
	end := strings.IndexAny(c.rest, operators+blanks)
	if end < 0 {
		end = len(c.rest)
	}
	text := c.rest[:end]
	c.rest = c.rest[end:]
	return text
}

func (c *calculator) sequence() number {
	result := c.assignment()
	for c.take(",") != "" {
		result = c.assignment()
	}
	return result
}

func (c *calculator) assignment() number {
	c.Budget.Descend()
	defer c.Budget.Ascend()
	start := c.rest
	name := c.operand()
	op := c.take("=", "+=", "-=", "*=", "/=", "%=", "&=", "^=", "|=", "<<=", ">>=")
	if name == "" || op == "" {
		c.rest = start
		return c.binary(0)
	}
	result := c.assignment()
	if op != "=" {
		result = c.apply(strings.TrimSuffix(op, "="), c.variable(name), result)
	}
	if !c.failed {
		c.assign(name, c.text(result))
	}
	return result
}

// levels holds the binary operators, from the loosest to the tightest.
var levels = [...][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func (c *calculator) binary(level int) number {
	if level == len(levels) {
		return c.unary()
	}
	left := c.binary(level + 1)
	for op := c.take(levels[level]...); op != ""; op = c.take(levels[level]...) {
		left = c.apply(op, left, c.binary(level+1))
	}
	return left
}

func (c *calculator) unary() number {
	op := c.take("(", "-", "+", "~", "!")
	if op == "" {
		return c.primary()
	}
	c.Budget.Descend()
	defer c.Budget.Ascend()
	if op == "(" {
		result := c.sequence()
		c.failed = c.take(")") == "" || c.failed
		return result
	}
	switch n := c.unary(); {
	case op == "-":
		return number{-n.value, n.known}
	case op == "~":
		return number{^n.value, n.known}
	case op == "!" && n.value == 0:
		return number{1, n.known}
	case op == "!":
		return number{0, n.known}
	default:
		return n
	}
}

func (c *calculator) primary() number {
	text := c.operand()
	if text != "" && (!isDigit(text[0]) || !isKnown(text)) {
		return c.variable(text)
	}
	value, ok := parseNumber(text)
	c.failed = c.failed || !ok
	return number{value, ok}
}

// variable returns the number that a variable starts with. Without one it counts as 0.
func (c *calculator) variable(name string) number {
	text, _ := c.lookup(name, c.Span)
	if !isKnown(name) || !isKnown(text) {
		return number{}
	}
	const longest = len("-037777777777")
	text = strings.TrimLeft(text, blanks)
	for end := min(len(text), longest); end > 0; end-- {
		if value, ok := parseNumber(text[:end]); ok {
			return number{value, true}
		}
	}
	return number{0, true}
}

// parseNumber reads a decimal, octal or hexadecimal number.
func parseNumber(text string) (int32, bool) {
	digits := strings.ToLower(strings.TrimLeft(text, "+-"))
	value, err := strconv.ParseInt(text, 0, 33)
	isGoOnly := strings.ContainsAny(digits, "_o") || strings.HasPrefix(digits, "0b")
	return int32(value), err == nil && !isGoOnly
}

func (c *calculator) apply(op string, a, b number) number {
	if !a.known || !b.known {
		return number{}
	}
	switch x, y := a.value, b.value; {
	case op == "+":
		a.value = x + y
	case op == "-":
		a.value = x - y
	case op == "*":
		a.value = x * y
	case op == "&":
		a.value = x & y
	case op == "^":
		a.value = x ^ y
	case op == "|":
		a.value = x | y
	case op == "<<":
		a.value = x << uint32(y)
	case op == ">>":
		a.value = x >> uint32(y)
	case y == 0:
		c.failed = true
	case op == "/":
		a.value = x / y
	default:
		a.value = x % y
	}
	return a
}
