// Package versions compares curfew's ordering, matching and choice of versions
// with the libraries that the managers use: node-semver and npm-pick-manifest,
// Python's packaging, and Composer's own classes. It has only tests.
//
//	go test ./corpus/versions -v -cases 50000 -seed 2
package versions
