package composer

import (
	"slices"
	"strings"
	"time"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// isTrue follows PHP, where any text but "" and "0" is true.
func isTrue(text string) bool { return text != "" && text != "0" }

// isFalse is the test for a variable that Composer reads as a boolean.
func isFalse(text string) bool {
	return slices.Contains([]string{"0", "false", "off", "no"}, strings.ToLower(text))
}

// blockingSwitches are the variables that turn off Composer's blocking of malware
// and of advisories, each with the test of its value.
var blockingSwitches = [...]struct {
	name     string
	turnsOff func(string) bool
}{
	{"COMPOSER_NO_BLOCKING", isTrue},
	{"COMPOSER_NO_SECURITY_BLOCKING", isTrue},
	{"COMPOSER_POLICY", isFalse},
	{"COMPOSER_POLICY_MALWARE_BLOCK", isFalse},
}

// NoteProtectionsOff records the variables with which the line turns Composer's
// blocking off, for a command that does not install with Composer itself. They stay
// set for the commands that follow, and any manager's script may run Composer.
func NoteProtectionsOff(c *core.Call) {
	if c.Manager == intent.Composer && (c.Op.Installs() || c.Op == intent.Remove) || c.Trace == nil {
		return
	}
	for _, set := range c.Trace.Assignments {
		for _, variable := range blockingSwitches {
			if set.Name.Is(variable.name) {
				c.OverrideIf(intent.ProtectionOff, c.Variable(variable.name, core.Exact), variable.turnsOff)
			}
		}
	}
}

// protections records what turns Composer's own protections off or shortens its
// delay, and reports whether anything does.
func (cmd *command) protections() (weakened bool) {
	for _, option := range cmd.line.All("no-blocking", "no-security-blocking", "no-secure-http") {
		cmd.Override(intent.Override{Kind: intent.ProtectionOff, Setting: core.OptionValue(option).Setting})
	}
	for _, variable := range blockingSwitches {
		cmd.OverrideIf(intent.ProtectionOff, cmd.Variable(variable.name, core.Exact), variable.turnsOff)
	}
	cmd.OverrideIf(intent.Delay, core.FromOption(&cmd.line, "no-cooldown"), core.NotEmpty)
	cmd.OverrideIf(intent.Delay, cmd.Variable("COMPOSER_POLICY_COOLDOWN_BLOCK", core.Exact), isFalse)
	return len(cmd.Overrides) > 0
}

// cutoff returns the cutoff that the Composer in use is sure to obey.
func (s *settings) cutoff(weakened bool) time.Time {
	period := slices.DeleteFunc(s.Variable("COMPOSER_POLICY_COOLDOWN_PERIOD", core.Exact), func(value core.Value) bool { return value.Is("") })
	for _, file := range [...]core.Tree{s.manifest, s.user} {
		policy := file.Get("config", "policy")
		period = append(period, policy.Get("cooldown", "period").Values().UncertainUnless(!s.above)...)
		weakened = weakened || slices.Contains([]string{policy.Text(), policy.Get("cooldown").Text(), policy.Get("cooldown", "block").Text()}, "false")
	}
	before := s.Delay(period, core.AnyOf(core.Count(time.Second), core.Duration))
	if weakened || !s.version().AtLeast(delaySince) {
		return time.Time{}
	}
	s.Advice.Cutoff = intent.Remedy{Text: "COMPOSER_POLICY_COOLDOWN_PERIOD=", Variable: true}
	s.Advice.CutoffUnit = intent.Seconds
	return before
}

// ignored reports whether the settings may free a package from the delay.
func (s *settings) ignored(name string) bool {
	for _, file := range [...]core.Tree{s.manifest, s.user} {
		list := file.Get("config", "policy", "cooldown", "ignore")
		if slices.ContainsFunc(slices.Concat(list.Keys(), list.Texts()), func(pattern string) bool { return matches(pattern, name) }) {
			return true
		}
	}
	return false
}
