package inspect

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/registry/spec"
)

// A pin is a version of a tool that a project names.
type pin struct {
	tool, version string
	native.Place
}

// runtime looks at the Node.js that the project pins. The machine's own is no part of the project.
func (in *inspection) runtime() {
	manifest := in.open("package.json", parseJSON)
	pins := in.pins(manifest)
	provided := func(tool string) bool {
		return slices.ContainsFunc(pins, func(p pin) bool { return p.tool == tool }) || manifest.Get("devDependencies", tool).Exists()
	}
	for _, p := range pins {
		major, minor := nodeVersion(p.version)
		if p.tool != "node" && p.tool != "nodejs" || major == 0 {
			continue
		}
		name := "Node.js " + strconv.Itoa(major)
		if end := endOfLife(major); in.Now.After(end) {
			in.add(native.EndOfLife, p.Place, name+" has had no security fixes since "+end.Format("January 2006")+".", "Pin a version that has.")
		}
		const withoutCorepack, withDelay, minorWithDelay = 25, 24, 14
		switch field := manifest.Get("packageManager"); {
		case provided(string(in.use.Tool)):
		case in.use.Tool != intent.NPM:
			if major >= withoutCorepack && strings.HasPrefix(field.Text, string(in.use.Tool)+"@") && !provided("corepack") {
				in.add(native.NoCorepack, manifest.at(field), name+" comes without Corepack, so nothing may start "+field.Text[:strings.IndexAny(field.Text+"+", "+")]+".",
					"Install Corepack in CI, or pin "+in.use.Title+" beside Node.js.").Unless = "corepack"
			}
		case in.use.Origin == native.Pinned || in.use.Origin == native.Given:
		case major < withDelay || major == withDelay && 0 <= minor && minor < minorWithDelay:
			in.add(native.BundledTooOld, p.Place, "Node.js "+p.version+" comes with an npm that ignores min-release-age.",
				"Pin Node.js 24 or later, or pin npm and install it in CI.").Unless = "npm"
		}
	}
	if engines := manifest.Get("engines", "node"); engines.Exists() && !in.admitsSupported(engines.Text) {
		in.add(native.EndOfLife, manifest.at(engines), "engines.node admits no Node.js that still gets security fixes.", "Admit one that does.")
	}
}

// pins reads the files of nvm, fnm, asdf, mise and Volta.
func (in *inspection) pins(manifest document) (pins []pin) {
	for _, name := range [...]string{".nvmrc", ".node-version", ".tool-versions"} {
		file := in.read(name)
		for i, line := range strings.Split(file.text, "\n") {
			line, _, _ = strings.Cut(line, "#")
			words := strings.Fields(line)
			if name != ".tool-versions" {
				words = slices.Insert(words, 0, "node")
			}
			if len(words) > 1 {
				pins = append(pins, pin{words[0], words[1], native.Place{File: file.path, Line: i + 1}})
			}
		}
	}
	tables := []document{{manifest.Get("volta"), manifest.path, ""}}
	for _, name := range [...]string{"mise.toml", ".mise.toml"} {
		file := in.open(name, edit.ParseTOML)
		tables = append(tables, document{file.Get("tools"), file.path, ""})
	}
	for _, table := range tables {
		for _, tool := range table.Children {
			pins = append(pins, pin{strings.TrimPrefix(tool.Name, "npm:"), tool.Text + tool.Get("version").Text, table.at(tool)})
		}
	}
	return pins
}

// nodeVersion reads 22, v22.3.0 or lts/jod. A major that is unknown is 0, and a minor -1.
func nodeVersion(text string) (major, minor int) {
	if name, ok := strings.CutPrefix(strings.ToLower(text), "lts/"); ok {
		i := slices.Index(strings.Fields("argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton"), name)
		if i < 0 {
			return 0, -1
		}
		return 4 + 2*i, -1
	}
	parts := strings.Split(strings.TrimPrefix(text, "v")+".", ".")
	major, _ = strconv.Atoi(parts[0])
	minor, err := strconv.Atoi(parts[1])
	if err != nil {
		minor = -1
	}
	return major, minor
}

// endOfLife follows the release plan: until 26, an even major comes each April and
// lasts three years, and an odd one lasts from October to June. Then one comes each year.
func endOfLife(major int) time.Time {
	switch {
	case major >= 26:
		return time.Date(2003+major, time.April, 30, 0, 0, 0, 0, time.UTC)
	case major == 16: // it ended early, with its OpenSSL
		return time.Date(2023, time.September, 11, 0, 0, 0, 0, time.UTC)
	case major%2 == 0:
		return time.Date(2016+major/2, time.April, 30, 0, 0, 0, 0, time.UTC)
	default:
		return time.Date(2014+major/2, time.June, 1, 0, 0, 0, 0, time.UTC)
	}
}

func (in *inspection) admitsSupported(text string) bool {
	allowed, err := spec.NPM.ParseRange(text)
	if err != nil {
		return true
	}
	for major := 20; major < 100; major++ {
		for minor := 0; minor < 100 && !in.Now.After(endOfLife(major)); minor++ {
			if allowed.Contains(strconv.Itoa(major) + "." + strconv.Itoa(minor) + ".0") {
				return true
			}
		}
	}
	// A range may be narrower than a minor, and then starts at a version.
	major, _ := nodeVersion(strings.TrimLeft(text, "^~>= "))
	return !in.Now.After(endOfLife(major))
}
