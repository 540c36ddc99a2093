package remote

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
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
	case len(paths) == 0 || line.Has("dry-run") || !isRemote(paths[len(paths)-1]):
		return nil
	case listed("delete deletefile purge rmdir rmdirs", verb):
		return []Effect{{Kind: Delete, Sweeping: verb != "deletefile"}}
	case len(paths) == 1:
		return []Effect{{Kind: Fetch}}
	case line.Has("delete") || verb == "sync":
		return []Effect{{Kind: Upload, Count: len(paths) - 1}, {Kind: Delete, Sweeping: true}}
	}
	return []Effect{{Kind: Upload, Count: len(paths) - 1}}
}

// isRemote reports whether a path may be host:path. A single letter is a drive.
func isRemote(path trace.Word) bool {
	first, _, _ := strings.Cut(path.String(), "/")
	return strings.Index(first, ":") > 1 || path.Hole() != nil && path.Size() == 1
}

var (
	gitOptions  = argv.Table{Style: argv.Leading, Spec: "C= c= git-dir= work-tree= namespace="}
	pushOptions = argv.Table{Style: argv.Getopt, Spec: "force,f,mirror,prune,delete,d force-with-lease=? dry-run,n push-option,o= repo= receive-pack="}
)

func git(args []trace.Word) []Effect {
	line := gitOptions.Parse(args)
	switch line.Operand(0) {
	case "send-email":
		return []Effect{{Kind: Mail, Count: recipients(args)}}
	case "push":
	default:
		return nil
	}
	push := pushOptions.Parse(line.Operands[1:])
	overwrites := func(ref trace.Word) bool { return strings.IndexAny(ref.Prefix(), "+:") == 0 }
	switch {
	case push.Has("dry-run"):
		return []Effect{{Kind: Fetch}}
	case push.Has("force", "force-with-lease") || slices.ContainsFunc(push.Operands, overwrites):
		return []Effect{{Kind: Rewrite}, {Kind: Upload}}
	}
	return []Effect{{Kind: Upload}}
}

// services has the subcommands that act on another system. Each field lists
// words, and a command fits when it has one of each list in that order.
var services = [...]struct {
	programs string
	words    [2]string
	kind     Kind
}{
	{"aws", [2]string{"ses sesv2", "send-email send-raw-email send-templated-email send-bulk-email send-bulk-templated-email"}, Mail},
	{"aws", [2]string{"s3", "rm rb"}, Delete},
	{"aws", [2]string{"s3api", "put-object upload-part"}, Upload},
	{"aws", [2]string{"sns sqs", "publish send-message"}, Upload},
	{"kubectl oc gcloud az doctl flyctl fly", [2]string{"delete destroy"}, Delete},
	{"helm", [2]string{"uninstall delete"}, Delete},
	{"gsutil gcloud", [2]string{"rm rb"}, Delete},
	{"terraform tofu pulumi", [2]string{"destroy"}, Delete},
	{"gh", [2]string{"repo release issue gist run secret", "delete"}, Delete},
	{"gh", [2]string{"gist release", "create upload"}, Upload},
	{"az", [2]string{"storage", "upload upload-batch"}, Upload},
	{"npm pnpm yarn bun deno uv poetry pdm cargo jsr", [2]string{"publish"}, Upload},
	{"npm pnpm", [2]string{"unpublish"}, Delete},
	{"twine", [2]string{"upload"}, Upload},
	{"docker podman gem helm", [2]string{"push"}, Upload},
}

// service reads the clients of clouds and registries.
func service(program string, command *trace.Command) []Effect {
	var words []string
	for _, arg := range command.Args[1:] {
		if text := arg.String(); !strings.HasPrefix(text, "-") {
			words = append(words, text)
		} else if listed("--help -h --dry-run --dryrun --dry-run=client --dry-run=server", text) {
			return nil
		}
	}
	sweeping := hasAny(command.Args, "--recursive", "-r", "-R", "--all", "destroy", "rb")
	for _, s := range services {
		if listed(s.programs, program) && fits(words, s.words) {
			effect := Effect{Kind: s.kind, Sweeping: sweeping}
			if s.kind == Mail {
				effect.Count = recipients(command.Args[1:])
			}
			return []Effect{effect}
		}
	}
	switch {
	case program == "aws" && slices.ContainsFunc(words[:min(4, len(words))], isDeleteCall):
		return []Effect{{Kind: Delete}}
	case listed("aws gsutil gcloud", program) && fits(words, [2]string{"cp mv sync rsync"}) && hasBucketTarget(words):
		return []Effect{{Kind: Upload}}
	case program == "gh" && fits(words, [2]string{"api", "DELETE"}):
		return []Effect{{Kind: Delete}}
	}
	return nil
}

func isDeleteCall(word string) bool {
	return strings.HasPrefix(word, "delete-") || strings.HasPrefix(word, "terminate-")
}

// hasBucketTarget reports whether a bucket is named after the first path of a copy.
func hasBucketTarget(words []string) bool {
	verb := slices.IndexFunc(words, func(word string) bool { return listed("cp mv sync rsync", word) })
	return slices.ContainsFunc(words[min(verb+2, len(words)):], func(word string) bool {
		return strings.HasPrefix(word, "s3://") || strings.HasPrefix(word, "gs://") || strings.HasPrefix(word, "…")
	})
}

// fits looks for subcommands among the first words. Values of options may stand
// between them, but the arguments of a script or a container are not looked at.
func fits(words []string, lists [2]string) bool {
	const mostWords = 6
	for _, word := range words[:min(mostWords, len(words))] {
		if listed("run exec test install add get logs describe", word) && !listed(lists[0], word) {
			break
		}
		if listed(lists[0], word) {
			if lists[0], lists[1] = lists[1], ""; lists[0] == "" {
				return true
			}
		}
	}
	return false
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
