package generate

import (
	"strconv"
	"strings"
)

// Quote returns a filter that puts text between two others, with each pair of escapes applied.
func Quote(open, shut string, escapes ...string) Filter {
	replacer := strings.NewReplacer(escapes...)
	return func(text string, _ *Program) string { return open + replacer.Replace(text) + shut }
}

// AddFile puts text in a new file of the project, and returns its name without the ending.
func (p *Program) AddFile(text, ending string) string {
	if p.Files == nil {
		p.Files = map[string]string{}
	}
	name := "disk" + strconv.Itoa(len(p.Files)+1)
	p.Files[name+ending] = text
	return name
}
