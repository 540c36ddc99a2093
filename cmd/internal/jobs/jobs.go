// Package jobs does what the hook does after a tool or a turn: it formats a
// written file, type-checks a turn's work, and times the turn.
//
// It alone runs a project's tools, and only those that are installed: nothing is
// downloaded. A tool that is missing, slow or failing gives a short message, and
// never blocks the work.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/internal/safetext"
)

// How long a tool may run. The hook's own time limit has to be longer.
const (
	FormatTimeout    = 10 * time.Second
	TypecheckTimeout = 60 * time.Second
)

const maxConfigSize = 1 << 20

// Choice says which jobs are turned on.
type Choice struct{ Format, Typecheck, Timer bool }

// A Runner does the jobs of one session.
type Runner struct {
	Choice
	Host     host.Host
	Project  string // in the form of package host
	StateDir string // "" if there is none
	Session  string
	Now      time.Time
}

// An Outcome is what a job has to say. The zero Outcome says nothing.
type Outcome struct {
	Message string // for the user
	Block   string // for the model, which has to go on working
}

// upward yields dir and the directories above it, as far as the project.
func (r Runner) upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range host.Upward(dir) {
			if !r.Host.Within(r.Project, at) || !yield(at) {
				return
			}
		}
	}
}

// nearest returns the first file of one of these names in dir or above it in the project, or "".
func (r Runner) nearest(dir string, names ...string) string {
	for at := range r.upward(dir) {
		for _, name := range names {
			if path := r.Host.Join(at, name); r.Host.Files.Kind(path) == host.File {
				return path
			}
		}
	}
	return ""
}

// A program is a tool and the words that start it. It has none if it is not installed.
type program struct {
	name string
	argv []string
}

// installed returns the program that starts with these words, unless the last is "".
func installed(name string, argv ...string) program {
	if argv[len(argv)-1] == "" {
		return program{name: name}
	}
	return program{name, argv}
}

// nodeTool finds a tool among the project's own packages. On Windows it starts
// the tool's script, since a .cmd shim would have cmd.exe read a file's name.
func (r Runner) nodeTool(dir, name string, scripts ...string) program {
	if r.Host.Windows() {
		return installed(name, "node", r.nearest(dir, scripts...))
	}
	return installed(name, r.nearest(dir, "node_modules/.bin/"+name))
}

func onPath(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}

// run returns what the program printed. Its error is one sentence for the user.
func (p program) run(ctx context.Context, dir string, args ...string) (string, error) {
	if p.argv == nil {
		return "", fmt.Errorf("%s is not installed", p.name)
	}
	command := exec.CommandContext(ctx, p.argv[0], append(p.argv[1:], args...)...)
	var output head
	command.Dir, command.Stdout, command.Stderr = dir, &output, &output
	command.Env = append(command.Environ(), "NO_COLOR=1")
	command.WaitDelay = time.Second // for a child of the tool that keeps its output open
	err := command.Run()
	switch text := output.text.String(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return text, nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s took too long, and was stopped", p.name)
	default:
		detail, _, _ := strings.Cut(strings.TrimSpace(text+"\n"+err.Error()), "\n")
		return text, fmt.Errorf("%s failed: %s", p.name, safetext.Cut(safetext.Clean(strings.TrimSpace(detail)), 200))
	}
}

// A head keeps the start of a tool's output.
type head struct{ text strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	const size = 1 << 20
	h.text.Write(data[:min(len(data), size-h.text.Len())])
	return len(data), nil
}
