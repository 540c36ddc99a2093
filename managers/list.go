package managers

import (
	"curfew/managers/internal/bots"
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
	"curfew/managers/internal/recipe"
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

// recipes say where each manager, and each update bot, keeps its own settings.
func recipes() []recipe.Recipe {
	return []recipe.Recipe{
		npm.Native(), pnpm.Native(), yarn.Native(), bun.Native(), deno.Native(),
		uv.Native(), pip.Native(), pipx.Native(), poetry.Native(), pdm.Native(), pipenv.Native(),
		composer.Native(), bots.Renovate(), bots.Dependabot(),
	}
}
