package programs

import (
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// An interpreter runs code that is not shell. Its options are called "code",
// "module" and "file" where they give it, and "stop" where none is run.
type interpreter struct {
	names   string
	options argv.Table
	verb    string // the subcommand that runs a script, if it needs one
}

const leading = argv.Grouped | argv.Leading

var interpreters = [...]interpreter{
	{names: "python pythonw pypy py", options: argv.Table{Style: leading, Spec: `code,c= module,m= W= X= check-hash-based-pycs=
		stop,version,V,help,h,help-env,help-xoptions,help-all,list,list-paths`}},
	{names: "node nodejs tsx ts-node", options: argv.Table{Style: argv.Leading, Spec: `code,eval,e,print,p,pe=~ require,r= import=
		loader= experimental-loader= conditions,C= input-type= env-file= env-file-if-exists= title= inspect-port= redirect-warnings=
		disable-warning= unhandled-rejections= watch-path= icu-data-dir= openssl-config= dns-result-order= tsconfig=
		stop,version,v,help,h,check,c,test,run,v8-options`}},
	{names: "php", options: argv.Table{Style: leading, Spec: `code,run,r,B,R,E= file,f,F= define,d= php-ini,c= z= t=
		stop,version,v,help,h,info,i,modules,m,syntax-check,l,server,S,ini,rf,rc,re,ri`}},
	{names: "perl", options: argv.Table{Style: leading, Spec: "code,e,E= I= M=? m=? i=? x=? F=? C=? d=? stop,v,V,h,c"}},
	{names: "ruby", options: argv.Table{Style: leading, Spec: "code,e= I= r= C= E= i=? x=? F=? W=? stop,version,help,h,c"}},
	{names: "lua luajit osascript rscript", options: argv.Table{Style: leading, Spec: "code,e= l= s= stop,version,help"}},
	{names: "deno bun", verb: "run", options: argv.Table{Style: leading, Spec: "config,c= stop,help,h"}},
}

func interpreterNamed(name string) *interpreter {
	name = strings.TrimRight(name, "0123456789.") // python3.13, php8.2
	for i := range interpreters {
		if hasName(interpreters[i].names, name) {
			return &interpreters[i]
		}
	}
	return nil
}

func (in *interpreter) read(command *trace.Command) Plan {
	args := command.Args[1:]
	if in.verb != "" {
		if len(args) == 0 || !args[0].Is(in.verb) {
			return Plan{}
		}
		args = args[1:]
	}
	line := in.options.Parse(args)
	for _, option := range line.Options {
		code := &trace.Code{Text: option.Value, Args: args[option.End:]}
		switch {
		case option.Name == "stop":
			return Plan{}
		case option.Name == "module":
			code.Kind = trace.Module
		case option.Name == "file":
			code.Kind = trace.ScriptFile
		case option.Name != "code" || !option.HasValue:
			continue
		}
		return Plan{Code: code}
	}
	script, rest := trace.Text("-"), line.Operands
	if len(rest) > 0 {
		script, rest = rest[0], rest[1:]
	}
	switch {
	case !script.Is("-") && in.verb == "":
		return Plan{Code: &trace.Code{Kind: trace.ScriptFile, Text: script, Args: rest}}
	case script.Is("-") && command.Stdin != nil && (in.verb == "" || len(line.Operands) > 0):
		return Plan{Code: &trace.Code{Text: *command.Stdin, Args: rest}, FromStdin: true}
	}
	return Plan{}
}
