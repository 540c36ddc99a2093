package policy

import (
	"curfew/policy/finding"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/packages"
	"curfew/policy/internal/unread"
	"curfew/policy/internal/usable"
)

// guards is the one list of guards. Findings that are equally strict are given
// in its order.
func guards() []guard.Guard {
	return []guard.Guard{
		usable.Guard(),
		packages.Guard(),
		unread.Guard(),
		actions.Guard(),
	}
}

// Kinds describes every finding that a guard can report.
func Kinds() []finding.Kind {
	var kinds []finding.Kind
	for _, g := range guards() {
		kinds = append(kinds, g.Codes...)
	}
	return append(kinds, finding.Kind{
		Code: finding.InternalError, Decision: finding.Ask,
		When: "curfew itself failed. A call that the failed guard does not watch gets a warning",
		Then: "Report the command to curfew's maintainers",
	})
}

// schema returns the names that a policy file may use.
func schema() config.Schema {
	settable := []finding.Code{
		finding.MachineChange, finding.Secret, finding.Destructive, finding.DataLoss,
		finding.WrongManager, finding.SelfProtection, finding.DevServer, finding.Coauthor,
	}
	codes := append([]finding.Code{finding.ProjectRule}, settable...)
	for _, kind := range Kinds() {
		codes = append(codes, kind.Code)
	}
	return config.Schema{Guards: settable, Codes: codes}
}
