package machine

import (
	"curfew/policy/internal/effects"
	"curfew/policy/internal/usage"
)

// changes lists the commands that change the machine, by what they do to it.
var changes = [...]struct {
	cause string
	forms usage.Forms
}{
	{"changes the installed packages", systemPackages},
	{"installs system updates", usage.Forms{
		{Programs: "softwareupdate", Options: "needs,i,install,a,all,install-rosetta unless,l,list"},
	}},
	{"installs or removes a program for the whole user", usage.Forms{
		{Programs: "cargo", Verbs: "install uninstall upgrade binstall install-update", Options: "unless,list,n color= config= Z= C="},
		{Programs: "go", Verbs: "install", Options: "C= unless,n", OneDash: true},
		{Programs: "gem", Verbs: "i ins* uni* up*", Options: "unless,explain"},
		{Programs: "pipx", Verbs: "install* uninstall* reinstall* upgrade* inject uninject ensurepath"},
		{Programs: "uv", Verbs: "tool,install tool,uninstall tool,upgrade tool,update* self,update", Options: uvOptions},
		{Programs: "dotnet", Verbs: "tool,install tool,update tool,uninstall", Options: "needs,global,g"},
	}},
	// Most commands of these managers are known by their meaning instead.
	{globalPackages, usage.Forms{
		{Programs: "pnpm yarn bun", Verbs: "i install add update upgrade uninstall remove rm un link unlink", Options: "needs,global,g"},
	}},
	{"installs or switches a toolchain", usage.Forms{
		{Programs: "uv", Verbs: "python,install python,uninstall python,upgrade", Options: uvOptions},
		{Programs: "dotnet", Verbs: "workload,install workload,update workload,uninstall workload,restore workload,repair"},
		{
			Programs: "mise rtx asdf", Options: "cd,C= env,E= jobs,j= unless,n", Except: "plugin*,list* plugin*,ls*",
			Verbs: `install i use u upgrade up uninstall prune update self-update global,*@* global,*,* plugin,* plugins,*
				plugin-add plugin-remove plugin-update`,
		},
		{Programs: "asdf", Verbs: "set", Options: "needs,home,u"},
		{Programs: "nvm fnm", Verbs: "install i uninstall upgrade install-latest-npm default,* alias,default,*"},
		{
			Programs: "rustup", Except: "toolchain,list *,help",
			Verbs: "install uninstall update upgrade default,* toolchain,* component,add component,remove target,add target,remove self,*",
		},
		{Programs: "pyenv rbenv", Verbs: "install uninstall global,*", Options: "unless,l,L,list,list-all"},
		{Programs: "xcode-select", Options: "needs,install,s,switch,r,reset"},
	}},
	{"fetches or builds an image or a container", usage.Forms{
		{Programs: effects.Engines, Verbs: "create container,create", Options: effects.EngineOptions + "hostname,h="},
		{
			Programs: effects.Engines, Options: effects.ComposeOptions + "builder=",
			Verbs: `pull build load import image,pull image,build image,load image,import builder,build buildx,build buildx,b buildx,bake
				compose,pull compose,build compose,create`,
		},
		{Programs: "docker-compose podman-compose", Verbs: "pull build create", Options: effects.ComposeOptions},
	}},
	{"makes or deletes a virtual machine", usage.Forms{
		{Programs: "podman", Verbs: "machine,init machine,rm machine,reset", Options: effects.EngineOptions},
		{Programs: "colima limactl", Verbs: "delete remove rm", Options: "profile,p= log-level="},
	}},
	{"registers a service that outlasts this session", usage.Forms{
		{Programs: "launchctl", Verbs: "enable submit"},
		{Programs: "systemctl", Verbs: "enable"},
	}},
	{"edits global settings", usage.Forms{
		{Programs: "go", Verbs: "env", Options: "C= needs,w,u", OneDash: true},
		{Programs: "defaults", Verbs: "write delete import rename", Options: "host=", OneDash: true},
	}},
	{"changes the login shell", usage.Forms{
		{Programs: "chsh", Options: "unless,l,list-shells"},
	}},
}

const (
	globalPackages = "changes globally installed packages"
	uvOptions      = "directory= project= cache-dir= config-file= color="
)

var systemPackages = usage.Forms{
	{
		Programs: "brew", Options: "unless,n file=", Except: "bundle,dump bundle,check bundle,list bundle,env",
		Verbs: `install reinstall upgrade uninstall remove rm tap,* untap link ln unlink cleanup autoremove migrate update up pin unpin
			bundle cask,install cask,uninstall`,
	},
	{
		Programs: "apt apt-get aptitude nala", Options: "option,o= config-file,c= target-release,t= unless,s,simulate,just-print,no-act,print-uris",
		Verbs: "install reinstall remove purge autoremove autopurge update *upgrade build-dep satisfy",
	},
	{
		Programs: "dnf dnf5 yum microdnf tdnf zypper",
		Options:  "config,c= enablerepo= disablerepo= repo= exclude,x= releasever= setopt= installroot= unless,assumeno",
		Verbs: `install in reinstall localinstall remove rm erase autoremove update up upgrade downgrade distro-sync dist-upgrade dup swap
			builddep groupinstall groupremove group,install group,remove group,upgrade module,install module,enable module,remove`,
	},
	{Programs: "apk", Verbs: "add del fix update upgrade", Options: "repository,X= root,p= virtual,t= arch= unless,s,simulate"},
	{Programs: "pacman yay paru", Options: "needs,S,sync unless,p,print,s,search,i,info,l,list,g,groups"},
	{Programs: "pacman yay paru", Options: "needs,R,remove,U,upgrade unless,p,print"},
	{Programs: "dpkg", Options: "needs,i,install,r,remove,P,purge,configure,unpack unless,no-act,simulate"},
	{Programs: "rpm", Options: "needs,i,install,U,upgrade,F,freshen,e,erase unless,q,query,test hash,h"},
	{Programs: "snap flatpak port", Verbs: "install remove uninstall refresh revert update upgrade selfupdate"},
	{Programs: "winget choco scoop", Verbs: "install add uninstall upgrade update remove rm import", Options: "unless,noop,whatif silent,h"},
	{Programs: "add-apt-repository"},
	{Programs: "install-module uninstall-module update-module install-package install-psresource", Options: "unless,WhatIf,whatif", OneDash: true},
}
