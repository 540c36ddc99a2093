package spec

import "strings"

// ParseNPM reads an argument of npm, pnpm or Bun. An entry of package.json is
// its name, "@" and its value.
func ParseNPM(arg string) Spec { return parseJavaScript(arg, false) }

// ParseYarn reads an argument of Yarn, where name@npm:^1 is a range of name
// and not an alias.
func ParseYarn(arg string) Spec { return parseJavaScript(arg, true) }

// ParseDeno reads an argument of Deno or a value of its import map, which may
// go on to a module of the package: "jsr:@std/http@1/file-server". A name
// without a prefix is npm's.
func ParseDeno(arg string) Spec {
	bare, module := arg, ""
	if protocol := protocolOf(arg); protocol == "npm" || protocol == "jsr" {
		target := strings.TrimPrefix(arg[len(protocol)+1:], "/")
		segments := 1
		if strings.HasPrefix(target, "@") {
			segments = 2
		}
		parts := strings.SplitN(target, "/", segments+1)
		bare = protocol + ":" + strings.Join(parts[:min(segments, len(parts))], "/")
		if len(parts) > segments {
			module = "/" + parts[segments]
		}
	}
	s := ParseNPM(bare)
	s.Raw, s.tail = arg, module
	return s
}

func parseJavaScript(arg string, yarn bool) Spec {
	s := Spec{Raw: arg, Ecosystem: NPM}
	if len(arg) > maxLength {
		return s.invalid("it is too long")
	}
	name, wanted := cutNPMName(arg)
	switch {
	case isSCP(arg):
		return s.from(Git, arg)
	case protocolOf(arg) != "" || !strings.HasPrefix(name, "@") && looksLikeNPMPath(name):
		return s.withSource(arg, yarn)
	case strings.HasPrefix(name, "@") && strings.Count(name, "/") > 1:
		return s.fromPath(arg)
	case !isNPMName(name):
		return s.invalid("it is not a valid package name")
	}
	s.Name, s.stem = name, name+"@"
	return s.withSource(wanted, yarn)
}

func cutNPMName(arg string) (name, wanted string) {
	if i := strings.IndexByte(arg[min(1, len(arg)):], '@'); i >= 0 {
		return arg[:i+1], arg[i+2:]
	}
	return arg, ""
}

func looksLikeNPMPath(s string) bool {
	return startsAsPath(s) || strings.ContainsAny(s, `/\`) || NPM.isArchive(s)
}

// urlSafe holds the marks that JavaScript's encodeURIComponent leaves alone.
const urlSafe = "-_.!~*'()"

// isNPMName follows the rules for old packages, which the registry still serves.
func isNPMName(name string) bool {
	if scoped, ok := strings.CutPrefix(name, "@"); ok {
		scope, base, _ := strings.Cut(scoped, "/")
		return consistsOf(scope, urlSafe) && consistsOf(base, urlSafe) && base[0] != '.'
	}
	return consistsOf(name, urlSafe) && name[0] != '.' && name[0] != '_'
}

// withSource reads what follows the name, or the whole of a spec without one.
func (s Spec) withSource(wanted string, yarn bool) Spec {
	protocol := protocolOf(wanted)
	switch protocol {
	case "":
	case "npm", "jsr":
		return s.withTarget(Ecosystem(protocol), wanted[len(protocol)+1:], yarn)
	case "file", "link", "portal":
		return s.fromPath(wanted)
	case "workspace":
		return s.from(Workspace, wanted)
	case "http", "https":
		return s.from(RemoteTarball, wanted)
	case "git", "git+ssh", "git+http", "git+https", "git+file", "git+rsync", "git+ftp", "ssh",
		"github", "gitlab", "bitbucket", "gist", "sourcehut":
		return s.from(Git, wanted)
	default:
		return s.fromUnknown(protocol, wanted)
	}
	switch {
	case isSCP(wanted) || isGitHubShorthand(wanted):
		return s.from(Git, wanted)
	case looksLikeNPMPath(wanted):
		return s.fromPath(wanted)
	}
	return s.withNPMVersion(wanted)
}

func isGitHubShorthand(s string) bool {
	repository, _, _ := strings.Cut(s, "#")
	user, project, _ := strings.Cut(repository, "/")
	return !startsAsPath(s) && user != "" && project != "" && !strings.ContainsAny(user+project, `/\@:`+blanks)
}

// withTarget reads what follows "npm:" or "jsr:".
func (s Spec) withTarget(e Ecosystem, target string, yarn bool) Spec {
	s.Ecosystem = e
	s.stem += string(e) + ":"
	name, wanted := cutNPMName(target)
	if _, err := e.ParseRange(target); s.Name != "" && err == nil && (yarn || e == JSR) {
		name, wanted = s.Name, target
	} else {
		s.Alias = s.Name
		s.stem += name + "@"
	}
	if !isNPMName(name) || e == JSR && name[0] != '@' {
		return s.invalid("no valid package name follows " + string(e) + ":")
	}
	s.Name = name
	return s.withNPMVersion(wanted)
}

func (s Spec) withNPMVersion(wanted string) Spec {
	s.Kind, wanted = Registry, strings.TrimSpace(wanted)
	switch _, err := parseNPMRange(wanted); {
	case err == nil:
		s.Range = wanted
	case consistsOf(wanted, urlSafe):
		s.Tag = wanted
	default:
		return s.invalid("what follows the name is no version, range or tag")
	}
	return s
}
