package audit

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/policy/internal/audit/ci"
	"curfew/policy/internal/packages"
	"curfew/registry/spec"
)

// A reading is a step of a build, as the hook would read it.
type reading struct {
	file *ci.File
	ci.Step
	dir     string
	trace   *trace.Trace
	intents []intent.Intent
}

func (s *Subject) readBuilds() {
	// A build has neither this machine's variables nor this user's settings.
	reader := s.Reader
	reader.Host.Env, reader.Host.Files = []string{"HOME=/ci"}, withoutLockfiles{s.Host.Files, managers.Catalogue()}
	for _, file := range s.builds {
		base := s.Policies.Root()
		if file.Image {
			base = s.projectOf(file.Path)
		}
		for _, step := range file.Steps {
			r := reading{file: file, Step: step, dir: s.Host.Join(base, step.Dir)}
			if s.Host.Files.Kind(r.dir) != host.Dir {
				r.dir = base
			}
			reader.Dir = r.dir
			r.trace = expand.Run(step.Script, expand.Options{Shell: step.Shell, Host: reader.Host, Dir: r.dir, Launcher: reader.Launch})
			r.intents = reader.Read(r.trace)
			if s.Host.Within(s.Plan.Dirs[0], base) || slices.ContainsFunc(r.intents, s.worksInProject) {
				s.readings = append(s.readings, r)
			}
		}
	}
}

// withoutLockfiles keeps each install of a build from reading the lockfile again.
type withoutLockfiles struct {
	host.FS
	managers []intent.Entry
}

func (w withoutLockfiles) ReadText(name string, limit int) (string, error) {
	if slices.ContainsFunc(w.managers, func(e intent.Entry) bool { return slices.Contains(e.Lockfiles, path.Base(name)) }) {
		return "", fs.ErrNotExist
	}
	return w.FS.ReadText(name, limit)
}

// worksInProject picks out the steps that concern a project below the root of its repository.
func (s *Subject) worksInProject(in intent.Intent) bool {
	return s.Host.Within(s.Plan.Dirs[0], in.Dir.String())
}

func (s *Subject) projectOf(file string) string {
	i := slices.IndexFunc(s.Plan.Dirs[1:], func(dir string) bool { return s.Host.Within(dir, file) })
	return s.Plan.Dirs[i+1]
}

// buildsInstall reports whether a build installs a package of npm for its whole machine.
func (s *Subject) buildsInstall(name string) bool {
	return slices.ContainsFunc(s.readings, func(r reading) bool {
		return slices.ContainsFunc(r.intents, func(in intent.Intent) bool {
			return in.Global && slices.ContainsFunc(in.Packages, func(p intent.Package) bool { return spec.Parse(p.Spec).Name == name })
		})
	})
}

func (r reading) place(span trace.Span) native.Place {
	return native.Place{File: r.file.Path, Line: r.file.Line(r.Step, span)}
}

func buildWeakens(p *pass) {
	var lost losses
	for _, r := range p.readings {
		for _, set := range r.trace.Assignments {
			p.judgeSetting(r, set.Span, set.Origin, set.Name.String(), set.Name.String(), set.Value)
		}
		for _, command := range r.trace.Commands {
			p.judgeWrittenLines(r, command)
		}
		for _, in := range r.intents {
			p.judgeOptions(r, in)
			p.judgeConfigure(r, in)
		}
		for _, gap := range r.trace.Gaps {
			if gap.Kind == trace.LimitReached || slices.ContainsFunc(gap.Names, isManager) {
				p.note(r.place(gap.Span), "This script was not read to its end: "+gap.Cause+".", "")
			}
		}
		lost.follow(p, r)
	}
	if p.tooManyDirs {
		p.note(native.Place{}, "The project has more directories than are searched for Dockerfiles.", "")
	}
}

func isManager(program string) bool {
	_, found := managers.Find(program)
	return found
}

