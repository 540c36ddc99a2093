package python

import (
	"cmp"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/internal/core"
	"curfew/registry/spec"
)

// A Requirement is a dependency that a file lists.
type Requirement struct {
	Text, File string
	Span       trace.Span // of the word that leads to the file, if one does
	Key        string     // where it stands in a manifest
}

// Requirements returns the requirements in a list of a file. Tables in it, which
// include other groups, are left out. PDM starts an editable one with "-e".
func Requirements(list core.Tree) []Requirement {
	var found []Requirement
	for _, text := range list.Texts() {
		text = strings.NewReplacer("file:///${PROJECT_ROOT}", host.Parent(list.File.Path), "{root:uri}", host.Parent(list.File.Path)).Replace(text)
		found = append(found, Requirement{Text: strings.TrimPrefix(text, "-e "), File: list.File.Path, Key: list.Key})
	}
	return found
}

// Groups returns the requirements of the groups in a table for which wanted is
// true, and of those that they include.
func Groups(table core.Tree, wanted func(name string) bool) []Requirement {
	names := slices.DeleteFunc(table.Keys(), func(name string) bool { return !wanted(spec.PyPI.Normalize(name)) })
	var found []Requirement
	for i := 0; i < len(names); i++ {
		found = append(found, Requirements(table.Get(names[i]))...)
		for _, item := range table.Get(names[i]).Items() {
			if included := item.Get("include-group").Text(); included != "" && !slices.Contains(names, included) {
				names = append(names, included)
			}
		}
	}
	return found
}

// Any is the test that every group passes.
func Any(string) bool { return true }

// Declared returns the dependencies of a pyproject.toml's [project], with those
// of the extras that are wanted, or that the project asks of itself.
func Declared(manifest core.Tree, extra func(name string) bool) []Requirement {
	project := manifest.Get("project")
	own := Name(project.Get("name").Text())
	var asked []string
	for {
		count := len(asked)
		found := slices.Concat(Requirements(project.Get("dependencies")), Groups(project.Get("optional-dependencies"), func(name string) bool {
			return extra(name) || slices.Contains(asked, name)
		}))
		found = slices.DeleteFunc(found, func(requirement Requirement) bool {
			wanted := spec.ParsePython(requirement.Text)
			if own == "" || wanted.Name != own {
				return false
			}
			asked = slices.Compact(slices.Sorted(slices.Values(append(asked, wanted.Extras...))))
			return true
		})
		if len(asked) == count {
			return found
		}
	}
}

// Entry returns the requirement for a key of Poetry's or Pipenv's tables, whose
// value is a range or a table.
func Entry(name string, value core.Tree) Requirement {
	text := name
	switch version := cmp.Or(value.Text(), value.Get("version").Text()); {
	case LocationOf(value) != "":
		text += " @ " + LocationOf(value)
	case strings.Contains(version, "/"):
		text += " @ " + version
	case version != "*" && version != "":
		if extras := value.Get("extras").Texts(); len(extras) > 0 {
			text += "[" + strings.Join(extras, ",") + "]"
		}
		text += " " + version
	}
	return Requirement{Text: text, File: value.File.Path, Key: strings.TrimSuffix(value.Key, "."+name)}
}

// LocationOf returns the repository, URL or path that a table gives a package, or "".
func LocationOf(source core.Tree) string {
	if repository := source.Get("git").Text(); repository != "" {
		return "git+" + strings.TrimPrefix(repository, "git+")
	}
	location := cmp.Or(source.Get("url").Text(), source.Get("file").Text(), source.Get("path").Text())
	if location != "" && !strings.Contains(location, ":") && !host.IsAbs(location) {
		return host.Parent(source.File.Path) + "/" + location
	}
	return location
}

// WantProject records the dependencies for which the call would choose a version,
// and what it keeps of the lockfile.
func (r *Resolver) WantProject(c *core.Call, dependencies []Requirement, lock core.FlatLock) {
	specs := make([]spec.Spec, len(dependencies))
	for i, dependency := range dependencies {
		specs[i] = spec.ParsePython(r.locate(dependency.Text))
	}
	targeted := func(name string) bool {
		return slices.ContainsFunc(c.Targets, func(target trace.Word) bool { return target.Hole() != nil || Name(target.String()) == name })
	}
	var unsettled []Requirement
	for _, i := range c.Unsettled(lock, specs, targeted) {
		unsettled = append(unsettled, dependencies[i])
	}
	r.WantListed(c, unsettled...)
	c.NoteCurrent(lock)
}

