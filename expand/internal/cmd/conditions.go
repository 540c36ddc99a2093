package cmd

import (
	"cmp"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
)

// test evaluates the condition of an if. Files and exit codes may be anything by then.
func (sh *shell) test(c *ast.CmdTest) walk.Outcome {
	if !sh.OnDisk() {
		return sh.Either()
	}
	left := sh.expandWord(c.Operands[0])
	if c.Op == "defined" && isKnown(left) {
		if value := sh.Get(sh.knownKey(left)); value.Kind == state.Unset || value.Text.Prefix()+value.Text.Suffix() != "" {
			return sh.Decided(value.Kind != state.Unset)
		}
	}
	if len(c.Operands) < 2 {
		return sh.Either()
	}
	right := sh.expandWord(c.Operands[1])
	if !isKnown(left) || !isKnown(right) {
		return sh.Either()
	}
	if c.IgnoreCase {
		left, right = strings.ToLower(left), strings.ToLower(right)
	}
	a, leftIsNumber := parseNumber(left)
	b, rightIsNumber := parseNumber(right)
	switch {
	case c.Op != "==" && leftIsNumber && rightIsNumber:
		return sh.Decided(holds(c.Op, cmp.Compare(a, b)))
	case c.Op == "==" || c.Op == "equ" || c.Op == "neq":
		return sh.Decided(holds(c.Op, cmp.Compare(left, right)))
	}
	return sh.Either() // the order of texts depends on the locale
}

func holds(op string, order int) bool {
	switch op {
	case "neq":
		return order != 0
	case "lss":
		return order < 0
	case "leq":
		return order <= 0
	case "gtr":
		return order > 0
	case "geq":
		return order >= 0
	}
	return order == 0
}
