package remote

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/usage"
)

var (
	scpOptions   = argv.Table{Style: argv.Grouped, Spec: "c= D= F= i= J= l= o= P= S= X="}
	rsyncOptions = argv.Table{Style: argv.Grouped, Spec: `rsh,e= filter,f= exclude= include= exclude-from= include-from= files-from= port=
		rsync-path= chmod= chown= bwlimit= timeout= temp-dir,T= link-dest= log-file= config= dry-run,n delete,del,delete-after,delete-before,delete-during`}
)

// copying reads scp, rsync and rclone, whose last operand says which way the files go.
func copying(program string, args []trace.Word) []Effect {
	options := &rsyncOptions
	if program == "scp" {
		options = &scpOptions
	}
	line := options.Parse(args)
	paths, verb := line.Operands, ""
	if program == "rclone" && len(paths) > 0 {
		verb, paths = line.Operand(0), paths[1:]
	}
	switch {
	case len(paths) == 0 || line.Has("dry-run") || !IsPath(paths[len(paths)-1]):
		return nil
	case usage.Listed("delete deletefile purge rmdir rmdirs", verb):
		return []Effect{{Kind: Delete, Sweeping: verb != "deletefile"}}
	case len(paths) == 1:
		return []Effect{{Kind: Fetch}}
	case line.Has("delete") || verb == "sync":
		return []Effect{{Kind: Upload, Count: len(paths) - 1}, {Kind: Delete, Sweeping: true}}
	}
	return []Effect{{Kind: Upload, Count: len(paths) - 1}}
}

// IsPath reports whether a path may be host:path. C:/ is a drive.
func IsPath(path trace.Word) bool {
	text := path.String()
	first, _, _ := strings.Cut(text, "/")
	drive := strings.Index(text, ":/") == 1 || strings.Index(text, `:\`) == 1
	return strings.Contains(first, ":") && !drive || path.Hole() != nil && path.Size() == 1
}

// sftp reads the commands on standard input.
func sftp(command *trace.Command) (effects []Effect) {
	if command.Stdin == nil {
		return nil
	}
	for line := range strings.Lines(command.Stdin.String()) {
		switch verb, _, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "put", "mput", "reput":
			effects = append(effects, Effect{Kind: Upload})
		case "rm", "rmdir":
			effects = append(effects, Effect{Kind: Delete})
		}
	}
	return effects
}

// PushOptions are those of git push.
var PushOptions = argv.Table{Style: argv.Getopt | argv.Negatable, Spec: `force,f force-with-lease=? force-if-includes mirror all,branches
	delete,d prune dry-run,n tags push-option,o= repo= receive-pack,exec= recurse-submodules= help,h`}

// Git returns what a verb of git does to other systems.
func Git(verb string, args []trace.Word) []Effect {
	switch verb {
	case "send-email":
		return []Effect{{Kind: Mail, Count: recipients(args)}}
	case "push":
	default:
		return nil
	}
	push := PushOptions.Parse(args)
	overwrites := func(ref trace.Word) bool { return strings.IndexAny(ref.Prefix(), "+:") == 0 }
	switch {
	case push.Has("dry-run", "help"):
		return []Effect{{Kind: Fetch}}
	case push.Has("force", "force-with-lease", "mirror", "prune", "delete") || slices.ContainsFunc(push.Operands, overwrites):
		return []Effect{{Kind: Rewrite}, {Kind: Upload}}
	}
	return []Effect{{Kind: Upload}}
}
