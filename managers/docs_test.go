package managers_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"curfew/managers"
	"curfew/managers/intent"
)

var update = flag.Bool("update", false, "write the table of docs/managers.md")

// TestDocsTable keeps the first table of the page equal to the catalogue.
func TestDocsTable(t *testing.T) {
	const path = "../docs/managers.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n| Manager |")
	table, after, ended := strings.Cut("| Manager |"+rest, "\n\n")
	if !found || !ended {
		t.Fatal(path, "has no table of managers")
	}
	want := catalogueTable()
	if *update {
		if err := os.WriteFile(path, []byte(before+"\n"+want+"\n\n"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != want {
		t.Errorf("%s is out of date: run go test ./managers -run DocsTable -update", path)
	}
}

func catalogueTable() string {
	rows := []string{
		"| Manager | Adds packages | Downloads and runs | Starter kits | Settings files | Variables | Moves the command | Its own delay |",
		strings.Repeat("|---", 8) + "|",
	}
	for _, entry := range managers.Catalogue() {
		cells := []string{entry.Title}
		for _, list := range [][]string{entry.Add, entry.Exec, entry.Create, entry.Files, entry.Variables, entry.DirOptions} {
			cells = append(cells, codeList(list))
		}
		rows = append(rows, "| "+strings.Join(slices.Concat(cells, []string{delayCell(entry.Delay)}), " | ")+" |")
	}
	return strings.Join(rows, "\n")
}

func codeList(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	return "`" + strings.Join(items, "`, `") + "`"
}

func delayCell(delay intent.DelaySetting) string {
	if delay.Key == "" {
		return "none"
	}
	return fmt.Sprintf("`%s` in `%s`, from %s", delay.Key, delay.File, delay.Since)
}
