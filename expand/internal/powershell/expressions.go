package powershell

import (
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

func (sh *shell) eval(part ast.Part) state.Value {
	sh.Budget.Spend(1)
	switch p := part.(type) {
	case *ast.Literal:
		return state.TextOf(sh.Source.Word(p.Text))
	case *ast.Quoted:
		return state.TextOf(sh.Source.Word(p.Text))
	case *ast.Number:
		return sh.numberOf(parseNumber(p.Text))
	case *ast.Param:
		return sh.variable(p.Name, p.Span)
	case *ast.DoubleQuoted:
		words := make([]trace.Word, len(p.Parts))
		for i, inner := range p.Parts {
			words[i] = sh.text(sh.respelled(sh.eval(inner)))
		}
		return sh.concat(words...)
	case *ast.TypeName:
		return typeOf(p.Name)
	case *ast.ScriptBlock:
		return sh.codeOf(p)
	case *ast.Array:
		return sh.listOf(sh.evalEach(p.Elements)...)
	case *ast.Table:
		return sh.table(p)
	case *ast.Group:
		return sh.group(p)
	case *ast.Cast:
		return sh.cast(p)
	case *ast.Unary:
		return sh.unary(p)
	case *ast.Operation:
		v := sh.eval(p.Operands[0])
		for i, op := range p.Ops {
			v = sh.combine(v, op, func() state.Value { return sh.eval(p.Operands[i+1]) })
		}
		return v
	case *ast.Ternary:
		then, otherwise := func() state.Value { return sh.eval(p.Then) }, func() state.Value { return sh.eval(p.Else) }
		return sh.choose(truthOf(sh.eval(p.Condition)), then, otherwise)
	case *ast.Member:
		return sh.member(p)
	case *ast.Index:
		return sh.index(sh.eval(p.Object), sh.eval(p.Index))
	}
	panic("PowerShell has no such expression")
}

func (sh *shell) evalEach(parts []ast.Part) []state.Value {
	values := make([]state.Value, len(parts))
	for i, part := range parts {
		values[i] = sh.eval(part)
	}
	return values
}

// choose returns one of two values by a condition.
func (sh *shell) choose(condition truth, then, otherwise func() state.Value) state.Value {
	switch condition {
	case no:
		then, otherwise = otherwise, then
	case maybe:
		return sh.either(then, otherwise)
	default:
	}
	sh.when(no, func() { otherwise() })
	return then()
}

func (sh *shell) table(t *ast.Table) state.Value {
	table := state.Value{Kind: state.Map}
	for _, e := range t.Entries {
		table = sh.withElement(table, sh.eval(e.Key), sh.valueOf(e.Value))
	}
	return table
}

func (sh *shell) group(g *ast.Group) state.Value {
	if g.Open == "(" {
		return sh.valueOf(g.Body)
	}
	var list state.Value
	if only, ok := g.Body.(*ast.Emit); ok && isPlain(only.Value) {
		list = sh.listOf(elements(sh.eval(only.Value))...)
	} else {
		list = sh.output(g.Body)
	}
	if g.Open == "$(" {
		return unwrapped(list)
	}
	return list
}

// isPlain reports whether an expression outputs its value, whatever that is.
func isPlain(part ast.Part) bool {
	switch part.(type) {
	case *ast.Array, *ast.Quoted, *ast.Param:
		return true
	}
	return false
}

func (sh *shell) unary(u *ast.Unary) state.Value {
	v := sh.eval(u.Operand)
	switch u.Op {
	case "!", "-not":
		return sh.booleanOf(truthOf(v).not())
	case "-join":
		return state.TextOf(sh.join(elements(v), trace.Word{}))
	case "-split", "-isplit", "-csplit":
		return sh.splitEach(v, strings.Fields)
	case "++", "--":
		changed := sh.arithmetic(v, u.Op[1:], integerOf(1))
		if sh.store(u.Operand, changed); u.Postfix {
			return v
		}
		return changed
	}
	return sh.arithmetic(integerOf(0), u.Op, v)
}

func (sh *shell) index(object, key state.Value) state.Value {
	if key.Kind == state.List {
		var picked []state.Value
		for _, one := range elements(key) {
			picked = append(picked, sh.index(object, one))
		}
		return sh.listOf(slices.DeleteFunc(picked, func(v state.Value) bool { return v.Kind == state.Unset })...)
	}
	if object.Kind == state.Map && object.Flags&indexing != 0 && key.Flags&state.Integer != 0 {
		object = state.Value{Kind: state.List, Items: object.Items}
	}
	if name, ok := known(key); ok && object.Kind == state.Map && object.Text.Size() == 0 {
		v, _ := entry(object, name)
		return v
	}
	if _, ok := known(object); ok && object.Flags == 0 {
		object = sh.convert(object, "char[]")
	}
	at, isNumber := integer(key)
	switch {
	case object.Flags&alike != 0:
		return oneOf(object)
	case object.Kind == state.List && isNumber:
		return sh.element(object, at)
	case len(object.Items) > 0 && len(object.Items) < state.MaxAlternatives && !isOpen(key) && key.Text.From(trace.Number):
		// A counter may pick any element.
		if i, ok := sh.Choose(len(object.Items) + 1); ok {
			return oneOf(append(elements(state.Value{Kind: state.List, Items: object.Items}), null)[i])
		}
	}
	return sh.unknown("an element that cannot be told", object)
}

func (sh *shell) element(list state.Value, at int) state.Value {
	values := elements(list)
	if at < 0 {
		slices.Reverse(values)
		at = -at - 1
	}
	switch {
	case slices.ContainsFunc(values[:min(at+1, len(values))], isOpen):
		if len(values) == 1 {
			return oneOf(values[0])
		}
		return sh.unknown("an element of an unknown list", list)
	case at >= len(values):
		return null
	}
	return values[at]
}

// typeName returns the name of a type in lower case, without "System.".
func typeName(written string) string {
	name := strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(written, " ", "")), "system.")
	switch name = strings.TrimPrefix(name, "management.automation."); name {
	case "switchparameter":
		return "switch"
	case "int32":
		return "int"
	case "boolean":
		return "bool"
	}
	return name
}