// WantListed records requirements of files as packages that the call would fetch.
// One that is not valid is not shown: the file may hold anything.
func (r *Resolver) WantListed(c *core.Call, requirements ...Requirement) {
	type listing struct{ text, file string }
	seen := map[listing]bool{}
	if c.TooMany(len(requirements)) {
		return
	}
	for _, requirement := range requirements {
		span := cmp.Or(requirement.Span, c.Command.Span)
		if spec.ParsePython(requirement.Text).Kind == spec.Invalid {
			c.Doubt(span, "an entry of "+requirement.File, "text that is no requirement")
			continue
		}
		if key := (listing{r.narrow(requirement.Text), requirement.File}); !seen[key] {
			seen[key] = true
			for _, p := range r.packages(c, requirement.Text) {
				p.Span, p.File, p.Written = span, requirement.File, ""
				p.InGroup = !slices.Contains([]string{"project.dependencies", "tool.poetry.dependencies", "packages"}, requirement.Key)
				c.Packages = append(c.Packages, p)
			}
		}
	}
}

// Constrain narrows the versions of packages without asking for them. A constraint
// that holds only in some environments narrows nothing for sure.
func (r *Resolver) Constrain(constraints ...Requirement) {
	for _, constraint := range constraints {
		if wanted := spec.ParsePython(constraint.Text); wanted.Range != "" && wanted.Marker == "" && !strings.Contains(wanted.Range, "|") {
			if r.constraints == nil {
				r.constraints = map[string][]string{}
			}
			if !slices.Contains(r.constraints[wanted.Name], wanted.Range) {
				r.constraints[wanted.Name] = append(r.constraints[wanted.Name], wanted.Range)
			}
		}
	}
}

// KeepRanges holds each package that is named without a range to the ranges that
// the manifest has for it.
func (r *Resolver) KeepRanges(named []trace.Word, declared []Requirement) {
	for _, word := range named {
		if wanted := spec.ParsePython(word.String()); wanted.Range == "" && !strings.Contains(word.String(), "@") {
			r.Constrain(slices.DeleteFunc(slices.Clone(declared), func(d Requirement) bool { return Name(d.Text) != wanted.Name })...)
		}
	}
}

// Replace puts requirements in the place of any others for their packages.
func (r *Resolver) Replace(overrides ...Requirement) {
	for _, override := range overrides {
		if wanted := spec.ParsePython(override.Text); wanted.Name != "" && wanted.Marker == "" {
			if r.overrides == nil {
				r.overrides = map[string]string{}
			}
			r.overrides[wanted.Name] = override.Text
		}
	}
}

// locate returns a requirement as overrides and sources leave it.
func (r *Resolver) locate(text string) string {
	if len(r.overrides)+len(r.Located) == 0 {
		return text
	}
	text = cmp.Or(r.overrides[Name(text)], text)
	if wanted := spec.ParsePython(text); wanted.Kind == spec.Registry && r.Located[wanted.Name] != "" {
		return wanted.Name + " @ " + r.Located[wanted.Name]
	}
	return text
}

// narrow returns a requirement as all of the settings leave it.
func (r *Resolver) narrow(text string) string {
	text = r.locate(text)
	wanted := spec.ParsePython(text)
	ranges := r.constraints[wanted.Name]
	if wanted.Kind != spec.Registry || strings.Contains(wanted.Range, "|") {
		return text
	}
	if r.Unconstrained {
		wanted.Range = ""
	} else if len(ranges) == 0 || len(ranges) == 1 && ranges[0] == wanted.Range {
		return text
	}
	if wanted.Range != "" && !slices.Contains(ranges, wanted.Range) {
		ranges = append([]string{wanted.Range}, ranges...)
	}
	if len(wanted.Extras) > 0 {
		wanted.Name += "[" + strings.Join(wanted.Extras, ",") + "]"
	}
	return strings.TrimSpace(wanted.Name + " " + strings.Join(ranges, ","))
}
