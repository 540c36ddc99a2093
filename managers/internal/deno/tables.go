package deno

import "curfew/internal/argv"

var (
	adding  = argv.Table{Style: argv.Clap, Spec: common + permissions + install}
	running = argv.Table{Style: argv.Clap | argv.Leading, Spec: common + permissions + run}
	tasking = argv.Table{Style: argv.Clap | argv.Leading, Spec: common + `cwd= eval filter,f= if-present jobs,j= members
		no-prefix recursive,r`}
)

const common = `
	allow-scripts=? cached-only cert= check=? conditions= config,c= env-file,env=? frozen-lockfile,frozen=? help,h=?
	import-map,importmap= inspect=? inspect-brk=? inspect-publish-uid= inspect-wait=? jsr location= lock=~ log-level,L=
	min-dep-age,minimum-dependency-age= no-check=? no-config no-lock no-npm no-remote node-modules-dir=?
	node-modules-linker= npm preload,import= quiet,q reload,r=? require= seed= unsafely-ignore-certificate-errors=?
	unstable v8-flags=? vendor=? version,V
`

const permissions = `
	allow-all,A allow-env,E=? allow-ffi=? allow-import,I=? allow-net,N=? allow-read,R=? allow-run=? allow-sys,S=?
	allow-write,W=? deny-env=? deny-ffi=? deny-import=? deny-net=? deny-read=? deny-run=? deny-sys=? deny-write=?
	ignore-env=? ignore-read=? no-prompt permission-set,P=?
`

const install = `
	arch= compatible compile dev,D entrypoint,e force,f global,g interactive,i latest lockfile-only name,n= no-save os=
	package-json prod recursive root= save-exact,exact save-optional,O skip-types unscoped update,u
`

const run = `
	coverage=? empty ext= hmr=? host= ignore-scripts=? install-alias=~ lib no-clear-screen no-code-cache package,p=
	port= serve use-env-proxy watch=? watch-exclude=? yes,y
`
