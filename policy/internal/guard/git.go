package guard

import (
	"context"

	"curfew/expand/trace"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/repo"
)

// A GitCall is a command of git that the call runs on the host.
type GitCall struct {
	effects.GitCall
	Command *trace.Command
}

// gitVerbs cannot be aliases, so that git's settings need not be read for them.
const gitVerbs = `add am apply archive bisect blame branch bundle cat-file check-ignore checkout cherry cherry-pick clean clone
	commit commit-tree config count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch fsck gc grep
	hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base merge-tree mv name-rev notes pull push range-diff rebase
	reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref sparse-checkout stash status submodule switch
	symbolic-ref tag update-index update-ref version worktree`

// GitCalls returns the call's git commands in order, with the user's aliases put in.
func (in *Input) GitCalls(ctx context.Context) []GitCall {
	if in.gitCalls != nil {
		return in.gitCalls
	}
	calls := []GitCall{}
	for command := range in.OnHost() {
		call, ok := effects.Git(in.Host, command)
		if !ok {
			continue
		}
		if !Listed(gitVerbs, call.Verb) {
			if r := in.Repository(call); r != nil {
				call.Expand(r.Setting(ctx, "alias."+call.Verb))
			}
		}
		calls = append(calls, GitCall{call, command})
	}
	in.gitCalls = calls
	return calls
}

// Repository returns the repository that a git command works in, or nil if there
// is none or its place is unknown.
func (in *Input) Repository(call effects.GitCall) *repo.Repository {
	if call.PlaceUnknown() {
		return nil
	}
	r := repo.Find(in.Host, in.Follow(call.Dir.String()))
	if call.GitDir != nil {
		r = &repo.Repository{Host: in.Host, GitDir: call.GitDir.String(), Top: call.Dir.String()}
	}
	if r == nil {
		return nil
	}
	if call.WorkTree != nil {
		r.Top = call.WorkTree.String()
	}
	for _, known := range in.repositories {
		if known.GitDir == r.GitDir && known.Top == r.Top {
			return known
		}
	}
	in.repositories = append(in.repositories, r)
	return r
}
