module curfew

go 1.26.0

require (
	github.com/Masterminds/semver/v3 v3.5.0
	github.com/google/go-cmp v0.7.0
	golang.org/x/text v0.45.0
)

require github.com/cockroachdb/apd/v3 v3.2.3