func (p *pass) reportOverride(r reading, span trace.Span, origin trace.Origin, message string, sure bool) {
	if p.hasEnough() || !sure && len(p.findings) >= enough {
		return
	} else if origin.File != "" {
		message = "In " + p.Path(origin.File) + ": " + message
	}
	if sure {
		p.report(r.place(span), message+".", "Take it out. An exception belongs in "+p.policyName()+".")
	} else if !origin.OnDisk {
		p.note(r.place(span), message+".", "")
	}
}

// judgeSetting judges a variable, or a key of a settings file by the variable that stands for it.
// It does so whatever the step runs, since an action or a makefile may run any manager.
func (p *pass) judgeSetting(r reading, span trace.Span, origin trace.Origin, shown, variable string, value trace.Word) {
	if effect := p.effectOf(variable, value); effect != "" {
		// One command may set several, on lines of their own.
		span.Start += max(strings.Index(r.Script[span.Start:span.End], shown), 0)
		p.reportOverride(r, span, origin, shown+effect, value.Hole() == nil)
	}
}

func (p *pass) judgeOptions(r reading, in intent.Intent) {
	for _, override := range in.Overrides {
		if effect := packages.Weakening(p.Pass, p.policies, in.Manager, override); effect != "" && override.Setting.Level == intent.Option {
			p.reportOverride(r, cmp.Or(override.Setting.Span, in.Command.Span), in.Command.Origin, override.Setting.Name+effect, !override.Unknown)
		}
	}
	for _, pkg := range in.Packages {
		if name := spec.Parse(pkg.Spec).Package().String(); pkg.FromSource && pkg.File == "" && p.policies.KeepsScriptsOff(name) != nil {
			p.reportOverride(r, pkg.Span, in.Command.Origin, string(in.Manager)+" is told to build "+name+" from its source, which the policy restricts", true)
		}
	}
}

// judgeConfigure tries each word of a config command as a key, with what follows as its value.
func (p *pass) judgeConfigure(r reading, in intent.Intent) {
	args := in.Command.Args
	for i := 1; in.Op == intent.Configure && i < len(args); i++ {
		key, value, attached := args[i].Cut("=")
		if !attached && i+1 < len(args) && !strings.HasPrefix(args[i+1].Prefix(), "-") {
			key, value = args[i].String(), args[i+1]
		} else if !attached {
			continue
		}
		p.judgeSetting(r, args[i].Span, in.Command.Origin, key, managers.VariableFor(in.Manager, key), value)
	}
}

// judgeWrittenLines reads the NAME=value lines that a command writes to an .npmrc, or
// to the file from which the service takes the variables of later steps.
func (p *pass) judgeWrittenLines(r reading, command *trace.Command) {
	texts := slices.Clone(command.Args)
	if command.Stdin != nil {
		texts = append(texts, *command.Stdin)
	}
	for _, target := range targetsOf(command) {
		toRC := target.Program() == ".npmrc"
		if hole := target.Hole(); !toRC && (hole == nil || !strings.HasSuffix(hole.Cause, "_ENV")) {
			continue
		}
		for _, text := range texts {
			for line := range strings.Lines(strings.ReplaceAll(text.String(), `\n`, "\n")) {
				key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
				key, value = strings.TrimSpace(key), strings.Trim(value, ` "'`)
				variable := key
				if toRC {
					variable = managers.VariableFor(intent.NPM, key)
				}
				if value != "" && !strings.Contains(value, "…") {
					p.judgeSetting(r, command.Span, command.Origin, key, variable, trace.Text(value))
				}
			}
		}
	}
}

// targetsOf returns the files that a command writes its text to.
func targetsOf(command *trace.Command) (targets []trace.Word) {
	for _, redirect := range command.Redirects {
		if redirect.Mode != trace.Read {
			targets = append(targets, redirect.Path)
		}
	}
	if command.Program() == "tee" {
		targets = append(targets, command.Args[1:]...)
	}
	return targets
}
