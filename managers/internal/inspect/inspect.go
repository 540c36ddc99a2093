// Package inspect finds what undoes or hides a manager's settings: a setting in a
// place that is not read, one that overrides it, or a lockfile that is not as it should be.
package inspect

import (
	"errors"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/native"
)

// An inspection looks at the files of one tool.
type inspection struct {
	*core.Call
	use native.Use
	// overridesBy returns what a key of a manager's settings would override, were it a variable.
	overridesBy func(key string, value trace.Word) []intent.Override
	flaws       []native.Flaw
}

// Flaws looks at a tool's files in a project, or at the user's own.
func Flaws(c *core.Call, use native.Use, overridesBy func(key string, value trace.Word) []intent.Override) []native.Flaw {
	in := &inspection{Call: c, use: use, overridesBy: overridesBy}
	switch {
	case use.Tool == intent.Composer:
		in.composer()
	case use.Dir == "" && (use.Tool == intent.NPM || use.Tool == intent.PNPM):
		in.userNPMRC()
	case use.Dir == "":
	case use.Tool == intent.NPM:
		in.npm()
		in.runtime()
	case use.Tool == intent.PNPM:
		in.pnpm()
		in.runtime()
	case use.Tool == intent.Yarn:
		in.unreadNPMRC(in.open(".npmrc", edit.ParseNPMRC), "Yarn does not read it there", "")
		in.runtime()
	case use.Tool == intent.Bun:
		in.unreadNPMRC(in.open(".npmrc", edit.ParseNPMRC), "Bun does not read it there", "")
	default:
		in.python()
	}
	return in.flaws
}

// A document is a file of settings. Its root is empty if the file is missing or cannot be read.
type document struct {
	*edit.Node
	path, text string
}

func (d document) at(node *edit.Node) native.Place {
	return native.Place{File: d.path, Line: node.Line}
}

func parseJSON(text string) (*edit.Document, error) {
	doc, err := edit.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	return doc.Document, nil
}

// read returns a file of the tool's directory. One that cannot be read is left to the plan.
func (in *inspection) read(name string) document {
	file := in.Manifest(in.Host.Join(in.use.Dir, name))
	return document{&edit.Node{}, file.Path, file.Text}
}

func (in *inspection) open(name string, parse func(string) (*edit.Document, error)) document {
	d := in.read(name)
	parsed, err := parse(d.text)
	if err == nil {
		d.Node = parsed.Get()
	} else if syntax, ok := errors.AsType[*edit.SyntaxError](err); ok {
		in.add(native.Unreadable, native.Place{File: d.path, Line: syntax.Line}, "it is not valid "+syntax.Format, "")
	}
	return d
}

func (in *inspection) add(kind native.FlawKind, at native.Place, message, fix string) *native.Flaw {
	in.flaws = append(in.flaws, native.Flaw{Kind: kind, Place: at, Message: message, Fix: fix})
	return &in.flaws[len(in.flaws)-1]
}

// walk visits each value below a node with the keys that lead to it.
func walk(node *edit.Node, path edit.Path, visit func(edit.Path, *edit.Node)) {
	for _, child := range node.Children {
		visit(path.With(child.Name), child)
		walk(child, path.With(child.Name), visit)
	}
}

// folded is a key without its spelling: letter case, hyphens and underscores.
func folded(key string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(key))
}
