package policy

import (
	"curfew/policy/finding"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/coauthor"
	"curfew/policy/internal/config"
	"curfew/policy/internal/dataloss"
	"curfew/policy/internal/destructive"
	"curfew/policy/internal/devserver"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/machine"
	"curfew/policy/internal/packages"
	"curfew/policy/internal/rules"
	"curfew/policy/internal/secret"
	"curfew/policy/internal/selfprotect"
	"curfew/policy/internal/unread"
	"curfew/policy/internal/usable"
	"curfew/policy/internal/wrongmanager"
)

// guards is the one list of guards. Findings that are equally strict are given
// in its order.
func guards() []guard.Guard {
	return []guard.Guard{
		usable.Guard(),
		packages.Guard(),
		unread.Guard(),
		secret.Guard(),
		destructive.Guard(),
		dataloss.Guard(),
		machine.Guard(),
		rules.Guard(),
		wrongmanager.Guard(),
		selfprotect.Guard(),
		devserver.Guard(),
		coauthor.Guard(),
		actions.Guard(),
	}
}

// kinds describes every finding that a guard can report.
func kinds() []finding.Kind {
	var all []finding.Kind
	for _, g := range guards() {
		all = append(all, g.Codes...)
	}
	return append(all, finding.Kind{
		Code: finding.InternalError, Decision: finding.Ask,
		When: "curfew itself failed. A call that the failed guard does not watch gets a warning",
		Then: "Report the command to curfew's maintainers",
	})
}

// schema returns the names that a policy file may use.
func schema() config.Schema {
	var settable []finding.Kind
	for _, g := range guards() {
		if g.Key != "" {
			settable = append(settable, finding.Kind{Code: g.Key, Decision: g.Level, When: g.Codes[0].When})
		}
	}
	var codes []finding.Code
	for _, kind := range kinds() {
		codes = append(codes, kind.Code)
	}
	return config.Schema{Guards: settable, Codes: codes}
}

// JSONSchema returns the JSON Schema of a policy file, for editors.
func JSONSchema() string { return schema().JSON() }
