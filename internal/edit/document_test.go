package edit

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

type parser = func(string) (*Document, error)

// markers spells out the markers that the cases abbreviate.
func markers(text string) string {
	return strings.NewReplacer("# >>>", "# >>>", "# <<<", "# <<<", ">>>", blockStart, "<<<", blockEnd, "#M", lineMark).Replace(text)
}

// run makes the edits of a script: "set KEY VALUE", "add KEY VALUE" or "remove KEY", with semicolons between.
func run(doc *Document, script string) (string, error) {
	for command := range strings.SplitSeq(script, ";") {
		words := append(strings.Fields(command), "")
		path := Path(strings.Split(words[1], "."))
		var value any = words[2]
		if number, err := strconv.Atoi(words[2]); err == nil {
			value = number
		}
		var err error
		switch words[0] {
		case "set":
			err = doc.Set(path, value)
		case "add":
			err = doc.Append(path, value)
		default:
			err = doc.Remove(path)
		}
		if err != nil {
			return "", err
		}
	}
	return doc.Text()
}

type editCase struct {
	name           string
	parse          parser
	before, script string
	after          string
	undo           string // a script that leads back to the byte, if there is one
}

func editCases() []editCase {
	return []editCase{
		{"npmrc, before a section", ParseNPMRC, "; mine\na = 1\n\n[other]\nb=2\n", "set b 3; add l x; add l y",
			"; mine\na = 1\n>>>\nb=3\nl[]=x\nl[]=y\n<<<\n\n[other]\nb=2\n", "remove l.0; remove b; remove l.0"},
		{"npmrc, the last of two", ParseNPMRC, "a=1\n  a = \"2\" ; why\nc\n", "set a 3; set c no", "a=1\n>>>\n  a = 3 ; why\nc=no\n<<<\n", ""},
		{"npmrc, a single value starts a list", ParseNPMRC, "l=x\n", "add l y", "l=x\n>>>\nl[]=y\n<<<\n", "remove l.1"},
		{"npmrc, depcurfew's block", ParseNPMRC, "# >>> depcurfew managed block\na=1\n# <<< depcurfew managed block\nz=1\n", "set a 2; set b 3",
			">>>\na=2\nb=3\n<<<\nz=1\n", ""},
		{"npmrc, a marker without its partner", ParseNPMRC, ">>>\nz=1\n", "set a 2", ">>>\nz=1\n>>>\na=2\n<<<\n", "remove a"},
		{"INI, after a long value", ParseINI, "[global]\nIndex_URL:\n    one\n    two\n\n[list]\n", "set global.a 1; set install.b 2",
			"[global]\nIndex_URL:\n    one\n    two\n>>>\na = 1\n<<<\n\n[list]\n\n>>>\n[install]\nb = 2\n<<<\n", "remove global.a; remove install.b"},
		{"INI, under another spelling", ParseINI, "[global]\nOnly_Binary: x\n", "set global.only-binary y", "[global]\n>>>\nOnly_Binary: y\n<<<\n", ""},
		{"requirements, under the encoding", ParseRequirements, "# coding: latin-1\nflask \\\n  --hash=sha256:0\n", "add --only-binary :all:; add --no-binary x",
			"# coding: latin-1\n>>>\n--only-binary=:all:\n--no-binary=x\n<<<\nflask \\\n  --hash=sha256:0\n", "remove --no-binary.0; remove --only-binary.0"},
		{"requirements, after the last --only-binary", ParseRequirements, "a\n--only-binary :all:  # safe\nb\n", "add --no-binary x",
			"a\n--only-binary :all:  # safe\n>>>\n--no-binary=x\n<<<\nb\n", "remove --no-binary.0"},

		{"TOML, into a table", ParseTOML, "[t] # mine\na = '''\n[u]\n'''\n\n# next\n[u]\n", "set t.b 1; add t.l x; add t.l y",
			"[t] # mine\na = '''\n[u]\n'''\n>>>\nb = 1\nl = [\n  \"x\",\n  \"y\",\n]\n<<<\n\n# next\n[u]\n", "remove t.b; remove t.l.1; remove t.l.0"},
		{"TOML, above a table", ParseTOML, "[t.u.sources]\nx = 1\n", "set t.u.a 1; set t.u.m.k 2",
			"[t.u.sources]\nx = 1\n\n>>>\n[t.u]\na = 1\n\n[t.u.m]\nk = 2\n<<<\n", "remove t.u.m.k; remove t.u.a"},
		{"TOML, at the top", ParseTOML, "#:schema x\n[[index]]\nurl = 1\n", "set a 1", "#:schema x\n>>>\na = 1\n<<<\n[[index]]\nurl = 1\n", "remove a"},
		{"TOML, among dotted keys", ParseTOML, "[tool]\nuv . \"dev\" = 1\n", "set tool.uv.m.@k 2", "[tool]\nuv . \"dev\" = 1\n>>>\nuv.m.\"@k\" = 2\n<<<\n", "remove tool.uv.m.@k"},
		{"TOML, inline", ParseTOML, "t = { a = 1, l = [\"x\"] } # mine\n", "set t.b 2; add t.l y", "t = { a = 1, l = [\"x\", \"y\"], b = 2 } # mine\n", "remove t.b; remove t.l.1"},
		{"TOML, a list with comments", ParseTOML, "l = [\n\t\"x\" # why\n]\n", "add l y", "l = [\n\t\"x\", # why\n\t\"y\"\n]\n", "remove l.1"},
		{"TOML, a comment outlives its key", ParseTOML, "a = 1 # why\n", "set a 2; remove a", "# why\n", ""},
		{"TOML, a person's key keeps the header", ParseTOML, ">>>\n[t]\na = 1\n<<<\nb = 2\n", "remove t.a", ">>>\n[t]\n<<<\nb = 2\n", ""},

		{"YAML, new keys", ParseYAML, "---\n# mine\npackages:\n    - a\n# end\n", "set n 1; add l @x; set m.on yes",
			"---\n# mine\npackages:\n    - a\n\"n\": 1 #M\nl:\n    - \"@x\" #M\nm:\n    \"on\": \"yes\" #M\n# end\n", "remove n; remove l.0; remove m.on"},
		{"YAML, only comments", ParseYAML, "# mine\n", "set a 1", "# mine\na: 1 #M\n", "remove a"},
		{"YAML, an empty document", ParseYAML, "---\n...\n", "set a 1", "---\na: 1 #M\n...\n", "remove a"},
		{"YAML, a list as far out as its key", ParseYAML, "l:\n- 'it''s' # why\nz: |\n  l:\n", "add l y; set a 1",
			"l:\n- 'it''s' # why\n- \"y\" #M\nz: |\n  l:\na: 1 #M\n", "remove l.1; remove a"},
		{"YAML, flow", ParseYAML, "l: [a, b#c]\nm: {}\n", "add l y; set m.k 1", "l: [a, b#c, \"y\"]\nm: {k: 1}\n", ""},
		{"YAML, empty and old values", ParseYAML, "a: # why\nb: !!str 1 # why\nl:\n", "set a 1; set b 2; add l x", "a: 1 # why #M\nb: !!str 2 # why #M\nl:\n  - \"x\" #M\n", ""},
		{"YAML, inside an element", ParseYAML, "u:\n  - e: npm\n    s:\n      i: daily\n\n  - e: pip\n", "set u.0.c.d 3",
			"u:\n  - e: npm\n    s:\n      i: daily\n    c:\n      d: 3 #M\n\n  - e: pip\n", "remove u.0.c.d"},
		{"YAML, through an alias", ParseYAML, "u:\n  - c: &c\n      d: 1\n  - c: *c\n", "set u.1.c.d 3", "u:\n  - c: &c\n      d: 3 #M\n  - c: *c\n", ""},
		{"YAML, depcurfew's marks", ParseYAML, "# managed by depcurfew\nl:\n  - x\na: 1 # managed by depcurfew\n", "remove l.0; set a 2", "a: 2 #M\n", ""},

		{"JSON5", ParseJSON5, "{\n  a: 'it\\'s', // why\n}\n", "set b 1", "{\n  a: 'it\\'s', // why\n  \"b\": 1,\n}\n", "remove b"},
	}
}

