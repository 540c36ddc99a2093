package manageroracle_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/managers/intent"
)

func TestComposer(t *testing.T) {
	program := realtool.Find(t, "composer")
	t.Parallel()
	g := grammar{
		name: intent.Composer, decoy: "acme/other-lib",
		forms: []form{
			{"require", "composer ^ require * @ *"}, {"require", "composer r * @ * @"}, {"require", "composer ^ req * @"},
			{"require", "composer REQUIRE * acme/fresh-lib * ^1.0 *"}, {"require", "composer global ^ requ * @ *"},
			{"create-project", "composer create-project * @ * acme/week-lib"}, {"create-project", "composer ^ cr * acme/fresh-lib site 1.9.0"},
		},
		packages: [][]string{
			{"acme/old-lib", "acme/old-lib", "acme/fresh-lib", "Acme/Fresh-Lib", "acme/fresh-lib:^1", "acme/old-lib=1.0.0", "acme/old-lib >=1", "acme/old-lib:^2@RC"},
			{"acme/week-lib", "acme/week-lib:~1.0.0"},
		},
		manifests: []oracle.Line{
			file("composer.json", `{"require":{"acme/fresh-lib":"^1.0","acme/old-lib":"1.0.0"}}`),
			file("composer.json", `{"require":{"php":">=8","acme/old-lib":"~1.0.0"},"require-dev":{"acme/week-lib":"1.0.*"}}`),
		},
		project: []form{{"install", "composer install *"}, {"update", "composer u * *"}, {"remove", "composer remove * acme/old-lib"}},
		// Only the first is a danger. The others are newer than Debian's Composer.
		never:  "repository ask no-blocking no-security-blocking no-cooldown minimal-changes require",
		values: map[string][]string{"working-dir": {"sub"}, "stability": {"RC", "stable"}, "prefer-install": {"dist"}, "audit-format": {"plain"}},
		settings: []oracle.Line{
			file("composer.json", `{"minimum-stability":"RC"}`), file("composer.json", `{"minimum-stability":"beta","prefer-stable":true}`),
			file("sub/composer.json", `{"minimum-stability":"RC"}`), file("composer.json", `{"scripts":{"required":"true"}}`),
			file("~/.composer/composer.json", `{"minimum-stability":"RC"}`), variable("COMPOSER_PREFER_LOWEST=1"),
		},
	}
	world := standin.Start()
	defer world.Close()
	tool := composerTool(t, program)
	tool.Generate = g.generate
	oracle.Run(t, world, tool)
}

func composerTool(t *testing.T, program string) oracle.Tool {
	return oracle.Tool{
		Path: []string{filepath.Dir(program), filepath.Dir(realtool.Find(t, "php")), "/usr/bin", "/bin"},
		Env:  []string{"COMPOSER_ALLOW_SUPERUSER=1", "COMPOSER_NO_AUDIT=1"},
		Files: map[string]string{
			"composer.json": "{}", "sub/composer.json": "{}",
			"~/.composer/config.json": `{"config":{"secure-http":false},"repositories":{"packagist.org":{"type":"composer","url":"{{world}}/packagist"}}}`,
		},
	}
}

func TestComposerVersionIsKnown(t *testing.T) {
	world := standin.Start()
	defer world.Close()
	tool := composerTool(t, realtool.Find(t, "composer"))
	in := oracle.ReadAfter(t, world, tool, oracle.Words("composer --version"), "composer require acme/script-lib")
	if in.Packages[0].Scripts != intent.ScriptsOff {
		t.Error("this Composer runs no unapproved plugin, and that is not known")
	}
}

func TestComposerOptions(t *testing.T) {
	var listing struct {
		Commands []struct {
			Name       string
			Definition struct {
				Options map[string]struct {
					Shortcut     string
					AcceptsValue bool `json:"accept_value"`
				}
			}
		}
	}
	text := output(t, realtool.Find(t, "composer"), "list", "--format=json", "--no-plugins")
	if err := json.NewDecoder(strings.NewReader(text[max(0, strings.Index(text, "{")):])).Decode(&listing); err != nil {
		t.Fatal(err, text)
	}
	commands := commandOptions{}
	for _, command := range listing.Commands {
		for name, option := range command.Definition.Options {
			letter, _, _ := strings.Cut(option.Shortcut, "|")
			commands.add(command.Name, option.AcceptsValue, name, letter)
		}
	}
	commands.compare(t, intent.Composer, "require", "create-project", "install", "reinstall", "update", "remove", "run-script", "exec", "config")
}
