package powershell

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
)

// assignment runs $x = … and its kin, and returns the value assigned.
func (sh *shell) assignment(c *ast.Store) state.Value {
	var v state.Value
	if c.Op == "" {
		v = sh.valueOf(c.Value)
	} else {
		v = sh.combine(sh.operandOf(c.Target), c.Op, func() state.Value { return sh.valueOf(c.Value) })
	}
	// An error ends only this statement, and leaves the variable as it was.
	if sh.risky && !isOpen(v) && sh.isSet(c.Target) {
		sh.perhaps(func() { sh.store(c.Target, v) })
	} else {
		sh.store(c.Target, v)
	}
	return v
}

// operandOf returns what += and its kin start from. In most blocks they do not
// see a variable of an outer scope.
func (sh *shell) operandOf(target ast.Part) state.Value {
	v := sh.eval(target)
	if variable, ok := target.(*ast.Param); ok && !strings.Contains(variable.Name, ":") {
		key, found := sh.find(state.Scoped, variable.Name)
		if found.Kind != state.Inherited && key != scopedKey(state.Scoped, sh.here.scope, strings.ToLower(variable.Name)) && sh.otherwise() {
			return null
		}
	}
	return v
}

// constraintKey holds the attributes that every value of a variable has to pass, as a list of types.
func (sh *shell) constraintKey(written string) state.Key {
	scope, name := sh.scopeOf(written)
	return scopedKey(state.Own, scope, name)
}

func (sh *shell) constrain(variable string, attributes ...ast.Attribute) {
	var types []state.Value
	for _, a := range attributes {
		types = append(types, typeOf(a.Name))
	}
	if types != nil {
		sh.Set(sh.constraintKey(variable), sh.listOf(types...))
	}
}

// assign gives a variable a value, as the type that it was declared with has it.
func (sh *shell) assign(variable string, v state.Value) {
	accepted := yes
	for _, typ := range slices.Backward(sh.Get(sh.constraintKey(variable)).Items) {
		if v = sh.convert(v, typ.Word.Prefix()); isValidation(typ.Word.Prefix()) {
			accepted = maybe
		}
	}
	sh.when(accepted, func() { sh.put(state.Scoped, variable, v) })
}

// storeTyped is [int] $x = …, which also fixes the variable's type.
func (sh *shell) storeTyped(target ast.Part, v state.Value) {
	var attributes []ast.Attribute
	for cast, ok := target.(*ast.Cast); ok; cast, ok = target.(*ast.Cast) {
		attributes, target = append(attributes, cast.To), cast.Operand
	}
	v, _ = sh.declaredAs(v, attributes)
	variable, ok := target.(*ast.Param)
	if !ok {
		sh.store(target, v)
		return
	}
	sh.Set(sh.constraintKey(variable.Name))
	sh.store(target, v)
	sh.constrain(variable.Name, attributes...)
}

func (sh *shell) isSet(target ast.Part) bool {
	variable, ok := target.(*ast.Param)
	if !ok {
		return false
	}
	scope, name := sh.scopeOf(variable.Name)
	slot := sh.State.Get(scopedKey(state.Scoped, scope, name))
	return slot != nil && !slices.ContainsFunc(slot, func(v state.Value) bool { return v.Kind == state.Inherited })
}

func (sh *shell) store(target ast.Part, v state.Value) {
	switch t := target.(type) {
	case *ast.Param:
		sh.setVariable(t.Name, v)
	case *ast.Cast:
		sh.storeTyped(t, v)
	case *ast.Array:
		sh.storeEach(t.Elements, v)
	case *ast.Group:
		if inner, ok := t.Body.(*ast.Emit); ok {
			sh.store(inner.Value, v)
		}
	case *ast.Index:
		object, key := sh.eval(t.Object), sh.eval(t.Index)
		sh.mutate(t.Object, object, sh.withElement(object, key, v))
	case *ast.Member:
		sh.storeMember(t, v)
	}
}

// storeEach is $a, $b = 1, 2, 3, in which the last variable takes the rest.
func (sh *shell) storeEach(targets []ast.Part, v state.Value) {
	values := elements(v)
	for i, target := range targets {
		switch {
		case slices.ContainsFunc(values[:min(i+1, len(values))], isOpen):
			sh.store(target, sh.unknown("an element of an unknown list", v))
		case i >= len(values):
			sh.store(target, null)
		case i == len(targets)-1:
			sh.store(target, unwrapped(sh.listOf(values[i:]...)))
		default:
			sh.store(target, values[i])
		}
	}
}

