package node

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/internal/core"
)

// InEnvFiles returns the values that files of NAME=value lines may give to
// variables, for a manager that loads them.
func InEnvFiles(c *core.Call, paths []trace.Word, names ...string) core.Values {
	var values core.Values
	for _, word := range paths {
		path, known := c.Resolve(word).Known()
		if !known {
			c.Unreadable("the file that --env-file names", "its path is not known")
			continue
		}
		if c.Files().Kind(path) == host.Dir {
			continue // .env is also a name for Python's virtual environment
		}
		file := c.Manifest(path)
		for line := range Lines(file.Text) {
			name, text, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
			name = strings.TrimSpace(name)
			if !slices.ContainsFunc(names, func(wanted string) bool { return strings.EqualFold(name, wanted) }) {
				continue
			}
			value := trace.Text(unquote(text))
			if strings.Contains(text, "$") {
				value = trace.Unknown(trace.Hole{Cause: "a variable", Source: trace.Inherited})
			}
			values = append(values, file.Value(name, value))
		}
	}
	return WithoutEmpty(values.Uncertain())
}
