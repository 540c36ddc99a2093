package actions

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// readers are the programs that change nothing, apart from the files that
// package effects knows them to write.
const readers = "ls dir tree cat bat tac less more head tail nl wc grep egrep fgrep rg ag ack findstr find fd locate which where whereis " +
	"file stat du df diff cmp comm sort uniq cut tr paste join column fold rev awk gawk sed jq yq xxd od hexdump strings base64 " +
	"md5sum sha1sum sha256sum sha512sum shasum cksum echo printf pwd basename dirname realpath readlink date cal seq expr bc sleep " +
	"true false test [ yes env printenv whoami id groups hostname uname uptime ps pgrep top free lsof ss netstat man type tee " +
	"dig nslookup host ping nproc arch tput clear xargs sh bash zsh dash"

// readingVerbs are the subcommands that change nothing, by program.
var readingVerbs = [...]struct{ programs, verbs string }{
	{"git", "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog cat-file merge-base " +
		"for-each-ref show-ref check-ignore diff-tree name-rev whatchanged version help"},
	{"npm pnpm yarn bun pip pip3 pipx uv poetry pdm composer brew cargo gem", "ls list view info show outdated search why explain freeze help tree"},
	{"docker podman", "ps images logs inspect version info stats top history"},
	{"kubectl oc helm", "get describe logs explain top version list status history"},
	{"go", "version list doc vet help"},
	{"terraform tofu", "show output validate version"},
	{"systemctl", "status is-active is-enabled list-units show cat"},
}

// onlyReads reports whether a command is known to change nothing.
func onlyReads(command *trace.Command) bool {
	program := command.Program()
	words := make([]string, 0, len(command.Args))
	for _, arg := range command.Args[1:] {
		words = append(words, arg.String())
	}
	switch {
	case command.Builtin:
		return !changesAsBuiltin(program)
	case listed(readers, program), len(words) == 1 && listed("--version --help -v -V -h", words[0]):
		return true
	case program == "gh":
		return len(words) > 1 && (listed("view list status diff checks", words[1]) || words[0] == "search")
	case program == "aws":
		return slices.ContainsFunc(words[:min(4, len(words))], func(word string) bool {
			return word == "ls" || strings.HasPrefix(word, "describe-") || strings.HasPrefix(word, "list-") || strings.HasPrefix(word, "get-")
		})
	}
	words = withoutLeadingOptions(words)
	for _, entry := range readingVerbs {
		if len(words) > 0 && listed(entry.programs, program) && listed(entry.verbs, words[0]) {
			return true
		}
	}
	return program == "git" && isGitListing(words)
}

// changesAsBuiltin goes by a cmdlet's verb. Of a shell's other builtins, those
// that touch files are known to package effects.
func changesAsBuiltin(name string) bool {
	verb, noun, isCmdlet := strings.Cut(name, "-")
	if !isCmdlet {
		return name == "kill"
	}
	return listed("set new remove add clear stop start restart install uninstall register unregister enable disable rename move copy", verb) &&
		!listed("location variable alias object sleep strictmode host member", noun)
}

func withoutLeadingOptions(words []string) []string {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		if listed("-C -c -n --namespace --context --prefix --git-dir", words[0]) && len(words) > 1 {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

// isGitListing recognises the commands of git that only list when they are given no more than this.
func isGitListing(words []string) bool {
	if len(words) == 0 {
		return false
	}
	rest := words[1:]
	switch words[0] {
	case "branch", "tag", "remote", "reflog":
		return !slices.ContainsFunc(rest, func(word string) bool { return !listed("-a -r -v -vv -l --all --list --show-current show", word) })
	case "stash", "worktree":
		return len(rest) > 0 && listed("list show", rest[0])
	case "config":
		return slices.ContainsFunc(rest, func(word string) bool { return listed("--get --get-all --get-regexp --list -l get list", word) })
	}
	return false
}
