package jobs

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tidwall/gjson"

	"curfew/expand/host"
	"curfew/internal/bounded"
	"curfew/internal/safetext"
)

// AfterWrite follows a tool that wrote the file at an absolute path.
func (r Runner) AfterWrite(ctx context.Context, file string) Outcome {
	file, inside := r.inProject(file)
	if !inside {
		return Outcome{}
	}
	if r.Typecheck && isTypeScriptInput(path.Base(file)) {
		r.forgetSources(file)
	}
	if !r.Format {
		return Outcome{}
	}
	ctx, cancel := context.WithTimeout(ctx, FormatTimeout)
	defer cancel()
	if err := r.format(ctx, file); err != nil {
		return Outcome{Message: fmt.Sprintf("curfew did not format %s: %v.", safetext.Clean(path.Base(file)), err)}
	}
	return Outcome{}
}

// inProject reports whether a regular file lies in the project once symlinks are followed, and returns its path there.
func (r Runner) inProject(file string) (string, bool) {
	project, projectErr := r.Host.Files.RealPath(r.Project)
	file, err := r.Host.Files.RealPath(file)
	if projectErr != nil || err != nil || !r.Host.Within(project, file) || r.Host.Files.Kind(file) != host.File {
		return "", false
	}
	return r.Host.Join(r.Project, "./"+file[len(project):]), true
}

// format runs the formatter that the project is set up for. The path is absolute, so no tool takes it for an option.
func (r Runner) format(ctx context.Context, file string) (err error) {
	dir := host.Parent(file)
	switch path.Ext(file) {
	case ".go":
		if r.nearest(dir, "go.mod") != "" {
			_, err = installed("gofmt", onPath("gofmt")).run(ctx, dir, "-w", file)
		}
	case ".py", ".pyi":
		if r.configures(dir, hasRuffConfig) {
			ruff := cmp.Or(r.nearest(dir, ".venv/bin/ruff", "venv/bin/ruff", ".venv/Scripts/ruff.exe", "venv/Scripts/ruff.exe"), onPath("ruff"))
			_, err = installed("ruff", ruff).run(ctx, dir, "format", "--force-exclude", "--no-cache", file)
		}
	default:
		if r.configures(dir, hasPrettierConfig) {
			prettier := r.nodeTool(dir, "prettier", "node_modules/prettier/bin/prettier.cjs", "node_modules/prettier/bin-prettier.js")
			// Prettier reads its ignore file from the directory that it starts in.
			start := cmp.Or(host.Parent(r.nearest(dir, ".prettierignore")), r.Project)
			_, err = prettier.run(ctx, start, "--write", "--ignore-unknown", file)
		}
	}
	return err
}

// configures reports whether a file in dir or above it in the project is a tool's configuration.
func (r Runner) configures(dir string, is func(name string, read func() string) bool) bool {
	for at := range r.upward(dir) {
		names, _ := r.Host.Files.ReadDir(at) // what cannot be read configures nothing
		if slices.ContainsFunc(names, func(name string) bool {
			return is(name, func() string {
				text, _ := r.Host.Files.ReadText(r.Host.Join(at, name), maxConfigSize)
				return text
			})
		}) {
			return true
		}
	}
	return false
}

func hasPrettierConfig(name string, read func() string) bool {
	switch name {
	case "package.json":
		return gjson.Get(read(), "prettier").Exists()
	case "package.yaml":
		return strings.Contains("\n"+read(), "\nprettier:")
	default:
		return name == ".prettierrc" || strings.HasPrefix(name, ".prettierrc.") || strings.HasPrefix(name, "prettier.config.")
	}
}

func hasRuffConfig(name string, read func() string) bool {
	if name != "pyproject.toml" {
		return name == "ruff.toml" || name == ".ruff.toml"
	}
	var project struct{ Tool map[string]toml.Primitive }
	err := bounded.TOML(read(), &project)
	_, configured := project.Tool["ruff"]
	return err == nil && configured
}
