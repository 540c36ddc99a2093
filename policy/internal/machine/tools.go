package machine

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/guard"
)

// A tool is some programs, and those of their commands that have one cause.
type tool struct {
	programs string
	// options lists those that take a value. "pretends" changes nothing, and
	// "acts" is a change whatever the command.
	options string
	// verbs are the commands that change the machine, with a dot between the words
	// of one. A word "*" is any word. The verbs of except are left alone.
	verbs, except string
	// needs is an option without which the verbs change nothing.
	needs string
	cause string
}

const (
	packages   = "changes the installed packages"
	programs   = "installs or removes a program for the whole user"
	toolchains = "installs or switches a toolchain"
	images     = "fetches or builds an image or a container"
	machines   = "makes or deletes a virtual machine"
	services   = "registers a service that outlasts this session"
	settings   = "edits global settings"

	// always stands in the place of verbs for a program that has none.
	always = "."

	dockerOptions  = "config= context,c= host,H= log-level,l= tlscacert= tlscert= tlskey= connection= url= namespace,n= "
	composeOptions = "file,f= project-name,p= profile= env-file= project-directory= ansi= progress= parallel= "
)

var tools = [...]tool{
	{
		programs: "brew", options: "pretends,n file=", cause: packages,
		verbs: `install reinstall upgrade uninstall remove rm tap.* untap link ln unlink cleanup autoremove migrate update up pin unpin
			bundle cask.install cask.uninstall`,
		except: "bundle.dump bundle.check bundle.list bundle.env",
	},
	{
		programs: "apt apt-get aptitude nala", cause: packages,
		options: "option,o= config-file,c= target-release,t= pretends,s,simulate,just-print,no-act,print-uris",
		verbs:   "install reinstall remove purge autoremove autopurge update upgrade dist-upgrade full-upgrade safe-upgrade build-dep satisfy",
	},
	{
		programs: "dnf dnf5 yum microdnf tdnf zypper", cause: packages,
		options: "config,c= enablerepo= disablerepo= repo= exclude,x= releasever= setopt= installroot= pretends,assumeno",
		verbs: `install in reinstall localinstall remove rm erase autoremove update up upgrade downgrade distro-sync dist-upgrade dup swap
			builddep groupinstall groupremove group.install group.remove group.upgrade module.install module.enable module.remove`,
	},
	{programs: "apk", options: "repository,X= root,p= virtual,t= arch= pretends,s,simulate", verbs: "add del fix update upgrade", cause: packages},
	{programs: "pacman yay paru", options: "acts,S,sync pretends,p,print,s,search,i,info,l,list,g,groups", cause: packages},
	{programs: "pacman yay paru", options: "acts,R,remove,U,upgrade pretends,p,print", cause: packages},
	{programs: "dpkg", options: "acts,i,install,r,remove,P,purge,configure,unpack pretends,no-act,simulate", cause: packages},
	{programs: "rpm", options: "acts,i,install,U,upgrade,F,freshen,e,erase pretends,q,query,test", cause: packages},
	{programs: "snap flatpak port", verbs: "install remove uninstall refresh revert update upgrade selfupdate", cause: packages},
	{programs: "winget choco scoop", options: "pretends,noop,whatif silent,h", verbs: "install add uninstall upgrade update remove rm import", cause: packages},
	{programs: "add-apt-repository install-module uninstall-module update-module install-package install-psresource", verbs: always, cause: packages},
	{programs: "softwareupdate", options: "acts,i,install,a,all,install-rosetta pretends,l,list", cause: "installs system updates"},

	{programs: "cargo", options: "pretends,list,n color= config= Z= C=", verbs: "install uninstall binstall install-update", cause: programs},
	{programs: "go", options: "C=", verbs: "install", cause: programs},
	{programs: "go", options: "C= write,w,u", verbs: "env", needs: "write", cause: settings},
	{programs: "gem", options: "pretends,explain", verbs: "install i uninstall update upgrade", cause: programs},
	{programs: "pipx", verbs: "install uninstall upgrade inject ensurepath", cause: programs},
	{
		programs: "uv", options: "directory= project= cache-dir= config-file= color=", cause: programs,
		verbs: "tool.install tool.uninstall tool.upgrade tool.update tool.update-shell python.install python.uninstall python.upgrade self.update",
	},
	{programs: "dotnet", options: "global,g", verbs: "tool.install tool.update tool.uninstall", needs: "global", cause: programs},
	{programs: "dotnet", verbs: "workload.install workload.update workload.uninstall workload.restore workload.repair", cause: toolchains},

	{
		programs: "mise rtx asdf", options: "cd,C= env,E= jobs,j= pretends,n", cause: toolchains,
		verbs:  "install i use u upgrade up uninstall prune update self-update global.*.* plugin.* plugins.* plugin-add plugin-remove plugin-update",
		except: "plugin.list plugin.ls plugin.ls-remote plugins.list plugins.ls plugins.ls-remote plugins.list-all",
	},
	{programs: "nvm fnm", verbs: "install i uninstall upgrade install-latest-npm default.* alias.default.*", cause: toolchains},
	{
		programs: "rustup", cause: toolchains, except: "toolchain.list toolchain.help",
		verbs: "install uninstall update upgrade default.* toolchain.* component.add component.remove target.add target.remove self.*",
	},
	{programs: "pyenv rbenv", options: "pretends,l,L,list,list-all", verbs: "install uninstall global.*", cause: toolchains},
	{programs: "xcode-select", options: "acts,install,s,switch,r,reset", cause: toolchains},

	{
		programs: "docker podman nerdctl", options: dockerOptions + composeOptions + "builder=", cause: images,
		verbs: `pull build create load import image.pull image.build image.load image.import container.create builder.build
			buildx.build buildx.b buildx.bake compose.pull compose.build compose.create`,
	},
	{programs: "docker-compose podman-compose", options: dockerOptions + composeOptions, verbs: "pull build create", cause: images},
	{programs: "podman", options: dockerOptions, verbs: "machine.init machine.rm machine.reset", cause: machines},
	{programs: "colima limactl", options: "profile,p= log-level=", verbs: "delete remove rm", cause: machines},

	{programs: "launchctl", verbs: "enable submit", cause: services},
	{programs: "systemctl", verbs: "enable", cause: services},
	{programs: "defaults", options: "host=", verbs: "write delete import rename", cause: settings},
	{programs: "chsh", options: "pretends,l,list-shells", verbs: always, cause: "changes the login shell"},
}