func (sh *shell) storeMember(t *ast.Member, v state.Value) {
	object, name := sh.eval(t.Object), sh.eval(t.Name)
	switch place, isVariable := entry(object, placeEntry); {
	case sh.lower(name) == "value" && isVariable:
		scope, variable, _ := strings.Cut(place.Text.Prefix(), ":")
		sh.inScope(scope, func() { sh.assign(variable, v) })
		sh.mutate(t.Object, object, sh.withElement(object, name, v))
	case sh.lower(name) == "value" && (isOpen(object) || object.Text.Is("psvariable")):
		sh.loosen("a reference to a variable")
	case object.Kind == state.Map:
		sh.mutate(t.Object, object, sh.withElement(object, name, v))
	case object.Kind == state.Reference && sh.lower(name) == "currentdirectory":
		sh.Set(startKey, state.TextOf(sh.fullPath(v)))
	default:
		sh.mayCall(v)
	}
}

// inScope runs code as if it stood in the scope of that number.
func (sh *shell) inScope(number string, code func()) {
	outer := sh.here.scope
	sh.here.scope, _ = strconv.Atoi(number)
	code()
	sh.here.scope = outer
}

// withElement returns a list or a table with one element changed.
func (sh *shell) withElement(object, key, v state.Value) state.Value {
	name, isName := known(key)
	at, isNumber := integer(key)
	if at < 0 {
		at += len(object.Items)
	}
	switch {
	case object.Kind == state.Map && isName && (object.Flags&indexing == 0 || key.Flags&state.Integer == 0):
		return sh.withEntry(object, name, v)
	case object.Kind == state.List && isNumber && object.Counted() && 0 <= at && at < len(object.Items):
		values := elements(object)
		values[at] = v
		return sh.listOf(values...)
	}
	sh.mayCall(v)
	return sh.unknown("a list or a table that has been changed", object, v)
}

// mutate changes the object that an expression has given. Objects are shared,
// so any other variable that holds an equal one may see the change too.
func (sh *shell) mutate(holder ast.Part, old, changed state.Value) {
	if old.Kind != state.List && old.Kind != state.Map && !isOpen(old) {
		return
	}
	for name, slot := range sh.State.All(state.Scoped, "") {
		for _, v := range slot {
			if replaced, found := sh.replaced(v, old, changed); found {
				sh.Add(state.Key{Space: state.Scoped, Name: name}, replaced)
			}
		}
	}
	sh.rewrite(holder, changed)
}

// replaced returns a value with another one in place of old, however deep.
func (sh *shell) replaced(v, old, changed state.Value) (result state.Value, found bool) {
	if sh.Budget.Spend(1); v.Kind == old.Kind && v.Equal(old) {
		return changed, true
	}
	for i, item := range v.Items {
		if inner, ok := sh.replaced(*item.Value, old, changed); ok {
			v.Items, found = slices.Clone(v.Items), true
			v.Items[i] = sh.itemOf(item.Key, inner)
		}
	}
	return v, found
}

// rewrite puts an object back where an expression found it.
func (sh *shell) rewrite(holder ast.Part, object state.Value) {
	var outer, key ast.Part
	switch h := holder.(type) {
	case *ast.Param:
		if !sh.onDrive(h.Name) {
			where, _ := sh.find(state.Scoped, h.Name)
			sh.Set(where, object)
		}
		return
	case *ast.Member:
		outer, key = h.Object, h.Name
	case *ast.Index:
		outer, key = h.Object, h.Index
	default:
		return
	}
	if isPath(holder) {
		container := sh.eval(outer)
		sh.mutate(outer, container, sh.withElement(container, sh.eval(key), object))
	}
}

// isPath reports whether an expression only picks from a variable, so that it
// can be evaluated again.
func isPath(part ast.Part) bool {
	switch p := part.(type) {
	case *ast.Param, *ast.Literal, *ast.Quoted, *ast.Number:
		return true
	case *ast.Member:
		return !p.Call && isPath(p.Object) && isPath(p.Name)
	case *ast.Index:
		return isPath(p.Object) && isPath(p.Index)
	}
	return false
}
