package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/usage"
)

// gitVerbs cannot be aliases, so that git's settings need not be read for them.
const gitVerbs = `add am apply archive bisect blame branch bundle cat-file check-ignore checkout cherry cherry-pick clean clone
	commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch fsck gc grep
	hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base merge-tree mv name-rev notes pull push range-diff rebase
	reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref sparse-checkout stash status submodule switch
	symbolic-ref tag update-index update-ref version worktree`

// GitAlias returns what a command starts if it is an alias of git. It is to be
// called for each command in turn, as a [trace.Launcher] is.
func (in *Input) GitAlias(ctx context.Context, command *trace.Command) []trace.Launch {
	call, ok := effects.Git(in.Host, command)
	if ok && call.Verb == "config" {
		in.noteAlias(call.Args)
	}
	if !ok || command.Container || usage.Listed(gitVerbs, call.Verb) {
		return nil
	}
	key := "alias." + strings.ToLower(call.Verb)
	alias, inline := call.Setting(key)
	origin := trace.Origin{File: "the git " + strings.Replace(key, ".", " ", 1)}
	if alias = cmp.Or(alias, in.newAliases[key]); alias == "" {
		alias, origin.OnDisk = in.GitSetting(ctx, call, key), true
	}
	script, isScript := strings.CutPrefix(alias, "!")
	switch {
	case alias == "", isScript && inline: // the expander reads a script that stands on the line
		return nil
	case !isScript:
		options := command.Args[:len(command.Args)-len(call.Args)-1]
		return []trace.Launch{{Args: slices.Concat(options, aliasWords(alias, command.Span), call.Args)}}
	}
	dir := call.Dir
	if r := in.Repository(call); r != nil {
		dir = trace.Text(r.Top)
	}
	return []trace.Launch{{Script: new(trace.Text(script)), Shell: trace.AnySh, Args: call.Args, Dir: &dir, Origin: origin}}
}

// noteAlias remembers what git config alias.NAME VALUE sets.
func (in *Input) noteAlias(args []trace.Word) {
	for i := 1; i < len(args); i++ {
		if key := strings.ToLower(args[i-1].String()); strings.HasPrefix(key, "alias.") {
			if in.newAliases == nil {
				in.newAliases = map[string]string{}
			}
			in.newAliases[key] = args[i].String()
		}
	}
}

// aliasWords splits an alias as git does: quotes and backslashes count, and nothing is expanded.
func aliasWords(alias string, span trace.Span) (words []trace.Word) {
	var word []byte
	var quote byte
	for i := 0; i <= len(alias); i++ {
		switch {
		case i == len(alias) || quote == 0 && alias[i] <= ' ':
			if word != nil {
				words, word = append(words, trace.Text(string(word)).At(span)), nil
			}
		case alias[i] == quote || quote == 0 && (alias[i] == '"' || alias[i] == '\''):
			quote, word = quote^alias[i], append([]byte{}, word...)
		case alias[i] == '\\' && quote != '\'' && i+1 < len(alias):
			i++
			fallthrough
		default:
			word = append(word, alias[i])
		}
	}
	return words
}
