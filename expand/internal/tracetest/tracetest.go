// Package tracetest runs tables of command lines through the expander, and
// compares each trace with a short rendering of it.
package tracetest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// A Case is a command line and the rendering of its trace.
type Case struct{ Line, Want string }

// A Table is cases that share a project.
type Table struct {
	Shell trace.Shell
	// Files holds each file's text. A name that ends in "/" is a directory,
	// and the text "-> target" makes a symlink.
	Files    map[string]string
	Launcher trace.Launcher
	Cases    []Case
}

// Check compares each case's trace with what it wants.
func (table Table) Check(t *testing.T) {
	t.Helper()
	options := table.Options(t)
	for _, c := range table.Cases {
		if diff := cmp.Diff(c.Want, Render(expand.Run(c.Line, options), options.Dir)); diff != "" {
			t.Errorf("%.200s\n(-want +got)\n%s", c.Line, diff)
		}
	}
}

// Options makes the table's project, and returns the options for reading a line in it.
func (table Table) Options(t *testing.T) expand.Options {
	t.Helper()
	dir, err := host.Disk{}.RealPath(t.TempDir())
	for name, text := range table.Files {
		err = errors.Join(err, create(dir+"/"+name, text))
	}
	if err != nil {
		t.Fatal(err)
	}
	machine := host.Host{Files: host.Disk{}, Env: []string{"HOME=/home/ada"}, OS: "linux"}
	return expand.Options{Shell: table.Shell, Host: machine, Dir: dir, Launcher: table.Launcher}
}

func create(path, text string) error {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(dir, 0o700); err != nil || name == "" {
		return err
	}
	if target, ok := strings.CutPrefix(text, "-> "); ok {
		return os.Symlink(target, path)
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// Render lists the runs of npm in a trace, each with its directory if that is
// not dir, and then the kinds of its gaps:
//
//	npm i a; npm i … in web; piped script
func Render(t *trace.Trace, dir string) string {
	var items []string
	for _, command := range t.Commands {
		if command.Program() != "npm" {
			continue
		}
		item := trace.Join(command.Args, " ").String()
		if !command.Dir.Is(dir) {
			item += " in " + command.Dir.String()
		}
		items = append(items, strings.ReplaceAll(item, dir+"/", ""))
	}
	for _, gap := range t.Gaps {
		item := [...]string{"unknown program", "unknown script", "piped script", "syntax error", "limit"}[gap.Kind]
		if gap.Origin.OnDisk {
			item += " on disk"
		}
		items = append(items, item)
	}
	return strings.Join(slices.Compact(items), "; ")
}
