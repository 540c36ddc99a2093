package bash

import (
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A number is the value of an arithmetic expression.
type number struct {
	value int64
	known bool
}

func (n number) truth() truth {
	if !n.known {
		return maybe
	}
	return truthOf(n.value != 0)
}

func (sh *shell) arithmeticCommand(c *ast.Arithmetic) walk.Outcome {
	expression := sh.text(c.Expression)
	if text, ok := expression.Known(); ok && strings.TrimSpace(text) == "" {
		return sh.Either() // the missing condition of for ((;;))
	}
	return sh.outcomeOf(sh.calculate(expression).truth())
}

func (sh *shell) let(args []trace.Word) walk.Outcome {
	for _, arg := range args {
		sh.calculate(arg)
	}
	return sh.Either()
}

// calculate evaluates an expression, with the assignments in it. The shell
// parses it only after expanding it, so it has no nodes in the tree.
func (sh *shell) calculate(expression trace.Word) number {
	c := calculator{shell: sh, rest: state.Marked(expression), hole: expression.Hole(), runs: yes}
	return c.all()
}

// expandArithmetic is calculate for $(( )), where a fault aborts the command line.
func (sh *shell) expandArithmetic(expression trace.Word) number {
	c := calculator{shell: sh, rest: state.Marked(expression), hole: expression.Hole(), runs: yes}
	result := c.all()
	if c.failed && c.hole == nil {
		sh.abort()
	}
	return result
}

type calculator struct {
	*shell
	rest   string
	hole   *trace.Hole
	runs   truth // whether the part being read is evaluated
	depth  int   // of variables whose values are expressions
	failed bool
}

func (c *calculator) all() number {
	if c.Budget.SpendBytes(8 * len(c.rest)); strings.TrimSpace(c.rest) == "" {
		return number{0, true}
	}
	result := c.sequence()
	c.failed = c.failed || strings.TrimSpace(c.rest) != ""
	result.known = result.known && !c.failed
	return result
}

func (c *calculator) skipBlanks() { c.rest = strings.TrimLeft(c.rest, blanks+`"`) }

func (c *calculator) accept(text string) (found bool) {
	c.skipBlanks()
	c.rest, found = strings.CutPrefix(c.rest, text)
	return found
}

func (c *calculator) sequence() number {
	result := c.choice()
	for c.accept(",") {
		result = c.choice()
	}
	return result
}

// when reads a part that is evaluated only if a condition holds.
func (c *calculator) when(condition truth, read func() number) number {
	outer := c.runs
	c.runs = min(outer, condition)
	defer func() { c.runs = outer }()
	return read()
}

// choice reads a ? b : c, or anything that binds more tightly.
func (c *calculator) choice() number {
	c.Budget.Descend()
	defer c.Budget.Ascend()
	condition := c.binary(0)
	if !c.accept("?") {
		return condition
	}
	then := c.when(condition.truth(), c.sequence)
	c.failed = !c.accept(":") || c.failed
	otherwise := c.when(condition.truth().not(), c.choice)
	if condition.value == 0 {
		then = otherwise
	}
	return number{then.value, then.known && condition.known}
}

// binaryOperators has the longer spellings first, each with how tightly it binds.
var binaryOperators = [...]struct {
	text  string
	level int
}{
	{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8}, {"<=", 7}, {">=", 7}, {"**", 11},
	{"|", 3}, {"^", 4}, {"&", 5}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10},
}

func (c *calculator) nextOperator() (op string, level int) {
	c.skipBlanks()
	for _, candidate := range binaryOperators {
		if strings.HasPrefix(c.rest, candidate.text) {
			return candidate.text, candidate.level
		}
	}
	return "", 0
}

// binary reads operators that bind more tightly than a level.
func (c *calculator) binary(above int) number {
	left := c.unary()
	for op, level := c.nextOperator(); level > above; op, level = c.nextOperator() {
		c.accept(op)
		runs := yes
		switch op {
		case "&&":
			runs = left.truth()
		case "||":
			runs = left.truth().not()
		case "**": // groups from the right
			level--
		}
		c.Budget.Descend()
		right := c.when(runs, func() number { return c.binary(level) })
		c.Budget.Ascend()
		if runs == no {
			right = left
		}
		c.failed = c.failed || c.runs != no && (op == "/" || op == "%") && right.truth() == no
		left = apply(op, left, right)
	}
	return left
}

func (c *calculator) unary() number {
	c.Budget.Descend()
	defer c.Budget.Ascend()
	c.skipBlanks()
	if rest := strings.TrimLeft(c.rest[min(2, len(c.rest)):], blanks); nameLength(rest) > 0 {
		if op := c.rest[:2]; op == "++" || op == "--" {
			c.rest = rest
			t := c.target()
			return c.set(t, apply(op[:1], c.valueOf(t), number{1, true}))
		}
	}
	switch {
	case c.accept("-"):
		return apply("-", number{0, true}, c.unary())
	case c.accept("+"):
		return c.unary()
	case c.accept("!"):
		return apply("==", number{0, true}, c.unary())
	case c.accept("~"):
		return apply("^", number{-1, true}, c.unary())
	case c.accept("("):
		inside := c.sequence()
		c.failed = !c.accept(")") || c.failed
		return inside
	case c.rest != "" && '0' <= c.rest[0] && c.rest[0] <= '9':
		return c.constant()
	}
	return c.variable()
}

