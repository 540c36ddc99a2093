package uv

import (
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

const global = `no-cache,no-cache-dir,n cache-dir= python-preference= managed-python no-managed-python
	allow-python-downloads no-python-downloads python-fetch= quiet,q verbose,v no-color color= native-tls
	no-native-tls system-certs no-system-certs offline no-offline allow-insecure-host,trusted-host= preview
	no-preview preview-features,preview-feature= isolated show-settings no-progress no-installer-metadata
	directory= project= config-file= no-config help,h version,V `

// resolving are the options of every command that resolves requirements.
const resolving = global + `index= default-index= index-url,i= extra-index-url= find-links,f= no-index upgrade,U
	no-upgrade upgrade-package,P= upgrade-group= reinstall,force-reinstall no-reinstall reinstall-package=
	index-strategy= keyring-provider= resolution= prerelease= prerelease-package= pre fork-strategy=
	config-setting,config-settings,C= config-settings-package= no-build-isolation build-isolation
	no-build-isolation-package= exclude-newer= exclude-newer-package= link-mode= compile-bytecode,compile
	no-compile-bytecode,no-compile no-sources no-sources-package= no-build build refresh no-refresh
	refresh-package= python,p= python-platform= `

// Outside uv pip, --no-binary is a switch.
const (
	building    = resolving + `no-build-package= no-binary binary no-binary-package= `
	locking     = building + `locked no-locked frozen no-frozen `
	syncing     = locking + `active no-active no-sync package= `
	constraints = `constraints,constraint,c= overrides,override= excludes,exclude= build-constraints,build-constraint,b= `
	selecting   = `extra= all-extras no-extra= no-all-extras dev no-dev only-dev group= no-group= no-default-groups
		only-group= all-groups all-packages editable no-editable no-editable-package= inexact,no-exact exact `
	partial = `no-install-project only-install-project no-install-workspace only-install-workspace no-install-local
		only-install-local no-install-package= only-install-package= `
	adding = `with,w= with-editable= with-requirements= `
	tool   = building + constraints + adding + `from= lfs torch-backend= `
	pip    = resolving + constraints + `extra= all-extras no-all-extras group= require-hashes no-require-hashes
		verify-hashes no-verify-hashes system no-system break-system-packages no-break-system-packages target,t=
		prefix= no-binary= only-binary= python-version= strict no-strict dry-run check output-format= torch-backend=
		user cert= `
)

var (
	pipInstallOptions = argv.Table{Style: argv.Clap, Spec: pip + `requirements,requirement,r= editable,e= no-editable
		no-editable-package= no-deps deps inexact,no-exact exact disable-pip-version-check`}
	toolRunOptions = argv.Table{Style: argv.Clap | argv.Leading, Spec: tool + `env-file= no-env-file show-resolution
		generate-shell-completion=`}
	toolUpgradeOptions = argv.Table{Style: argv.Clap, Spec: building + `all config-setting-package=`}
	// reportOptions serve the commands that bring the lockfile up to date on their way.
	reportOptions = argv.Table{Style: argv.Clap, Spec: syncing + selecting + `script= format= prune= output-file,o= depth,d=`}
)

// toolRun is also what uvx stands for.
var toolRun = core.Command{Verb: "tool run", Op: intent.Exec, Options: &toolRunOptions}

var commands = core.Commands{
	Shared: &argv.Table{Style: argv.Clap | argv.Leading, Spec: global + `cert=`},
	List: []core.Command{
		{Verb: "add", Op: intent.Add, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Clap, Spec: syncing + partial + `requirements,requirement,r= constraints,constraint,c= marker,m= dev
				optional= group= editable no-editable no-editable-package= raw,raw-sources bounds= rev= tag= branch= lfs
				extra= script= workspace no-workspace`,
		}},
		{Verb: "remove", Op: intent.Remove, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Clap, Spec: syncing + `dev optional= group= script=`,
		}},
		{Verb: "sync", Op: intent.Install, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Clap, Spec: syncing + selecting + partial + `output-format= dry-run script= check no-check`,
		}},
		{Verb: "lock", Op: intent.Install, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Clap, Spec: locking + `check check-exists dry-run script=`,
		}},
		{Verb: "export", Op: intent.Install, Project: intent.Resolved, Options: &reportOptions},
		{Verb: "tree", Op: intent.Install, Project: intent.Resolved, Options: &reportOptions},
		{Verb: "upgrade", Op: intent.Update, Project: intent.Updated, Options: &argv.Table{Style: argv.Clap, Spec: building + `exclude=`}},
		{Verb: "run", Op: intent.Run, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Clap | argv.Leading, Spec: syncing + selecting + adding + `module,m env-file= no-env-file script,s
				gui-script no-project,no_workspace show-resolution max-recursion-depth=`,
		}},

		{Verb: "pip install", Op: intent.Add, Options: &pipInstallOptions},
		{Verb: "pip sync", Op: intent.Install, Options: &argv.Table{
			Style: argv.Clap, Spec: pip + `allow-empty-requirements no-allow-empty-requirements ask,a python-executable=
				client-cert= config= pip-args=`,
		}},
		{Verb: "pip compile", Op: intent.Install, Options: &argv.Table{
			Style: argv.Clap, Spec: pip + `no-deps deps output-file,o= format= no-strip-extras strip-extras no-strip-markers
				strip-markers no-annotate annotate no-header header annotation-style= custom-compile-command= generate-hashes
				no-generate-hashes universal no-universal no-emit-package,unsafe-package= emit-index-url no-emit-index-url
				emit-find-links no-emit-find-links emit-build-options no-emit-build-options emit-marker-expression
				no-emit-marker-expression emit-index-annotation no-emit-index-annotation resolver= max-rounds= config=
				pip-args= client-cert= allow-unsafe no-allow-unsafe reuse-hashes no-reuse-hashes emit-options no-emit-options
				emit-trusted-host no-emit-trusted-host`,
		}},
		{Verb: "pip uninstall", Op: intent.Remove, Options: &pipInstallOptions},

		toolRun,
		{Verb: "tool uvx", Op: intent.Exec, Options: &toolRunOptions},
		{Verb: "tool install", Op: intent.Add, Global: true, Options: &argv.Table{
			Style: argv.Clap, Spec: tool + `editable,e with-executables-from= force`,
		}},
		{Verb: "tool upgrade", Op: intent.Update, Global: true, Options: &toolUpgradeOptions},
		{Verb: "tool update", Op: intent.Update, Global: true, Options: &toolUpgradeOptions},
		{Verb: "tool uninstall", Op: intent.Remove, Global: true},

		{Verb: "python install", Op: intent.Install, Global: true},
		{Verb: "python upgrade", Op: intent.Update, Global: true},
		{Verb: "python uninstall", Op: intent.Remove, Global: true},
	},
}
