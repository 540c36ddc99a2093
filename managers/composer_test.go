package managers_test

import "testing"

func installedComposer(version string, more map[string]string) map[string]string {
	more["~/bin/composer"] = "<?php class Other { const VERSION = '9.9.9'; }\nclass Composer {\n" +
		"/* const VERSION = '1.8.2';\n * const BRANCH_ALIAS_VERSION = ''; */\n" +
		"public const VERSION = '" + version + "';\npublic const BRANCH_ALIAS_VERSION = '';\n}"
	return more
}

func TestComposerCommands(t *testing.T) {
	scene{lines: map[string]string{
		"composer r x/a ^1 x/b=2 php x/c":                         "composer:x/a:^1 composer:x/b:2 composer:php composer:x/c",
		"composer -n REQ --prefer-install dist x/a":               "composer:x/a",
		"composer re x/a; composer show x/a":                      "",
		"composer require --brand-new value x/a":                  "composer:x/a",
		"composer --ignore-platform-req require x/a":              "composer:x/a",
		"composer g -q req x/a":                                   "composer:x/a global",
		"composer global show":                                    "",
		"php8.3 -d x=1 composer-2.phar require x/a":               "composer:x/a",
		`php "$C" require x/a`:                                    "composer:x/a unknown",
		`composer require x/a "$V"`:                               "composer:x/a unknown",
		"composer require -dx x/a -d y":                           "composer:x/a in:x",
		"composer -nd x require x/a":                              "composer:x/a",
		"composer require --prefer-lowest x/a x/b:^1":             "composer:x/a[lowest] composer:x/b:^1[lowest]",
		"COMPOSER_PREFER_LOWEST=1 composer create-project x/a:^1": "composer:x/a:^1",
		"composer require -h x/a; composer require -nh x/b":       "composer:x/b",
		"composer create-project -sRC x/a:1 site 2":               "composer:x/a:2[RC]",
		"composer create-project x/a --require x/b:1":             "composer:x/a composer:x/b:1",
		"composer --ignore-platform-req create-project x/a x/b":   "composer:x/a composer:x/b",
		"composer create-project --repository-url=https://x x/a":  "composer:x/a[from=https://x]",
		"composer global update x/a":                              "global unknown",
		"composer exec 'npm i' a":                                 "a",
		"COMPOSER=other.json composer require x/a":                "composer:x/a[from=? or=]",
		"COMPOSER=other.json composer global require x/a":         "composer:x/a global",
	}}.check(t)
}

func TestComposerProtections(t *testing.T) {
	scene{lines: map[string]string{
		"composer i --no-blocking":                             "protection-off",
		"COMPOSER_POLICY=0 composer show":                      "protection-off",
		"export COMPOSER_NO_BLOCKING=no; npm test":             "protection-off",
		"COMPOSER_NO_BLOCKING=0 composer i":                    "",
		`export "$(cat .env)"; composer show`:                  "",
		"composer u --no-cooldown":                             "delay",
		"COMPOSER_POLICY_COOLDOWN_PERIOD='2 days' composer u":  "delay:172800",
		"composer config a b":                                  "",
		"composer config a b; composer i":                      "changed(composer config a)",
		"composer global config --unset a":                     "changed(composer config a)",
		"composer repo -f x add a b":                           "changed(composer repository add)",
		"composer repo list; composer config -g a; composer i": "",
	}}.check(t)
}

func TestComposerManifest(t *testing.T) {
	scene{files: map[string]string{
		"composer.json":        "\uFEFF" + `{"minimum-stability": "beta", "require": {"X/A": "^1"}, "config": {"allow-plugins": {"ok/*": true}}}`,
		"composer.lock":        `{"packages": [{"name": "x/a", "version": "1.0"}]}`,
		"src/.keep":            "",
		"list/composer.json":   `{"repositories": [{"type": "vcs", "url": "https://me:word@git"}, {"type": "package"}]}`,
		"off/composer.json":    `{"repositories": [{"packagist.org": false}]}`,
		"mirror/composer.json": `{"repositories": {"packagist": {"type": "composer", "url": "https://x"}}}`,
		"broken/composer.json": "{\n,}",
	}, lines: map[string]string{
		"composer require x/b ok/c":           "composer:x/b[beta] composer:ok/c[beta approved]",
		"composer require --no-plugins x/b":   "composer:x/b[beta off]",
		"composer update x/a x/b 'x/*' x/c:2": "composer:x/a:^1[beta] composer:x/c:2[beta]",
		"cd src && composer require ok/c":     "composer:ok/c[beta] composer:ok/c in:src",
		"composer -d src require x/b":         "composer:x/b in:src",
		"composer -d list require x/b":        "composer:x/b[from=https://git or=? or=] in:list",
		"composer -d off require x/b":         "composer:x/b[from=?] in:off",
		"composer -d mirror require x/b":      "composer:x/b[from=https://x] in:mirror",
		"composer -d list create-project x/b": "composer:x/b in:list",
		"composer -d broken require x/b":      "composer:x/b in:broken unread(broken/composer.json: line 2 is not valid JSON)",

		`echo '{"config":{"allow-plugins":{"x/b":true}}}' > composer.json; composer require x/b`: "composer:x/b",
	}}.check(t)
}

func TestComposerVersions(t *testing.T) {
	const manifest = `{"config": {"policy": {"cooldown": {"period": "2 days", "ignore": ["free/*"]}}}}`
	for version, want := range map[string]string{
		"2.1.14": "composer:x/a composer:free/b",
		"2.10.0": "composer:x/a[off] composer:free/b[off]",
		"2.11.0": "composer:x/a[48h off] composer:free/b[off]",
	} {
		scene{
			files: installedComposer(version, map[string]string{"composer.json": manifest}),
			lines: map[string]string{"composer require x/a free/b": want},
		}.check(t)
	}
}

func TestComposerScripts(t *testing.T) {
	scene{files: map[string]string{"composer.json": `{
		"scripts": {
			"required": "npm i",
			"install": "npm i never",
			"post-autoload-dump": ["App\\Hooks::dump", "npm i dumped"],
			"build:assets": ["@putenv npm_config_tag=next", "@required first", "@build:assets"],
			"placed": ["npm i @additional_args last", "npm i alone @no_additional_args"],
			"tools": "@php composer.phar global require x/tool"
		},
		"scripts-aliases": {"required": ["r"]}}`,
	}, lines: map[string]string{
		"composer required a":                 "a",
		"composer req x/a":                    "",
		"composer r --no-scripts a/b":         "composer:a/b a/b",
		"composer install":                    "dumped",
		"composer install --no-scripts":       "",
		"composer b:a second":                 "first[tag=next] second[tag=next]",
		"composer run-script placed -- a":     "a last alone",
		"composer run tools":                  "composer:x/tool global",
		`composer -d "$X" run tools`:          "",
		"docker exec app composer req x/a":    "composer:x/a",
		"docker exec app composer required a": "",
	}}.check(t)
}
