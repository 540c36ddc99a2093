package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/internal/safetext"
)

// maxFaults keeps the work on a hostile file, and the report on it, in bounds.
const maxFaults = 100

// A document collects the faults of one JSON text, so that all are reported at once.
type document struct {
	text   string
	faults []Fault
	// anyKeys is set when an unknown key is no fault.
	anyKeys bool
	// breaks is the number of line ends before the offset counted.
	counted, breaks int
}

// A value is a place in a document. Each reader reports a value of the wrong
// type, and returns the zero value for that or for an absent one.
type value struct {
	doc  *document
	path string
	json gjson.Result
}

// root returns the document's value, which is absent if the text is not JSON.
func (d *document) root() value {
	if err := json.Unmarshal([]byte(d.text), new(json.RawMessage)); err != nil {
		d.faults = append(d.faults, d.syntaxFault(err))
		return value{doc: d}
	}
	return value{doc: d, json: gjson.Parse(d.text)}
}

func (d *document) syntaxFault(err error) Fault {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.TrimSpace(d.text) == "" {
		return Fault{Text: `the file is empty, and needs at least {"version": 1}`}
	}
	at := max(int(syntax.Offset)-1, 0)
	before, cause := strings.TrimSpace(d.text[:at]), syntax.Error()
	switch {
	case d.text[at] == '/' || d.text[at] == '#':
		cause = "comments are not allowed"
	case strings.HasSuffix(before, ",") && (d.text[at] == '}' || d.text[at] == ']'):
		at, cause = len(strings.TrimRight(d.text[:at], " \t\r\n")), "a comma is not allowed after the last item"
	}
	return Fault{Line: d.line(at), Text: fmt.Sprintf("line %d is not valid JSON: %s", d.line(at), cause)}
}

// line goes on from the last place that it was asked about, so that a list of any length is counted through once.
func (d *document) line(offset int) int {
	if offset < d.counted {
		d.counted, d.breaks = 0, 0
	}
	d.counted, d.breaks = offset, d.breaks+strings.Count(d.text[d.counted:offset], "\n")
	return 1 + d.breaks
}

func (v value) line() int { return v.doc.line(v.json.Index) }

func (v value) present() bool { return v.json.Exists() }

func (v value) fault(text string) {
	if len(v.doc.faults) < maxFaults {
		v.doc.faults = append(v.doc.faults, Fault{Path: v.path, Line: v.line(), Text: text})
	}
}

// is reports whether the value is present and of the type that ok stands for.
func (v value) is(ok bool, kind string) bool {
	if v.present() && !ok {
		v.fault("must be " + kind)
	}
	return ok
}

// An object is a value whose keys have been checked.
type object struct {
	value
	fields map[string]value
}

func (v value) object(keys ...string) object {
	o := object{v, map[string]value{}}
	if !v.is(v.json.IsObject(), "an object") {
		o.json = gjson.Result{}
		return o
	}
	for key, content := range v.json.ForEach {
		field := o.child(key.Str, content)
		if _, repeated := o.fields[key.Str]; repeated {
			field.fault("is given twice")
		} else if !v.doc.anyKeys && !slices.Contains(keys, key.Str) {
			field.fault("is not a known key; the keys here are " + strings.Join(keys, ", "))
		}
		o.fields[key.Str] = field
	}
	return o
}

func (o object) child(key string, content gjson.Result) value {
	return value{o.doc, strings.TrimPrefix(o.path+"."+safetext.Cut(key, 60), "."), content}
}

func (o object) optional(key string) value {
	if field, ok := o.fields[key]; ok {
		return field
	}
	return o.child(key, gjson.Result{Index: o.json.Index})
}

func (o object) required(key string) value {
	field := o.optional(key)
	if o.present() && !field.present() {
		field.fault("is required")
	}
	return field
}

func (v value) list() []value {
	var items []value
	if v.is(v.json.IsArray(), "a list") {
		for _, item := range v.json.ForEach {
			items = append(items, value{v.doc, fmt.Sprintf("%s[%d]", v.path, len(items)), item})
		}
	}
	return items
}

// texts returns the items of a list of distinct strings.
func (v value) texts() []value {
	seen := map[string]bool{}
	return slices.DeleteFunc(v.list(), func(item value) bool {
		text, ok := item.text()
		if ok && seen[text] {
			item.reject("is listed twice")
			return true
		}
		seen[text] = ok
		return !ok
	})
}

func (v value) text() (text string, ok bool) {
	return v.json.Str, v.is(v.json.Type == gjson.String, "a string")
}

// reject reports a string's own fault, after quoting it.
func (v value) reject(why string) {
	v.fault(safetext.Quote(safetext.Cut(safetext.Redact(v.json.Str), 80)) + " " + why)
}

func (v value) oneOf(choices ...string) string {
	text, ok := v.text()
	if ok && !slices.Contains(choices, text) {
		v.reject("is not one of " + strings.Join(choices, ", "))
		return ""
	}
	return text
}

func (v value) boolean() bool { return v.is(v.json.IsBool(), "true or false") && v.json.Bool() }

func (v value) count() int64 {
	whole := v.json.Type == gjson.Number && v.json.Num >= 0 && v.json.Num == float64(v.json.Int())
	if !v.is(whole, "a whole number that is not negative") {
		return 0
	}
	return v.json.Int()
}
