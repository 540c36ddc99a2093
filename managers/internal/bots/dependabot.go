// Package bots says where the update bots keep their delay. A bot that waits less
// than the managers proposes versions that they then refuse.
package bots

import (
	"cmp"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// Dependabot gives a cooldown to each entry of updates whose packages a policy covers.
func Dependabot() recipe.Recipe {
	return recipe.Recipe{
		Entry: intent.Entry{Manager: native.Dependabot, Title: "Dependabot"}, Bot: true, Project: dependabotSettings,
		Used: func(s *recipe.Scene) bool { return s.Exists(dependabotFile(s).Path) },
	}
}

func dependabotFile(s *recipe.Scene) recipe.File {
	const usual = ".github/dependabot.yml"
	return recipe.File{Path: cmp.Or(s.First(usual, ".github/dependabot.yaml"), s.Path(usual)), Parse: edit.ParseYAML, Manifest: true}
}

func ecosystemsOf(update *edit.Node) []spec.Ecosystem {
	switch strings.ToLower(update.Get("package-ecosystem").Text) {
	case "npm", "bun":
		return []spec.Ecosystem{spec.NPM}
	case "deno":
		return []spec.Ecosystem{spec.NPM, spec.JSR}
	case "pip", "uv":
		return []spec.Ecosystem{spec.PyPI}
	case "composer":
		return []spec.Ecosystem{spec.Composer}
	default:
		return nil
	}
}

func dependabotSettings(s *recipe.Scene) []recipe.Setting {
	file := dependabotFile(s)
	// Something must open the file, so that a fault in it is told.
	settings := []recipe.Setting{
		{Feature: native.Delay, Key: recipe.Key("updates"), Value: limits{}},
		{Feature: native.Exemptions, Key: recipe.Key("updates"), IfSet: true, Value: limits{}},
	}
	for _, update := range s.Peek(file, "updates").Children {
		if ecosystems := ecosystemsOf(update); ecosystems != nil {
			settings = append(settings, cooldown(edit.Path{"updates", update.Name, "cooldown"}, ecosystems)...)
		}
	}
	return recipe.In(file, settings)
}

func cooldown(table edit.Path, ecosystems []spec.Ecosystem) []recipe.Setting {
	days := recipe.Number(recipe.Day)
	days.Most = 90 * recipe.Day
	settings := []recipe.Setting{{Feature: native.Delay, Key: table.With("default-days"), Value: days}}
	for _, size := range [...]string{"major", "minor", "patch"} {
		settings = append(settings, recipe.Setting{Feature: native.Delay, Key: table.With("semver-" + size + "-days"), IfSet: true, Value: days})
	}
	return append(settings, recipe.Setting{
		Feature: native.Exemptions, Key: table.With("exclude"),
		Value: recipe.Names{Ecosystems: ecosystems, Globs: recipe.Always, TakesGlob: recipe.NoLeadingStar, Most: 150},
	})
}

// limits tells of what a cooldown does not cover.
type limits struct{}

func (limits) Wanted(*recipe.Step) bool { return false }

func (limits) Plan(s *recipe.Step) {
	if !s.On || s.Feature != native.Delay {
		return
	}
	if s.Rules.DelaySecurityUpdates {
		s.Remark(native.Remark{Kind: native.Unsupported, Message: "Dependabot never delays a security update."})
	}
	for _, update := range s.Node().Children {
		include := update.Get("cooldown", "include")
		narrows := len(include.Children) > 0
		for _, name := range include.Children {
			narrows = narrows && name.Text != "*"
		}
		if narrows && ecosystemsOf(update) != nil {
			s.RemarkAt(include, native.Remark{Kind: native.Extra, Entry: "*",
				Message: "cooldown.include frees every other package from the delay. It stays, since curfew did not write it."})
		}
	}
}

func (limits) Found(*recipe.Step, *native.Rules) {}

func (limits) String() string { return "" }
