package native_test

import (
	"fmt"
	"log"
	"os"
	"path"
	"time"

	"curfew/expand/host"
	"curfew/managers"
	"curfew/managers/native"
)

// A plan writes nothing. npm counts in whole days, so the delay is rounded up.
func Example() {
	dir, err := os.MkdirTemp("", "project")
	if err == nil {
		err = os.WriteFile(path.Join(dir, "package.json"), []byte("{}"), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	machine := host.Local()
	machine.Env = nil
	reader := managers.Reader{Host: machine, Dir: machine.Clean(dir), Now: time.Now()}
	for _, file := range reader.Plan(reader.Dir, reader.Uses(reader.Dir, nil), native.Rules{Delay: 36 * time.Hour}).Files {
		for _, change := range file.Changes {
			fmt.Println(path.Base(file.Path), change.Key, change.Wanted)
		}
	}
	// Output: .npmrc min-release-age 2
}
