// Package sh puts bash and dash before the oracle: the productions that their
// programs are made from, and the sandbox in which those run.
package sh

import (
	"embed"
	"io/fs"
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/expand/trace"
	"curfew/lexer"
	"curfew/lexer/bash"
)

//go:embed productions standins
var embedded embed.FS

// Bash returns bash as a judge of curfew's reading of bash.
func Bash() (oracle.Shell, error) { return shell("bash", "bash", trace.Bash) }

// Dash returns dash as a judge of curfew's reading of POSIX sh.
func Dash() (oracle.Shell, error) { return shell("dash", "posix", trace.POSIX) }

func shell(name, dialect string, reading trace.Shell) (oracle.Shell, error) {
	folder, err := fs.Sub(embedded, "productions")
	if err != nil {
		return oracle.Shell{}, err
	}
	grammar, err := generate.Load(folder, []string{"bash", "posix"}, filters())
	posix := reading == trace.POSIX
	return oracle.Shell{
		Name: name, Grammar: grammar, Dialect: dialect, Terminals: terminals(posix),
		NewSandbox: func(dir string) (oracle.Sandbox, error) { return newSandbox(dir, name, reading) },
		Scan:       func(program generate.Program) []string { return scan(program.Line, posix) },
	}, err
}

func filters() map[string]generate.Filter {
	return map[string]generate.Filter{
		"single":    generate.Quote(`'`, `'`, `'`, `'\''`),
		"double":    generate.Quote(`"`, `"`, `\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"),
		"dollar":    generate.Quote(`$'`, `'`, `\`, `\\`, `'`, `\'`, "\n", `\n`, "m", `\x6d`, ";", `\073`),
		"heredoc":   generate.Quote("", "", `\`, `\\`, `$`, `\$`, "`", "\\`"),
		"backquote": generate.Quote("", "", `\`, `\\`, "`", "\\`"),
		"file":      toFile,
	}
}

// toFile puts text in a file of the project, and returns the file's name.
func toFile(text string, program *generate.Program) string {
	// A file whose lines all end in CRLF is read without the carriage returns, on purpose.
	if strings.Contains(text, "\r\n") {
		text += "\n"
	}
	return program.AddFile(text, ".sh") + ".sh"
}

// terminals names the tokens that a dialect has.
func terminals(posix bool) []string {
	absent := []plexer.TokenType{bash.LooseParens}
	if posix {
		absent = []plexer.TokenType{
			bash.Deferred, bash.Misprinted, bash.IndexOpen, bash.ArrayOpen, bash.Parens, bash.ArithStart, bash.Nothing, bash.Unary,
			bash.Binary, bash.Time, bash.Function, bash.Coproc, bash.TestStart, bash.TestEnd,
		}
	}
	return oracle.Terminals(bash.Definition(), absent...)
}

// scan names the tokens of a line, up to its first fault.
func scan(line string, posix bool) []string {
	var names []string
	config := bash.Config{POSIX: posix, Budget: new(lexer.Budget)}
	for input := bash.NewInput(line); !input.Done(); {
		tokens, rest, err := bash.Command(input, config)
		if err != nil {
			break
		}
		names, input = append(names, oracle.TerminalsOf(bash.Definition(), tokens)...), rest
	}
	return names
}
