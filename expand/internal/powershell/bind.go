package powershell

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// An argument is a value, a parameter's name, or a name with its value.
type argument struct {
	name  string // as written: "-Path", or "-Path:" with a value
	value state.Value
	many  bool     // it is an unknown number of arguments, names among them
	part  ast.Part // how the value is written, or nil
	span  trace.Span
	// apart is set where a blank follows the colon, and forwarded where the name
	// and the value come from @args. A program gets those otherwise than a cmdlet.
	apart, forwarded bool
	fromTable        bool // it is an entry of a splatted table
}

func (a argument) hasValue() bool { return a.name == "" || strings.HasSuffix(a.name, ":") }

// parameterName returns the name without its dash, which may be a long one, and its colon.
func (a argument) parameterName() string {
	_, dash := utf8.DecodeRuneInString(a.name)
	return strings.TrimSuffix(a.name[dash:], ":")
}

func positional(values ...state.Value) []argument {
	args := make([]argument, len(values))
	for i, v := range values {
		args[i] = argument{value: v}
	}
	return args
}

// arguments evaluates those of a command.
func (sh *shell) arguments(parts []ast.Part) (args []argument) {
	for _, part := range parts {
		first := len(args)
		switch p := part.(type) {
		case *ast.Named:
			arg := argument{name: p.Text, part: p.Value}
			if p.Value != nil {
				arg.value, arg.apart = sh.argumentValue(p.Value), p.Value.Pos().Start > p.Start+len(p.Text)
			}
			args = append(args, arg)
		case *ast.Splat:
			args = append(args, sh.splat(sh.variable(p.Name, p.Span))...)
		case *ast.Verbatim:
			args = append(args, positional(sh.verbatim(p.Text)...)...)
		default:
			args = append(args, argument{value: sh.argumentValue(part), part: part})
		}
		for i := first; i < len(args); i++ {
			args[i].span = sh.Source.Locate(part.Pos())
		}
	}
	return args
}

// argumentValue is eval, but a bare word may be a number, which keeps its spelling.
func (sh *shell) argumentValue(part ast.Part) state.Value {
	v := sh.eval(part)
	if word, bare := part.(*ast.Literal); bare {
		if _, isNumber := parseNumber(word.Text); isNumber {
			v.Flags |= state.Integer
		}
	}
	return v
}

func (sh *shell) splat(v state.Value) (args []argument) {
	if v.Kind == state.Map {
		for _, item := range v.Items {
			args = append(args, argument{name: "-" + item.Key + ":", value: *item.Value, fromTable: true})
		}
		return args
	}
	for _, element := range present(v) {
		switch last := len(args) - 1; {
		case last >= 0 && args[last].hasValue() && args[last].value.Kind == state.Inherited:
			args[last].value, args[last].forwarded = element, true
		case element.Flags&named != 0:
			args = append(args, argument{name: element.Text.Prefix()})
		default:
			args = append(args, argument{value: element, many: isOpen(element)})
		}
	}
	return args
}

// A parameter is one that a cmdlet or a script block has.
type parameter struct {
	names    string // its name and its aliases, with commas between them
	position int
	isSwitch bool
	rest     bool // it takes the arguments that are left over
	common   bool // every cmdlet has it
}

const unplaced = -1

func (p parameter) name() string {
	name, _, _ := strings.Cut(p.names, ",")
	return name
}

// parametersOf reads a list such as "Path,PSPath=0 Force Name= Rest=*". One with
// = takes a value, a digit is its position, and * takes what is left over.
func parametersOf(spec string) (parameters []parameter) {
	for field := range strings.FieldsSeq(spec) {
		names, place, takesValue := strings.Cut(field, "=")
		p := parameter{names: names, position: unplaced, isSwitch: !takesValue}
		if place, p.rest = strings.CutSuffix(place, "*"); place != "" {
			p.position = int(place[0] - '0')
		}
		parameters = append(parameters, p)
	}
	return parameters
}

const commonParameters = `Verbose,vb Debug,db ErrorAction,ea= WarningAction,wa= InformationAction,infa= ProgressAction,proga=
	ErrorVariable,ev= WarningVariable,wv= InformationVariable,iv= OutVariable,ov= OutBuffer,ob= PipelineVariable,pv= WhatIf,wi Confirm,cf`

func withCommon(parameters []parameter) []parameter {
	for _, p := range parametersOf(commonParameters) {
		p.common = true
		parameters = append(parameters, p)
	}
	return parameters
}

// resolve returns the one parameter that a name or the start of one stands for.
func resolve(parameters []parameter, written string) (found parameter, ok bool) {
	var starts []parameter
	for _, p := range parameters {
		matches := false
		for name := range strings.SplitSeq(p.names, ",") {
			if strings.EqualFold(name, written) {
				return p, true
			}
			matches = matches || len(name) > len(written) && strings.EqualFold(name[:len(written)], written)
		}
		// A command's own parameter goes before the common ones, which come last.
		if matches && (!p.common || len(starts) == 0 || starts[0].common) {
			starts = append(starts, p)
		}
	}
	if len(starts) != 1 {
		return found, false
	}
	return starts[0], true
}

// A binding holds a command's arguments by the parameters that take them.
type binding struct {
	bound []bound
	// extra holds the arguments that no parameter takes.
	extra []state.Value
	// unsure is set where unknown arguments may have given any parameter this value.
	unsure *state.Value
}

