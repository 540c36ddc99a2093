package powershell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
)

// combine applies a binary operator. Some need their right side only now and then.
func (sh *shell) combine(left state.Value, op string, right func() state.Value) state.Value {
	switch op {
	case "-and", "-or":
		first, second := truthOf(left), maybe
		if op == "-and" {
			sh.when(first, func() { second = truthOf(right()) })
			return sh.booleanOf(min(first, second))
		}
		sh.when(first.not(), func() { second = truthOf(right()) })
		return sh.booleanOf(max(first, second))
	case "??":
		isNull := truthIf(left.Kind == state.Unset)
		if isOpen(left) {
			isNull = maybe
		}
		return sh.choose(isNull, right, func() state.Value { return left })
	}
	return sh.operate(left, op, right())
}

func (sh *shell) operate(left state.Value, op string, right state.Value) state.Value {
	switch op {
	case "+":
		return sh.add(left, right)
	case "*":
		return sh.multiply(left, right)
	case "-", "/", "%", "-band", "-bor", "-bxor", "-shl", "-shr":
		return sh.arithmetic(left, op, right)
	case "..":
		return sh.series(left, right)
	case "-f":
		return sh.format(left, elements(right))
	case "-join":
		return state.TextOf(sh.join(elements(left), sh.text(right)))
	case "-as":
		if right.Kind == state.Reference {
			return sh.convert(left, right.Text.Prefix())
		}
		return sh.unknown("the result of -as", left)
	case "-is", "-isnot", "-xor":
		return sh.booleanOf(maybe)
	}
	op = op[1:]
	exact := op[0] == 'c' && op != "contains"
	if exact || op[0] == 'i' && op != "in" {
		op = op[1:]
	}
	switch op {
	case "replace":
		return sh.replace(left, elements(right), exact)
	case "split":
		return sh.split(left, elements(right), exact)
	}
	return sh.comparison(left, op, right, exact)
}

func (sh *shell) add(left, right state.Value) state.Value {
	switch {
	case left.Kind == state.Unset:
		return right
	case left.Kind == state.List:
		return sh.listOf(append(elements(left), elements(right)...)...)
	case left.Kind == state.Map && right.Kind == state.Map:
		for _, item := range right.Items {
			left = sh.withEntry(left, item.Key, *item.Value)
		}
		return left
	case left.Flags&(state.Integer|boolean) != 0:
		return sh.arithmetic(left, "+", right)
	case isOpen(left) && right.Kind == state.Text && right.Flags == 0:
		// Whether it is a string or a list, the text comes last.
		return sh.concat(left.Text, right.Text)
	case left.Kind == state.Text && !isOpen(left):
		return sh.concat(left.Text, sh.text(sh.respelled(right)))
	}
	sh.mayCall(right)
	return sh.unknown("a sum with an unknown part", left, right)
}

// maxSeries is how many values 1..n or a repetition may give before they are unknown.
const maxSeries = 1024

func (sh *shell) multiply(left, right state.Value) state.Value {
	times, ok := integer(right)
	switch text, isText := known(left); {
	case left.Flags&state.Integer != 0:
		return sh.arithmetic(left, "*", right)
	case !ok || times < 0 || times > maxSeries:
	case isText:
		sh.Budget.SpendBytes(len(text) * times)
		return textOf(strings.Repeat(text, times))
	case left.Kind == state.List && len(left.Items)*times <= maxSeries:
		return sh.listOf(slices.Repeat(elements(left), times)...)
	}
	return sh.unknown("a repeated value", left)
}

func (sh *shell) series(from, to state.Value) state.Value {
	first, okFirst := integer(from)
	last, okLast := integer(to)
	switch {
	case from.Flags&state.Integer == 0 && !okFirst:
		return sh.unknown("a range", from, to)
	case !okFirst || !okLast || max(last-first, first-last) >= maxSeries:
		return sh.listOf(flagged(splitting(sh.unknownNumber().Text, true), state.Integer|alike))
	}
	values := []state.Value{integerOf(first)}
	for first != last {
		first += cmp.Compare(last, first)
		values = append(values, integerOf(first))
	}
	return sh.listOf(values...)
}

// comparison applies -eq and its kin. With a list on the left, they filter it.
func (sh *shell) comparison(left state.Value, op string, right state.Value, exact bool) state.Value {
	op, negated := strings.CutPrefix(op, "not")
	if op == "ne" {
		op, negated = "eq", true
	}
	test := func(a, b state.Value, op string) truth {
		if negated {
			return sh.compare(a, op, b, exact).not()
		}
		return sh.compare(a, op, b, exact)
	}
	switch {
	case op == "in":
		return sh.booleanOf(test(right, left, "contains"))
	case op == "contains", left.Kind != state.List && !isOpen(left):
		return sh.booleanOf(test(left, right, op))
	}
	var kept []state.Value
	for _, v := range elements(left) {
		switch test(v, right, op) {
		case yes:
			kept = append(kept, v)
		case maybe:
			return sh.unknown("the result of a comparison", left)
		default:
		}
	}
	return sh.listOf(kept...)
}

func (sh *shell) compare(left state.Value, op string, right state.Value, exact bool) truth {
	a, okLeft := known(left)
	b, okRight := sh.text(right).Known()
	switch {
	case op == "contains":
		found := no
		for _, v := range elements(left) {
			found = max(found, sh.compare(v, "eq", right, exact))
		}
		return found
	case op == "match":
		return sh.match(left, right, exact)
	case op == "eq" && (left.Kind == state.Unset || right.Kind == state.Unset) && left.Text.Hole() == nil && okRight:
		return truthIf(left.Kind == right.Kind)
	case !okLeft || !okRight || right.Kind != state.Text:
		return maybe
	case op == "like":
		return sh.like(a, b, exact)
	case left.Flags&boolean != 0 && op == "eq":
		return truthIf(truthOf(left) == truthOf(right))
	case left.Flags&state.Integer != 0:
		return ordered(left, op, right)
	case op == "eq":
		return truthIf(a == b || !exact && strings.EqualFold(a, b))
	}
	return maybe
}

func ordered(left state.Value, op string, right state.Value) truth {
	a, okLeft := integer(left)
	b, okRight := integer(right)
	if !okLeft || !okRight {
		return maybe
	}
	return truthIf(a == b && strings.Contains(op, "e") || a < b && op[0] == 'l' || a > b && op[0] == 'g')
}

func (sh *shell) like(text, wildcard string, exact bool) truth {
	if strings.ContainsAny(wildcard, "[`") {
		return maybe
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(wildcard))
	pattern := sh.pattern(textOf(`(?s)\A`+expression+`\z`), exact)
	if _, ok := sh.searchable(textOf(text), pattern); !ok {
		return maybe
	}
	return truthIf(pattern.MatchString(text))
}

// match is -match, which also sets $Matches.
func (sh *shell) match(subject, expression state.Value, exact bool) truth {
	var pattern *regexp.Regexp
	if subject.Text.Hole() == nil {
		pattern = sh.pattern(expression, exact)
	}
	text, ok := sh.searchable(subject, pattern)
	if !ok {
		sh.put(state.Scoped, "matches", sh.anything("what -match has found", sourceOf(subject)))
		return maybe
	}
	groups := state.Value{Kind: state.Map}
	for i, group := range pattern.FindStringSubmatch(text) {
		groups = sh.withEntry(groups, cmp.Or(pattern.SubexpNames()[i], strconv.Itoa(i)), textOf(group))
	}
	if groups.Items != nil {
		sh.put(state.Scoped, "matches", groups)
	}
	return truthIf(groups.Items != nil)
}
