package yarn

import "curfew/internal/argv"

// The command line does not say whether Yarn 1 or a later one ("Berry") will read
// it, and where both know an option they agree on its value. So one table serves.
var (
	anywhere = argv.Table{Style: argv.Grouped, Spec: options}
	leading  = argv.Table{Style: argv.Grouped | argv.Leading, Spec: options + `package,p=`}
	upgrade  = argv.Table{Style: argv.Grouped, Spec: options + `latest,L scope,S= pattern,P=~`}
	foreach  = argv.Table{Style: argv.Grouped | argv.Leading, Spec: `all,A dry-run,n exclude= from= include= interlaced,i
		jobs,j= no-private parallel,p recursive,R since=? topological,t topological-dev verbose,v worktree,W`}
)

const options = classic + berry

const classic = `
	audit,A cache-folder= check-files cwd= dev,save-dev,D disable-pnp emoji=? enable-pnp,pnp exact,save-exact,E flat
	focus force frozen-lockfile global,g global-folder= har help,h https-proxy= ignore-engines ignore-optional
	ignore-platform ignore-scripts ignore-workspace-root-check,W json link-duplicates link-folder= modules-folder=
	mutex= network-concurrency= network-timeout= no-bin-links no-default-rc no-lockfile no-node-version-check
	no-progress non-interactive offline optional,save-optional,O otp= peer,save-peer,P prefer-offline
	preferred-cache-folder= prefix= production,prod=? proxy= pure-lockfile registry= save,S
	scripts-prepend-node-path=? silent,s skip-integrity-check strict-semver tilde,save-tilde,T update-checksums
	use-yarnrc= verbose version,v
`

const berry = `
	all binaries-only,B cached caret,C check-cache check-resolutions fixed,F home,H immutable immutable-cache
	inline-builds inspect=? inspect-brk=? interactive,i mode= no-time-gate prefer-dev quiet,q recursive,R
	refresh-lockfile require= top-level
`

// builtins are the commands that fetch nothing and start nothing. Any word that is
// no command is a script or a program.
const builtins = `access audit autoclean bin cache check constraints explain generate-lock-entry help import info init
	licenses link list login logout npm outdated owner pack patch patch-commit plugin policies publish rebuild search stage
	tag team unlink unplug version versions why`
