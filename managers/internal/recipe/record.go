package recipe

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/internal/edit"
	"curfew/managers/native"
)

const recordVersion = 1

// A record lists the values that are curfew's and that no comment can mark, as in
// JSON. It is shared with the files, so that anyone's run can take them out again.
type record struct {
	file          native.File
	root          string
	before, after values
}

// values holds texts by file and by key.
type values map[string]map[string][]string

type recordFile struct {
	About   string `json:"about"`
	Version int    `json:"version"`
	Files   values `json:"files"`
}

func readRecord(h host.Host, root string) *record {
	r := &record{file: read(h, h.Join(root, native.RecordName)), root: root, after: values{}}
	if r.file.Before == nil {
		return r
	}
	var stored recordFile
	if err := json.Unmarshal([]byte(*r.file.Before), &stored); err != nil {
		r.file.Problem = "it is not the JSON that curfew wrote"
	} else if stored.Version != recordVersion {
		r.file.Problem = "it has a version that this curfew does not read"
	}
	r.before = stored.Files
	for name, keys := range r.before {
		if len(keys) > 0 && h.Files.Kind(h.Join(root, name)) != host.Missing {
			r.after[name] = maps.Clone(keys)
		}
	}
	return r
}

func (r *record) name(path string) string { return strings.TrimPrefix(path, r.root+"/") }

func (r *record) has(path string, key edit.Path, text string) bool {
	return slices.Contains(r.before[r.name(path)][key.String()], text)
}

func (r *record) set(path string, key edit.Path, texts []string) {
	name := r.name(path)
	if r.after[name] == nil {
		r.after[name] = map[string][]string{}
	}
	if r.after[name][key.String()] = slices.Compact(slices.Sorted(slices.Values(texts))); len(texts) == 0 {
		delete(r.after[name], key.String())
	}
	if len(r.after[name]) == 0 {
		delete(r.after, name)
	}
}

func (r *record) finish() native.File {
	same := func(a, b map[string][]string) bool { return maps.EqualFunc(a, b, slices.Equal) }
	switch {
	case r.file.Problem != "" || maps.EqualFunc(r.before, r.after, same):
	case len(r.after) == 0:
		r.file.After = nil
	default:
		about := "The settings that `curfew apply` manages in files where no comment can say so. Commit it with them."
		data, _ := json.MarshalIndent(recordFile{about, recordVersion, r.after}, "", "  ") // strings always have a form
		text := string(data) + "\n"
		if r.file.Before != nil {
			text = strings.ReplaceAll(text, "\n", edit.LineEnd(*r.file.Before))
		}
		r.file.After = &text
	}
	return r.file
}
