package pnpm

import "curfew/internal/argv"

// pnpm parses with nopt up to version 11. Version 12 has another parser, which
// takes a part of what nopt does, so one reading serves for all.
var (
	anywhere = argv.Table{Style: argv.Nopt, Spec: options}
	leading  = argv.Table{Style: argv.Nopt | argv.Leading, Spec: options}
)

const options = `
	aggregate-output allow-build= auto-dedupe auto-install-peers bail block-exotic-subdeps ca= cache-dir=~ cafile=
	catalog-mode= cert= changed-files-ignore-pattern= changeset check child-concurrency= color{always,auto,never}
	config config-dir=~ cpu= dangerously-allow-all-builds dedupe-peer-dependents depth= dev dir=~ dry-run
	engine-strict env-file= fail-if-no-match fetch-min-speed-ki-bps= fetch-retries= fetch-retry-factor=
	fetch-retry-maxtimeout= fetch-retry-mintimeout= fetch-timeout= fetch-warn-timeout-ms= filter= filter-prod=
	fix-lockfile force frozen-lockfile frozen-store global global-bin-dir=~ global-dir=~ global-pnpmfile=~ hard help
	hoist hoist-pattern= http-proxy= https-proxy= if-present ignore-manifest-check ignore-pnpmfile ignore-scripts
	ignore-workspace ignore-workspace-root-check include-github-actions include-workspace-root interactive json key=
	latest libc= link-workspace-packages{deep} location= lockfile lockfile-dir=~ lockfile-directory=~ lockfile-only
	loglevel= long merge-git-branch-lockfiles merge-git-branch-lockfiles-branch-pattern= minimum-release-age=
	minimum-release-age-exclude= minimum-release-age-strict modules-dir=~ network-concurrency= node-linker= noproxy=~
	npm-path=~ npmrc-auth-file= offline only= optimistic-repeat-install optional os= package= package-import-method=
	parallel parseable patches peer pnpmfile=~ pnpr-server= prefer-frozen-lockfile prefer-offline prefix=~ production
	progress proxy= public-hoist-pattern= recursive registry= report-summary reporter=~ reporter-hide-prefix
	resolution-mode= resolution-only resume-from=~ reverse runtime save save-build save-catalog save-catalog-name=~
	save-dev save-exact save-optional save-peer save-prefix=~ save-prod save-tool save-types save-workspace-protocol
	script-shell=~ sequential shamefully-flatten shamefully-hoist shared-workspace-lockfile shell-mode
	side-effects-cache side-effects-cache-readonly sort state-dir=~ store-dir=~ stream strict-dep-builds
	strict-peer-dependencies strict-ssl symlink tag=~ test-pattern= tilde trust-lockfile trust-policy=
	trust-policy-exclude= trust-policy-ignore-after= unsafe-perm update-checksums use-node-version=~
	use-running-store-server use-stderr use-store-server user-agent=~ userconfig= verify-store-integrity version
	virtual-store-dir=~ workspace workspace-concurrency= workspace-packages= workspace-root yes

	s>--reporter,silent silent>--reporter,silent d>--loglevel,info dd>--loglevel,verbose ddd>--loglevel,silly
	verbose>--loglevel,verbose quiet>--loglevel,warn q>--loglevel,warn L>--latest r>--recursive h>--help H>--help
	?>--help usage>--help v>--version f>--force local>--no-global l>--long p>--parseable porcelain>--parseable
	prod>--production development>--dev g>--global S>--save D>--save-dev P>--save-prod E>--save-exact
	O>--save-optional o>--save-optional e>--save-exact C>--dir F>--filter w>--workspace-root i>--interactive
	c>--shell-mode y>--yes no-proxy>--noproxy
`

// builtins are the commands that fetch nothing and start nothing. Any word that is
// no command is a script or a program.
const builtins = `access adduser audit bin bugs cache cat-file cat-index catalog change completion deploy deprecate
	dislink dist-tag dist-tags docs doctor edit env find find-hash fund help home ignored-builds import info init
	issues la lane licences licenses link list ll ln login logout ls outdated owner owners pack pack-app patch
	patch-commit patch-remove peers permissions ping prefix profile publish repo root rt runtime s sbom se
	search self-update server shim show stage star stars store team token undeprecate unlink unpublish unstar v
	version view whoami why`
