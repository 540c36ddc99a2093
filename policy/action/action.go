// Package action describes what a tool call does, however it is spelled, and
// the calls that wait for a person to approve them.
package action

import (
	"fmt"
	"time"
)

// An Action is one thing that a tool call does.
type Action struct {
	Kind        Kind        `json:"action"`
	Destination Destination `json:"destination"`
	// Resource is "shell", "local files", "web", "mcp:" and a server, or "tool:" and a tool.
	Resource string `json:"resource"`
	// Records is an estimate of how many records, files or recipients it concerns.
	Records int `json:"records"`
}

func (a Action) String() string {
	unit := "records"
	if a.Records == 1 {
		unit = "record"
	}
	return fmt.Sprintf("%s to %s on %s, %d %s", a.Kind, a.Destination, a.Resource, a.Records, unit)
}

// A Kind says what is done to the data.
type Kind string

// The kinds of action.
const (
	Read   Kind = "READ_DATA"
	Write  Kind = "WRITE_DATA"
	Delete Kind = "DELETE_DATA"
	Export Kind = "EXPORT_DATA"
	Email  Kind = "SEND_EMAIL"
)

// A Destination says where an action takes effect.
type Destination string

// The destinations.
const (
	Internal      Destination = "INTERNAL"
	ExternalAPI   Destination = "EXTERNAL_API"
	ExternalEmail Destination = "EXTERNAL_EMAIL"
)

// An Approval is a call that a rule has put before a person. Its text is safe
// to print, and holds no credential.
type Approval struct {
	ID      string `json:"id"`
	Status  Status `json:"status"`
	Project string `json:"project"`
	Tool    string `json:"tool"`
	Call    string `json:"call"`
	Reason  string `json:"reason"`
	// Asked is when the call was first made, and Expires when its status lapses.
	Asked   time.Time `json:"asked"`
	Expires time.Time `json:"expires"`
}

// A Status says what has become of an [Approval].
type Status string

// The states of an approval. One that has been used is gone.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Denied   Status = "denied"
)
