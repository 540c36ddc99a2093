package managers

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
)

// A creation is a command that fills a directory with a project.
type creation struct {
	command *trace.Command
	// dirs are where the project may land. One with a hole may be anywhere new.
	dirs []trace.Word
}

// maxCreations is the number of the latest creations that an install is held against.
const maxCreations = 64

// noteCreators tells each call that installs a project's dependencies whether an
// earlier command creates that project.
func noteCreators(line *core.Line, calls []*core.Call) {
	if !slices.ContainsFunc(calls, installsProject) {
		return
	}
	var creations []creation
	for _, command := range line.Trace.Commands {
		call := line.Call(command)
		if len(calls) > 0 && calls[0].Command == command {
			call, calls = calls[0], calls[1:]
		}
		for _, earlier := range creations[max(0, len(creations)-maxCreations):] {
			if installsProject(call) && earlier.feeds(call) {
				call.CreatedBy = earlier.command
			}
		}
		if dirs := createdDirs(call); len(dirs) > 0 && !command.Container {
			creations = append(creations, creation{command, dirs})
		}
	}
}

// noteNewDirs tells each call whether it starts in a directory that a manager has
// made for an empty project, as in uv init api && cd api.
func noteNewDirs(calls []*core.Call) {
	made := map[string]bool{}
	for _, call := range calls {
		call.DirIsNew = made[call.Command.Dir.String()]
		if call.Op != intent.Other || call.Verb != "init" && call.Verb != "new" || call.Manager == intent.NPM {
			continue
		}
		for _, arg := range call.Args[call.From:] {
			if dir, known := call.Resolve(arg).Known(); known {
				made[dir] = true
			}
		}
	}
}

func installsProject(c *core.Call) bool {
	return !c.Command.Container && (c.Project != intent.Untouched && !c.Global || len(c.Inputs) > 0)
}

// feeds reports whether a call reads what the creation may have made.
func (made creation) feeds(c *core.Call) bool {
	places := c.Inputs
	if c.Project != intent.Untouched && !c.Global {
		places = append(slices.Clip(places), c.Dir)
	}
	for _, place := range places {
		name, known := place.Known()
		if !known && place.Hole().Source != trace.Inherited {
			return true // a directory that does not exist yet is not known
		}
		for _, dir := range made.dirs {
			root, rooted := dir.Known()
			switch {
			case !known && place.Hole().Cause == causeOf(dir):
				return true
			case known && rooted && c.Host.Within(root, name):
				return true
			case known && !rooted && c.Host.Files.Kind(name) == host.Missing:
				return true
			}
		}
	}
	return false
}

func causeOf(word trace.Word) string {
	if hole := word.Hole(); hole != nil {
		return hole.Cause
	}
	return ""
}

var (
	gitOptions   = argv.Table{Style: argv.Leading, Spec: `C= c= git-dir= work-tree= namespace= config-env=`}
	cloneOptions = argv.Table{Style: argv.Getopt, Spec: `bare mirror no-checkout,n branch,b= origin,o= upload-pack,u= depth=
		config,c= jobs,j= filter= template= reference= reference-if-able= separate-git-dir= shallow-since= shallow-exclude=
		server-option= bundle-uri= revision= ref-format= upstream-remote-name=`}
)

// createdDirs returns the directories that a command may fill with a project.
func createdDirs(c *core.Call) []trace.Word {
	if len(c.Args) < 2 || c.Command.Builtin {
		return nil
	}
	switch program, args := c.Command.Program(), c.Args[1:]; {
	case program == "git", program == "hg":
		line := gitOptions.Parse(args)
		if line.Operand(0) != "clone" {
			return nil
		}
		for _, dir := range line.Values("C") {
			c.Chdir(dir)
		}
		return cloned(c, line.Operands[1:])
	case program == "gh", program == "glab":
		if len(args) > 2 && args[0].Is("repo") && args[1].Is("clone") {
			end := slices.IndexFunc(append(slices.Clip(args), trace.Text("--")), func(arg trace.Word) bool { return arg.Is("--") })
			return cloned(c, args[2:end])
		}
	case c.Op == intent.Create, c.Manager == "" && isStarterKit(program, args):
		return scaffolded(c)
	case c.Op == intent.Exec && slices.ContainsFunc(c.Packages, isScopeKit):
		return scaffolded(c)
	}
	return nil
}

func cloned(c *core.Call, args []trace.Word) []trace.Word {
	line := cloneOptions.Parse(args)
	switch {
	case len(line.Operands) == 0 || line.Has("bare", "mirror"):
		return nil
	case len(line.Operands) > 1:
		return []trace.Word{c.Resolve(line.Operands[1])}
	}
	address := line.Operands[0]
	text := strings.TrimSuffix(strings.TrimRight(address.Suffix(), "/"), ".git")
	if start := strings.LastIndexAny(text, "/:"); start >= 0 || address.Hole() == nil {
		return []trace.Word{c.Resolve(trace.Text(text[start+1:]))}
	}
	return []trace.Word{address}
}

// isStarterKit knows the programs that make a project, whether installed or run by npx.
func isStarterKit(program string, args []trace.Word) bool {
	switch program {
	case "degit", "tiged", "giget", "cookiecutter":
		return true
	case "ng", "nest", "laravel", "symfony", "gatsby", "ember", "rails":
		return args[0].Is("new")
	case "sv", "vue", "nuxi", "nuxt", "react-native":
		return args[0].Is("create") || args[0].Is("init")
	default:
		return strings.HasPrefix(program, "create-") && path.Ext(program) == ""
	}
}

func isScopeKit(p intent.Package) bool {
	name := path.Base(node.NameOf(p.Spec))
	return name == "create" || strings.HasPrefix(name, "create-")
}

// scaffolded returns where a starter kit may write. Each has arguments of its own,
// so any word may be the directory, and so may a new one that it asks for.
func scaffolded(c *core.Call) []trace.Word {
	dirs := []trace.Word{trace.Unknown(trace.Hole{Cause: "what the starter kit asks for"})}
	for _, arg := range c.Args[c.From:] {
		if text := arg.Prefix(); !strings.HasPrefix(text, "-") && !arg.Is("") {
			dirs = append(dirs, c.Resolve(arg))
		}
	}
	if dir, known := c.Dir.Known(); known && c.Host.Files.Kind(c.Host.Join(dir, "package.json")) == host.Missing {
		if names, _ := c.Host.Files.ReadDir(dir); len(names) <= 1 { // a kit fills an empty directory
			dirs = append(dirs, c.Dir)
		}
	}
	return dirs
}
