package tool_test

import (
	"fmt"

	"curfew/expand/trace"
	"curfew/policy/tool"
)

func ExampleCall() {
	call := tool.Call{Kind: tool.Shell, Name: "PowerShell", Shell: trace.PowerShell, Dir: "C:/app", Command: "npm ci"}
	if call.Kind == tool.Shell && call.Shell == trace.PowerShell {
		fmt.Printf("%s runs %q in %s\n", call.Name, call.Command, call.Dir)
	}
	// Output: PowerShell runs "npm ci" in C:/app
}
