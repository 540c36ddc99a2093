// Package version holds the one version of the binary, its npm packages and its plugin.
package version

// Number is curfew's version.
const Number = "0.1.0"
