package standin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"curfew/corpus/realtool"
	"curfew/corpus/standin"
)

// The managers check the hashes, unpack the archives and run the scripts, builds and plugins.
func TestRealManagersInstall(t *testing.T) {
	const composerJSON = `{"config": {"secure-http": false, "allow-plugins": true},
		"repositories": [{"type": "composer", "url": "WORLD/packagist"}, {"packagist.org": false}]}`
	for _, tt := range []struct{ line, installed string }{
		{"npm install --registry WORLD/npm/ --no-update-notifier clean-carrier-lib script-lib @acme/old-lib", "node_modules/.bin/bad-lib"},
		{"pip install --index-url WORLD/pypi/simple/ --disable-pip-version-check --target lib clean-carrier-lib script-lib", "lib/bin/script-lib"},
		{"composer require --no-interaction --no-audit acme/clean-carrier-lib acme/script-lib", "vendor/acme/bad-lib/composer.json"},
	} {
		t.Run(strings.Fields(tt.line)[0], func(t *testing.T) {
			t.Parallel()
			world, dir := standin.Start(), t.TempDir()
			defer world.Close()
			for name, content := range map[string]string{"package.json": "{}", "composer.json": composerJSON} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(content, "WORLD", world.URL)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			words := strings.Fields(strings.ReplaceAll(tt.line, "WORLD", world.URL))
			command := exec.Command(realtool.Find(t, words[0]), words[1:]...)
			command.Dir = dir
			command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "PIP_CONFIG_FILE=" + os.DevNull, "COMPOSER_ALLOW_SUPERUSER=1"}
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if _, err := os.Stat(filepath.Join(dir, tt.installed)); err != nil {
				t.Error(err)
			}
			if !slices.ContainsFunc(world.Requests(), func(r standin.Request) bool {
				return strings.HasSuffix(r.Package.Name, "bad-lib") && r.Version == "1.0.0"
			}) {
				t.Errorf("the log lacks the dependency's archive: %v", world.Requests())
			}
		})
	}
}
