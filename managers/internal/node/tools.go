package node

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// A Download is a command that fetches packages to run one of their programs.
type Download struct {
	// Packages are those of --package. Without any, the first word names the package.
	Packages []trace.Word
	// Words are the program and its arguments.
	Words []trace.Word
	// Otherwise are the Words if an unknown option takes the word after it, or nil.
	Otherwise []trace.Word
	// Local is set when the manager runs what is installed in place of fetching it.
	Local bool
}

// Wants returns the packages that would be fetched.
func (d Download) Wants(c *core.Call) []Want {
	if len(d.Packages) == 0 && len(d.Otherwise) > 0 {
		wants := slices.Concat(Download{Words: d.Words, Local: d.Local}.Wants(c), Download{Words: d.Otherwise, Local: d.Local}.Wants(c))
		for i := range wants {
			wants[i].MayBeMissing = true
		}
		return wants
	}
	words := d.Packages
	if len(words) == 0 && len(d.Words) > 0 {
		if name, _ := d.Words[0].Known(); d.Local && hasTool(c, name) {
			return nil
		}
		words = d.Words[:1]
	}
	return slices.DeleteFunc(Wants(words...), func(want Want) bool {
		text, _ := want.Word.Known()
		return d.Local && installed(c, spec.ParseNPM(text))
	})
}

// Launch returns the launch of the program.
func (d Download) Launch(c *core.Call) []trace.Launch {
	if len(d.Packages) > 0 || len(d.Words) == 0 {
		return Program(c, d.Words)
	}
	text, _ := d.Words[0].Known()
	parsed := spec.ParseDeno(text)
	if parsed.Kind != spec.Registry {
		return nil
	}
	return Program(c, slices.Concat([]trace.Word{trace.Text(programOf(parsed.Name)).At(d.Words[0].Span)}, d.Words[1:]))
}

// programOf guesses the program of a package from its name.
func programOf(name string) string {
	switch name {
	case "@yarnpkg/cli-dist", "@yarnpkg/cli":
		return "yarn"
	case "@pnpm/exe":
		return "pnpm"
	default:
		return path.Base(name)
	}
}

// hasTool reports whether a program of this name is installed for the project.
func hasTool(c *core.Call, name string) bool {
	if c.Dir.Hole() != nil || name == "" || strings.ContainsAny(name, `/\@`) || name[0] == '.' {
		return false
	}
	for dir := range host.Upward(c.WorkDir()) {
		tool := c.Host.Join(dir, "node_modules/.bin/"+name)
		if c.Files().Kind(tool) == host.File || c.Host.Windows() && (c.Exists(tool+".cmd") || c.Exists(tool+".exe")) {
			return true
		}
	}
	return Nearest(c, "package.json").Manifest.Get("bin", name).Exists()
}

// installed reports whether the project has a version of a package that a spec
// allows. A tag is always looked up.
func installed(c *core.Call, parsed spec.Spec) bool {
	if c.Dir.Hole() != nil || parsed.Kind != spec.Registry || parsed.Tag != "" || parsed.Alias != "" {
		return false
	}
	root := WorkspaceOf(c, Nearest(c, "package.json", "node_modules")).Root.Dir
	version := Peek(c, c.Host.Join(root, "node_modules/"+parsed.Name)).Manifest.Get("version").Text()
	allowed, err := spec.NPM.ParseRange(parsed.Range)
	return version != "" && err == nil && (parsed.Range == "" || allowed.Contains(version))
}

// StarterKit returns the package that npm create and its kin fetch for a word.
func StarterKit(word trace.Word) Want {
	text, _ := word.Known()
	want := Want{Word: word}
	scope, rest, scoped := strings.Cut(text, "/")
	switch {
	case strings.HasPrefix(text, "@") && !scoped:
		name := NameOf(text)
		want.Spec = name + "/create" + text[len(name):]
	case spec.ParseNPM(text).Kind != spec.Registry:
	case strings.HasPrefix(text, "@"):
		want.Spec = scope + "/create-" + rest
	default:
		want.Spec = "create-" + text
	}
	return want
}

// StarterKitOnce is [StarterKit] for a manager that leaves a name alone if it
// starts with "create-" already.
func StarterKitOnce(word trace.Word) Want {
	if text, _ := word.Known(); strings.HasPrefix(path.Base(NameOf(text)), "create-") {
		return Want{Word: word}
	}
	return StarterKit(word)
}

// IsAddWord reports whether a word is a name of the add command in any of the
// JavaScript managers. Each manager takes them all: a later version may.
func IsAddWord(word string) bool {
	switch word {
	case "add", "install", "i", "in", "ins", "inst", "insta", "instal", "isnt", "isnta", "isntal", "isntall", "install-test", "it":
		return true
	default:
		return false
	}
}
