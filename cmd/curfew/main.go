// Curfew reads each shell command before a coding agent runs it, as the shell
// and the package manager would, and answers deny, ask or nothing.
//
// Run "curfew help" for its commands.
package main

import (
	"os"

	"curfew/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
