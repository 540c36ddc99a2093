package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// The bounds on asking git, for one question and for one repository.
const (
	timeout      = 5 * time.Second
	maxQuestions = 32
)

type answer struct {
	records []string
	err     error
}

// Setting returns a value of git's settings, or "". The key is spelled as git
// lists it, with its section and name in lower case.
func (r *Repository) Setting(ctx context.Context, key string) string {
	_ = r.readSettings(ctx) // a git that cannot read them runs no command either
	return r.settings[key]
}

func (r *Repository) readSettings(ctx context.Context) error {
	records, err := r.run(ctx, r.Top, "config", "--list", "-z")
	if r.settings == nil {
		r.settings = make(map[string]string, len(records))
		for _, record := range records {
			key, value, _ := strings.Cut(record, "\n")
			r.settings[key] = value
		}
	}
	return err
}

// An Edit is an uncommitted change of a tracked file, with the letters of git status.
type Edit struct {
	Path            string // from the root of the working tree
	Index, Worktree byte
}

// Edits returns the uncommitted changes of the files that pathspecs name from dir.
func (r *Repository) Edits(ctx context.Context, dir string, pathspecs []string) ([]Edit, error) {
	args, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	// A submodule has settings of its own, and finding renames may fetch.
	args = append(args, "status", "--porcelain", "-z", "--untracked-files=no", "--ignore-submodules=all", "--no-renames", "--")
	records, err := r.run(ctx, dir, append(args, pathspecs...)...)
	var edits []Edit
	for _, record := range records {
		if len(record) > 3 {
			edits = append(edits, Edit{record[3:], record[0], record[1]})
		}
	}
	return edits, err
}

// withoutFilters returns the options that turn off every filter, which git
// would run on a file to compare it.
func (r *Repository) withoutFilters(ctx context.Context) (args []string, err error) {
	if err := r.readSettings(ctx); err != nil {
		return nil, err
	}
	var keys []string
	for key := range r.settings {
		if strings.HasPrefix(key, "filter.") {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		if strings.Contains(key, "=") {
			return nil, errors.New("the repository has a filter that cannot be turned off")
		}
		args = append(args, "-c", key+"=")
	}
	return args, nil
}

// Untracked returns what git ls-files --others lists in dir with further
// options. A directory with no tracked file stands for all in it, and ends in a slash.
func (r *Repository) Untracked(ctx context.Context, dir string, options, pathspecs []string) ([]string, error) {
	return r.run(ctx, dir, slices.Concat([]string{"ls-files", "-z", "--others", "--directory", "--no-empty-directory"}, options, []string{"--"}, pathspecs)...)
}

// IsCommit reports whether a name stands for a commit.
func (r *Repository) IsCommit(ctx context.Context, name string) bool {
	_, err := r.run(ctx, r.Top, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	return err == nil
}

// run asks git each question once, and splits the answer at its NULs.
func (r *Repository) run(ctx context.Context, dir string, args ...string) ([]string, error) {
	question := dir + "\x00" + strings.Join(args, "\x00")
	if known, ok := r.answers[question]; ok {
		return known.records, known.err
	}
	if len(r.answers) >= maxQuestions {
		return nil, errors.New("the call has too many git commands")
	}
	if r.answers == nil {
		r.answers = map[string]answer{}
	}
	out, err := r.output(ctx, dir, args)
	r.answers[question] = answer{strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err}
	return r.answers[question].records, err
}

func (r *Repository) output(ctx context.Context, dir string, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// With no optional lock the index is not written, so no hook has an occasion.
	options := []string{"--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	if r.GitDir != "" {
		options = append(options, "--git-dir="+r.GitDir, "--work-tree="+r.Top)
	}
	git := exec.CommandContext(ctx, "git", append(options, args...)...)
	git.Dir, git.WaitDelay = dir, time.Second
	// GIT_CONFIG would hide the repository's filters from git config alone.
	git.Env = slices.DeleteFunc(slices.Clone(r.Host.Env), func(entry string) bool { return strings.HasPrefix(entry, "GIT_CONFIG=") })
	// A partial clone would fetch what it lacks, with a program of its own choice.
	git.Env = append(git.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=:")
	switch out, err := git.Output(); {
	case ctx.Err() != nil:
		return "", errors.New("git gave no answer in time")
	case err != nil:
		return "", fmt.Errorf("git failed (%w)", err)
	default:
		return string(out), nil
	}
}