func typeOf(name string) state.Value {
	return state.Value{Kind: state.Reference, Text: trace.Text(typeName(name))}
}

func (sh *shell) cast(c *ast.Cast) state.Value {
	v := sh.eval(c.Operand)
	sh.attribute(c.To)
	if typeName(c.To.Name) == "ref" {
		v = sh.unknown("a variable that is passed by reference", v)
		if variable, ok := c.Operand.(*ast.Param); ok {
			key, _ := sh.find(state.Scoped, variable.Name)
			sh.Set(key, sh.State.Get(key).Opened("a variable that is passed by reference", nil)...)
		}
	}
	return sh.convert(v, c.To.Name)
}

// convert returns a value as a type would have it.
func (sh *shell) convert(v state.Value, to string) state.Value {
	text, isKnown := known(v)
	switch to = typeName(to); {
	case to == "void":
		return null
	case to == "string":
		return state.TextOf(sh.text(v))
	case to == "bool", to == "switch":
		return sh.booleanOf(truthOf(v))
	case isAmong(to, "int long int64 int16 byte uint32"):
		return sh.arithmetic(integerOf(0), "+", v)
	case to == "char" && isKnown:
		if n, ok := integer(v); ok && v.Flags&state.Integer != 0 && n > 0 {
			return textOf(string(rune(n))) //nolint:gosec // integer gives 32 bits
		}
		return v
	case to == "char[]" && isKnown && v.Flags == 0:
		return sh.splitEach(v, func(string) []string { return strings.Split(text, "") })
	case to == "type" && isKnown:
		return typeOf(text)
	case to == "io.directoryinfo", to == "io.fileinfo":
		return flagged(sh.fullPath(v), located)
	case isList(to):
		list := sh.convertEach(v, to)
		if to == "collections.arraylist" {
			list.Flags = indexing
		}
		return list
	case to == "ordered":
		v.Flags |= indexing
		return v
	case v.Kind == state.Code && isDelegate(to):
		sh.mayCall(v)
		return v
	case isAmong(to, "object psobject pscustomobject hashtable scriptblock uri parameter alias cmdletbinding"),
		isValidation(to), strings.HasPrefix(to, "allow"), v.Kind == state.Unset:
		return v
	case v.Kind == state.Map && strings.HasPrefix(to, "diagnostics.process"):
		v.Text = trace.Text(to)
		return v
	}
	sh.mayCall(v)
	return sh.unknown("a value of the type "+to, v)
}

func isDelegate(typ string) bool {
	name, _, _ := strings.Cut(typ, "[")
	return isAmong(name, "action func predicate")
}

func isList(typ string) bool {
	return strings.HasSuffix(typ, "[]") || typ == "array" || typ == "collections.arraylist" || strings.HasPrefix(typ, "collections.generic.list[")
}

func (sh *shell) convertEach(v state.Value, to string) state.Value {
	values := present(v)
	for i, element := range values {
		if of, ok := strings.CutSuffix(to, "[]"); ok && !isOpen(element) {
			values[i] = sh.convert(element, of)
		}
	}
	return sh.listOf(values...)
}
