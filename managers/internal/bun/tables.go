package bun

import "curfew/internal/argv"

const style = argv.Grouped | argv.ShortEquals

var (
	// before holds what may stand before the command. There -p is --print.
	before   = argv.Table{Style: style | argv.Leading, Spec: install + runtime + `package=?`}
	switches = argv.Table{Style: style | argv.Leading, Spec: install}
	adding   = argv.Table{Style: style, Spec: install + foreign}
	running  = argv.Table{Style: style | argv.Leading, Spec: runtime}
	bunx     = argv.Table{Style: argv.Leading, Spec: install + foreign + `bun,b no-install package,p= yes,y`}
)

const install = `
	analyze,a backend= ca= cache-dir= cafile= catalog=? concurrent-scripts= config,c=? cpu= cwd= depth= dev,development,d,D
	dry-run env-file= exact,E filter,F= force,f frozen-lockfile global,g help,h ignore-scripts interactive,i latest,L
	libc= linker= lockfile-only minimum-release-age= minimum-release-age-excludes= network-concurrency= no-cache
	no-env-file no-optional no-progress no-save no-summary no-verify offline omit= only-missing optional os= peer
	prefer-offline production,prod,p,P quiet recursive,r registry= save save-dev save-exact save-optional save-prod
	save-text-lockfile silent trust use-bundled-ca use-openssl-ca use-system-ca verbose yarn,y
`

// foreign are options of npm, pnpm and Yarn that Bun skips with their values.
const foreign = `
	access= allow-build= before= cache= call= dir= fetch-retries= fetch-timeout= include= loglevel= node-options= otp=
	prefix= reporter= script-shell= shell= store-dir= tag= userconfig= workspace=
`

const runtime = `
	bun,b conditions= config,c=? console-depth= cpu-prof-dir= cpu-prof-interval= cpu-prof-name= cron-period= cron-title=
	cwd= define,d= disable-warning= dns-result-order= drop= elide-lines= env-file= eval,e= extension-order= feature=
	fetch-preconnect= filter,F= heap-prof-dir= heap-prof-interval= heap-prof-name= hot if-present import= inspect=?
	inspect-brk=? inspect-wait=? install= jsx-factory= jsx-fragment= jsx-import-source= jsx-runtime= loader,l=
	main-fields= max-http-header-size= no-clear-screen no-install parallel port= preload,r= print,p= redirect-warnings=
	require= sequential shell= silent smol title= tsconfig-override= unhandled-rejections= user-agent= version,v watch
	watch-kill-signal= workspaces
`

// builtins are the commands that fetch nothing and start nothing. Any word that is
// no command is a script, a file or a program.
const builtins = `audit build completions discord help info init link list outdated patch patch-commit publish repl
	test unlink upgrade whoami why`
