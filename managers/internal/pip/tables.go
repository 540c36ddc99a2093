package pip

import (
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

const general = `help,h debug isolated require-virtualenv,require-venv python= verbose,v version,V quiet,q
	log,log-file,local-log= no-input keyring-provider= proxy= no-proxy-env retries= timeout,default-timeout=
	exists-action= trusted-host= cert= client-cert= cache-dir= no-cache-dir disable-pip-version-check no-color
	no-python-version-warning use-feature= use-deprecated= resume-retries= `

// fetching are the options of every command that resolves requirements. The last
// line holds those that only older versions have.
const fetching = general + `requirement,r= constraint,c= build-constraint= requirements-from-script= group=
	no-deps,no-dependencies only-deps,only-dependencies src,source,source-dir,source-directory= ignore-requires-python
	no-build-isolation use-pep517 check-build-dependencies require-hashes no-require-hashes progress-bar= no-clean
	pre all-releases= only-final= no-binary= only-binary= prefer-binary index-url,pypi-url,i= extra-index-url=
	no-index refresh-package= find-links,f= uploaded-prior-to=
	no-use-pep517 global-option= `

const (
	building  = `editable,e= config-settings,C= `
	targeting = `platform= python-version= implementation= abi= `
)

var installOptions = argv.Table{Style: argv.Optparse, Spec: fetching + building + targeting + `
	dry-run target,t= user no-user root= prefix= upgrade,U upgrade-strategy= force-reinstall ignore-installed,I
	break-system-packages compile no-compile no-warn-script-location no-warn-conflicts root-user-action= report=
	install-option=`}

// Downloading a source distribution or building a wheel runs its code too.
var commands = core.Commands{
	Shared: &argv.Table{Style: argv.Optparse | argv.Leading, Spec: general},
	List: []core.Command{
		{Verb: "install", Op: intent.Add, Options: &installOptions},
		{Verb: "download", Op: intent.Add, Options: &argv.Table{
			Style: argv.Optparse, Spec: fetching + targeting + `dest,destination-dir,destination-directory,d=`,
		}},
		{Verb: "wheel", Op: intent.Add, Options: &argv.Table{
			Style: argv.Optparse, Spec: fetching + building + `wheel-dir,w= no-verify build-option=`,
		}},
		{Verb: "lock", Op: intent.Add, Options: &argv.Table{Style: argv.Optparse, Spec: fetching + building + `output,o=`}},
		{Verb: "uninstall", Op: intent.Remove, Options: &argv.Table{
			Style: argv.Optparse, Spec: general + `requirement,r= yes,y root-user-action= break-system-packages`,
		}},
		{Verb: "config", Options: &argv.Table{Style: argv.Optparse, Spec: general + `editor= global user site`}},
	},
}
