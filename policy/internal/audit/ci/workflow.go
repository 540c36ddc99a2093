package ci

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"curfew/expand/trace"
	"curfew/internal/bounded"
)

// The services differ in how they nest jobs and steps, but all keep scripts and
// variables under a few keys. So one walk reads them all.
const (
	scriptKeys   = "before_install install before_script script after_script run command commands bash pwsh powershell"
	variableKeys = "env variables environment"
)

// A workflow is a CI file that is being read.
type workflow struct {
	*File
	anchors map[string]ast.Node
	jobs    int
	// budget counts the nodes left to visit, since an alias may lead back to itself.
	budget int
}

// A scope is what a part of a workflow has from the parts around it.
type scope struct {
	variables  []variable
	shell, dir string
	job        int
}

type entry struct {
	key   string
	line  int
	value ast.Node
}

func (f *File) readWorkflow(text string) {
	const maxNodes = 1_000_000
	parsed, err := bounded.ParseYAML(text)
	if errors.Is(err, bounded.ErrTooComplex) {
		f.Problem = err.Error()
		return
	} else if err != nil {
		f.Problem = "it is not valid YAML"
		if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
			f.ProblemLine = fault.GetToken().Position.Line
		}
		return
	}
	w := &workflow{File: f, anchors: map[string]ast.Node{}, budget: maxNodes}
	for _, document := range parsed.Docs {
		if document.Body == nil {
			continue
		}
		for _, node := range ast.Filter(ast.AnchorType, document.Body) {
			if anchor, ok := node.(*ast.AnchorNode); ok {
				w.anchors[anchor.Name.String()] = anchor.Value
			}
		}
		w.walk(document.Body, scope{})
	}
	if w.budget < 0 {
		f.Steps, f.Problem = nil, bounded.ErrTooComplex.Error()
	}
}

// resolve returns the value behind an anchor, an alias or a tag.
func (w *workflow) resolve(node ast.Node) ast.Node {
	for w.budget--; w.budget >= 0; w.budget-- {
		switch wrapper := node.(type) {
		case *ast.AnchorNode:
			node = wrapper.Value
		case *ast.TagNode:
			node = wrapper.Value
		case *ast.AliasNode:
			node = w.anchors[wrapper.Value.String()]
		default:
			return node
		}
	}
	return nil
}

func (w *workflow) entries(node ast.Node) (entries []entry) {
	if mapping, ok := w.resolve(node).(*ast.MappingNode); ok {
		for _, pair := range mapping.Values {
			key := pair.Key.GetToken()
			entries = append(entries, entry{key.Value, key.Position.Line, pair.Value})
		}
	}
	return entries
}

func (w *workflow) items(node ast.Node) []ast.Node {
	if list, ok := w.resolve(node).(*ast.SequenceNode); ok {
		return list.Values
	}
	return nil
}

func (w *workflow) get(node ast.Node, keys ...string) ast.Node {
	for _, key := range keys {
		entries := w.entries(node)
		i := slices.IndexFunc(entries, func(e entry) bool { return e.key == key })
		if i < 0 {
			return nil
		}
		node = entries[i].value
	}
	return node
}

// text returns a scalar, with each placeholder of the service as a variable that nothing sets.
func (w *workflow) text(node ast.Node) string {
	var text string
	switch scalar := w.resolve(node).(type) {
	case *ast.LiteralNode:
		text = scalar.Value.Value
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		text = scalar.GetToken().Value
	}
	for _, marks := range [...][2]string{{"${{", "}}"}, {"<< parameters.", ">>"}, {"<<parameters.", ">>"}, {"<< pipeline.", ">>"}} {
		parts := strings.Split(text, marks[0])
		for i, part := range parts[1:] {
			inner, rest, _ := strings.Cut(part, marks[1])
			name, isVariable := strings.CutPrefix(strings.TrimSpace(inner), "env.")
			if !isVariable || !isName(name) {
				name = placeholder
			}
			parts[i+1] = "${" + name + "}" + rest
		}
		text = strings.Join(parts, "")
	}
	return text
}

