package health_test

import (
	"fmt"

	"curfew/policy/finding"
	"curfew/policy/health"
)

func ExampleReport_Failed() {
	report := health.Report{FailOn: finding.Error, Findings: []finding.Notice{{Level: finding.Warning, Code: "lockfile-out-of-date"}}}
	fmt.Println(report.Failed())
	report.FailOn = finding.Warning
	fmt.Println(report.Failed())
	// Output:
	// false
	// true
}
