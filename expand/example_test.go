package expand_test

import (
	"fmt"

	"curfew/expand"
	"curfew/expand/host"
)

func ExampleRun() {
	line := `for p in left-pad "$EXTRA"; do sudo npm i "$p"; done`
	for _, command := range expand.Run(line, expand.Options{Host: host.Local(), Dir: "/"}).Commands {
		if command.Program() == "npm" {
			fmt.Println(command.Args, "via", command.Via())
		}
	}
	// Output:
	// [npm i left-pad] via [sudo]
	// [npm i …] via [sudo]
}
