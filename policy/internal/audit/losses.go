package audit

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/policy/internal/audit/ci"
	"curfew/policy/internal/guard"
)

// losses are the settings files that a job is without, by their paths.
type losses struct {
	file *ci.File
	job  int
	// removedAt says where a step has removed or replaced a file. It is zero for one
	// that an image has not been given.
	removedAt map[string]native.Place
}

// follow reports an install that runs without the file in which its manager has its delay.
func (l *losses) follow(p *pass, r reading) {
	files := p.delayFiles()
	if l.file != r.file || l.job != r.Job {
		*l = losses{r.file, r.Job, map[string]native.Place{}}
		for file := range files {
			if r.file.Image {
				l.removedAt[file] = native.Place{}
			}
		}
	}
	for file := range files {
		if slices.ContainsFunc(r.Copies, func(source string) bool { return mayCopy(source, file) }) {
			delete(l.removedAt, file)
		}
	}
	rest := r.intents // they are in the order of their commands
	for _, command := range r.trace.Commands {
		for ; len(rest) > 0 && rest[0].Command == command; rest = rest[1:] {
			if guard.Fetches(&rest[0]) && !rest[0].Global {
				l.report(p, r, rest[0], files)
			}
		}
		for _, target := range removedBy(command) {
			if file := p.Host.Join(command.Dir.String(), target.String()); files[file] != "" {
				l.removedAt[file] = r.place(command.Span)
			}
		}
	}
}

func (l *losses) report(p *pass, r reading, in intent.Intent, files map[string]native.Tool) {
	for file, at := range l.removedAt {
		name := path.Base(file)
		switch {
		case files[file] != in.Manager || host.Parent(file) != p.projectOf(in.Dir.String()):
		case at == native.Place{}:
			p.note(r.place(in.Command.Span), string(in.Manager)+" runs without "+name+", and so without its settings.", "Copy "+name+" into the image first.")
			delete(l.removedAt, file) // once is enough for a stage
		default:
			p.report(at, name+" is removed or replaced, so "+string(in.Manager)+" installs without its settings.", "Leave the file, or add to it with >>.")
		}
	}
}

// delayFiles returns the settings files, other than manifests, that hold a manager's delay.
func (s *Subject) delayFiles() map[string]native.Tool {
	files := map[string]native.Tool{}
	for _, use := range s.Plan.Uses {
		entry, _ := managers.Find(string(use.Tool))
		i := slices.IndexFunc(s.Plan.Files, func(f native.File) bool { return f.Path == use.Dir+"/"+entry.Delay.File })
		if i >= 0 && s.Plan.Files[i].Before != nil && s.Plan.Rules.Delay > 0 && entry.Delay.File != entry.Manifests[0] {
			files[s.Plan.Files[i].Path] = use.Tool
		}
	}
	return files
}

// mayCopy reports whether a source of COPY may be the file, or a directory that holds it.
func mayCopy(source, file string) bool {
	last := path.Base(source)
	return last == "." || last == "/" || strings.Contains(last, "$") || slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		matches, _ := path.Match(last, part)
		return matches
	})
}

func removedBy(command *trace.Command) (targets []trace.Word) {
	for _, redirect := range command.Redirects {
		if redirect.Mode == trace.Write {
			targets = append(targets, redirect.Path)
		}
	}
	if command.Program() == "rm" {
		targets = append(targets, command.Args[1:]...)
	}
	return targets
}
