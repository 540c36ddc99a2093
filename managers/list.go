package managers

import (
	"curfew/managers/internal/core"
)

// all returns the one list of managers, in the order of the catalogue.
func all() []*core.Manager {
	return []*core.Manager{}
}
