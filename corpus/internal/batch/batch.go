// Package batch puts Wine's cmd before the oracle: the productions that programs
// for cmd.exe are made from, and the sandbox in which those run.
package batch

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/lexer"
	"curfew/lexer/cmd"
)

//go:embed productions
var embedded embed.FS

// Cmd returns Wine's cmd as a judge of curfew's reading of cmd.exe. Wine is set
// up beside the first sandbox, and runs until the shell is closed.
func Cmd() (oracle.Shell, error) {
	folder, err := fs.Sub(embedded, "productions")
	if err != nil {
		return oracle.Shell{}, err
	}
	grammar, err := generate.Load(folder, []string{"line", "batch"}, filters())
	var shared *machine
	return oracle.Shell{
		Name: "cmd", Grammar: grammar, Dialect: "batch", Terminals: oracle.Terminals(cmd.Definition()), Scan: scan,
		NewSandbox: func(dir string) (sandbox oracle.Sandbox, err error) {
			if shared == nil {
				if shared, err = newMachine(dir + "/wine"); err != nil {
					return nil, err
				}
			}
			return shared.newSandbox(dir)
		},
		Close: func() {
			if shared != nil {
				shared.close()
				shared = nil
			}
		},
	}, err
}

func filters() map[string]generate.Filter {
	return map[string]generate.Filter{
		"upper": func(text string, _ *generate.Program) string { return strings.ToUpper(text) },
		"crlf":  generate.Quote("", "", "\r\n", "\r\n", "\n", "\r\n"),
		"file": func(text string, program *generate.Program) string {
			return program.AddFile(text, []string{".cmd", ".bat"}[len(text)%2])
		},
	}
}

// scan names the tokens of a program and its files. A line that parses only once
// its variables are filled in adds none.
func scan(program generate.Program) (names []string) {
	for _, text := range append(slices.Collect(maps.Values(program.Files)), program.Line) {
		text = strings.ReplaceAll(text, "%%", "%")
		for at := 0; at < len(text); {
			var tokens []plexer.Token
			tokens, at, _ = cmd.Command(text, at, cmd.Config{Budget: new(lexer.Budget)})
			names = append(names, oracle.TerminalsOf(cmd.Definition(), tokens)...)
		}
	}
	return names
}
