package setup

import (
	"testing"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/jobs"
	"curfew/internal/edit"
)

// FuzzSettings plans a set-up for any settings. It is refused, or has one hook and is not changed by another.
func FuzzSettings(f *testing.F) {
	f.Add(depcurfewSettings)
	f.Add(`{/* a */ "hooks": {"Stop": [], "PreToolUse": [{"matcher": "*", "hooks": [{"command": "curfew hook --timeout=1m --dir 'a b'"}]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		install := func(text string) (*Plan, error) {
			content := edit.Content{Exists: true, Text: text}
			p := &Plan{
				machine: Machine{Shell: "sh"}, target: Project("/nowhere"),
				settings: &edit.File{Before: content, After: content}, servers: &edit.File{}, skill: &edit.File{},
			}
			return p, p.Install(t.Context(), Options{ReplaceDepcurfew: true, Jobs: jobs.Choice{Timer: true}})
		}
		first, err := install(text)
		if err != nil {
			return
		}
		second, err := install(first.settings.After.Text)
		if err != nil || second.settings.Changed() || len(handlersIn(second.settings, hook.PreToolUse, second.isCurfew)) != 1 {
			t.Errorf("a second set-up gave %v, and made of\n%s\nthis:\n%s", err, first.settings.After.Text, second.settings.After.Text)
		}
	})
}
