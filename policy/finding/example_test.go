package finding_test

import (
	"encoding/json"
	"fmt"

	"curfew/policy/finding"
)

func ExampleFinding() {
	f := finding.Finding{Code: finding.NotFound, Decision: finding.Deny, Message: "zodd does not exist.", Fix: "Check the name."}
	text, _ := json.Marshal(f)
	fmt.Printf("%s\n%s\n", f, text)
	// Output:
	// [not-found] zodd does not exist. Check the name.
	// {"level":"error","code":"not-found","message":"zodd does not exist.","fix":"Check the name."}
}

func ExampleNotice_Remedy() {
	fmt.Println(finding.Notice{Code: finding.OSVDataOld}.Remedy())
	// Output: Run `curfew osv update`.
}
