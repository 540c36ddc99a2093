module curfew

go 1.26.0

require (
	github.com/Masterminds/semver/v3 v3.5.0
	github.com/google/go-cmp v0.7.0
	golang.org/x/text v0.45.0
)

require (
	github.com/BurntSushi/toml v1.6.0
	github.com/alecthomas/participle/v2 v2.1.4
	github.com/aymanbagabas/go-udiff v0.4.2
	github.com/cockroachdb/apd/v3 v3.2.3
	github.com/git-pkgs/purl v0.3.0
	github.com/goccy/go-yaml v1.19.2
	github.com/gofrs/flock v0.13.2
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	github.com/tidwall/gjson v1.21.3
	golang.org/x/net v0.65.0
	golang.org/x/sync v0.25.0
)

require (
	github.com/git-pkgs/vers v0.7.2 // indirect
	github.com/package-url/packageurl-go v0.1.7 // indirect
)

require (
	github.com/tidwall/match v1.2.0 // indirect
	github.com/tidwall/pretty v1.3.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
