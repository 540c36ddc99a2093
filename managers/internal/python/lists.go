package python

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// listOptions are the options that a line of a requirements file may have.
var listOptions = argv.Table{Style: argv.Optparse, Spec: `index-url,pypi-url,i= extra-index-url= no-index constraint,c=
	requirement,r= editable,e= find-links,f= no-binary= only-binary= prefer-binary require-hashes pre all-releases=
	only-final= trusted-host= use-feature= hash= config-settings,C=`}

// maxLists bounds the files that one command reads through -r and -c.
const maxLists = 200

// Lists gathers what an install takes from requirements files and local projects.
// Their options change the resolver, so they are read before any package is wanted.
type Lists struct {
	c *core.Call
	r *Resolver
	// Extra says which extras of a pyproject.toml are asked for. It may be nil.
	Extra  func(name string) bool
	listed []Requirement
	seen   []listUse
	lines  int
}

type listUse struct {
	path      string
	installed bool
}

// Lists starts to gather requirements for a call.
func (r *Resolver) Lists(c *core.Call) *Lists { return &Lists{c: c, r: r} }

// Install adds what the files list.
func (l *Lists) Install(files ...trace.Word) {
	l.c.UnknownArguments(files...)
	for _, file := range files {
		l.c.Inputs = append(l.c.Inputs, l.c.Resolve(file))
		l.Add(l.read(file, true)...)
	}
}

// Add adds requirements. They are resolved together, so each narrows the others.
func (l *Lists) Add(requirements ...Requirement) {
	l.listed = append(l.listed, requirements...)
	l.r.Constrain(requirements...)
}

// Constrain applies files of constraints.
func (l *Lists) Constrain(files ...trace.Word) {
	for _, file := range files {
		l.r.Constrain(l.read(file, false)...)
	}
}

// Replace applies files of overrides.
func (l *Lists) Replace(files ...trace.Word) {
	for _, file := range files {
		l.r.Replace(l.read(file, false)...)
	}
}

// Groups adds dependency groups, each written as GROUP or PATH:GROUP.
func (l *Lists) Groups(groups ...trace.Word) {
	l.c.UnknownArguments(groups...)
	for _, group := range groups {
		text := group.String()
		file, name := "pyproject.toml", text
		if i := strings.LastIndexByte(text, ':'); i >= 0 {
			file, name = text[:i], text[i+1:]
		}
		table := l.c.TOML(Open(l.c, trace.Text(file).At(group.Span), "the group "+name)).Get("dependency-groups")
		l.Add(Groups(table, func(own string) bool { return own == Name(name) })...)
	}
}

// Projects adds the dependencies of each local project among the words, and among
// the requirements so far.
func (l *Lists) Projects(words ...trace.Word) {
	for _, requirement := range l.listed {
		words = append(slices.Clip(words), trace.Text(requirement.Text).At(requirement.Span))
	}
	for _, word := range words {
		text, _ := word.Known()
		if wanted := spec.ParsePython(text); wanted.Kind == spec.Directory && !l.c.Bare {
			file := trace.Text(strings.TrimPrefix(wanted.Location, "file://") + "/pyproject.toml").At(word.Span)
			l.c.Inputs = append(l.c.Inputs, l.c.Resolve(file))
			manifest := l.c.TOML(Open(l.c, file, "a project's dependencies"))
			l.Add(Declared(manifest, func(extra string) bool { return slices.Contains(wanted.Extras, extra) })...)
			table := manifest.Get("tool", "poetry", "dependencies")
			for _, name := range table.Keys() {
				if name != "python" && table.Get(name, "optional").Text() != "true" && table.Get(name).Items() == nil {
					l.Add(Entry(name, table.Get(name)))
				}
			}
		}
	}
}

// Spare drops the requirements that the pins in an earlier output file serve.
func (l *Lists) Spare(output trace.Word) {
	pinned := map[string][]string{}
	for _, line := range logicalLines(Open(l.c, output, "the pinned requirements").Text) {
		text, _, _ := strings.Cut(line, " -")
		wanted := spec.ParsePython(text)
		if version, exact := wanted.Exact(); exact {
			pinned[wanted.Name] = append(pinned[wanted.Name], version)
		}
	}
	l.drop(pinned)
}

// drop leaves out the requirements that one of the versions at hand serves.
func (l *Lists) drop(versions map[string][]string) {
	l.listed = slices.DeleteFunc(l.listed, func(requirement Requirement) bool {
		wanted := spec.ParsePython(l.r.narrow(requirement.Text))
		return core.Satisfies(versions[wanted.Name], wanted)
	})
}