func toolsNamed(program string) (found []*tool) {
	for i := range tools {
		if guard.Listed(tools[i].programs, program) {
			found = append(found, &tools[i])
		}
	}
	return found
}

func (t *tool) changes(args []trace.Word) bool {
	table := argv.Table{Style: argv.Clap, Spec: "pretends,help,h,dry-run " + t.options}
	if guard.Listed("go defaults", t.programs) {
		table.Style = 0 // one dash starts a long name
	}
	line := table.Parse(args)
	switch {
	case line.Has("pretends"), t.needs != "" && !line.Has(t.needs):
		return false
	case line.Has("acts"):
		return true
	}
	// +nightly picks a toolchain for cargo and rustup.
	operands := slices.DeleteFunc(line.Operands, func(w trace.Word) bool { return strings.HasPrefix(w.Prefix(), "+") })
	return t.verbs == always || startsWithAny(operands, t.verbs) && !startsWithAny(operands, t.except)
}

func startsWithAny(operands []trace.Word, verbs string) bool {
	for verb := range strings.FieldsSeq(verbs) {
		words := strings.Split(verb, ".")
		if len(words) <= len(operands) && slices.EqualFunc(words, operands[:len(words)], func(want string, got trace.Word) bool {
			return want == "*" || strings.EqualFold(want, got.String())
		}) {
			return true
		}
	}
	return false
}
