module curfew

go 1.26.0

require golang.org/x/text v0.45.0

require github.com/cockroachdb/apd/v3 v3.2.3 // indirect
