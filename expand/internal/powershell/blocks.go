package powershell

import (
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A call says how a script block is run.
type call struct {
	kind  enclosureKind // aCall or aScript
	dot   bool          // in the caller's scope
	input *state.Value
	name  string // of the function, or ""
}

// callBlock runs a value that should be code.
func (sh *shell) callBlock(code state.Value, args []argument, how call) {
	if code.Kind != state.Code {
		sh.gap(code)
		return
	}
	script, ok := code.Block.Body.(*ast.ScriptBlock)
	if !ok {
		script = parse(sh.Frame, code.Block.Source)
	}
	if script == nil || sh.ended {
		return
	}
	if code.Block.Source.Unknown {
		sh.unsettle("an unknown script")
	}
	words := make([]trace.Word, len(args))
	for i, arg := range args {
		words[i] = trace.Concat(trace.Text(arg.name), sh.text(arg.value))
	}
	place, ran := sh.here, false
	if !how.dot {
		place.scope++
		sh.clearScope(place.scope)
	}
	if (how.kind == aScript || code.Items != nil) && !how.dot {
		place.script = place.scope
	}
	for _, closed := range code.Items {
		if key := scopedKey(state.Scoped, place.scope, closed.Key); how.dot {
			sh.Add(key, *closed.Value)
		} else {
			sh.Set(key, *closed.Value)
		}
	}
	sh.resume(sh.CallBlock(code.Block, words, func(f *walk.Frame, s *state.State, given []trace.Word) walk.Outcome {
		if ran = true; !slices.EqualFunc(words, given, trace.Word.Equal) {
			args = []argument{{value: state.TextOf(given[0]), many: true}}
		}
		return place.fork(f, s, script.Span, func(sh *shell) { sh.runBlock(script, args, how) })
	}))
	if !how.dot {
		sh.clearScope(place.scope)
	}
	if !ran {
		sh.emit(sh.unknown("the output of a recursive call"))
	}
}

// result returns the value that a script block outputs.
func (sh *shell) result(code state.Value, args []argument, how call) state.Value {
	return unwrapped(sh.collect(func() { sh.callBlock(code, args, how) }))
}

// mayCall takes in script blocks that go where they cannot be followed. They
// may be run any number of times, with any arguments.
func (sh *shell) mayCall(values ...state.Value) {
	for _, v := range values {
		for _, item := range v.Items {
			sh.mayCall(*item.Value)
		}
		if v.Kind != state.Code {
			continue
		}
		unknown := sh.anything("what a script block is given", trace.Computed)
		sh.collect(func() {
			sh.eachItem([]state.Value{unknown}, func(sh *shell, _ state.Value) {
				input := sh.listOf(unknown)
				sh.callBlock(v, []argument{{value: unknown, many: true}}, call{dot: true, input: &input})
			})
		})
	}
}

// runBlock binds a block's parameters in the present scope, and runs its sections.
func (sh *shell) runBlock(block *ast.ScriptBlock, args []argument, how call) {
	section := func(sh *shell, body ast.Command) {
		left := &enclosure{kind: how.kind}
		sh.run(sh.here.within(left), body)
		sh.goOn(append(left.left, sh.reached())...)
	}
	if (!how.dot || len(args) > 0 || block.Parameters != nil) && !sh.bindParameters(block, args, how) {
		refused := sh.State
		defer func() { sh.goOn(refused, sh.reached()) }()
	}
	if how.input != nil {
		sh.put(state.Scoped, "input", *how.input)
	}
	section(sh, block.Begin)
	switch {
	case how.input == nil:
		section(sh, block.Process)
	case block.Process != nil || slices.ContainsFunc(block.Parameters, takesInput):
		sh.eachItem(elements(*how.input), func(sh *shell, v state.Value) {
			sh.bindInput(block.Parameters, v)
			section(sh, block.Process)
		})
	}
	section(sh, block.End)
}

// bindParameters reports whether the block is sure to accept its arguments.
func (sh *shell) bindParameters(block *ast.ScriptBlock, args []argument, how call) (accepted bool) {
	parameters := sh.declared(block)
	b := sh.bind(parameters, args)
	isAdvanced := len(parameters) > len(block.Parameters)
	if accepted = !isAdvanced || len(b.extra) == 0; isAdvanced {
		sh.addDefaults(how.name, parameters, b)
	}
	given := state.Value{Kind: state.Map}
	for _, p := range block.Parameters {
		v, found := b.lookup(p.Name)
		switch {
		case found:
			given = sh.withEntry(given, p.Name, v)
		case b.unsure != nil:
			v = *b.unsure
		case p.Default != nil:
			v = sh.eval(p.Default)
		}
		v, fits := sh.declaredAs(v, p.Attributes)
		accepted = accepted && (found && fits || !found && (how.input != nil || !isOn(p.Attributes, "Mandatory")))
		sh.put(state.Scoped, p.Name, v)
		sh.constrain(p.Name, p.Attributes...)
	}
	if b.unsure != nil {
		given = *b.unsure
	}
	sh.put(state.Scoped, "psboundparameters", given)
	sh.put(state.Scoped, "args", sh.listOf(b.extra...))
	sh.setCommonVariables(b, sh.anything("the output of a function", trace.Computed))
	return accepted
}

// declaredAs returns a value as a parameter with some attributes has it, and whether it is sure to fit them.
func (sh *shell) declaredAs(v state.Value, attributes []ast.Attribute) (converted state.Value, fits bool) {
	wasKnown, validated := v.Text.Hole() == nil, false
	for _, a := range slices.Backward(attributes) {
		sh.attribute(a)
		validated = validated || isValidation(a.Name)
		if v.Kind != state.Unset || !strings.HasSuffix(a.Name, "]") {
			v = sh.convert(v, a.Name)
		}
	}
	return v, !validated && (!wasKnown || v.Text.Hole() == nil)
}

func isValidation(attribute string) bool { return strings.HasPrefix(typeName(attribute), "validate") }

// attribute takes in the script blocks of an attribute, such as ValidateScript's.
func (sh *shell) attribute(a ast.Attribute) {
	for _, arg := range a.Args {
		if block, ok := arg.Key.(*ast.ScriptBlock); ok {
			sh.mayCall(sh.codeOf(block))
		}
	}
}

// setting returns an argument of [Parameter(…)], which is true if it has no value.
func setting(attributes []ast.Attribute, name string) (value ast.Part, on bool) {
	for _, a := range attributes {
		for _, arg := range a.Args {
			if key, ok := arg.Key.(*ast.Literal); !ok || !strings.EqualFold(key.Text, name) {
				continue
			}
			if emit, ok := arg.Value.(*ast.Emit); ok {
				value = emit.Value
			}
			variable, ok := value.(*ast.Param)
			return value, !ok || !strings.EqualFold(variable.Name, "false")
		}
	}
	return nil, false
}

func isOn(attributes []ast.Attribute, name string) bool {
	_, on := setting(attributes, name)
	return on
}

func takesInput(p ast.Parameter) bool {
	return isOn(p.Attributes, "ValueFromPipeline") || isOn(p.Attributes, "ValueFromPipelineByPropertyName")
}

func (sh *shell) bindInput(parameters []ast.Parameter, v state.Value) {
	for _, p := range parameters {
		if isOn(p.Attributes, "ValueFromPipeline") {
			sh.assign(p.Name, v)
		} else if _, has := entry(v, p.Name); takesInput(p) {
			sh.when(surely(has), func() { sh.assign(p.Name, sh.property(v, p.Name)) })
		}
	}
}

// declared returns the parameters of a block as the binder needs them.
func (sh *shell) declared(block *ast.ScriptBlock) (parameters []parameter) {
	isAdvanced := func(a ast.Attribute) bool { return isAmong(a.Name, "CmdletBinding Parameter") }
	advanced, placed := slices.ContainsFunc(block.Attributes, isAdvanced), false
	for _, p := range block.Parameters {
		declared := parameter{names: p.Name, position: unplaced, rest: isOn(p.Attributes, "ValueFromRemainingArguments")}
		for _, a := range p.Attributes {
			advanced = advanced || isAdvanced(a)
			declared.isSwitch = declared.isSwitch || typeName(a.Name) == "switch"
			for _, alias := range a.Args {
				if text, ok := alias.Key.(*ast.Quoted); ok && strings.EqualFold(a.Name, "Alias") {
					declared.names += "," + text.Text
				}
			}
		}
		if position, _ := setting(p.Attributes, "Position"); position != nil {
			declared.position, _ = integer(sh.eval(position))
			placed = true
		}
		parameters = append(parameters, declared)
	}
	if written, on := setting(block.Attributes, "PositionalBinding"); !placed && (written == nil || on) {
		for i := range parameters {
			if !parameters[i].isSwitch && !parameters[i].rest {
				parameters[i].position = i
			}
		}
	}
	if advanced {
		return withCommon(parameters)
	}
	return parameters
}

// processArguments returns the arguments that pwsh -File hands to its script.
func (sh *shell) processArguments(words []trace.Word) (args []argument) {
	for _, word := range words {
		name, value, hasValue := word.Cut(":")
		if !hasValue {
			name, _ = word.Known()
		}
		switch {
		case len(name) < 2 || name[0] != '-' || strings.ContainsAny(name[1:2], "-0123456789"):
			args = append(args, argument{value: state.TextOf(word), many: word.Splits()})
		case !hasValue:
			args = append(args, argument{name: name})
		case isAmong(value.String(), "$true $false"):
			args = append(args, argument{name: name + ":", value: sh.variable(value.String()[1:], sh.at)})
		default:
			args = append(args, argument{name: name + ":", value: state.TextOf(value)})
		}
	}
	return args
}
