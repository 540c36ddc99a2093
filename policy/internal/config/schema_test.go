package config_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"
)

// everyKey is a valid policy with every key, and something in every list.
const everyKey = `{"$schema":"./a.json","version":1,
	"cooldown":{"minimum":"3d","exclude":["a@1.0.0"],"securityUpdates":"delay"},
	"installScripts":{"default":"deny","allow":["a"],"deny":["b"]},
	"sources":{"git":"allow","remoteTarball":"deny","file":"allow","directory":"deny"},
	"packages":{"block":["c"],"trust":["d"]},"registries":{"trust":["https://npm.example/"]},
	"guards":{"secret":"ask","coauthor":"off"},
	"rules":{"ask":[{"match":"a","reason":"b"}],"block":[{"match":"a","reason":"b"}],"allow":[{"match":"a","reason":"b","code":"machine-change"}]},
	"actions":{"approvals":true,"rules":[{"action":"READ_DATA","destination":"INTERNAL","resource":"web","minRecords":2,"sensitive":true,"decision":"block"}]},
	"targets":["npm"],"projects":["apps/web"],"doctor":{"failOn":"warning"}}`

func decoded[T any](t rapid.TB, text string) (document T) {
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func encoded(document any) string {
	text, _ := json.Marshal(document)
	return string(text)
}

// validator returns the test of a policy's text against the schema.
func validator(t *testing.T) func(text string) error {
	resolved, err := decoded[*jsonschema.Schema](t, schema.JSON()).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error { return resolved.Validate(decoded[any](t, text)) }
}

// walk visits each value below node with its schema, and with a way to replace it.
func walk(node any, shape *jsonschema.Schema, visit func(node any, shape *jsonschema.Schema, put func(any))) {
	switch node := node.(type) {
	case map[string]any:
		for key, child := range maps.Clone(node) {
			visit(child, shape.Properties[key], func(value any) { node[key] = value })
			node[key] = child
			walk(child, shape.Properties[key], visit)
		}
	case []any:
		child, item := node[0], shape.Items
		if item == nil {
			item = shape.AnyOf[1].Items
		}
		visit(child, item, func(value any) { node[0] = value })
		node[0] = child
		walk(child, item, visit)
	}
}

func TestTheSchemaHasTheReadersKeysAndChoices(t *testing.T) {
	policy, root := decoded[map[string]any](t, everyKey), decoded[*jsonschema.Schema](t, schema.JSON())
	// The reader lists what it would take when it is given something else.
	offered := func(lead string) []string {
		_, list, _ := strings.Cut(strings.Join(faultsOf(encoded(policy)), "\n"), lead)
		return slices.Sorted(strings.SplitSeq(list, ", "))
	}
	compare := func(node any, shape *jsonschema.Schema, put func(any)) {
		if object, ok := node.(map[string]any); ok {
			keys := slices.Sorted(maps.Keys(object))
			object["stray"] = 1
			if diff := cmp.Diff(offered("the keys here are "), keys) + cmp.Diff(keys, slices.Sorted(maps.Keys(shape.Properties))); diff != "" {
				t.Errorf("the reader, the sample and the schema have other keys: %s", diff)
			}
			delete(object, "stray")
		} else if choices := decoded[[]string](t, encoded(shape.Enum)); len(choices) > 1 {
			put("stray")
			if slices.Sort(choices); !slices.Equal(offered("is not one of "), choices) {
				t.Errorf("the reader takes %q, and the schema %q", offered("is not one of "), choices)
			}
		}
		for key, property := range shape.Properties {
			if property.Description == "" {
				t.Errorf("%s has no description", key)
			}
		}
	}
	compare(policy, root, nil)
	walk(policy, root, compare)
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	validate, valid, invalid := validator(t), 0, 0
	policy := decoded[map[string]any](t, everyKey)
	agree := func() {
		text := encoded(policy)
		switch faults, err := faultsOf(text), validate(text); {
		case (faults == nil) != (err == nil):
			t.Errorf("%s\nthe reader: %q\nthe schema: %v", text, faults, err)
		case err == nil:
			valid++
		default:
			invalid++
		}
	}
	others := decoded[[]any](t, `[null,true,0,1,2,-1,1.5,[],{},[1],["x","x"],["npm","npm"],["npm"],{"stray":1},
		"","x","auto","allow","deny","off","1w","0d","03d","1d12h","3 days","3D",
		"@acme/x-*","@*/*","jsr:@std/fs","jsr:fs","pypi:Zope.*","pypi:x-","composer:acme/*","composer:Acme/log","composer:acme",
		"x@1.0.0","pypi:x==1.0","composer:acme/log:v1.0.0","x@^1","x@","x-*@1.0.0","pypi:*","composer:*/*","npm:x",".x","@x"," x",
		"http://x","HTTPS://x/y","ftp://x","https://","x/y","x/","/x","x//y","../x","x/.git","x/node_modules/y","x\\y","x:y"]`)
	walk(policy, decoded[*jsonschema.Schema](t, schema.JSON()), func(node any, _ *jsonschema.Schema, put func(any)) {
		for _, other := range others {
			put(other)
			agree()
		}
		object, _ := node.(map[string]any)
		for key := range object {
			less := maps.Clone(object)
			delete(less, key)
			put(less)
			agree()
		}
	})
	delete(policy, "version")
	agree()
	t.Logf("they agree on %d valid and %d invalid policies", valid, invalid)
	if valid < 100 || invalid < 100 {
		t.Errorf("%d samples are valid and %d are not, which shows little", valid, invalid)
	}
}

func TestTheSchemaAgreesOnPackageNames(t *testing.T) {
	validate := validator(t)
	piece := rapid.SampledFrom([]string{"a", "B", "1", "*", "/", "@", "@a/", ".", "_", "-", "~", ":", "==", "jsr:", "pypi:", "composer:", "@1.0.0", "v"})
	rapid.Check(t, func(t *rapid.T) {
		entry := encoded(strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "pieces"), ""))
		name := `{"version":1,"packages":{"block":[` + entry + `]}}`
		if faults, err := faultsOf(name), validate(name); (faults == nil) != (err == nil) {
			t.Errorf("%s: the reader says %q, and the schema %v", entry, faults, err)
		}
		// Only the reader knows each ecosystem's versions.
		pinned := `{"version":1,"cooldown":{"minimum":"1d","exclude":[` + entry + `]}}`
		if err := validate(pinned); faultsOf(pinned) == nil && err != nil {
			t.Errorf("%s: the schema refuses a valid exception: %v", entry, err)
		}
	})
}
