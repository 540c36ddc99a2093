package bash

import (
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// call runs a simple command.
func call(f *walk.Frame, s *state.State, c *ast.Call) walk.Outcome {
	return fork(f, s, c.Span, func(sh *shell) walk.Outcome {
		c := sh.withKeywords(c)
		args := sh.arguments(c.Args)
		if len(args) == 1 && args[0].Is("exec") {
			return sh.reopen(c.Redirects, args)
		}
		refused := sh.redirect(c.Redirects, sh.Redirect)
		var outcome walk.Outcome
		if len(args) == 0 {
			outcome = sh.assignOnly(c.Assigns)
		} else {
			before := sh.Failed()
			// Where exit or break cannot open a file, for whatever cause, the shell goes on.
			if outcome = sh.withAssignments(c.Assigns, args); outcome == (walk.Outcome{}) && slices.ContainsFunc(sh.redirects, isFile) {
				refused = before
			}
		}
		return sh.afterCall(args, sh.Join(outcome, refused))
	})
}

// withKeywords returns a command as set -k has it read: assignments count
// wherever they stand.
func (sh *shell) withKeywords(c *ast.Call) *ast.Call {
	if sh.posix() || !sh.option("keyword") {
		return c
	}
	moved := &ast.Call{Span: c.Span, Assigns: slices.Clone(c.Assigns), Redirects: c.Redirects}
	for _, word := range c.Args {
		name, rest, found := strings.Cut(leadingText(word.Parts), "=")
		name, appends := strings.CutSuffix(name, "+")
		if !found || name == "" || nameLength(name) < len(name) {
			moved.Args = append(moved.Args, word)
			continue
		}
		value := &ast.Word{Span: word.Span, Parts: append([]ast.Part{&ast.Literal{Span: word.Span, Text: rest}}, word.Parts[1:]...)}
		moved.Assigns = append(moved.Assigns, &ast.Assign{Span: word.Span, Name: name, Append: appends, Value: value})
	}
	return moved
}

// afterCall does what the shell does after any simple command.
func (sh *shell) afterCall(args []trace.Word, outcome walk.Outcome) walk.Outcome {
	// $_ changes with every command, which is dear, so it is kept only where it is used.
	if len(args) > 0 && sh.Source.UsesLastWord() {
		outcome = outcome.Map(func(s *state.State) *state.State { return s.Set(lastWordKey, state.TextOf(args[len(args)-1])) })
	}
	// The line itself may well run where set -e has no effect.
	if outcome.Fail != nil && outcome.Fail != outcome.OK && sh.OnDisk() && !sh.Tested && sh.option("errexit") && !sh.option(lineOption) {
		sh.Exit(walk.Outcome{Fail: outcome.Fail})
		outcome.Fail = nil
	}
	return outcome
}

// arguments expands the words of a command. Those of a declaration that look
// like assignments are expanded as assignments are.
func (sh *shell) arguments(words []*ast.Word) (args []trace.Word) {
	declares := len(words) > 0 && isDeclaration(literalOf(words[0]))
	for _, word := range words {
		switch assign := assignOf(word); {
		case assign != nil:
			args = append(args, sh.arrayArgument(assign))
		case declares && looksAssigned(word):
			for _, parts := range sh.braces(word.Parts) {
				args = append(args, sh.text(&ast.Word{Span: word.Span, Parts: parts}))
			}
		default:
			args = sh.appendFields(args, word)
		}
	}
	return args
}

func assignOf(word *ast.Word) *ast.Assign {
	if len(word.Parts) != 1 {
		return nil
	}
	assign, _ := word.Parts[0].(*ast.Assign)
	return assign
}

// literalOf returns the text of a word that has no quote or expansion, or "".
func literalOf(word *ast.Word) string {
	if len(word.Parts) != 1 {
		return ""
	}
	return leadingText(word.Parts)
}

func leadingText(parts []ast.Part) string {
	if len(parts) > 0 {
		if literal, ok := parts[0].(*ast.Literal); ok {
			return literal.Text
		}
	}
	return ""
}

// looksAssigned reports whether a word starts with name=, name+= or name[.
func looksAssigned(word *ast.Word) bool {
	text := leadingText(word.Parts)
	rest := text[nameLength(text):]
	return len(rest) < len(text) && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "+=") || strings.HasPrefix(rest, "["))
}

