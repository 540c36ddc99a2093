package registry_test

import (
	"context"
	"fmt"
	"time"

	"curfew/corpus/standin"
	"curfew/registry"
	"curfew/registry/spec"
)

func Example() {
	world := standin.Start()
	defer world.Close()

	result := registry.New(registry.Options{}).Lookup(context.Background(), registry.Query{
		Spec:     spec.ParseNPM("fresh-lib"),
		Registry: registry.Endpoint{URL: world.Registry(spec.NPM)},
	})
	older, _ := result.Newest(func(r registry.Release) bool { return time.Since(r.Published) > 72*time.Hour })
	fmt.Println("npm would take", result.Release.Version, "and", older.Version, "is three days old")
	// Output: npm would take 2.0.0 and 1.9.0 is three days old
}
