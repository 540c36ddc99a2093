package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// A JSON is a document whose top level is an object. It may have comments and
// trailing commas. What is added to it is laid out like what stands beside it.
type JSON struct{ *Document }

// ParseJSON reads a document. Blank text counts as an empty object.
func ParseJSON(text string) (*JSON, error) {
	doc, err := ParseJSON5(text)
	if err != nil {
		return nil, err
	}
	// The parser wants a line end after a last comment.
	if _, err := hujson.Parse([]byte(doc.text + "\n")); err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // 0 is no line
		return nil, invalid("JSON", line)
	}
	return &JSON{doc}, nil
}

// ParseJSON5 is [ParseJSON] for a document that may also have bare keys and single quotes.
func ParseJSON5(text string) (*Document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}" + LineEnd(text)
	}
	doc := &Document{format: jsonFormat{}, restore: func(text string) string { return text }}
	if err := doc.load(text); err != nil {
		return nil, err
	}
	if doc.root.Kind != Table {
		return nil, errors.New("the top level is not an object")
	}
	return doc, nil
}

func (d *JSON) String() string { return d.text }

// Empty reports whether the document has neither a member nor a comment.
func (d *JSON) Empty() bool { return strings.Trim(d.text, "{}"+blanks) == "" }

// Decode stores the value at path as [json.Unmarshal] does. Without one it does nothing.
func (d *JSON) Decode(path Path, target any) error {
	value := d.Get(path...)
	if !value.Exists() {
		return nil
	}
	plain, err := hujson.Standardize([]byte(d.text[value.from:value.to]))
	if err == nil {
		err = json.Unmarshal(plain, target)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s holds an unexpected %s", strings.Trim(path.With(wrong.Field).String(), "."), wrong.Value)
	}
	return err
}

// Set is [Document.Set], but leaves an equal value as it is.
func (d *JSON) Set(path Path, value any) error {
	var has, wanted any
	data, err := json.Marshal(value)
	if d.Has(path) && errors.Join(err, json.Unmarshal(data, &wanted), d.Decode(path, &has)) == nil && reflect.DeepEqual(has, wanted) {
		return nil
	}
	return d.Document.Set(path, value)
}

// jsonFormat has nothing outside brackets, so it needs none of a format's edits.
type jsonFormat struct{ format }

func (jsonFormat) brackets() *syntax { return &syntax{name: "JSON", comment: "//", separator: ':'} }

func (f jsonFormat) parse(text string) (*Node, error) {
	s := scanner{syntax: f.brackets(), text: text}
	s.skipGap()
	root := s.value()
	if s.skipGap(); !s.done() {
		s.fail()
	}
	return annotate(root, text, false), s.err
}
