package managers

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"curfew/expand/host"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
)

// TestSettingsTable keeps the table of docs/apply.md equal to the recipes.
func TestSettingsTable(t *testing.T) {
	const path, head = "../docs/apply.md", "| Tool | For | Setting | Value | Project's file | User's file | From version |\n|---|---|---|---|---|---|---|\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), head)
	table, after, ended := strings.Cut(rest, "\n\n")
	if !found || !ended {
		t.Fatal(path, "has no table of settings")
	}
	want := settingsTable(t)
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(before+head+want+"\n\n"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != want {
		t.Errorf("%s is out of date: run go test ./managers -run SettingsTable -update", path)
	}
}

// settingsTable lists what a current version of each tool gets.
func settingsTable(t *testing.T) string {
	home := filepath.ToSlash(t.TempDir())
	dir := home + "/project"
	if err := os.MkdirAll(dir+"/.github", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(dir+"/.github/dependabot.yml", []byte("updates: [{package-ecosystem: npm}]"), 0o644); err != nil {
		t.Fatal(err)
	}
	reader := Reader{Host: host.Host{Files: host.Disk{}, Env: []string{"HOME=" + home}, OS: "linux"}, Dir: dir}
	short := strings.NewReplacer(dir+"/", "", home, "~")
	var lines []string
	for _, tool := range recipes() {
		var rows [][]string
		for column, place := range []string{dir, ""} {
			scene := reader.scene(native.Use{Tool: tool.Manager, Dir: place, Version: "9999"}, native.Rules{DelaySecurityUpdates: true})
			for _, s := range slices.DeleteFunc(tool.Settings(scene), func(s recipe.Setting) bool { return s.Retired || s.IfSet || s.Value.String() == "" }) {
				key := "`" + strings.Replace(s.Key.String(), ".0.", "[].", 1) + "`"
				i := slices.IndexFunc(rows, func(row []string) bool { return row[2] == key })
				if i < 0 {
					purpose := strings.TrimSuffix(fmt.Sprint(s.Feature, " and ", s.Also), " and ")
					i, rows = len(rows), append(rows, []string{tool.Title, purpose, key, s.Value.String(), "", "", s.Since})
				}
				rows[i][4+column] = "`" + short.Replace(s.File.Path) + "`"
			}
		}
		for _, row := range rows {
			lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		}
	}
	return strings.Join(lines, "\n")
}
