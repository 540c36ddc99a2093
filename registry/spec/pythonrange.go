package spec

import (
	"slices"
	"strings"
)

// A clause is one comparison of a Python specifier set, such as >=1.2.
type clause struct {
	operator string
	text     string // the operand as written
	bound    pep440
	wildcard bool // ==1.2.* or !=1.2.*
}

func parsePythonRange(text string) (Range, error) {
	var r Range
	var sets [][]clause
	for alternative := range strings.SplitSeq(strings.ReplaceAll(text, "||", "|"), "|") {
		var set []clause
		for _, term := range joinOperators(strings.ReplaceAll(alternative, ",", " ")) {
			if term == "*" {
				continue
			}
			c, ok := parseClause(term)
			if !ok {
				return Range{}, errRange
			}
			if c.operator != "!=" && len(c.bound.release) > 0 {
				r.stability = max(r.stability, c.bound.stability())
			}
			set = append(set, c)
		}
		sets = append(sets, set)
	}
	if i := slices.IndexFunc(sets[0], clause.pins); i >= 0 && len(sets) == 1 {
		r.exact = sets[0][i].text
	}
	r.contains = func(text string) bool {
		v, ok := parsePEP440(text)
		return ok && slices.ContainsFunc(sets, func(set []clause) bool {
			return all(set, func(c clause) bool { return c.admits(v, text) })
		})
	}
	return r, nil
}

func parseClause(term string) (c clause, ok bool) {
	c.operator, c.text = cutFirst(term, "===", "==", "~=", "!=", "<=", ">=", "<", ">", "^", "~", "=")
	if c.operator == "" || c.operator == "=" {
		c.operator = "=="
	}
	var operand string
	operand, c.wildcard = strings.CutSuffix(c.text, ".*")
	if c.bound, ok = parsePEP440(operand); !ok {
		c.bound = pep440{}
	}
	switch c.operator {
	case "===":
		return c, consistsOf(c.text, "-_.+!*")
	case "==", "!=":
		return c, ok
	case "~=":
		ok = ok && len(c.bound.release) > 1
	}
	// Old metadata has ">=1.*", which uv and older pips read as ">=1".
	c.wildcard = false
	return c, ok && c.bound.local == ""
}

func (c clause) pins() bool { return !c.wildcard && (c.operator == "==" || c.operator == "===") }

func (c clause) admits(v pep440, text string) bool {
	bound, order := c.bound, v.comparePublic(c.bound)
	switch c.operator {
	case "===":
		return strings.EqualFold(text, c.text)
	case "==":
		return c.equals(v)
	case "!=":
		return !c.equals(v)
	case "~=":
		return order >= 0 && v.startsWith(bound, len(bound.release)-1)
	case "^":
		return order >= 0 && v.startsWith(bound, caretPlace(bound.release))
	case "~":
		return order >= 0 && v.startsWith(bound, min(2, len(bound.release)))
	case "<": // <2.0 is not meant to admit 2.0rc1
		if bound.stability() == Stable {
			bound.dev = 0
		}
		return v.comparePublic(bound) < 0
	case ">": // nor >2.0 to admit 2.0.post1
		if bound.post == absent && bound.dev == absent {
			v.post, v.dev = absent, absent
		}
		return order > 0 && v.comparePublic(bound) != 0
	}
	return holds(c.operator, order)
}

func (c clause) equals(v pep440) bool {
	switch {
	case c.wildcard:
		return v.startsWith(c.bound, len(c.bound.release))
	case c.bound.local == "":
		return v.comparePublic(c.bound) == 0
	}
	return v.compare(c.bound) == 0
}

// startsWith reports whether v has the epoch and the first n numbers of w.
func (v pep440) startsWith(w pep440, n int) bool {
	return v.epoch == w.epoch && compareNumbers(v.release[:min(n, len(v.release))], w.release[:n]) == 0
}
