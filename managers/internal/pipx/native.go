package pipx

import (
	"curfew/managers/internal/pip"
	"curfew/managers/internal/recipe"
)

// Native gives pipx the settings of the pip that it runs. It has no projects.
func Native() recipe.Recipe { return recipe.Recipe{Entry: Manager.Entry, User: pip.UserSettings} }