type bound struct {
	parameter
	value state.Value
	span  trace.Span
}

// lookup returns the value of the first of some parameters that is given.
func (b *binding) lookup(names ...string) (v state.Value, found bool) {
	for _, one := range b.bound {
		if slices.Contains(names, one.name()) {
			return one.value, true
		}
	}
	return null, false
}

func (b *binding) has(names ...string) bool {
	_, found := b.lookup(names...)
	return found
}

// value is lookup, but a parameter that may have been given is unknown.
func (b *binding) value(names ...string) state.Value {
	v, found := b.lookup(names...)
	if !found && b.unsure != nil {
		return *b.unsure
	}
	return v
}

// isOn reports whether a switch is surely on.
func (b *binding) isOn(name string) bool { return truthOf(b.value(name)) == yes }

// bind matches arguments with parameters: first by name, and then by position.
func (sh *shell) bind(parameters []parameter, args []argument) *binding {
	sh.Budget.Spend(len(parameters) * len(args) / 8)
	b := new(binding)
	loose := sh.bindNames(b, parameters, tablesLast(args))
	places := slices.DeleteFunc(slices.Clone(parameters), func(p parameter) bool {
		return p.position == unplaced || b.has(p.name()) || strings.HasSuffix(p.name(), "Path") && p.position == 0 && b.has("LiteralPath")
	})
	slices.SortStableFunc(places, func(a, b parameter) int { return cmp.Compare(a.position, b.position) })
	places = slices.CompactFunc(places, func(a, b parameter) bool { return a.position == b.position })
	for _, arg := range loose {
		switch {
		case arg.many:
			b.unsure, b.extra, places = &arg.value, append(b.extra, arg.value), nil
		case arg.name == "" && len(places) > 0 && !places[0].rest:
			b.bound, places = append(b.bound, bound{places[0], arg.value, arg.span}), places[1:]
		default:
			b.extra = append(b.extra, arg.value)
		}
	}
	if i := slices.IndexFunc(parameters, func(p parameter) bool { return p.rest && !b.has(p.name()) }); i >= 0 && len(b.extra) > 0 {
		for i := range b.extra {
			b.extra[i].Flags &^= named // only $args remembers which were names
		}
		rest := sh.listOf(b.extra...)
		if len(b.extra) == 1 {
			rest = b.extra[0]
		}
		b.bound, b.extra = append(b.bound, bound{parameters[i], rest, sh.Span}), nil
	}
	return b
}

// tablesLast orders arguments as the binder takes them, so that one written out wins over a splatted one.
func tablesLast(args []argument) []argument {
	isFromTable := func(a argument) bool { return a.fromTable }
	if !slices.ContainsFunc(args, isFromTable) {
		return args
	}
	splatted := slices.DeleteFunc(slices.Clone(args), func(a argument) bool { return !a.fromTable })
	return append(slices.DeleteFunc(slices.Clone(args), isFromTable), splatted...)
}

// bindNames binds the arguments that have a name, and returns the others. Those
// that can take no position keep a name.
func (sh *shell) bindNames(b *binding, parameters []parameter, args []argument) (loose []argument) {
	for i, namesEnded := 0, false; i < len(args); i++ {
		arg := args[i]
		if word, bare := arg.part.(*ast.Literal); bare && arg.name == "" && word.Text == "--" && !namesEnded {
			namesEnded = true
			continue
		}
		if arg.name == "" {
			loose = append(loose, arg)
			continue
		}
		p, ok := resolve(parameters, arg.parameterName())
		if namesEnded {
			if loose = append(loose, argument{value: textOf(arg.name), span: arg.span}); arg.hasValue() {
				loose = append(loose, argument{value: arg.value, span: arg.span})
			}
			continue
		}
		if !ok {
			loose = append(loose, argument{name: arg.name, value: flagged(trace.Text(arg.name), named)})
		}
		switch follows := i+1 < len(args) && args[i+1].name == "" && !args[i+1].many; {
		case arg.hasValue():
		case ok && p.isSwitch:
			arg.value = sh.booleanOf(yes)
		case follows:
			i++
			arg.value, arg.span = args[i].value, args[i].span
		case ok && i+1 < len(args) && isStrayName(parameters, args[i+1]):
			i++
			arg.value, arg.span = textOf(args[i].name), args[i].span
		default:
			continue
		}
		if ok {
			b.bound = append(b.bound, bound{p, arg.value, arg.span})
		} else {
			loose = append(loose, arg)
		}
	}
	return loose
}

// isStrayName reports whether an argument looks like a parameter and is none, so that it may be a value.
func isStrayName(parameters []parameter, arg argument) bool {
	if arg.hasValue() {
		return false
	}
	_, isParameter := resolve(parameters, arg.parameterName())
	return !isParameter
}

// setCommonVariables sets those that -OutVariable and its kin name.
func (sh *shell) setCommonVariables(b *binding, v state.Value) {
	for _, one := range b.bound {
		if name := one.name(); strings.HasSuffix(name, "Variable") && (one.common || name == "Variable") {
			sh.setVariable(strings.TrimPrefix(state.Marked(sh.text(one.value)), "+"), v)
		}
	}
}
