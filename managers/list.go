package managers

import (
	"curfew/managers/internal/bun"
	"curfew/managers/internal/composer"
	"curfew/managers/internal/core"
	"curfew/managers/internal/deno"
	"curfew/managers/internal/npm"
	"curfew/managers/internal/pdm"
	"curfew/managers/internal/pip"
	"curfew/managers/internal/pipenv"
	"curfew/managers/internal/pipx"
	"curfew/managers/internal/pnpm"
	"curfew/managers/internal/poetry"
	"curfew/managers/internal/uv"
	"curfew/managers/internal/yarn"
)

// all returns the one list of managers, in the order of the catalogue.
func all() []*core.Manager {
	return []*core.Manager{
		&npm.Manager, &pnpm.Manager, &yarn.Manager, &bun.Manager, &deno.Manager,
		&uv.Manager, &pip.Manager, &pipx.Manager, &poetry.Manager, &pdm.Manager, &pipenv.Manager,
		&composer.Manager,
	}
}
