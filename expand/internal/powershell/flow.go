package powershell

import (
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
)

// An enclosure is a construct that a jump may end, or has to pass through.
type enclosure struct {
	outer *enclosure
	kind  enclosureKind
	label string         // of aLoop
	left  []*state.State // in which a call, a script or a trap is left early
	// finally runs as aTry is left.
	finally func(*state.State) *state.State
}

type enclosureKind uint8

const (
	aCall enclosureKind = iota
	aScript
	aLoop
	aStage // the rounds of a cmdlet: a loop to the walk, but not to break
	aTry
	aTrap
)

func (d Dialect) within(e *enclosure) Dialect {
	e.outer, d.around = d.around, e
	return d
}

func (e *enclosure) isEndedBy(keyword string) bool {
	switch keyword {
	case "exit":
		return e.kind == aScript
	case "return":
		return e.kind == aCall || e.kind == aScript || e.kind == aTrap
	}
	return e.kind == aTrap
}

func (sh *shell) jump(c *ast.Jump) {
	label := null
	switch {
	case c.Value == nil:
	case c.Keyword == "return":
		sh.run(sh.here, c.Value)
	default:
		label = sh.valueOf(c.Value)
	}
	// $ErrorActionPreference or a trap may let the script go on after a throw.
	if c.Keyword == "throw" {
		sh.risky = true
		return
	}
	sh.leave(c.Keyword, label)
	sh.ended = true
}

// leave hands the state to the construct that a jump ends. With none, the process ends.
func (sh *shell) leave(keyword string, label state.Value) {
	name, sure := sh.text(label).Known()
	s, levels := sh.reached(), 0
	for e := sh.here.around; e != nil && s != nil; e = e.outer {
		switch sh.Budget.Spend(1); {
		case e.isEndedBy(keyword):
			e.left = append(e.left, s)
			return
		case e.kind == aTry:
			s = e.finally(s)
		case e.kind == aLoop || e.kind == aStage:
			levels++
		}
		if e.kind != aLoop || keyword != "break" && keyword != "continue" || name != "" && !strings.EqualFold(name, e.label) {
			continue
		}
		if keyword == "break" {
			sh.Break(s, levels)
		} else {
			sh.Continue(s, levels)
		}
		if sure {
			return
		}
	}
	sh.Exit(walk.Either(s))
}

func (d Dialect) try(f *walk.Frame, s *state.State, c *ast.Try) *state.State {
	run := func(place Dialect, s *state.State, command ast.Command) *state.State {
		if command == nil {
			return s
		}
		return f.After(f.Speaking(place).Walk(s, command))
	}
	finally := func(s *state.State) *state.State { return run(d, s, c.Finally) }
	var faults []*state.State
	inner := d.within(&enclosure{kind: aTry, finally: finally})
	guarded := inner
	guarded.faults = &faults
	ends := []*state.State{run(guarded, s, c.Body)}
	faulty := state.Join(&f.Budget, faults...)
	for _, handler := range c.Catches {
		if faulty != nil {
			ends = append(ends, run(inner, faulty, handler))
		} else {
			run(inner, s, handler)
		}
	}
	if !c.CatchesAll {
		ends = append(ends, faulty)
	}
	end := finally(state.Join(&f.Budget, ends...))
	if d.faults != nil {
		*d.faults = append(*d.faults, end)
	}
	return end
}

// trap runs statements, of which any may be cut short by an error. The handlers
// then run, and after them the next statement.
func (d Dialect) trap(f *walk.Frame, s *state.State, c *ast.Try) *state.State {
	handle := func(faulty *state.State) (handled *state.State) {
		for _, handler := range c.Catches {
			left := &enclosure{kind: aTrap}
			after := f.After(f.Speaking(d.within(left)).Walk(faulty, handler))
			handled = state.Join(&f.Budget, append(left.left, handled, after)...)
		}
		return handled
	}
	start, wasHandled := s, false
	body, _ := c.Body.(*ast.List)
	for _, command := range body.Commands {
		guarded := d
		guarded.faults = new([]*state.State)
		end := f.After(f.Speaking(guarded).Walk(s, command))
		faulty := state.Join(&f.Budget, *guarded.faults...)
		s, wasHandled = state.Join(&f.Budget, end, faulty, handle(faulty)), wasHandled || faulty != nil
		if d.faults != nil && faulty != nil {
			*d.faults = append(*d.faults, s)
		}
	}
	if !wasHandled {
		handle(start)
	}
	return s
}

