package spec_test

import (
	"fmt"

	"curfew/registry/spec"
)

func Example() {
	s := spec.ParsePython("Flask_Login[docs] >=0.5,<1")
	versions, _ := s.Ecosystem.ParseRange(s.Range)
	fmt.Println(s.Package(), versions.Contains("0.6.3"), versions.Contains("1.0rc1"))
	fmt.Println(s.At("0.6.3"))
	// Output:
	// pypi:flask-login true false
	// Flask_Login[docs]==0.6.3
}