const placeholder = "CI_EXPRESSION"

func isName(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" && text[0] > '9'
}

func (w *workflow) walk(node ast.Node, outer scope) {
	for _, item := range w.items(node) {
		w.walk(item, outer)
	}
	entries := w.entries(node)
	if len(entries) == 0 {
		return
	}
	in := w.enter(node, entries, outer)
	for _, e := range entries {
		if isAmong(scriptKeys, e.key) {
			w.addScript(e, in)
		}
		if !isAmong(variableKeys+" with", e.key) || e.key == "with" && w.get(e.value, "command") != nil {
			w.walk(e.value, in)
		}
	}
}

func isAmong(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// enter returns the scope inside a mapping.
func (w *workflow) enter(node ast.Node, entries []entry, in scope) scope {
	for _, holder := range [...]ast.Node{w.get(node, "defaults", "run"), node} {
		in.shell = cmp.Or(w.text(w.get(holder, "shell")), in.shell)
		for _, key := range [...]string{"working-directory", "workingDirectory"} {
			in.dir = cmp.Or(w.text(w.get(holder, key)), in.dir)
		}
	}
	if strings.HasPrefix(w.text(w.get(node, "runs-on")), "windows") {
		in.shell = cmp.Or(in.shell, "pwsh")
	}
	if w.get(node, "steps") != nil || in.job == 0 && w.get(node, "script") != nil {
		w.jobs++
		in.job = w.jobs
	}
	for _, e := range entries {
		if isAmong(variableKeys, e.key) {
			set := w.variablesIn(e.value)
			for _, v := range set {
				w.Steps = append(w.Steps, newStep(trace.Bash, []variable{v}))
				w.Steps[len(w.Steps)-1].Job = in.job
			}
			in.variables = slices.Concat(in.variables[max(len(in.variables)-maxVariables, 0):], set)
		}
	}
	return in
}

// variablesIn reads NAME: value, NAME: {value: …}, and lists of NAME=value or {name, value}.
func (w *workflow) variablesIn(node ast.Node) (variables []variable) {
	add := func(name, value string, line int) {
		// The services expand variables in a value, and run no command in it.
		word := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$(", "${"+placeholder+"}(").Replace(value) + `"`
		if isName(name) {
			variables = append(variables, variable{line, "export " + name + "=" + word, name, value})
		}
	}
	for _, e := range w.entries(node) {
		if value := cmp.Or(w.text(e.value), w.text(w.get(e.value, "value"))); value != "" {
			add(e.key, value, e.line)
		} else {
			variables = append(variables, w.variablesIn(e.value)...)
		}
	}
	for _, item := range w.items(node) {
		line := item.GetToken().Position.Line
		if name := w.text(w.get(item, "name")); name != "" {
			add(name, w.text(w.get(item, "value")), line)
		} else if text := w.text(item); strings.Contains(text, "=") {
			variables = append(variables, variable{line: line, export: "export " + text})
		}
	}
	return variables
}

func (w *workflow) addScript(e entry, in scope) {
	if isAmong("bash pwsh powershell", e.key) {
		in.shell = e.key
	}
	shell, isShell := shellNamed(in.shell)
	step := newStep(shell, in.variables)
	step.Dir, step.Job = in.dir, in.job
	before := len(step.pieces)
	var gather func(node ast.Node)
	gather = func(node ast.Node) {
		node = w.resolve(node)
		if text := w.text(node); text != "" {
			step.add(text, node.GetToken().Position.Line)
			w.budget -= len(step.Script) / 1000
		}
		for _, item := range w.items(node) {
			gather(item)
		}
	}
	if gather(e.value); isShell && len(step.pieces) > before && w.budget >= 0 {
		w.Steps = append(w.Steps, step)
	}
}
