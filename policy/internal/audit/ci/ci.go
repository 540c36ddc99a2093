// Package ci finds the scripts that CI files and Dockerfiles run. It reads no shell
// text: a variable that a file sets becomes an export, for the expander to read.
package ci

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

// A File is a CI file or a Dockerfile.
type File struct {
	Path  string
	Steps []Step
	// Image is set for a Dockerfile, whose jobs start without the project's files.
	Image bool
	// Problem says, as a clause, why the file cannot be read from ProblemLine on.
	Problem     string
	ProblemLine int

	lines []string
}

// A Step is a script that runs in a shell of its own.
type Step struct {
	Script string
	Shell  trace.Shell
	// Dir is where it starts, from the root of the repository.
	Dir string
	// Job is the same for steps that work on one copy of the project, in order.
	Job int
	// Copies are the paths or patterns that a Dockerfile brings in before the script runs.
	Copies []string

	pieces []piece
}

// A piece is a part of a script that stands in one place of its file.
type piece struct{ offset, line int }

// A variable is one that a file sets for the scripts that follow.
type variable struct {
	line int
	// export sets it in sh. If name is not "", value is its text as the file has it.
	export, name, value string
}

// maxVariables bounds those that a script is given. Each is read on its own as well.
const maxVariables = 100

func newStep(shell trace.Shell, variables []variable) Step {
	step := Step{Shell: shell}
	for _, v := range variables[max(len(variables)-maxVariables, 0):] {
		switch {
		case !shell.Backslashes():
			step.add(v.export, v.line)
		case shell == trace.PowerShell && v.name != "" && !strings.Contains(v.value, "$"):
			step.add("$env:"+v.name+" = '"+strings.ReplaceAll(v.value, "'", "''")+"'", v.line)
		}
	}
	return step
}

func (s *Step) add(text string, line int) {
	s.pieces = append(s.pieces, piece{len(s.Script), line})
	s.Script += strings.TrimSuffix(text, "\n") + "\n"
}

// Line returns the line of the file on which a span of a step's script starts. Folded
// and continued lines are not the script's, so it looks for the span's first word.
func (f *File) Line(step Step, span trace.Span) int {
	start := min(span.Start, len(step.Script))
	at, exact := slices.BinarySearchFunc(step.pieces, start, func(p piece, offset int) int { return p.offset - offset })
	if !exact {
		at--
	}
	from := step.pieces[at]
	word := step.Script[start:]
	word = word[:strings.IndexAny(word+"\n", " \t\n=\"'")]
	earlier := strings.Count(step.Script[from.offset:start], word)
	for i := from.line; word != "" && i <= len(f.lines); i++ {
		if text := strings.TrimSpace(f.lines[i-1]); !f.Image || !strings.HasPrefix(text, "#") {
			earlier -= strings.Count(text, word)
		}
		if earlier < 0 {
			return i
		}
	}
	return from.line
}

// isWorkflow reports whether a path from the root of a repository is that of a CI file.
func isWorkflow(name string) bool {
	stem, isYAML := strings.CutSuffix(strings.Replace(name, ".yaml", ".yml", 1), ".yml")
	return isYAML && slices.ContainsFunc(strings.Fields(workflows), func(pattern string) bool {
		tree, isTree := strings.CutSuffix(pattern, "/**")
		matches, _ := path.Match(pattern, stem)
		return matches || isTree && strings.HasPrefix(stem, tree+"/")
	})
}

const workflows = `.github/workflows/* .gitea/workflows/* .forgejo/workflows/* .github/actions/** action
	*.gitlab-ci .gitlab/ci/** .circleci/* azure-pipelines* .azure-pipelines/** bitbucket-pipelines
	.travis .buildkite/** .drone .woodpecker .woodpecker/* buildspec*`

func isDockerfile(name string) bool {
	parts := strings.Split(strings.ToLower(path.Base(name)), ".")
	isOne := func(part string) bool { return part == "dockerfile" || part == "containerfile" }
	last := parts[len(parts)-1]
	return isOne(last) || isOne(parts[0]) && !slices.Contains(strings.Fields("dockerignore md txt go js ts py rb rs json"), last)
}

const (
	maxFileSize = 1 << 20
	maxSteps    = 2000
	maxDirs     = 50_000
)

// Find reads the CI files of the repository at root, and the Dockerfiles below dir.
// complete is false if there are more directories than it looks into.
func Find(h host.Host, root, dir string) (files []*File, complete bool) {
	queue := []string{root}
	for visited := 0; len(queue) > 0 && visited < maxDirs; visited, queue = visited+1, queue[1:] {
		names, _ := h.Files.ReadDir(queue[0]) // what cannot be listed is not built from
		if queue[0] != root && (slices.Contains(names, ".git") || slices.Contains(names, "pyvenv.cfg")) {
			continue
		}
		for _, name := range names {
			full := h.Join(queue[0], name)
			relative := strings.TrimPrefix(full[len(root):], "/")
			switch kind := h.Files.Kind(full); {
			case kind == host.Dir:
				wanted := relative[0] == '.' || h.Within(dir, full) || h.Within(full, dir)
				if wanted && mayHoldBuilds(name) && !isLink(h, full) {
					queue = append(queue, full)
				}
			case isWorkflow(relative):
				files = append(files, read(h, full, (*File).readWorkflow))
			case isDockerfile(name) && h.Within(dir, full):
				files = append(files, read(h, full, (*File).readDockerfile))
			}
		}
	}
	return files, len(queue) == 0
}

func mayHoldBuilds(dir string) bool {
	if dir[0] == '.' {
		return dir == ".devcontainer" || dir == ".docker" || slices.ContainsFunc(strings.Fields(workflows), func(pattern string) bool {
			return strings.HasPrefix(pattern, dir+"/")
		})
	}
	return dir != "node_modules" && dir != "vendor"
}

func isLink(h host.Host, dir string) bool {
	target, err := h.Files.RealPath(dir)
	return err != nil || h.Clean(target) != dir
}

func read(h host.Host, name string, format func(*File, string)) *File {
	file := &File{Path: name}
	if text, err := h.Files.ReadText(name, maxFileSize); err != nil {
		file.Problem = "it is no readable file of at most 1 MiB"
	} else {
		file.parse(text, format)
	}
	return file
}

func (f *File) parse(text string, format func(*File, string)) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	f.lines = strings.Split(text, "\n")
	if format(f, text); len(f.Steps) > maxSteps {
		f.Steps, f.Problem = nil, "it has more than 2,000 steps and variables"
	}
}

// quoted returns text as one word of sh.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// shellNamed takes a shell's name or command line. Another interpreter's script is none.
func shellNamed(command string) (shell trace.Shell, isShell bool) {
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	switch trace.ProgramName(program) {
	case "pwsh", "powershell":
		return trace.PowerShell, true
	case "cmd":
		return trace.Cmd, true
	case "python", "python3", "node", "perl", "ruby":
		return trace.Bash, false
	default:
		return trace.Bash, true
	}
}
