package managers_test

import (
	"fmt"
	"time"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/managers"
)

func ExampleReader_Read() {
	machine := host.Host{Files: host.Disk{}, OS: "linux"}
	reader := managers.Reader{Host: machine, Dir: "/no/such/project", Now: time.Now()}
	line := "npm i -D zod@4 && docker exec web pnpm create vite"
	for _, in := range reader.Read(expand.Run(line, expand.Options{Host: machine, Dir: reader.Dir, Launcher: reader.Launch})) {
		fmt.Println(in.Manager, in.Verb, in.Packages[0].Spec)
	}
	// Output:
	// npm install zod@4
	// pnpm create create-vite
}
