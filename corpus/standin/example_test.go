package standin_test

import (
	"context"
	"fmt"

	"curfew/corpus/standin"
	"curfew/registry"
	"curfew/registry/spec"
)

func Example() {
	world := standin.Start()
	defer world.Close()
	world.Add("chartlib", standin.Release{Version: "3.0.4", Age: 30 * standin.Day})

	client := registry.New(registry.Options{})
	for _, text := range []string{"chartlib", "pypi:chartlib", "composer:acme/chartlib", "jsr:@acme/chartlib"} {
		s := spec.Parse(text)
		result := client.Lookup(context.Background(), registry.Query{Spec: s, Registry: registry.Endpoint{URL: world.Registry(s.Ecosystem)}})
		fmt.Println(result.Release.Version, world.TakeRequests()[0].Path)
	}
	// Output:
	// 3.0.4 /npm/chartlib
	// 3.0.4 /pypi/simple/chartlib/
	// 3.0.4 /packagist/p2/acme/chartlib.json
	// 3.0.4 /jsr/@acme/chartlib/meta.json
}
