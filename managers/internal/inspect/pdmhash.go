package inspect

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"curfew/internal/bounded"
	"curfew/managers/internal/python"
)

// pdmContent returns the text that PDM hashes of a pyproject.toml. Its values may have any shape.
func pdmContent(text string) (string, error) {
	type lists map[string][]any
	var file struct {
		Project struct {
			Dependencies []any
			Optional     lists  `toml:"optional-dependencies"`
			Python       string `toml:"requires-python"`
		}
		Groups lists `toml:"dependency-groups"`
		Tool   struct {
			PDM struct {
				Source     []any
				Dev        lists `toml:"dev-dependencies"`
				Resolution map[string]any
			}
		}
	}
	file.Project.Optional = lists{}
	if err := bounded.TOML(text, &file); err != nil {
		return "", err
	}
	dev := lists{}
	for _, groups := range [...]lists{file.Groups, file.Tool.PDM.Dev} {
		for name, list := range groups {
			dev[python.Name(name)] = append(append([]any{}, dev[python.Name(name)]...), list...)
		}
	}
	var compact strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(map[string]any{
		"sources": append([]any{}, file.Tool.PDM.Source...), "dependencies": append([]any{}, file.Project.Dependencies...), "dev-dependencies": dev,
		"optional-dependencies": file.Project.Optional, "requires-python": file.Project.Python, "resolution": file.Tool.PDM.Resolution,
	})
	return asPythonWrites(strings.TrimSpace(compact.String())), err
}

// asPythonWrites gives compact JSON the blanks and the escapes of json.dumps.
func asPythonWrites(compact string) string {
	var out strings.Builder
	inString, escaped := false, false
	for _, r := range compact {
		if r < 0x80 {
			out.WriteRune(r)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
		if !inString && (r == ',' || r == ':') {
			out.WriteByte(' ')
		}
		inString, escaped = inString != (r == '"' && !escaped), r == '\\' && !escaped
	}
	return out.String()
}
