package mcpserver

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzLines feeds the transport any line. It may answer only with one line of JSON.
func FuzzLines(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`)
	f.Add(`[7,{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}]`)
	f.Fuzz(func(t *testing.T, line string) {
		var out strings.Builder
		newLines(strings.NewReader(""), &out).admit([]byte(line))
		if answer := out.String(); answer != "" && (!json.Valid([]byte(answer)) || strings.Count(answer, "\n") != 1) {
			t.Errorf("the answer is %q", answer)
		}
	})
}