func (c *calculator) constant() number {
	size := len(c.rest) - len(strings.TrimLeftFunc(c.rest, func(r rune) bool { return r == '#' || r == 0 || nameLength("_"+string(r)) == 2 }))
	text, base := c.rest[:size], 0
	c.rest = c.rest[size:]
	if radix, digits, found := strings.Cut(text, "#"); found {
		base, _ = strconv.Atoi(radix)
		text = digits
	}
	value, err := strconv.ParseInt(text, base, 64)
	return number{value, err == nil}
}

// variable reads a variable, and what assigns to it.
func (c *calculator) variable() number {
	t := c.target()
	if t.name == "" && t.built == nil {
		c.failed, c.rest = true, ""
		return number{}
	}
	for _, step := range [...]string{"++", "--"} {
		if c.accept(step) {
			old := c.valueOf(t)
			c.set(t, apply(step[:1], old, number{1, true}))
			return old
		}
	}
	op, level := c.nextOperator()
	compares := level == 1 || level == 2 || level == 6 || level == 7
	if compares || !c.accept(op+"=") {
		return c.valueOf(t)
	}
	if op == "" {
		return c.set(t, c.choice())
	}
	old := c.valueOf(t)
	return c.set(t, apply(op, old, c.choice()))
}

// target reads a name, which may have holes, and its subscript.
func (c *calculator) target() (t target) {
	size := nameLength(c.rest)
	for strings.HasPrefix(c.rest[size:], state.HoleMark) {
		size += nameLength("_" + c.rest[size+1:])
	}
	source := state.Source{Hole: c.hole}
	if t.name, c.rest = c.rest[:size], c.rest[size:]; strings.Contains(t.name, state.HoleMark) {
		built := source.Word(t.name)
		t = target{built: &built}
	}
	if !strings.HasPrefix(c.rest, "[") {
		return t
	}
	end := 0
	for depth := 0; end < len(c.rest); end++ {
		if depth += strings.Count(c.rest[end:end+1], "[") - strings.Count(c.rest[end:end+1], "]"); depth == 0 {
			break
		}
	}
	index := c.expandText(source.Word(c.rest[1:end]))
	if c.lookup(t.name, c.Span).Kind != state.Map {
		index = c.calculate(index).word(c.Span)
	}
	t.index, c.rest = &index, c.rest[min(end+1, len(c.rest)):]
	return t
}

// valueOf returns the value of a variable, which is an expression in turn.
func (c *calculator) valueOf(t target) number {
	const maxDepth = 8
	if t.name == "" || c.runs == no || c.depth == maxDepth {
		return number{}
	}
	value := trace.Join(c.read(t, c.Span).words, " ")
	inner := calculator{shell: c.shell, rest: state.Marked(value), hole: value.Hole(), runs: c.runs, depth: c.depth + 1}
	return inner.all()
}

func (c *calculator) set(t target, value number) number {
	switch c.runs {
	case yes:
		c.assign(t, value.word(c.Span))
	case maybe:
		c.assign(t, number{}.word(c.Span))
	case no:
	}
	return value
}

func apply(op string, a, b number) number {
	if !a.known || !b.known || b.value == 0 && (op == "/" || op == "%") || b.value < 0 && op == "**" {
		return number{}
	}
	x, y := a.value, b.value
	switch op {
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x *= y
	case "/":
		x /= y
	case "%":
		x %= y
	case "&":
		x &= y
	case "|":
		x |= y
	case "^":
		x ^= y
	case "<<":
		x <<= y & 63
	case ">>":
		x >>= y & 63
	case "**":
		x = power(x, y)
	default:
		x = int64(truthOf(holds(op, x, y)) / yes)
	}
	return number{x, true}
}

func holds(op string, x, y int64) bool {
	switch op {
	case "&&":
		return x != 0 && y != 0
	case "||":
		return x != 0 || y != 0
	case "!=":
		return x != y
	}
	return x < y && op[0] == '<' || x > y && op[0] == '>' || x == y && strings.HasSuffix(op, "=")
}

func power(base, exponent int64) int64 {
	result := int64(1)
	for ; exponent > 0; exponent, base = exponent/2, base*base {
		if exponent%2 == 1 {
			result *= base
		}
	}
	return result
}

func (n number) word(span trace.Span) trace.Word {
	if !n.known {
		return trace.Unknown(trace.Hole{Span: span, Cause: "a computed number", Source: trace.Number})
	}
	return trace.Text(strconv.FormatInt(n.value, 10))
}
