package uv

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/python"
)

// A workspace is the project that a command works in, with those beside it.
type workspace struct {
	root string // "" if there is no project
	// manifests are the pyproject.toml of the project, and then that of the root.
	manifests []core.Tree
	members   map[string]string // the directory of each, by name
}

// readFiles finds uv's settings: one file of the project, looked for from the
// workspace's root upward, then the user's and the machine's. A file that is named
// takes the place of all three, and tools ignore the project's.
func (s *settings) readFiles() {
	if s.script.Exists() {
		s.workspace.manifests = []core.Tree{s.script}
	} else if !s.tool {
		s.workspace = s.findWorkspace()
	}
	named := s.get("config-file", "UV_CONFIG_FILE", "")
	off := s.get("no-config", "UV_NO_CONFIG", "")
	// Outside uv run and uvx, --isolated is an old name of --no-config.
	isolated := s.line.Has("isolated") && s.Op != intent.Run && s.Op != intent.Exec
	var files []core.Tree
	for _, file := range s.SettingsAt(named, "", intent.User) {
		files = append(files, s.TOML(file))
	}
	if !named.Surely(core.NotEmpty) && !off.Surely(python.IsTrue) {
		files = slices.Concat(files, s.projectFile(), s.machineFiles())
	}
	files = slices.Insert(files, 0, s.script.Get("tool", "uv"))
	s.files = slices.DeleteFunc(files, func(file core.Tree) bool { return !file.Exists() })
	s.certain = len(named.Possible()) == 1 && !off.Maybe(python.IsTrue) && !isolated
}

func (s *settings) projectFile() []core.Tree {
	if s.tool {
		return nil
	}
	reached := s.workspace.root == ""
	for dir := range host.Upward(s.WorkDir()) {
		reached = reached || dir == s.workspace.root
		own := s.Settings(s.Host.Join(dir, "uv.toml"), intent.Project)
		file := s.TOML(own)
		if !own.Found() {
			file = s.pyproject(dir).Get("tool", "uv")
		}
		if !reached {
			s.passedOver = append(s.passedOver, file)
		} else if own.Found() || file.Exists() {
			return []core.Tree{file}
		}
	}
	return nil
}

func userFile(c *core.Call) string {
	if c.Host.Windows() {
		return python.UserFile(c, "uv/uv.toml", "APPDATA")
	}
	return c.ConfigHome("uv/uv.toml")
}

func (s *settings) machineFiles() []core.Tree {
	user, system := userFile(s.Call), []string{"/etc/uv/uv.toml"}
	if s.Host.OS != "darwin" {
		system = append(python.SystemFiles(s.Call, "uv/uv.toml"), system...)
	}
	s.NoteMoved(user)
	files := []core.Tree{s.TOML(s.Settings(user, intent.User))}
	if i := slices.IndexFunc(system, s.Exists); i >= 0 {
		files = append(files, s.TOML(s.Settings(system[i], intent.System)))
	}
	return files
}

// pyproject parses each directory's pyproject.toml once.
func (s *settings) pyproject(dir string) core.Tree {
	manifest, ok := s.pyprojects[dir]
	if !ok {
		if s.pyprojects == nil {
			s.pyprojects = map[string]core.Tree{}
		}
		manifest = s.TOML(s.Manifest(s.Host.Join(dir, "pyproject.toml")))
		s.pyprojects[dir] = manifest
	}
	return manifest
}

func (s *settings) findWorkspace() workspace {
	own := s.Nearest(s.WorkDir(), "pyproject.toml")
	if own == "" {
		return workspace{}
	}
	project := s.pyproject(own)
	for dir := range host.Upward(own) {
		if table := s.pyproject(dir).Get("tool", "uv", "workspace"); table.Exists() {
			if dirs := s.memberDirs(dir, table); dir == own || slices.Contains(dirs, own) {
				return workspace{root: dir, manifests: []core.Tree{project, s.pyproject(dir)}, members: s.named(append(dirs, dir))}
			}
			break
		}
	}
	if !project.Get("project").Exists() {
		return workspace{}
	}
	return workspace{root: own, manifests: []core.Tree{project}}
}

// maxMembers bounds the directories that one pattern of a workspace may stand for.
const maxMembers = 2000

func (s *settings) memberDirs(root string, table core.Tree) []string {
	var dirs []string
	for _, pattern := range table.Get("members").Texts() {
		dirs = append(dirs, s.glob(root, pattern)...)
	}
	for _, pattern := range table.Get("exclude").Texts() {
		excluded := s.glob(root, pattern)
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(excluded, dir) })
	}
	return dirs
}

func (s *settings) glob(root, pattern string) []string {
	dirs := []string{root}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		var next []string
		for _, dir := range dirs {
			names := []string{part}
			if strings.ContainsAny(part, "*?[") {
				names, _ = s.Files().ReadDir(dir)
			}
			for _, name := range names {
				if matches, _ := path.Match(part, name); matches && len(next) < maxMembers {
					next = append(next, s.Host.Join(dir, name))
				}
			}
		}
		dirs = next
	}
	return dirs
}

// named reads the members' manifests, which uv pip does not need.
func (s *settings) named(dirs []string) map[string]string {
	if s.pip {
		return nil
	}
	members := map[string]string{}
	for _, dir := range dirs {
		if name := python.Name(s.pyproject(dir).Get("project", "name").Text()); name != "" {
			members[name] = dir
		}
	}
	return members
}