// WantNeedsOf records the dependencies of each local project among the words.
func (r *Resolver) WantNeedsOf(c *core.Call, words ...trace.Word) {
	lists := r.Lists(c)
	lists.Projects(words...)
	lists.Want(Environment{})
}

// Want records the requirements that no version in the environment serves. The
// zero Environment serves none.
func (l *Lists) Want(environment Environment) {
	if len(l.listed) > 0 {
		l.drop(environment.Installed(l.c))
		l.r.WantListed(l.c, l.listed...)
	}
}

// read returns the requirements of a file and of those that it includes.
func (l *Lists) read(word trace.Word, installed bool) []Requirement {
	use := listUse{l.c.Resolve(word).String(), installed}
	if slices.Contains(l.seen, use) {
		return nil
	}
	file := Open(l.c, word, "a list of requirements")
	switch name := path.Base(file.Path); {
	case !file.Found():
		return nil
	case len(l.seen) == maxLists:
		l.c.Doubt(word.Span, "a list of requirements", "more files than are read")
		return nil
	case name == "pyproject.toml":
		return Declared(l.c.TOML(file), func(extra string) bool { return l.Extra != nil && l.Extra(extra) })
	case strings.HasPrefix(name, "pylock.") && strings.HasSuffix(name, ".toml"):
		l.c.Keep(ReadLock(l.c, file.Path, StandardLock))
		return nil
	case strings.HasSuffix(name, ".py"):
		return Requirements(Script(l.c, word).Get("dependencies"))
	}
	l.seen = append(l.seen, use)
	var found []Requirement
	lines := logicalLines(file.Text)
	if l.lines += len(lines); l.c.TooMany(l.lines) {
		return nil
	}
	for _, line := range lines {
		if !strings.HasPrefix(line, "-") {
			text, _, _ := strings.Cut(line, " -") // its own options, such as --hash, choose nothing
			found = append(found, Requirement{Text: strings.TrimSpace(text), File: file.Path, Span: word.Span})
			continue
		}
		for _, option := range listOptions.Parse(Split(trace.Text(line))).Options {
			found = append(found, l.obey(option, file, word.Span, installed)...)
		}
	}
	return found
}

// obey applies an option of a file, and returns the requirements that it brings.
func (l *Lists) obey(option argv.Option, file core.File, span trace.Span, installed bool) []Requirement {
	text := option.Value.String()
	nested := trace.Text(text).At(span)
	if !IsURL(text) {
		nested = trace.Text(l.c.Host.Join(host.Parent(file.Path), text)).At(span)
	}
	file.Level = intent.Project
	values := core.Values{file.Value(option.Flag(), interpolated(text, file.Path))}
	switch option.Name {
	case "requirement":
		return l.read(nested, installed)
	case "constraint":
		l.Constrain(nested)
	case "editable":
		return []Requirement{{Text: text, File: file.Path, Span: span}}
	case "index-url": // pip prefers it to its own option, and uv does not
		overruled := l.c.Manager == intent.UV && len(l.r.Index) > 0 && l.r.Index[0].Overrides()
		l.r.Index = slices.Concat(values.UncertainUnless(!overruled), l.r.Index)
	case "extra-index-url":
		l.r.Extra = append(l.r.Extra, values...)
	case "find-links":
		l.r.Links = append(l.r.Links, values...)
	case "no-index":
		l.r.NoIndex = true
	case "pre":
		l.r.Prereleases.Set("", Yes, l.c.Manager != intent.UV)
	case "all-releases":
		l.r.Prereleases.List(values, Yes)
	case "only-final":
		l.r.Prereleases.List(values, No)
	case "no-binary":
		l.r.Builds.List(values, Yes)
	case "only-binary":
		l.r.Builds.List(values, No)
	}
	return nil
}

// logicalLines follows pip: a backslash continues a line unless that is a comment,
// and a comment starts at a "#" that is first or follows a blank.
func logicalLines(text string) []string {
	var lines []string
	var joined strings.Builder
	for line := range strings.SplitSeq(lineEnds().Replace(text)+"\n", "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			line = ""
		} else if strings.HasSuffix(line, `\`) {
			joined.WriteString(strings.Trim(line, `\`))
			continue
		}
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(joined.String()+line, "\t", " "), " #")
		if joined.Reset(); strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// lineEnds turns all that Python's splitlines breaks at into line feeds.
func lineEnds() *strings.Replacer {
	pairs := []string{"\r\n", "\n"}
	for _, end := range "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029" {
		pairs = append(pairs, string(end), "\n")
	}
	return strings.NewReplacer(pairs...)
}
