// Package pwsh puts PowerShell 7 before the oracle: the productions that its
// programs are made from, the sandbox in which those run, and its parser.
package pwsh

import (
	"embed"
	"encoding/base64"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/lexer"
	"curfew/lexer/powershell"
)

//go:embed productions drivers
var embedded embed.FS

// Shell returns pwsh as a judge of curfew's reading of PowerShell. Each sandbox
// has a process that runs until the shell is closed.
func Shell() (oracle.Shell, error) {
	folder, err := fs.Sub(embedded, "productions")
	if err != nil {
		return oracle.Shell{}, err
	}
	grammar, err := generate.Load(folder, nil, filters())
	var running []*sandbox
	return oracle.Shell{
		Name: "pwsh", Grammar: grammar, Terminals: oracle.Terminals(powershell.Definition()), Scan: scan,
		NewSandbox: func(dir string) (oracle.Sandbox, error) {
			box, err := newSandbox(dir)
			if err != nil {
				return nil, err
			}
			running = append(running, box)
			return box, nil
		},
		Close: func() {
			for _, box := range running {
				box.close()
			}
			running = nil
		},
	}, err
}

func filters() map[string]generate.Filter {
	return map[string]generate.Filter{
		"single": generate.Quote(`'`, `'`, `'`, `''`, "‘", "‘‘", "’", "’’"),
		"double": generate.Quote(`"`, `"`, "`", "``", `"`, "`\"", "“", "`“", "”", "`”", `$`, "`$", "\n", "`n"),
		"here":   generate.Quote("@\"\n", "\n\"@", "`", "``", `"`, "`\"", "“", "`“", "”", "`”", `$`, "`$"),
		"crlf":   generate.Quote("\uFEFF", "", "\r\n", "\r\n", "\n", "\r\n"),
		"upper":  func(text string, _ *generate.Program) string { return strings.ToUpper(text) },
		"file":   func(text string, program *generate.Program) string { return program.AddFile(text, ".ps1") },
		"module": func(text string, program *generate.Program) string { return program.AddFile(text, ".psm1") },
		"base64": func(text string, _ *generate.Program) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"utf16": func(text string, _ *generate.Program) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text) // any UTF-8 has one
			return encoded
		},
	}
}

// scan names the tokens of a program's line.
func scan(program generate.Program) []string {
	tokens, _ := powershell.Script(program.Line, new(lexer.Budget)) // a fault shows as a gap in the trace
	return oracle.TerminalsOf(powershell.Definition(), tokens)
}
