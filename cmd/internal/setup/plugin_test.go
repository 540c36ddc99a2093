package setup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/cmd/internal/version"
)

// The repository is a Claude Code plugin, which must do what setup does.
func TestPluginMatchesSetup(t *testing.T) {
	const root = "../../.."
	type plugin struct {
		Version    string
		Hooks      map[string][]group
		MCPServers map[string]server
	}
	var manifest struct {
		plugin
		Skills string
	}
	data, err := os.ReadFile(filepath.Join(root, ".claude-plugin", "plugin.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &manifest))

	plan, err := Open(Machine{Shell: "sh"}, Project(t.TempDir()))
	must(t, err)
	must(t, plan.Install(t.Context(), Options{}))
	want := plugin{Version: version.Number}
	must(t, json.Unmarshal([]byte(plan.settings.After.Text), &want))
	must(t, json.Unmarshal([]byte(plan.servers.After.Text), &want))
	if diff := cmp.Diff(want, manifest.plugin); diff != "" {
		t.Errorf("plugin.json (-want +got):\n%s", diff)
	}
	if skill, err := os.ReadFile(filepath.Join(root, manifest.Skills, "curfew", "SKILL.md")); string(skill) != skillText {
		t.Errorf("the plugin's skill is not setup's (%v)", err)
	}
}
