package composer

import (
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

const (
	shared = `help,h quiet,q verbose,v version,V ansi no-ansi no-interaction,n profile no-plugins no-scripts
		working-dir,d= no-cache `
	fetching = shared + `prefer-source prefer-dist prefer-install= dev no-progress no-install no-audit audit-format=
		ignore-platform-req= ignore-platform-reqs no-blocking no-security-blocking no-cooldown `
	installing = fetching + `dry-run no-suggest optimize-autoloader,o classmap-authoritative,a apcu-autoloader
		apcu-autoloader-prefix= `
	changing = installing + `no-update update-no-dev update-with-dependencies,w update-with-all-dependencies,W
		with-dependencies with-all-dependencies minimal-changes,m `
)

var (
	installOptions    = argv.Table{Style: argv.Symfony, Spec: installing + `download-only no-dev no-autoloader audit`}
	runOptions        = argv.Table{Style: argv.Symfony, Spec: shared + `timeout= dev no-dev list,l`}
	repositoryOptions = argv.Table{Style: argv.Symfony, Spec: shared + `global,g file,f= append before= after=`}
)

var commands = core.Commands{
	Shared: &argv.Table{Style: argv.Symfony | argv.Leading, Spec: shared},
	List: []core.Command{
		{Verb: "require", Op: intent.Add, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Symfony, Spec: changing + `fixed prefer-stable prefer-lowest sort-packages`,
		}},
		{Verb: "create-project", Op: intent.Create, Options: &argv.Table{
			Style: argv.Symfony, Spec: fetching + `stability,s= repository,repository-url= add-repository no-dev
				no-custom-installers no-secure-http keep-vcs remove-vcs ask require=`,
		}},
		{Verb: "install", Op: intent.Install, Project: intent.Resolved, Options: &installOptions},
		{Verb: "reinstall", Op: intent.Install, Project: intent.Locked, Options: &installOptions},
		{Verb: "update", Op: intent.Update, Project: intent.Updated, Options: &argv.Table{
			Style: argv.Symfony, Spec: installing + `with= no-dev lock no-autoloader with-dependencies,w with-all-dependencies,W
				prefer-stable prefer-lowest interactive,i root-reqs minimal-changes,m patch-only bump-after-update=~`,
		}},
		{Verb: "remove", Op: intent.Remove, Project: intent.Resolved, Options: &argv.Table{
			Style: argv.Symfony, Spec: changing + `no-update-with-dependencies unused`,
		}},
		{Verb: "run-script", Op: intent.Run, Options: &runOptions},
		{Verb: "exec", Op: intent.Run, Options: &argv.Table{Style: argv.Symfony, Spec: shared + `list,l`}},
		{Verb: "config", Options: &argv.Table{
			Style: argv.Symfony, Spec: shared + `global,g editor,e auth,a unset list,l file,f= absolute json,j merge,m append source`,
		}},
		{Verb: "repository", Options: &repositoryOptions},
		{Verb: "policy", Options: &repositoryOptions},
	},
}

// builtins are all of Composer's commands, each with its aliases. Any of them can
// make an abbreviation ambiguous.
const builtins = `about archive audit browse,home bump check-platform-reqs clear-cache,clearcache,cc completion config
	create-project depends,why diagnose dump-autoload,dumpautoload exec fund global help init install,i licenses list
	outdated policy prohibits,why-not reinstall remove,rm,uninstall repository,repo require,r run-script,run search
	self-update,selfupdate show,info status suggests update,u,upgrade validate`

// events are the scripts that Composer runs by itself, which are no commands.
const events = `pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd pre-status-cmd post-status-cmd
	pre-autoload-dump post-autoload-dump post-root-package-install post-create-project-cmd pre-archive-cmd post-archive-cmd`
