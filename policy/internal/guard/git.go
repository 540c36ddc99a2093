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

// GitCalls returns the call's git commands in order. What an alias stands for
// follows it as a command of its own.
func (in *Input) GitCalls() []GitCall {
	if in.gitCalls == nil {
		in.gitCalls = []GitCall{}
		for command := range in.OnHost() {
			if call, ok := effects.Git(in.Host, command); ok {
				in.gitCalls = append(in.gitCalls, GitCall{call, command})
			}
		}
	}
	return in.gitCalls
}

// GitSetting returns one of git's settings as a command has it, or "". The key is
// spelled as git lists it, with its section and name in lower case.
func (in *Input) GitSetting(ctx context.Context, call effects.GitCall, key string) string {
	if value, given := call.Setting(key); given {
		return value
	}
	r := in.Repository(call)
	if r == nil { // the user's own settings still count
		r = in.remember(&repo.Repository{Host: in.Host, Top: in.Call.Dir})
	}
	return r.Setting(ctx, key)
}

// Repository returns the repository that a git command works in, or nil if there
// is none or its place is unknown.
func (in *Input) Repository(call effects.GitCall) *repo.Repository {
	if call.PlaceUnknown() {
		return nil
	}
	r := in.repositoryOf(call.Dir.String())
	if call.GitDir != nil {
		r = &repo.Repository{Host: in.Host, GitDir: call.GitDir.String(), Top: call.Dir.String()}
	}
	if r == nil {
		return nil
	}
	if call.WorkTree != nil {
		r = &repo.Repository{Host: in.Host, GitDir: r.GitDir, Top: call.WorkTree.String()}
	}
	return in.remember(r)
}

func (in *Input) repositoryOf(dir string) *repo.Repository {
	r, known := in.repositoryAt[dir]
	if !known {
		if in.repositoryAt == nil {
			in.repositoryAt = map[string]*repo.Repository{}
		}
		r = repo.Find(in.Host, in.Follow(dir))
		in.repositoryAt[dir] = r
	}
	return r
}

// remember returns the one value for a repository, so that git is asked nothing twice.
func (in *Input) remember(r *repo.Repository) *repo.Repository {
	for _, known := range in.repositories {
		if known.GitDir == r.GitDir && known.Top == r.Top {
			return known
		}
	}
	in.repositories = append(in.repositories, r)
	return r
}
