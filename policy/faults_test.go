//go:build unix

package policy_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"curfew/corpus/faults"
	"curfew/policy/finding"
)

// Whatever stands in the place of a file, the young package is stopped and ls is not.
func TestFaultyFiles(t *testing.T) {
	for _, reading := range readings() {
		r := newRig(t, reading.files)
		for _, name := range reading.names() {
			path := filepath.Join(r.project, name)
			for _, fault := range faults.OfFiles() {
				fault.Put(t, path)
				if verdict := r.call(reading.command); verdict.Decision == finding.Pass || failedInside(verdict) {
					t.Errorf("%s as %s: %s got %q", fault.Name, name, reading.command, summary(verdict.Findings))
				}
				if verdict := r.call("ls"); verdict.Decision != finding.Pass || failedInside(verdict) {
					t.Errorf("%s as %s: ls got %q", fault.Name, name, summary(verdict.Findings))
				}
			}
			if err := errors.Join(os.RemoveAll(path), os.WriteFile(path, []byte(reading.files[name]), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
}
