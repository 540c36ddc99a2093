package packages

import (
	"context"
	"slices"

	"curfew/managers/intent"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/registry/malware"
)

// Weakening returns what an override of a manager does to the policies, as the rest
// of a sentence that starts with its name, or "" if they lose nothing.
func Weakening(pass *guard.Pass, policies config.Set, manager intent.Manager, override intent.Override) string {
	in := &install{Intent: &intent.Intent{Manager: manager}, Place: guard.Place{Policies: policies}, pass: pass}
	return in.weakening(override)
}

// Malware says of each version that is known malware that it is, as the rest of a
// sentence, and gives "" for the others. It notes the state of the local data in
// the pass. The error is that of OSV.dev, which is asked if the pass wants it.
func Malware(ctx context.Context, pass *guard.Pass, versions []malware.Version) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, pass.Lookups.Timeout)
	defer cancel()
	c := newChecker(pass)
	defer c.close()
	for _, ecosystem := range malware.Ecosystems() {
		c.consulted = append(c.consulted, ecosystem)
		c.noteData(ecosystem, nil)
	}
	asked, err := c.askService(ctx, versions)
	verdicts := make([]string, len(versions))
	for i, v := range versions {
		ids := c.listed(v.Package, v.Version)
		if i < len(asked) {
			ids = slices.Compact(slices.Sorted(slices.Values(append(ids, asked[i]...))))
		}
		if len(ids) > 0 {
			verdicts[i] = isMalware(ids)
		}
	}
	return verdicts, err
}