// loop runs body for each of some values. Where their number is not known, or
// is too great, one round with any of them stands for all.
func (sh *shell) loop(values []state.Value, body func(*shell, state.Value)) {
	round := func(values ...state.Value) walk.Round {
		return func(f *walk.Frame, s *state.State) walk.Outcome {
			return sh.here.fork(f, s, sh.at, func(inner *shell) {
				if i, ok := inner.Choose(len(values)); ok {
					body(inner, oneOf(values[i]))
				} else {
					body(inner, inner.anyOf(values))
				}
			})
		}
	}
	switch {
	case sh.ended:
	case len(values) == 0:
		sh.when(no, func() { sh.Unroll(sh.State, []walk.Round{round(null)}) })
	case slices.ContainsFunc(values, isOpen) || !sh.CanUnroll(len(values)):
		if len(values) >= state.MaxAlternatives {
			values = []state.Value{sh.anyOf(values)}
		}
		sh.resume(sh.Repeat(sh.State, round(values...)))
	default:
		rounds := make([]walk.Round, len(values))
		for i, v := range values {
			rounds[i] = round(v)
		}
		sh.resume(sh.Unroll(sh.State, rounds))
	}
}

func (sh *shell) anyOf(values []state.Value) state.Value {
	if slices.ContainsFunc(values, func(v state.Value) bool { return v.Flags&state.Integer == 0 }) {
		return sh.unknown("the variable of a long loop", values...)
	}
	return sh.unknownNumber()
}

// withItem runs code with $_ set to a value.
func (sh *shell) withItem(v state.Value, code func()) {
	key := scopedKey(state.Scoped, sh.here.scope, "_")
	outer := sh.State.Get(key)
	sh.Set(key, v)
	code()
	sh.Set(key, outer...)
}

// eachItem runs code for each of some values as a cmdlet does, with $_ set to it.
func (sh *shell) eachItem(values []state.Value, code func(*shell, state.Value)) {
	around := sh.here.around
	sh.here = sh.here.within(&enclosure{kind: aStage})
	sh.loop(values, func(sh *shell, v state.Value) {
		if sh.withItem(v, func() { code(sh, v) }); sh.here.turns != nil {
			*sh.here.turns = append(*sh.here.turns, sh.reached())
		}
	})
	sh.here.around = around
}

func (sh *shell) forEach(c *ast.For) {
	sh.loop(present(sh.eval(c.Words[0].Parts[0])), func(sh *shell, v state.Value) {
		sh.setVariable(c.Name, v)
		sh.run(sh.here, c.Body)
	})
}

func (sh *shell) switchStatement(c *ast.Switch) {
	has := func(option string) bool {
		return slices.ContainsFunc(c.Options, func(written string) bool { return abbreviates(written, option) })
	}
	subject, op := sh.eval(c.Subject), "eq"
	switch {
	case has("regex"):
		op = "match"
	case has("wildcard"):
		op = "like"
	}
	if has("file") {
		subject = sh.listOf(lines(sh.ReadFile(sh.pathOf(subject)))...)
	}
	// A break leaves a round before $_ is put back.
	key := scopedKey(state.Scoped, sh.here.scope, "_")
	outer := sh.State.Get(key)
	sh.loop(elements(subject), func(sh *shell, v state.Value) {
		sh.Set(key, v)
		sh.clauses(c.Clauses, func(pattern state.Value) truth {
			if pattern.Kind == state.Code {
				return truthOf(sh.result(pattern, nil, call{}))
			}
			return sh.compare(state.TextOf(sh.text(v)), op, pattern, has("casesensitive"))
		})
	})
	sh.Set(key, outer...)
}

// clauses runs each clause of a switch that may match, and the default if none may.
func (sh *shell) clauses(clauses []ast.Clause, matches func(pattern state.Value) truth) {
	var matched *state.State
	var fallback ast.Command
	unmatched, start := sh.State, sh.State
	for _, clause := range clauses {
		if word, ok := clause.Pattern.(*ast.Literal); ok && strings.EqualFold(word.Text, "default") {
			fallback = clause.Body
			continue
		}
		if sh.goOn(matched, unmatched); sh.ended && !sh.OnDisk() {
			sh.goOn(start)
		}
		match := matches(sh.eval(clause.Pattern))
		if match == no && sh.OnDisk() {
			continue
		}
		if sh.run(sh.here, clause.Body); match == yes {
			matched, unmatched = nil, nil
		}
		matched = state.Join(&sh.Budget, matched, sh.reached())
	}
	sh.goOn(sh.Taken(unmatched, start))
	if sh.run(sh.here, fallback); fallback == nil {
		sh.goOn(unmatched)
	}
	sh.goOn(matched, sh.reached())
}
