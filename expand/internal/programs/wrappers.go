package programs

import (
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A wrapper is a program that starts another. In its options, "stop" means that
// it starts none, "dir" gives the directory, "script" a command line for sh, and
// "background" that it does not wait.
type wrapper struct {
	names   string
	verb    string // the subcommands that start something, if it has any
	options argv.Table
	skip    int // operands before the command, such as timeout's duration
	// read replaces the rule that the other operands are the command.
	read func(*trace.Command, argv.Line) []Launch
	// works is set for one that also has effects or output of its own.
	works bool
}

const (
	gnu  = argv.Getopt | argv.Leading
	help = " stop,help,version"
)

var wrappers = [...]wrapper{
	{names: "sudo sudo-rs", read: sudo, options: argv.Table{Style: gnu, Spec: `user,u= group,g= dir,chdir,D= chroot,R= close-from,C=
		host,h= prompt,p= role,r= type,t= other-user,U= command-timeout,T= auth-type,a= login-class,c= preserve-env=? E shell,s login,i
		background,b askpass,A bell,B set-home,H non-interactive,n preserve-groups,P stdin,S reset-timestamp,k
		stop,help,version,V,list,l,validate,v,edit,e,remove-timestamp,K`}},
	{names: "doas", read: sudo, options: argv.Table{Style: leading, Spec: "u= a= shell,s stop,C,L"}},
	{names: "pkexec run0 gsudo", read: sudo, options: argv.Table{Style: gnu, Spec: "user,u= group,g= dir,chdir,D= setenv=" + help}},
	{names: "su runuser", read: su, options: argv.Table{Style: argv.Getopt, Spec: `command,c,session-command= shell,s= user,u=
		group,g= supp-group,G= whitelist-environment,w= login,l preserve-environment,m,p pty,P fast,f` + help}},
	{names: "env genv", read: env, options: argv.Table{Style: argv.Leading}},
	{names: "sg", read: sg, options: argv.Table{Style: argv.Leading}},
	{names: "cross-env", read: assignThenRun, options: argv.Table{Style: argv.Leading}},
	{names: "cross-env-shell", read: assignThenRunScript, options: argv.Table{Style: argv.Leading}},
	{names: "timeout gtimeout", skip: 1, options: argv.Table{Style: gnu, Spec: "kill-after,k= signal,s= foreground preserve-status verbose,v" + help}},
	{names: "nice gnice", options: argv.Table{Style: gnu, Spec: "adjustment,n=" + help}},
	{names: "nohup chronic unbuffer winpty torsocks eatmydata fakeroot linux32 linux64 sfw", options: argv.Table{Style: gnu, Spec: help}},
	{names: "time gtime", options: argv.Table{Style: gnu, Spec: "format,f= output,o= append,a portability,p verbose,v quiet,q" + help}},
	{names: "stdbuf gstdbuf", options: argv.Table{Style: gnu, Spec: "input,i= output,o= error,e=" + help}},
	{names: "setsid", options: argv.Table{Style: gnu, Spec: "ctty,c background,fork,f wait,w" + help}},
	{names: "flock", read: flock, options: argv.Table{Style: gnu, Spec: `timeout,wait,w= conflict-exit-code,E= shared,s exclusive,x,e
		unlock,u nonblock,nb,n close,o no-fork,F verbose` + help}},
	{names: "ionice", options: argv.Table{Style: gnu, Spec: "class,c= classdata,n= ignore,t stop,help,version,pid,p,pgid,P,uid,u"}},
	{names: "chrt taskset", skip: 1, options: argv.Table{Style: gnu, Spec: "T= P= D= stop,help,version,pid,p,max,m"}},
	{names: "chroot", skip: 1, options: argv.Table{Style: gnu, Spec: "userspec= groups=" + help}},
	{names: "gosu su-exec", skip: 1, options: argv.Table{Style: gnu, Spec: help}},
	{names: "unshare", options: argv.Table{Style: gnu, Spec: "dir,wd,w= root,R= setuid,S= setgid,G= map-user= map-group= propagation= setgroups=" + help}},
	{names: "setpriv", options: argv.Table{Style: gnu, Spec: "reuid= regid= ruid= euid= rgid= egid= groups= inh-caps= ambient-caps= bounding-set=" + help}},
	{names: "nsenter", options: argv.Table{Style: gnu, Spec: "target,t= setuid,S= setgid,G= dir,wd,w=? root,r=?" + help}},
	{names: "prlimit", options: argv.Table{Style: gnu, Spec: "output,o= stop,help,version,pid,p"}},
	{names: "numactl", options: argv.Table{Style: gnu, Spec: "interleave,i= preferred,p= membind,m= cpunodebind,N= physcpubind,C= stop,help,show,s,hardware,H"}},
	{names: "cpulimit", options: argv.Table{Style: gnu, Spec: "limit,l= cpu,c= signal,s= stop,help,pid,p,exe,e"}},
	{names: "setarch faketime", read: afterSetting, options: argv.Table{Style: gnu, Spec: "p= date-prog=" + help}},
	{names: "systemd-run", options: argv.Table{Style: gnu, Spec: `unit,u= property,p= description= slice= setenv,E= uid= gid= nice= machine,M=
		service-type= dir,working-directory= on-active= on-calendar= stop,help,version,host,H`}},
	{names: "systemd-inhibit dbus-run-session", options: argv.Table{Style: gnu, Spec: "what= who= why= mode= config-file= dbus-daemon= stop,help,version,list"}},
	{names: "bwrap", options: argv.Table{Style: argv.Leading, Spec: `bind=2 bind-try=2 ro-bind=2 ro-bind-try=2 dev-bind=2 dev-bind-try=2 symlink=2 setenv=2
		file=2 bind-data=2 ro-bind-data=2 chmod=2 dev= proc= tmpfs= mqueue= remount-ro= unsetenv= uid= gid= hostname= perms= size= seccomp= dir,chdir=` + help}},
	{names: "firejail valgrind", options: argv.Table{Style: argv.Leading, Spec: help}},
	{names: "sandbox-exec", options: argv.Table{Style: leading, Spec: "f= n= p= D="}},
	{names: "tini dumb-init", options: argv.Table{Style: gnu, Spec: "p= e= rewrite,r=" + help}},
	{names: "rlwrap", options: argv.Table{Style: gnu, Spec: "b= C= D= e= f= g= H= l= M= O= P= q= s= S= t= w= z=" + help}},
	{names: "retry", options: argv.Table{Style: gnu, Spec: "times,t= delay,d= message,m= until,u= while,w=" + help}},
	{names: "perf", verb: "stat record trace", options: argv.Table{Style: gnu, Spec: "event,e= output,o= repeat,r= freq,F= cpu,C= pid,p= x= call-graph=" + help}},
	{names: "caffeinate", options: argv.Table{Style: leading, Spec: "t= w="}},
	{names: "arch", options: argv.Table{Style: argv.Leading, Spec: "arch= e= d="}},
	{names: "proxychains proxychains4", options: argv.Table{Style: leading, Spec: "f="}},
	{names: "xvfb-run", options: argv.Table{Style: gnu, Spec: "error-file,e= auth-file,f= server-num,n= xauth-protocol,p= server-args,s= wait,w=" + help}},
	{names: "strace ltrace", options: argv.Table{Style: gnu, Spec: "output,o= e= trace= s= p= u= E= P= a= I= O= S= X=" + help}},
	{names: "script", read: script, options: argv.Table{Style: argv.Getopt, Spec: "script,command,c= log-out,O= log-in,I= log-io,B= log-timing,T= echo,E=" + help}},
	{names: "busybox toybox", options: argv.Table{Style: argv.Leading, Spec: "stop,help,list,install"}},
	{names: "command", options: argv.Table{Style: leading, Spec: "stop,v,V"}},
	{names: "watch", read: watch, options: argv.Table{Style: gnu, Spec: "interval,n= differences,d=? equexit,q= exec,x" + help}},
	{names: "entr", read: entr, options: argv.Table{Style: leading, Spec: "shell,s"}},
	{names: "watchexec", read: joinedScript, options: argv.Table{Style: argv.Clap | argv.Leading, Spec: `watch,w= exts,e= filter,f= ignore,i=
		debounce,d= signal,s= on-busy-update,o= shell= env,E= dir,workdir=` + help}},
	{names: "nodemon", read: none, works: true, options: argv.Table{Spec: "script,exec,x=" + help}},
	{names: "concurrently conc", read: eachScript, options: argv.Table{Style: argv.Clap, Spec: `names,n= name-separator= max-processes,m= success,s= prefix,p=
		prefix-colors,c= prefix-length,l= timestamp-format,t= hide= restart-tries= restart-after= kill-signal= default-input-target= each,teardown=` + help}},
	{names: "tmux", read: tmux, works: true, options: argv.Table{Style: leading, Spec: "script,c= f= L= S= T="}},
	{names: "screen", read: screen, options: argv.Table{Style: leading, Spec: "c= e= h= p= s= S= t= T= background,d,D stop,X,Q,r,x,v"}},
	{names: "at batch", read: at, options: argv.Table{Style: leading, Spec: "file,f= q= t= stop,l,r,d,c,V"}},
	{names: "hyperfine", read: eachScript, works: true, options: argv.Table{Style: argv.Clap, Spec: `warmup,w= min-runs,m= max-runs,M= runs,r=
		each,setup,s,prepare,p,conclude,cleanup,c,reference= shell,S= style= sort= time-unit,u= export-json= export-csv= export-markdown=
		export-asciidoc= output= input= command-name,n= parameter-list,L=2` + help}},
	{names: "xargs gxargs", read: xargs, options: argv.Table{Style: gnu, Spec: `arg-file,a= delimiter,d= E= eof,e=? I,J= replace,i=? L=
		max-lines,l=? max-args,n= max-procs,P= max-chars,s= process-slot-var= R= S= null,0 no-run-if-empty,r` + help}},
	{names: "parallel", read: parallel, options: argv.Table{Style: gnu, Spec: `jobs,j,P= I= max-args,n,N= L= arg-file,a= delimiter,d= colsep,C=
		joblog= results= timeout= delay= retries= halt= dir,workdir,wd= stop,help,version,dry-run,citation`}},
	{names: "find gfind", read: find, works: true, options: argv.Table{Style: argv.Leading}},
	{names: "fd fdfind", read: fd, works: true, options: argv.Table{Style: argv.Leading}},
	{names: "git", read: git, works: true, options: argv.Table{Style: argv.Leading, Spec: "dir,C= c= git-dir= work-tree= namespace="}},
	{names: "direnv", verb: "exec", skip: 1, options: argv.Table{Style: argv.Leading}},
	{names: "asdf pyenv rbenv nodenv bundle", verb: "exec", options: argv.Table{Style: argv.Leading}},
	{names: "mise rtx", verb: "exec x", read: afterDashes, options: argv.Table{Style: argv.Clap, Spec: "script,command,c= dir,cd,C= jobs,j="}},
	{names: "nvm", verb: "exec", read: nvmExec, options: argv.Table{Style: argv.Leading}},
	{names: "fnm", verb: "exec", options: argv.Table{Style: argv.Clap | argv.Leading, Spec: "using="}},
	{names: "volta", verb: "run", options: argv.Table{Style: argv.Clap | argv.Leading, Spec: "node= npm= pnpm= yarn= env="}},
	{names: "conda mamba micromamba", verb: "run", options: argv.Table{Style: argv.Argparse | argv.Leading, Spec: "name,n= prefix,p= dir,cwd="}},
	{names: "pixi devbox", verb: "run", read: joinedScript, options: argv.Table{Style: argv.Clap | argv.Leading, Spec: "environment,env,e= manifest-path= config,c=" + help}},
	{names: "hatch", verb: "run", options: argv.Table{Style: argv.Leading, Spec: help}},
	{names: "lerna", verb: "exec", read: lerna, options: argv.Table{Style: argv.Leading, Spec: "scope= ignore= since=~ concurrency=" + help}},
	{names: "nix-shell", read: none, works: true, options: argv.Table{Spec: "script,run,command="}},
	{names: "nix", verb: "develop shell", read: nix, works: true, options: argv.Table{Style: argv.Leading}},
	{names: "dotenv env-cmd", read: afterDashes, options: argv.Table{Style: argv.Leading, Spec: "e= v= c=~ file,f= environments= rc-file,r="}},
	{names: "dotenvx doppler infisical op", verb: "run", read: afterDashes, options: argv.Table{Style: argv.Leading, Spec: "script,command= env-file,f= env,e= project,p= config,c="}},
	{names: "aws-vault chamber", verb: "exec", read: afterDashes, options: argv.Table{Style: argv.Leading}},
}

func wrapperNamed(name string) *wrapper {
	for i := range wrappers {
		if w := &wrappers[i]; strings.Contains(w.names, name) && hasName(w.names, name) {
			return w
		}
	}
	return nil
}

func (w *wrapper) plan(command *trace.Command) Plan {
	args := command.Args[1:]
	if w.verb != "" {
		if len(args) == 0 || args[0].Hole() != nil || !hasName(w.verb, args[0].Prefix()) {
			return Plan{}
		}
		args = args[1:]
	}
	line := w.options.Parse(args)
	var launches []Launch
	switch script, hasScript := line.Value("script"); {
	case line.Has("stop"):
	case hasScript:
		launches = []Launch{runScript(script)}
	case w.read != nil:
		launches = w.read(command, line)
	case len(line.Operands) > w.skip:
		launches = []Launch{run(line.Operands[w.skip:])}
	}
	for i := range launches {
		if dir, ok := line.Value("dir"); ok && launches[i].Dir == nil {
			launches[i].Dir = &dir
		}
		launches[i].Background = launches[i].Background || line.Has("background")
	}
	return Plan{Launches: launches, Transparent: len(launches) > 0 && !w.works}
}
