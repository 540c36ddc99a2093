// Package batch puts Wine's cmd before the oracle: the productions that programs
// for cmd.exe are made from, and the sandbox in which those run.
package batch

import (
	"embed"
	"fmt"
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
		Name: "cmd", Grammar: grammar, Dialect: "batch", Terminals: terminals(), Scan: scan,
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
	replace := func(pairs ...string) generate.Filter {
		replacer := strings.NewReplacer(pairs...)
		return func(text string, _ *generate.Program) string { return replacer.Replace(text) }
	}
	return map[string]generate.Filter{
		"upper": func(text string, _ *generate.Program) string { return strings.ToUpper(text) },
		"crlf":  replace("\r\n", "\r\n", "\n", "\r\n"),
		"file":  toFile,
	}
}

// toFile puts text in a batch file of the project, and returns its name without the ending.
func toFile(text string, program *generate.Program) string {
	if program.Files == nil {
		program.Files = map[string]string{}
	}
	name := fmt.Sprintf("disk%d", len(program.Files)+1)
	program.Files[name+[]string{".cmd", ".bat"}[len(text)%2]] = text
	return name
}

const terminalPrefix = "token "

// terminals names cmd's tokens. The grammar is LL(1), so each of its productions
// and alternatives starts with a token of its own.
func terminals() []string {
	names := slices.Sorted(maps.Keys(cmd.Definition().Names))
	for i := range names {
		names[i] = terminalPrefix + names[i]
	}
	return names
}

// scan names the tokens of a program and its files. A line that parses only once
// its variables are filled in adds none.
func scan(program generate.Program) (names []string) {
	kinds := plexer.SymbolsByRune(cmd.Definition())
	for _, text := range append(slices.Collect(maps.Values(program.Files)), program.Line) {
		text = strings.ReplaceAll(text, "%%", "%")
		for at := 0; at < len(text); {
			var tokens []plexer.Token
			tokens, at, _ = cmd.Command(text, at, cmd.Config{Budget: new(lexer.Budget)})
			for _, token := range tokens {
				names = append(names, terminalPrefix+kinds[token.Type])
			}
		}
	}
	return names
}
