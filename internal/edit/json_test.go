package edit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var list = Path{"x", "list"}

// Each document is given as it is before and after appending 1 to x.list.
var appended = []struct{ name, before, after string }{
	{"empty", "{}\n", "{\n  \"x\": {\n    \"list\": [\n      1\n    ]\n  }\n}\n"},
	{"minified", `{"a":true}`, `{"a":true,"x":{"list":[1]}}`},
	{"tabs", "{\n\t\"x\": {\n\t\t\"b\": 2\n\t}\n}", "{\n\t\"x\": {\n\t\t\"b\": 2,\n\t\t\"list\": [\n\t\t\t1\n\t\t]\n\t}\n}"},
	{"CRLF", "{\r\n \"x\": {\r\n  \"b\": 2\r\n }\r\n}\r\n", "{\r\n \"x\": {\r\n  \"b\": 2,\r\n  \"list\": [\r\n   1\r\n  ]\r\n }\r\n}\r\n"},
	{"comment after the last", "{\"x\": {\"list\": [\n  0 // zero\n]}} // end", "{\"x\": {\"list\": [\n  0, // zero\n  1\n]}} // end"},
	{"trailing comma", "{\"x\": {\"list\": [\n  0,\n]}}", "{\"x\": {\"list\": [\n  0,\n  1,\n]}}"},
	{"only a comment", "{\n  \"x\": {\"list\": [\n    // none\n  ]}\n}", "{\n  \"x\": {\"list\": [\n    // none\n    1\n  ]}\n}"},
	{"one line among many", "{\n  \"x\": { \"list\": [ 0 ] }\n}", "{\n  \"x\": { \"list\": [ 0, 1 ] }\n}"},
	{"the last duplicate counts", `{"x":1,"x":{"list":[0]}}`, `{"x":1,"x":{"list":[0,1]}}`},
}

func parse(t *testing.T, text string) *JSON {
	t.Helper()
	doc, err := ParseJSON(text)
	must(t, err)
	return doc
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func removeLast(t *testing.T, doc *JSON) {
	t.Helper()
	var values []any
	must(t, doc.Decode(list, &values))
	must(t, doc.Remove(list.At(len(values)-1)))
}

func TestRemoveUndoesAppend(t *testing.T) {
	for _, tc := range appended {
		t.Run(tc.name, func(t *testing.T) {
			doc := parse(t, tc.before)
			must(t, doc.Append(list, 1))
			if diff := cmp.Diff(tc.after, doc.String()); diff != "" {
				t.Fatalf("after Append (-want +got):\n%s", diff)
			}
			removeLast(t, doc)
			if diff := cmp.Diff(tc.before, doc.String()); diff != "" {
				t.Errorf("after Remove (-want +got):\n%s", diff)
			}
		})
	}
}

func TestRemove(t *testing.T) {
	for _, tc := range []struct{ before, after string }{
		{`{"a": 1, "b": 2}`, `{"b": 2}`},
		{"{\n  \"a\": 1,\n  \"b\": 2\n}", "{\n  \"b\": 2\n}"},
		{"{\n  \"b\": 2, // two\n  \"a\": 1}", "{\n  \"b\": 2 // two\n  }"},
		{"{\n  \"a\": 1, // one\n  \"b\": 2\n}", "{\n  // one\n  \"b\": 2\n}"},
		{`{"b": 2}`, `{"b": 2}`},
	} {
		doc := parse(t, tc.before)
		must(t, doc.Remove(Path{"a"}))
		if got := doc.String(); got != tc.after {
			t.Errorf("Remove(a) of %q = %q, want %q", tc.before, got, tc.after)
		}
	}
}

func TestSet(t *testing.T) {
	const text = "{\n  \"a\": { \"n\": 1.0 /* one */ },\n  \"b\": 2\n}"
	doc := parse(t, text)
	must(t, doc.Set(Path{"a"}, map[string]int{"n": 1}))
	must(t, doc.Set(Path{"b"}, []string{"<&>"}))
	if want := strings.Replace(text, "2", "[\n    \"<&>\"\n  ]", 1); doc.String() != want {
		t.Errorf("got %q, want %q", doc, want)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"key\": hunter2\n}": "not valid JSON at line 2",
		`[]`:                       "the top level is not an object",
		`{"x": []}`:                "x is not an object",
		`{"x": {"list": null}}`:    "x.list is not an array",
	} {
		doc, err := ParseJSON(text)
		if err == nil {
			err = doc.Append(list, 1)
		}
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzJSON holds that an edit adds its value, keeps every other character, and can be taken back.
func FuzzJSON(f *testing.F) {
	for _, tc := range appended {
		f.Add(tc.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := ParseJSON(text)
		var before, after []any
		if err != nil || doc.Decode(list, &before) != nil {
			return
		}
		if err := doc.Append(list, "new"); err != nil {
			if !strings.Contains(err.Error(), " is not an ") {
				t.Fatal(err)
			}
			return
		}
		must(t, doc.Decode(list, &after))
		if diff := cmp.Diff(append(before, "new"), after); diff != "" {
			t.Fatalf("values (-want +got):\n%s", diff)
		}
		rest := doc.String()
		for _, c := range []byte(strings.Join(strings.Fields(text), "")) {
			at := strings.IndexByte(rest, c)
			if at < 0 {
				t.Fatalf("%q lost a %q: %q", text, c, doc)
			}
			rest = rest[at+1:]
		}
		removeLast(t, doc)
	})
}
