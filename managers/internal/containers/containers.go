// Package containers finds the command that docker exec, docker compose exec or
// run, or Laravel's Sail starts in a container.
package containers

import (
	"slices"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

const style = argv.Clap | argv.Leading

var (
	docker = argv.Table{Style: style, Spec: `config= context,c= debug,D host,H= log-level,l= tls tlsverify
		tlscacert= tlscert= tlskey= connection= url= identity= remote,r root= runroot= namespace,n= address,a=`}
	compose = argv.Table{Style: style, Spec: `all-resources ansi= compatibility dry-run env-file= file,f= parallel=
		profile= progress= project-directory= project-name,p= verbose no-ansi host,H= context,c= log-level=`}
	exec = argv.Table{Style: style, Spec: `detach,d detach-keys= dry-run env,e= env-file= index= interactive,i
		no-TTY,no-tty,T preserve-fds= privileged tty,t user,u= workdir,w=`}
	run = argv.Table{Style: style, Spec: `build cap-add= cap-drop= detach,d dry-run entrypoint= env,e= env-from-file=
		interactive,i label,l= name= no-deps no-TTY,no-tty,T publish,p= pull= quiet,q quiet-build quiet-pull
		remove-orphans rm service-ports,P tty,t use-aliases user,u= volume,v= workdir,w=`}
)

// Launch returns what a command starts in a container, if anything.
func Launch(command *trace.Command) []trace.Launch {
	switch command.Program() {
	case "docker", "podman", "nerdctl":
		return subcommands(&docker, command.Args[1:], ofDocker)
	case "docker-compose", "podman-compose":
		return subcommands(&compose, command.Args[1:], ofCompose)
	case "sail":
		return subcommands(&compose, command.Args[1:], ofSail)
	case "sh", "bash": // as in the alias that Sail's manual suggests
		if len(command.Args) > 1 && command.Args[1].Program() == "sail" {
			return subcommands(&compose, command.Args[2:], ofSail)
		}
	}
	return nil
}

// subcommands reads a tool's own options, and hands on the words after them.
func subcommands(table *argv.Table, args []trace.Word, read func(string, []trace.Word) []trace.Launch) []trace.Launch {
	var launches []trace.Launch
	for _, line := range table.Readings(args, 0) {
		if len(line.Operands) > 0 {
			launches = append(launches, read(line.Operand(0), line.Operands[1:])...)
		}
	}
	return launches
}

func ofDocker(verb string, args []trace.Word) []trace.Launch {
	switch {
	case verb == "exec":
		return inside(&exec, args)
	case verb == "container" && len(args) > 0 && args[0].Is("exec"):
		return inside(&exec, args[1:])
	case verb == "compose":
		return subcommands(&compose, args, ofCompose)
	default:
		return nil
	}
}

func ofCompose(verb string, args []trace.Word) []trace.Launch {
	switch verb {
	case "exec":
		return inside(&exec, args)
	case "run":
		return inside(&run, args)
	default:
		return nil
	}
}

// ofSail reads Sail, which hands the words that it does not know to Compose.
func ofSail(verb string, args []trace.Word) []trace.Launch {
	var program []trace.Word
	switch verb {
	case "php", "composer", "node", "npm", "npx", "pnpm", "pnpx", "yarn", "bun", "bunx":
		program = trace.Texts(verb)
	case "artisan", "art", "a", "debug":
		program = trace.Texts("php", "artisan")
	case "shell", "bash", "root-shell", "root-bash":
		program = trace.Texts("bash")
	case "bin", "run":
	default:
		return ofCompose(verb, args)
	}
	if len(program)+len(args) == 0 {
		return nil
	}
	return []trace.Launch{{Args: slices.Concat(program, args), Container: true}}
}

// inside reads options, the name of a container or a service, and its command.
func inside(table *argv.Table, args []trace.Word) []trace.Launch {
	var launches []trace.Launch
	for _, line := range table.Readings(args, 0) {
		if len(line.Operands) == 0 {
			continue
		}
		launch := trace.Launch{Args: line.Operands[1:], Env: environment(&line), Container: true}
		if len(launch.Args) > 0 && launch.Args[0].Is("--") {
			launch.Args = launch.Args[1:]
		}
		if entrypoint, ok := line.Value("entrypoint"); ok && !entrypoint.Is("") {
			launch.Script, launch.Shell = &entrypoint, trace.POSIX // Compose splits it as a shell does
		}
		if len(launch.Args) > 0 || launch.Script != nil {
			launches = append(launches, launch)
		}
	}
	return launches
}

func environment(line *argv.Line) []trace.Assignment {
	var env []trace.Assignment
	for _, option := range line.All("env") {
		if name, value, ok := option.Value.Cut("="); ok {
			env = append(env, trace.Assignment{Name: trace.Text(name), Value: value, Span: option.Span})
		}
	}
	return env
}
