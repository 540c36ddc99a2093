package policy

import (
	"curfew/policy/action"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/approvals"
	"curfew/policy/tool"
)

// ErrNoSuchApproval is the error for an id that names no call, or one that has lapsed.
var ErrNoSuchApproval = approvals.ErrUnknown

// Approvals returns the user's calls that wait for a person, and those that have
// been answered within the hour, oldest first.
func (j *Judge) Approvals() ([]action.Approval, error) { return j.approvals().List() }

// Approve lets the call with an id get through once, within the next hour.
func (j *Judge) Approve(id string) (action.Approval, error) {
	return j.approvals().Answer(id, action.Approved)
}

// Refuse has the call with an id denied for the next hour.
func (j *Judge) Refuse(id string) (action.Approval, error) {
	return j.approvals().Answer(id, action.Denied)
}

func (j *Judge) approvals() approvals.Store { return actions.Store(j.input(tool.Call{})) }
