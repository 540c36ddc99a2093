package npm

import "curfew/internal/argv"

// Options holds the options of npm 11 and 12, which all commands share.
var Options = argv.Table{Style: argv.Nopt, Spec: Definitions + shorthands}

// Definitions are npm's options, which pnpm up to 11 builds on.
const Definitions = `
	_auth= access= all allow-directory= allow-file= allow-git= allow-remote= allow-same-version allow-scripts=
	allow-scripts-pending allow-scripts-pin allow-unused-patches also= audit audit-level= auth-type= before=
	bin-links browser=? bypass-2fa ca= cache= cache-max= cache-min= cafile= call=~ cert= cidr= color{always}
	commit-hooks cpu= dangerously-allow-all-scripts depth= description dev diff= diff-dst-prefix=~
	diff-ignore-all-space diff-name-only diff-no-prefix diff-src-prefix=~ diff-text diff-unified= dry-run
	edit-dir= editor=~ engine-strict expect-result-count= expect-results{null} expires= extension-file=
	fetch-retries= fetch-retry-factor= fetch-retry-maxtimeout= fetch-retry-mintimeout= fetch-timeout= force
	foreground-scripts format-package-lock fund git=~ git-tag-version global global-ignore-file= global-style
	globalconfig= heading=~ https-proxy= if-present ignore-existing ignore-extension ignore-patch-failures
	ignore-scripts include= include-attestations include-staged include-workspace-root init-author-email=~
	init-author-name=~ init-author-url= init-license=~ init-module= init-private init-type=~ init-version=
	init.author.email=~ init.author.name=~ init.author.url= init.license=~ init.module= init.version=
	install-links install-strategy= json keep-edit-dir key= legacy-bundling legacy-peer-deps libc= link
	local-address= location= lockfile-version= loglevel= logs-dir= logs-max= long maxsockets= message=~
	min-release-age= min-release-age-exclude= name= node-gyp= node-options= noproxy= offline omit=
	omit-lockfile-registry-resolved only= optional{null} orgs= orgs-permission= os= otp= pack-destination=~
	package= package-lock package-lock-only packages= packages-all packages-and-scopes-permission= parseable
	password= patches-dir=~ prefer-dedupe prefer-offline prefer-online prefix= preid=~ production{null} progress
	provenance provenance-file= proxy= read-only rebuild-bundle registry= replace-registry-host= save save-bundle
	save-dev save-exact save-optional save-peer save-prefix=~ save-prod sbom-format= sbom-type= scope=~ scopes=
	script-shell= searchexclude=~ searchlimit= searchopts=~ searchstaleness= shell=~ shrinkwrap sign-git-commit
	sign-git-tag strict-allow-scripts strict-npmrc strict-peer-deps strict-ssl tag=~ tag-version-prefix=~ timing
	to= token-description= umask= unicode update-notifier usage user-agent=~ userconfig= version versions viewer=~
	which= workspace= workspaces-update workspaces{null} yes{null}
`

const shorthands = `
	enjoy-by>--before d>--loglevel,info dd>--loglevel,verbose ddd>--loglevel,silly quiet>--loglevel,warn
	q>--loglevel,warn s>--loglevel,silent silent>--loglevel,silent verbose>--loglevel,verbose desc>--description
	help>--usage local>--no-global n>--no-yes no>--no-yes porcelain>--parseable readonly>--read-only
	reg>--registry iwr>--include-workspace-root ws>--workspaces a>--all c>--call f>--force g>--global L>--location
	l>--long m>--message p>--parseable C>--prefix S>--save B>--save-bundle D>--save-dev E>--save-exact
	O>--save-optional P>--save-prod ?>--usage H>--usage h>--usage v>--version w>--workspace y>--yes
`

const commands = `
	access adduser approve-scripts audit bugs cache ci completion config dedupe deny-scripts deprecate diff
	dist-tag docs doctor edit exec explain explore find-dupes fund get help help-search init install
	install-ci-test install-scripts install-test link ll login logout ls org outdated owner pack patch ping pkg
	prefix profile prune publish query rebuild repo restart root run sbom search set shrinkwrap stage star stars
	start stop team test token trust undeprecate uninstall unpublish unstar update version view whoami
`

//nolint:misspell // npm takes these slips for its commands
const aliases = `
	author>owner home>docs issues>bugs info>view show>view find>search add>install unlink>uninstall
	remove>uninstall rm>uninstall r>uninstall un>uninstall rb>rebuild list>ls ln>link create>init i>install
	it>install-test cit>install-ci-test u>update up>update c>config s>search se>search tst>test t>test ddp>dedupe
	v>view run-script>run clean-install>ci clean-install-test>install-ci-test x>exec why>explain la>ll
	verison>version ic>ci innit>init in>install ins>install inst>install insta>install instal>install isnt>install
	isnta>install isntal>install isntall>install install-clean>ci isntall-clean>ci hlep>help dist-tags>dist-tag
	upgrade>update udpate>update rum>run sit>install-ci-test urn>run ogr>org add-user>adduser
`
