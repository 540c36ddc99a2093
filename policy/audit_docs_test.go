package policy

import (
	"fmt"
	"testing"
)

func TestTheManualListsEveryRuleOfTheAudit(t *testing.T) {
	var rows []string
	for _, rule := range Rules() {
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s |", rule.Code, rule.Level, rule.When))
	}
	checkTable(t, "../docs/doctor.md", "| Rule | Level | When |\n|---|---|---|\n", rows)
}
