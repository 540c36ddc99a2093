package managers

import (
	"cmp"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/inspect"
	"curfew/managers/native"
)

// Flaws returns what undoes or hides the settings of a tool, in a project or among the user's own.
func (r Reader) Flaws(use native.Use) []native.Flaw {
	return inspect.Flaws(r.callIn(cmp.Or(use.Dir, r.Dir)), use, func(key string, value trace.Word) (overrides []intent.Override) {
		for _, in := range r.Under(VariableFor(use.Tool, key), value) {
			if in.Manager == use.Tool {
				overrides = append(overrides, in.Overrides...)
			}
		}
		return overrides
	})
}
