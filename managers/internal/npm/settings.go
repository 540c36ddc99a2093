package npm

import (
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/registry/spec"
)

// The versions of npm from which a protection holds.
const (
	delaySince     = "11.10.0"
	approvalsSince = "11.16.0"
	blockingSince  = "12.0.0"
)

// settings are npm's, from the options down to the global npmrc.
type settings struct {
	*command
	workspace node.Workspace
	files     node.RCs
	version   core.Version
}

// local returns the package at npm's local prefix, short of its workspace.
func (cmd *command) local() node.Package {
	if _, ok := cmd.line.Value("prefix"); ok && !cmd.Global {
		return node.At(cmd.Call, cmd.WorkDir())
	}
	return node.Nearest(cmd.Call, "package.json", "node_modules")
}

func (cmd *command) settings() *settings {
	s := &settings{command: cmd, version: node.Version(cmd.Call)}
	if !cmd.Global {
		local := cmd.local()
		s.workspace = node.WorkspaceOf(cmd.Call, local)
		_, moved := cmd.line.Value("prefix")
		if alone, ok := cmd.line.Last("workspaces"); moved && s.workspace.Root.Dir != local.Dir || ok && alone.Negated {
			s.workspace = node.Workspace{Root: local}
		}
		s.files = node.ProjectRCs(cmd.Call, s.workspace.Root.Dir)
	}
	s.files = append(s.files, node.UserRCs(cmd.Call, s.get("userconfig"))...)
	s.files = append(s.files, node.GlobalRCs(cmd.Call, s.get("globalconfig"), s.prefixes())...)
	return s
}

// prefixes returns the prefixes under which npm may look for its global settings.
func (s *settings) prefixes() core.Values {
	prefixes := s.get("prefix")
	if len(prefixes) > 0 && prefixes[0].Setting.Level == intent.Option && !s.Global {
		prefixes[0].Word = s.Dir // the option has moved the call already
	}
	return prefixes
}

func (s *settings) get(key string) core.Values {
	return slices.Concat(core.FromOption(&s.line, key), node.NPMVariable(s.Call, key), s.files.Values(key))
}

func (s *settings) list(key string) core.Values {
	var values core.Values
	for _, option := range s.line.All(key) {
		values = append(values, core.OptionValue(option))
	}
	return slices.Concat(values, node.NPMVariable(s.Call, key), s.files.List(key))
}

func (s *settings) fetch() *node.Fetch {
	return &node.Fetch{
		Call:     s.Call,
		Registry: func(scope string) core.Values { return s.get(strings.TrimPrefix(scope+":registry", ":")) },
		Tags:     s.get("tag"),
		Before:   s.cutoff(),
		Exempt:   node.Names(s.Call, intent.Exemption, s.list("min-release-age-exclude")),
		Scripts:  s.scripts(),
	}
}

func (s *settings) project() node.Project {
	project := node.Project{
		Workspace: s.workspace, Peers: !s.get("legacy-peer-deps").Surely(node.IsTrue), LinksMembers: true,
		Overrides: []core.Tree{s.workspace.Root.Manifest.Get("overrides")},
	}
	if s.ReadsProject() {
		project.Targets, project.NoPeers = s.selected(), !project.Peers
	}
	if s.Project == intent.Locked || !s.get("package-lock").Maybe(node.NotTrue) {
		project.Lockfiles = []string{"npm-shrinkwrap.json", "package-lock.json", "yarn.lock"}
	}
	return project
}

// cutoff reads before and min-release-age as one setting: in each place the first
// wins, and the nearer place wins over both.
func (s *settings) cutoff() time.Time {
	const date, age = "before", "min-release-age"
	obeyed := s.version.AtLeast(delaySince)
	values := slices.Concat(
		core.FromOption(&s.line, date), core.FromOption(&s.line, age).UncertainUnless(obeyed),
		node.NPMVariable(s.Call, date), node.NPMVariable(s.Call, age).UncertainUnless(obeyed),
	)
	for _, rc := range s.files {
		values = slices.Concat(values, rc.Values(date), rc.Values(age).UncertainUnless(obeyed))
	}
	return s.DelayBy(values, func(value core.Value) core.DelayFormat {
		if strings.HasSuffix(strings.ToLower(value.Setting.Name), date) {
			return core.AnyOf(core.Timestamp, looseDate)
		}
		return core.Count(24 * time.Hour)
	})
}

// looseDate reads the other dates that JavaScript takes, which start at local midnight.
func looseDate(text string, now time.Time) *apd.Decimal {
	for _, layout := range [...]string{"2006/1/2", "1/2/2006", "1.2.2006", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006"} {
		if date, err := time.ParseInLocation(layout, strings.ReplaceAll(text, ",", ""), now.Location()); err == nil {
			return core.Since(date, now)
		}
	}
	return nil
}

func (s *settings) scripts() func(spec.Spec) intent.Scripts {
	ignore, all := s.get("ignore-scripts"), s.get("dangerously-allow-all-scripts")
	s.OverrideIf(intent.ScriptsOn, ignore, node.NotTrue)
	s.OverrideIf(intent.ScriptsOn, all, node.NotFalse)
	allowed := node.Names(s.Call, intent.ScriptsOn, s.list("allow-scripts"))
	inProject := s.Op != intent.Exec && s.Op != intent.Create
	strict := s.version.AtLeast(approvalsSince) && s.get("strict-allow-scripts").Surely(node.IsTrue)
	blocks := (strict || s.version.AtLeast(blockingSince)) && !all.Maybe(node.NotFalse)
	return func(p spec.Spec) intent.Scripts {
		approval, listed := node.Approval(node.Allowed(s.workspace.Root.Manifest.Get("allowScripts")), p)
		if approval == intent.ScriptsApproved && inProject {
			return approval
		}
		return node.ScriptsOffIf(ignore.Surely(node.IsTrue) || blocks && !listed && !node.Matches(allowed, p.Name))
	}
}

// Scopes returns the scopes to which npm's files or the host's variables give a
// registry, sorted.
func Scopes(c *core.Call) []string {
	scopes := parse(c).settings().files.Scopes()
	for _, entry := range c.Host.Env {
		name, _, _ := strings.Cut(strings.ToLower(entry), "=")
		if key, ok := strings.CutPrefix(name, "npm_config_@"); ok && strings.HasSuffix(key, ":registry") {
			scopes = append(scopes, "@"+strings.TrimSuffix(key, ":registry"))
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}