func (sh *shell) assignOnly(assigns []*ast.Assign) walk.Outcome {
	for _, assign := range assigns {
		sh.assignment(assign)
	}
	sh.RecordRedirects(sh.redirects)
	if sh.substituted {
		return sh.Either()
	}
	return sh.Succeed()
}

// withAssignments runs a command with variables that are set for it alone.
func (sh *shell) withAssignments(assigns []*ast.Assign, args []trace.Word) walk.Outcome {
	type hidden struct {
		key  state.Key
		slot state.Slot
	}
	name, _ := args[0].Known()
	// They outlast a special builtin in POSIX sh, where dash does not export them.
	lasting := len(assigns) > 0 && isSpecial(name) && (sh.posix() || sh.option("posix"))
	saved := make([]hidden, len(assigns))
	for i, assign := range assigns {
		variable := sh.dereference(target{name: assign.Name}).name
		key := walk.VariableKey(variable)
		saved[len(assigns)-1-i] = hidden{key, sh.State.Get(key)}
		if sh.assignment(assign); !lasting || !sh.posix() || name == "exec" {
			sh.addFlags(variable, state.Exported)
		}
	}
	outcome := sh.run(args)
	if len(saved) == 0 || lasting {
		return outcome
	}
	return outcome.Map(func(s *state.State) *state.State {
		for _, variable := range saved {
			if isDeclaration(name) { // it may declare the same name
				variable.slot = variable.slot.Union(s.Get(variable.key))
			}
			s = s.Set(variable.key, variable.slot...)
		}
		return s
	})
}

// run finds what a command's name stands for: a function, a builtin or a program.
func (sh *shell) run(args []trace.Word) walk.Outcome {
	name, known := args[0].Known()
	if !known {
		return sh.Run(args, sh.redirects)
	}
	switch function := sh.Get(state.Key{Space: state.Function, Name: name}); function.Kind {
	case state.Code:
		sh.RecordRedirects(sh.redirects)
		return sh.callFunction(function.Block, args[1:])
	case state.Text:
		return sh.runAs(function.Text, args)
	default:
		return sh.runCommand(args)
	}
}

// runCommand is run, but passes over functions.
func (sh *shell) runCommand(args []trace.Word) walk.Outcome {
	name, _ := args[0].Known()
	if builtin := sh.builtin(name); builtin != nil && !sh.option(disabled(name)) {
		sh.Record(args, sh.redirects)
		return builtin(sh, args[1:])
	}
	return sh.runProgram(args)
}

func (sh *shell) runProgram(args []trace.Word) walk.Outcome {
	name, _ := args[0].Known()
	if hashed := sh.Get(state.Key{Space: state.Hashed, Name: name}); hashed.Kind == state.Text {
		return sh.runAs(hashed.Text, args)
	}
	// In zsh, =npm is the path of npm.
	if len(name) > 1 && name[0] == '=' && !sh.posix() {
		return sh.runAs(args[0].Skip(1), args)
	}
	return sh.Run(args, sh.redirects)
}

// runAs runs a command with another program.
func (sh *shell) runAs(program trace.Word, args []trace.Word) walk.Outcome {
	return sh.Run(append([]trace.Word{program.At(args[0].Span)}, args[1:]...), sh.redirects)
}

func (sh *shell) define(c *ast.Function) walk.Outcome {
	key := state.Key{Space: state.Function, Name: c.Name}
	block := &state.Block{Body: c.Body, Source: sh.Source}
	sh.Update(key, func(old state.Value) state.Value {
		return state.Value{Kind: state.Code, Flags: old.Flags & state.Exported, Block: block}
	})
	if strings.HasPrefix(c.Name, "command_not_found_handle") {
		// The shell calls it for any command that turns out to be missing.
		sh.callFunction(block, []trace.Word{anyWords(sh.Hole("a command that is not found", trace.Computed))})
	}
	return sh.Succeed()
}

func (sh *shell) callFunction(block *state.Block, args []trace.Word) walk.Outcome {
	body, _ := block.Body.(ast.Command)
	entry := sh.State
	outcome := sh.CallFunction(block, args, func(f *walk.Frame, s *state.State, args []trace.Word) walk.Outcome {
		f.Budget.Spend(len(args))
		return f.Walk(s.Set(argumentsKey, state.ListOf(args)), body)
	})
	return outcome.Map(func(s *state.State) *state.State {
		return restoreOptions(entry, s).Set(argumentsKey, entry.Get(argumentsKey)...)
	})
}