func TestEdits(t *testing.T) {
	for _, tt := range editCases() {
		for style, save := range map[string]func(string) string{"LF": markers, "CRLF": func(text string) string { return strings.ReplaceAll(markers(text), "\n", "\r\n") }} {
			t.Run(tt.name+"/"+style, func(t *testing.T) {
				check := func(from, script, want string) {
					doc, err := tt.parse(save(from))
					must(t, err)
					got, err := run(doc, script)
					must(t, err)
					if diff := cmp.Diff(save(want), got); diff != "" {
						t.Errorf("after %q (-want +got):\n%s", script, diff)
					}
				}
				if check(tt.before, tt.script, tt.after); tt.undo != "" {
					check(tt.after, tt.undo, tt.before)
				}
			})
		}
	}
}

func TestLastLineEnd(t *testing.T) {
	for before, want := range map[string]string{"a=1": "a=1\n>>>\nb=2\n<<<\n", "a=1\n[s]": "a=1\n>>>\nb=2\n<<<\n[s]", "a=1\rc=1\r": "a=1\rc=1\r>>>\rb=2\r<<<\r"} {
		doc, err := ParseNPMRC(before)
		must(t, err)
		if got, err := run(doc, "set b 2"); err != nil || got != markers(want) {
			t.Errorf("%q becomes %q (%v), want %q", before, got, err, markers(want))
		}
	}
}

