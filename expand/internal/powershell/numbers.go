package powershell

import (
	"math"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// parseNumber reads a number as it may be written: -1, 0x1f, 1.50, 2kb or 3L.
func parseNumber(written string) (n float64, ok bool) {
	text, scale := strings.ToLower(written), 1.0
	if digits := strings.TrimLeft(text, "+-."); digits == "" || digits[0] > '9' || strings.Contains(text, "_") {
		return 0, false
	}
	for i, unit := range [...]string{"kb", "mb", "gb", "tb", "pb"} {
		if rest, found := strings.CutSuffix(text, unit); found {
			text, scale = rest, math.Pow(1024, float64(i+1))
		}
	}
	if digits, found := strings.CutPrefix(text, "0x"); found {
		whole, err := strconv.ParseInt(digits, 16, 32)
		return float64(whole) * scale, err == nil
	}
	if !strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "l"), "d")
	}
	n, err := strconv.ParseFloat(text, 64)
	return n * scale, err == nil
}

// numberOf returns a number, if all versions print it alike.
func (sh *shell) numberOf(n float64, ok bool) state.Value {
	const mostDigits = 15
	if n == 0 {
		n = 0 // and not -0
	}
	if text := strconv.FormatFloat(n, 'f', -1, 64); ok && len(text) <= mostDigits && !strings.Contains(text, "0.0000") {
		return flagged(trace.Text(text), state.Integer)
	}
	return flagged(sh.Hole("a number that is worked out", trace.Number), state.Integer)
}

// respelled returns a number as a string with expansions has it. As an argument
// it has kept its spelling: after f 1.10, "$x" is 1.1.
func (sh *shell) respelled(v state.Value) state.Value {
	if text, ok := known(v); ok && v.Flags&state.Integer != 0 {
		return sh.numberOf(parseNumber(text))
	}
	return v
}

func (sh *shell) unknownNumber() state.Value {
	sh.risky = true
	return sh.numberOf(0, false)
}

func (sh *shell) arithmetic(left state.Value, op string, right state.Value) state.Value {
	x, okLeft := integer(sh.respelled(left))
	y, okRight := integer(sh.respelled(right))
	var n int
	switch {
	case !okLeft || !okRight:
		return sh.unknownNumber()
	case op == "+":
		n = x + y
	case op == "-":
		n = x - y
	case op == "*":
		n = x * y
	case op == "/" && y != 0:
		return sh.numberOf(float64(x)/float64(y), true)
	case op == "%" && y != 0:
		n = x % y
	case op == "-band":
		n = x & y
	case op == "-bor":
		n = x | y
	case op == "-bxor":
		n = x ^ y
	case op == "-shl":
		n = x << (y & 31)
	case op == "-shr":
		n = x >> (y & 31)
	default:
		return sh.unknownNumber()
	}
	if n < math.MinInt32 || n > math.MaxInt32 {
		return sh.unknownNumber()
	}
	return integerOf(n)
}
