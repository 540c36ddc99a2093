package enforce

import (
	"curfew/managers"
	"curfew/policy/finding"
)

// A Fault is an entry of a policy's projects that cannot be used.
type Fault struct {
	Code    finding.Code // "project-missing" and the like
	Entry   string
	Message string // a full sentence, safe to print
	Fix     string
}

func check(managers.Reader, string, string) (fault Fault, found bool) { return Fault{}, false }
