package intent_test

import (
	"fmt"
	"testing"
	"time"

	"curfew/expand/trace"
	"curfew/managers/intent"
)

func ExampleIntent_Rewrite() {
	in := intent.Intent{
		Command: &trace.Command{Args: trace.Texts("pnpm", "add", "zod@>=4")},
		Advice:  intent.Advice{At: 3, Cutoff: intent.Remedy{Text: "--config.minimum-release-age="}, CutoffUnit: intent.Minutes},
	}
	fmt.Println(in.Rewrite(intent.Fixes{Delay: 72 * time.Hour}))
	// Output: pnpm add 'zod@>=4' --config.minimum-release-age=4320
}

func TestRewriteQuotesForItsShell(t *testing.T) {
	for shell, want := range map[trace.Shell]string{
		trace.Bash:       `OFF=1 yarn add 'it'\''s "x"' @s/a`,
		trace.PowerShell: `$env:OFF = '1'; yarn add 'it''s "x"' @s/a`,
		trace.Cmd:        `set "OFF=1" && yarn add "it's ""x""" @s/a`,
	} {
		in := intent.Intent{
			Command: &trace.Command{Args: trace.Texts("yarn", "add", `it's "x"`, "@s/a"), Shell: shell},
			Advice:  intent.Advice{ScriptsOff: intent.Remedy{Text: "OFF=1", Variable: true}},
		}
		if got := in.Rewrite(intent.Fixes{ScriptsOff: true}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFormatNeverShortens(t *testing.T) {
	now := time.Date(2026, time.June, 15, 12, 0, 59, 0, time.UTC)
	for unit, want := range map[intent.Unit]string{
		intent.Date: "2026-06-14T11:00:00Z", intent.Seconds: "90000", intent.Minutes: "1500", intent.Days: "2",
	} {
		if got := unit.Format(25*time.Hour, now); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
