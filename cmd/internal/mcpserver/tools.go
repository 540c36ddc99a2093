package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"curfew/cmd/internal/explain"
	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

const maxSpecLength = 1024

// tools are the server's tools. The registries are the judge's, and never an
// argument: an agent must not point the check at one that vouches for anything.
type tools struct {
	judge   *policy.Judge
	project string
}

type checkPackagesArguments struct {
	Packages  []string `json:"packages"`
	Directory string   `json:"directory"`
}

func (t tools) checkPackages(ctx context.Context, a checkPackagesArguments) (result, error) {
	if len(a.Packages) == 0 {
		return result{}, errors.New(`packages must list at least one spec, such as "zod@4" or "pypi:requests"`)
	}
	if i := slices.IndexFunc(a.Packages, isMisshapen); i >= 0 {
		return result{}, fmt.Errorf("packages[%d] must be a spec of 1 to %d characters", i, maxSpecLength)
	}
	dir, err := t.inside(a.Directory)
	if err != nil {
		return result{}, err
	}
	if len(a.Packages) <= policy.MaxPackages {
		report := t.judge.Check(ctx, dir, a.Packages)
		return result{report, len(report.Errors) > 0}, nil
	}
	if report := t.judge.Screen(dir, a.Packages); len(report.Packages) > 0 {
		return result{report, true}, nil
	}
	return result{}, fmt.Errorf("packages lists %d specs: check at most %d in one call", len(a.Packages), policy.MaxPackages)
}

func isMisshapen(spec string) bool { return spec == "" || utf8.RuneCountInString(spec) > maxSpecLength }

type explainPolicyArguments struct {
	Directory string `json:"directory"`
}

func (t tools) explainPolicy(_ context.Context, a explainPolicyArguments) (result, error) {
	dir, err := t.inside(a.Directory)
	if err != nil {
		return result{}, err
	}
	description := t.judge.Describe(dir)
	return result{description, len(description.Errors) > 0}, nil
}

type checkCommandArguments struct {
	Command   *string `json:"command"`
	Shell     string  `json:"shell"`
	Directory string  `json:"directory"`
}

func (t tools) checkCommand(ctx context.Context, a checkCommandArguments) (result, error) {
	if a.Command == nil {
		return result{}, errors.New("command is missing: pass the command line as one string")
	}
	dir, err := t.inside(a.Directory)
	if err != nil {
		return result{}, err
	}
	if (host.Disk{}).Kind(dir) != host.Dir {
		return result{}, fmt.Errorf("[%s] the project has no directory %s: name one that exists", finding.DirectoryNotFound, safetext.Quote(a.Directory))
	}
	call, err := explain.NewCall(cmp.Or(a.Shell, "bash"), *a.Command, dir)
	if err != nil {
		return result{}, err
	}
	return result{document: explain.NewDocument(t.judge.Explain(ctx, call), safetext.Clean)}, nil
}

// inside returns the absolute path of a call's directory, which must lie in the
// project once its symlinks are followed. Of one that does not exist, the part
// that does must: the answer tells nothing about the files outside.
func (t tools) inside(directory string) (string, error) {
	h := host.Local()
	dir := h.Join(h.Clean(t.project), cmp.Or(directory, "."))
	project, err := h.Files.RealPath(t.project)
	if err != nil {
		return "", errors.New("the project's directory is gone: tell the user")
	}
	outside := fmt.Errorf("the directory %s is outside the project: name one inside it, or leave it out", safetext.Quote(directory))
	if strings.HasPrefix(dir, "//") && !h.Within(h.Clean(t.project), dir) {
		return "", outside // merely looking at a network share would log in to it
	}
	for existing := range host.Upward(dir) {
		if resolved, err := h.Files.RealPath(existing); err == nil {
			if h.Within(h.Clean(project), h.Clean(resolved)) {
				return dir, nil
			}
			break
		}
	}
	return "", outside
}
