package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/goccy/go-yaml"

	"curfew/expand/trace"
	"curfew/internal/bounded"
)

// A Tree is a part of a JSON, TOML or YAML file. Settings take several shapes and
// people mistype them, so a Tree answers every question, and what is missing or
// has another shape is empty. The zero Tree is missing.
type Tree struct {
	File File
	Key  string // the path to it, such as "install.registry"
	node any
}

// JSON parses a file. One that is not valid is recorded.
func (c *Call) JSON(file File) Tree {
	return c.parse(file, "JSON", func(node *any) error { return json.Unmarshal([]byte(file.Text), node) })
}

// JSONC parses JSON that may have comments and trailing commas.
func (c *Call) JSONC(file File) Tree {
	return c.parse(file, "JSON", func(node *any) error {
		root, err := bounded.JSONC(file.Text)
		if err != nil {
			return err
		}
		root.Standardize()
		return json.Unmarshal(root.Pack(), node)
	})
}

// TOML parses a file. One that is not valid is recorded.
func (c *Call) TOML(file File) Tree {
	return c.parse(file, "TOML", func(node *any) error { return bounded.TOML(file.Text, node) })
}

// YAML parses a file. One that is not valid is recorded.
func (c *Call) YAML(file File) Tree {
	return c.parse(file, "YAML", func(node *any) error { return bounded.YAML(file.Text, node) })
}

func (c *Call) parse(file File, format string, decode func(*any) error) Tree {
	tree := Tree{File: file}
	if strings.TrimSpace(file.Text) == "" {
		return tree
	}
	switch err := decode(&tree.node); {
	case err == nil:
		return tree
	case errors.Is(err, bounded.ErrTooComplex):
		c.Unreadable(file.Path, err.Error())
	default:
		c.Unreadable(file.Path, placeOf(err, file.Text)+" is not valid "+format)
	}
	return Tree{File: file}
}

// placeOf names the faulty line. A parser's own message may quote a credential.
func placeOf(err error, text string) string {
	line := 0
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = 1 + strings.Count(text[:min(int(e.Offset), len(text))], "\n")
	} else if e, ok := errors.AsType[toml.ParseError](err); ok {
		line = e.Position.Line
	} else if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
		line = e.GetToken().Position.Line
	}
	if line == 0 {
		return "it"
	}
	return fmt.Sprint("line ", line)
}

// Exists reports whether the file has this part, and it is not null.
func (t Tree) Exists() bool { return t.node != nil }

// Get returns the part under a path of keys.
func (t Tree) Get(keys ...string) Tree {
	for _, key := range keys {
		table, _ := t.node.(map[string]any)
		t.node, t.Key = table[key], strings.TrimPrefix(t.Key+"."+key, ".")
	}
	return t
}

// Keys returns the keys of a table, sorted.
func (t Tree) Keys() []string {
	table, _ := t.node.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

// Items returns the items of a list.
func (t Tree) Items() []Tree {
	var items []Tree
	switch list := t.node.(type) {
	case []any:
		for _, node := range list {
			items = append(items, Tree{t.File, t.Key, node})
		}
	case []map[string]any: // TOML's [[table]]
		for _, node := range list {
			items = append(items, Tree{t.File, t.Key, node})
		}
	}
	return items
}

// Scalar returns a string, number, boolean or date as text.
func (t Tree) Scalar() (text string, ok bool) {
	switch node := t.node.(type) {
	case string, bool, int, int64, uint64, float64:
		return fmt.Sprint(node), true
	case time.Time:
		return node.Format(time.RFC3339Nano), true
	default:
		return "", false
	}
}

// Text returns what [Tree.Scalar] gives, or "".
func (t Tree) Text() string {
	text, _ := t.Scalar()
	return text
}

// Texts returns the scalars of a list. A lone scalar is a list of one.
func (t Tree) Texts() []string {
	var texts []string
	for _, item := range append(t.Items(), t) {
		if text, ok := item.Scalar(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Values returns the part as a setting: nothing if it is missing, and an unknown
// value if it is no scalar.
func (t Tree) Values() Values {
	if !t.Exists() {
		return nil
	}
	text, ok := t.Scalar()
	if !ok {
		return Values{t.File.Value(t.Key, trace.Unknown(trace.Hole{Cause: "a value of an unexpected shape"}))}
	}
	return Values{t.File.Value(t.Key, trace.Text(text))}
}
