package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A wrapper is a program that starts another. In its options, "stop" means that
// it starts none, "dir" gives the directory, and "script" a command line for sh.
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
	{names: "cross-env", read: assignThenRun, options: argv.Table{Style: argv.Leading}},
	{names: "timeout gtimeout", skip: 1, options: argv.Table{Style: gnu, Spec: "kill-after,k= signal,s= foreground preserve-status verbose,v" + help}},
	{names: "nice gnice", options: argv.Table{Style: gnu, Spec: "adjustment,n=" + help}},
	{names: "nohup chronic unbuffer winpty torsocks eatmydata fakeroot", options: argv.Table{Style: gnu, Spec: help}},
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
	{names: "caffeinate", options: argv.Table{Style: leading, Spec: "t= w="}},
	{names: "arch", options: argv.Table{Style: argv.Leading, Spec: "arch= e= d="}},
	{names: "proxychains proxychains4", options: argv.Table{Style: leading, Spec: "f="}},
	{names: "xvfb-run", options: argv.Table{Style: gnu, Spec: "error-file,e= auth-file,f= server-num,n= xauth-protocol,p= server-args,s= wait,w=" + help}},
	{names: "strace ltrace", options: argv.Table{Style: gnu, Spec: "output,o= e= trace= s= p= u= E= P= a= I= O= S= X=" + help}},
	{names: "script", read: script, options: argv.Table{Style: argv.Getopt, Spec: "script,command,c= log-out,O= log-in,I= log-io,B= log-timing,T= echo,E=" + help}},
	{names: "busybox toybox", options: argv.Table{Style: argv.Leading, Spec: "stop,help,list,install"}},
	{names: "command", options: argv.Table{Style: leading, Spec: "stop,v,V"}},
	{names: "watch", read: watch, options: argv.Table{Style: gnu, Spec: "interval,n= differences,d=? equexit,q= exec,x" + help}},
	{names: "hyperfine", read: hyperfine, works: true, options: argv.Table{Style: argv.Clap, Spec: `warmup,w= min-runs,m= max-runs,M= runs,r=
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
	{names: "dotenv", read: afterDashes, options: argv.Table{Style: argv.Leading, Spec: "e= v= c=~ file,f="}},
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
		launches[i].Background = line.Has("background")
	}
	return Plan{Launches: launches, Transparent: len(launches) > 0 && !w.works}
}

func sudo(command *trace.Command, line argv.Line) []Launch {
	launch := assigning(line.Operands)
	if !line.Has("E") {
		launch.Inherits = SomeVariables
	}
	switch {
	case len(launch.Args) == 1 && line.Has("shell", "login") && strings.Contains(launch.Args[0].String(), " "):
		// Some versions hand a lone word to the shell as it is.
		launch.Script, launch.Shell, launch.Args = &launch.Args[0], trace.AnySh, nil
	case len(launch.Args) > 0:
	case line.Has("shell", "login"):
		launch.Args = []trace.Word{trace.Text("sh").At(command.Span)}
	default:
		return nil
	}
	return []Launch{launch}
}

// su starts a shell, to which it passes -c and what follows the user.
func su(command *trace.Command, line argv.Line) []Launch {
	args := line.Operands
	if !line.Has("user") {
		if len(args) > 0 && args[0].Is("-") {
			args = args[1:]
		}
		shell, ok := line.Value("shell")
		if !ok {
			shell = trace.Text("sh").At(command.Span)
		}
		start := []trace.Word{shell}
		if script, ok := line.Value("command"); ok {
			start = append(start, trace.Text("-c"), script)
		}
		args = append(start, args[min(1, len(args)):]...)
	}
	launch := run(args)
	launch.Inherits = SomeVariables
	return []Launch{launch}
}

func flock(_ *trace.Command, line argv.Line) []Launch {
	switch args := line.Operands; {
	case len(args) > 2 && (args[1].Is("-c") || args[1].Is("--command")):
		return []Launch{runScript(args[2])}
	case len(args) > 1:
		return []Launch{run(args[1:])}
	}
	return nil
}

// script on a Mac takes the command after the file.
func script(command *trace.Command, line argv.Line) []Launch {
	if len(line.Operands) < 2 {
		return nil
	}
	return []Launch{run(command.Args[1+line.OperandAt[1]:])}
}

func watch(_ *trace.Command, line argv.Line) []Launch {
	switch {
	case len(line.Operands) == 0:
		return nil
	case line.Has("exec"):
		return []Launch{run(line.Operands)}
	}
	return []Launch{runScript(Joined(line.Operands))}
}

func hyperfine(_ *trace.Command, line argv.Line) (launches []Launch) {
	for _, script := range append(line.Values("each"), line.Operands...) {
		launches = append(launches, runScript(script))
	}
	return launches
}

// afterDashes reads a wrapper whose command follows "--", or else its options.
func afterDashes(command *trace.Command, line argv.Line) []Launch {
	if i := slices.IndexFunc(command.Args, func(w trace.Word) bool { return w.Is("--") }); i >= 0 {
		return []Launch{run(command.Args[i+1:])}
	}
	if line.Operand(0) == "run" {
		return []Launch{run(line.Operands[1:])}
	}
	return []Launch{run(line.Operands)}
}

// nvmExec reads nvm exec [version] command.
func nvmExec(_ *trace.Command, line argv.Line) []Launch {
	version := strings.TrimPrefix(line.Operand(0), "v")
	if version != "" && strings.Trim(version, "0123456789.") == "" || strings.HasPrefix(version, "lts/") || hasName("default stable node", version) {
		return []Launch{run(line.Operands[1:])}
	}
	return []Launch{run(line.Operands)}
}

var rebaseOptions = argv.Table{Style: argv.Getopt, Spec: "exec,x= onto= strategy,s= strategy-option,X="}

// git runs commands in submodule foreach, bisect run and rebase --exec.
func git(_ *trace.Command, line argv.Line) (launches []Launch) {
	switch args := line.Operands; line.Operand(0) {
	case "submodule":
		if i := slices.IndexFunc(args, func(w trace.Word) bool { return w.Is("foreach") }); i >= 0 {
			rest := slices.DeleteFunc(slices.Clone(args[i+1:]), func(w trace.Word) bool { return w.Is("--recursive") })
			launch, dir := runScript(Joined(rest)), derived(args[i].Span, "the directory of each submodule")
			launch.Dir = &dir
			return []Launch{launch}
		}
	case "bisect":
		if line.Operand(1) == "run" {
			return []Launch{run(args[2:])}
		}
	case "rebase":
		options := rebaseOptions.Parse(args[1:])
		for _, script := range options.Values("exec") {
			launches = append(launches, runScript(script))
		}
	}
	return launches
}