func TestManaged(t *testing.T) {
	toml, err := ParseTOML(markers("a = 1\n>>>\n[t]\nb = [\n 1,\n]\n<<<\nc = 1\n"))
	must(t, err)
	yaml, err := ParseYAML(markers("l:\n - a\n - b #M\n#M\nm:\n k: 1\nz: 1\n"))
	must(t, err)
	for n, want := range map[*Node]bool{
		toml.Get("a"): false, toml.Get("t", "b", "0"): true, toml.Get("t", "c"): false,
		yaml.Get("l", "0"): false, yaml.Get("l", "1"): true, yaml.Get("m", "k"): true, yaml.Get("z"): false,
	} {
		if n.Managed != want || !n.Exists() {
			t.Errorf("%s on line %d is managed: %t", n.Name, n.Line, n.Managed)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, tt := range []editCase{
		{parse: ParseTOML, before: "a = 1\nkey = hunter2\n", after: "not valid TOML at line 2"},
		{parse: ParseTOML, before: "a = " + strings.Repeat("[", 100_000), after: "not valid TOML at line 1"},
		{parse: ParseYAML, before: "a: 1\nkey: \"hunter2\n", after: "not valid YAML at line 2"},
		{parse: ParseYAML, before: "a: 1\n---\nb: 2\n", after: "not valid YAML at line 2"},
		{parse: ParseYAML, before: "- a\n", after: "the top level is not a mapping"},
		{parse: ParseINI, before: "key = hunter2\n", after: "not valid INI at line 1"},
		{parse: ParseTOML, before: "a = 1\n", script: "set a.b 1", after: "a is not an object"},
		{parse: ParseYAML, before: "a: &n 1\nb: *n\n", script: "set a 2", after: "it is written in a way that curfew cannot edit safely"},
	} {
		doc, err := tt.parse(tt.before)
		if err == nil {
			_, err = run(doc, tt.script)
		}
		if err == nil || err.Error() != tt.after {
			t.Errorf("%.40q: got %v, want %q", tt.before, err, tt.after)
		}
	}
}

// FuzzEdits adds settings to any text that parses. The result must parse, hold
// them, and have every line of the text still, in order.
func FuzzEdits(f *testing.F) {
	parsers := []parser{ParseNPMRC, ParseINI, ParseRequirements, ParseTOML, ParseYAML, ParseJSON5}
	for _, tt := range editCases() {
		for kind := range parsers {
			f.Add(uint8(kind), markers(tt.before))
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, before string) {
		parse := parsers[int(kind)%len(parsers)]
		key := [...]string{"fuzzed", "t.fuzzed", "--fuzzed", "t.fuzzed", "m.fuzzed", "m.fuzzed"}[int(kind)%len(parsers)]
		doc, err := parse(before)
		if err != nil || strings.Contains(before, "fuzzed") {
			return
		}
		after, err := run(doc, "add "+key+" v")
		if _, broke := errors.AsType[*SyntaxError](err); err != nil && !broke {
			return // a refusal loses nothing
		}
		must(t, err)
		doc, err = parse(after)
		must(t, err)
		if n := doc.Get(strings.Split(key, ".")...); n.Text != "v" && n.Get("0").Text != "v" {
			t.Fatalf("%q lacks the setting", after)
		}
		rest := after
		for _, word := range strings.FieldsFunc(before, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("{}[]/#", r) }) {
			var found bool
			if _, rest, found = strings.Cut(rest, word); !found && !strings.Contains(before, owner) {
				t.Fatalf("%q has lost %q", after, word)
			}
		}
	})
}
