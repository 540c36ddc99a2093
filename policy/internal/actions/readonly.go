package actions

import (
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/effects/remote"
	"curfew/policy/internal/usage"
)

// readers are the programs that change nothing, apart from the files that
// package effects knows them to write.
const readers = `ls dir tree cat bat tac less more head tail nl wc grep egrep fgrep rg ag ack findstr find fd locate which where whereis
	file stat du df diff cmp comm sort uniq cut tr paste join column fold rev sed jq yq xxd od hexdump strings base64
	md5sum sha1sum sha256sum sha512sum shasum cksum echo printf pwd basename dirname realpath readlink cal seq expr bc sleep
	true false test [ yes env printenv whoami id groups hostname uname uptime ps pgrep top free lsof ss netstat man type tee
	dig nslookup host ping nproc arch tput clear xargs`

const gitOptions = "C= c= git-dir= work-tree= "

// readings are the commands that change nothing, of programs that have others.
var readings = usage.Forms{
	{Programs: "git", Options: gitOptions + "h", Verbs: `status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe
		shortlog cat-file merge-base for-each-ref show-ref check-ignore diff-tree name-rev whatchanged count-objects version help
		stash,list stash,show worktree,list submodule,status remote,$ remote,show remote,get-url reflog,$ reflog,show tag,$ config,get config,list`},
	{Programs: "git", Verbs: "branch,$", Options: gitOptions + "sort= format= unless,set-upstream-to,u,unset-upstream"},
	{Programs: "git", Verbs: "branch tag", Options: gitOptions + "needs,list,l,contains,no-contains,merged,no-merged,points-at"},
	{Programs: "git", Verbs: "config,$ config,*,$", Options: gitOptions + "unless,unset,unset-all,remove-section,edit,e"},
	{
		Programs: "npm pnpm yarn bun pip pip3 pipx uv poetry pdm composer brew cargo gem", Options: "prefix=",
		Verbs: "ls list view info show outdated search why explain freeze help tree audit,$ config,get config,list pip,list pip,show",
	},
	{
		Programs: effects.Engines + " docker-compose", Options: effects.ComposeOptions,
		Verbs: `ps images logs inspect version info stats top history compose,ps compose,logs compose,config compose,ls
			image,ls image,inspect container,ls container,inspect volume,ls volume,inspect network,ls network,inspect`,
	},
	{Programs: "kubectl oc helm", Verbs: "get describe logs explain top version list status history", Options: remote.KubeOptions},
	{Programs: "aws", Verbs: "s3,ls *,describe-* *,list-* *,get-*", Except: "s3api,get-object", Options: remote.AWSOptions},
	{Programs: "gh", Verbs: "*,view *,list *,status *,diff *,checks search", Options: "repo,R="},
	{Programs: "go", Verbs: "version list doc vet help env", Options: "unless,w,u", OneDash: true},
	{Programs: "terraform tofu", Verbs: "show output validate version", OneDash: true},
	{Programs: "systemctl", Verbs: "status is-active is-enabled list-units show cat"},
	{Programs: "date", Options: "unless,set,s date,d= iso-8601,I=?"},
}

// onlyReads reports whether a command is known to change nothing.
func onlyReads(command *trace.Command) bool {
	program, args := command.Program(), command.Args[1:]
	switch {
	case command.Builtin:
		return !changesAsBuiltin(program)
	case strings.HasPrefix(command.Args[0].Prefix(), "."): // a project's own program, whatever its name
		return false
	case usage.Listed("awk gawk mawk", program):
		code := strings.ReplaceAll(trace.Join(args, " ").String(), " ", "")
		return !strings.Contains(code, "system(") && !strings.Contains(code, `>"`) && !strings.Contains(code, `|"`)
	case len(args) == 1 && usage.Listed("--version --help -v -V -h", args[0].String()):
		return true
	default:
		return usage.Listed(readers, program) || readings.Fit(program, args)
	}
}

// changesAsBuiltin goes by a cmdlet's verb. Of a shell's other builtins, those
// that touch files are known to package effects.
func changesAsBuiltin(name string) bool {
	verb, noun, isCmdlet := strings.Cut(name, "-")
	if !isCmdlet {
		return name == "kill"
	}
	return usage.Listed(`set new remove add clear stop start restart install uninstall update register unregister enable disable
		rename move copy export compress expand publish save`, verb) &&
		!usage.Listed("location variable alias object sleep strictmode host member modulemember", noun)
}
