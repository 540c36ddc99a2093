package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/native"
)

// The names under which managers have their delay, folded.
const (
	npmDelay  = "minreleaseage"
	pnpmDelay = "minimumreleaseage"
)

const takeOut = "Take the line out."

func (in *inspection) npm() {
	rc := in.open(".npmrc", edit.ParseNPMRC)
	in.overriding(rc, "before", "dangerously-allow-all-scripts", "allow-scripts")
	in.unreadNPMRC(rc, "npm does not know that name", "min-release-age")
	in.inSection(rc)
	for _, dir := range node.WorkspaceOf(in.Call, node.Peek(in.Call, in.use.Dir)).Dirs(in.Call) {
		in.unreadNPMRC(in.open(dir+"/.npmrc", edit.ParseNPMRC), "npm reads only the .npmrc at the root of a workspace", "")
	}
}

func (in *inspection) userNPMRC() {
	for _, own := range node.UserRCs(in.Call, node.NPMVariable(in.Call, "userconfig")) {
		rc := in.open(own.File.Path, edit.ParseNPMRC)
		in.overriding(rc, "before", "dangerously-allow-all-scripts", "allow-scripts", "dangerously-allow-all-builds")
		in.inSection(rc)
	}
}

// overriding records the keys that take the place of a protection.
func (in *inspection) overriding(d document, keys ...string) {
	for _, key := range keys {
		setting := d.Get(key)
		for _, value := range append(slices.Clip(setting.Children), setting) {
			if value.Kind != edit.Scalar {
				continue
			}
			for _, override := range in.overridesBy(key, node.Fill(in.Call, value.Text, intent.Project)) {
				in.add(native.NPMRC, d.at(value), key, takeOut).Override = &override
			}
		}
	}
}

// unreadNPMRC records each delay in an .npmrc, but for the key that is read.
func (in *inspection) unreadNPMRC(rc document, why, read string) {
	for _, setting := range rc.Children {
		if key := folded(setting.Name); (key == npmDelay || key == pnpmDelay) && setting.Name != read {
			// What one manager ignores may be meant for another, or for npx.
			forOther := setting.Name == "min-release-age" && in.use.Tool != intent.NPM ||
				setting.Name == "minimum-release-age" && in.use.Tool != intent.PNPM && in.Exists(in.use.Dir+"/pnpm-lock.yaml")
			if !forOther {
				in.add(native.NPMRC, rc.at(setting), setting.Name+" has no effect: "+why+".", takeOut)
			}
		}
	}
}

// inSection records a delay below a [heading], where no key is a setting.
func (in *inspection) inSection(rc document) {
	heading := ""
	for i, line := range strings.Split(rc.text, "\n") {
		key, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		if strings.HasPrefix(line, "[") && strings.HasSuffix(key, "]") {
			heading = key
		} else if key = strings.TrimSpace(key); heading != "" && (folded(key) == npmDelay || folded(key) == pnpmDelay) {
			in.add(native.NPMRC, native.Place{File: rc.path, Line: i + 1}, key+" has no effect: it stands in the section "+heading+".", takeOut)
		}
	}
}

func (in *inspection) pnpm() {
	workspace, rc := in.open("pnpm-workspace.yaml", edit.ParseYAML), in.open(".npmrc", edit.ParseNPMRC)
	if !core.Version(in.use.Version).AtLeast("11.0.0") {
		in.overriding(rc, "minimum-release-age", "minimum-release-age-exclude", "minimum-release-age-strict", "dangerously-allow-all-builds")
		in.unreadNPMRC(rc, "pnpm does not know that name", "minimum-release-age")
	} else {
		in.overriding(rc, "dangerously-allow-all-builds")
		in.unreadNPMRC(rc, "from version 11 on, pnpm takes only registries and credentials from .npmrc", "")
	}
	in.inSection(rc)
	setting := func(camel, hyphenated string) (*edit.Node, native.Place) {
		if value := workspace.Get(camel); value.Exists() {
			return value, workspace.at(value)
		}
		return rc.Get(hyphenated), rc.at(rc.Get(hyphenated))
	}
	if shared, at := setting("sharedWorkspaceLockfile", "shared-workspace-lockfile"); shared.Text == "false" && len(workspace.Get("packages").Children) > 0 {
		in.add(native.SplitLockfile, at, "Each package is installed on its own, so its .npmrc can change the delay.", takeOut)
	}

	const review = "Make sure that it changes none of them."
	named, _ := setting("pnpmfile", "pnpmfile")
	for _, file := range append(slices.Clip(named.Children), named, &edit.Node{Text: ".pnpmfile.cjs"}, &edit.Node{Text: ".pnpmfile.mjs"}) {
		if code := in.read(cmp.Or(file.Text, ".pnpmfile.cjs")); code.path != "" {
			in.add(native.Scripted, native.Place{File: code.path}, path.Base(code.path)+" is code that can change pnpm's settings.", review).Doubtful =
				!strings.Contains(code.text, "updateConfig") && !strings.Contains(code.text, "require") && !strings.Contains(code.text, "import")
		}
	}
	manifest := in.open("package.json", parseJSON)
	for _, d := range [...]document{workspace, {manifest.Get("pnpm"), manifest.path, ""}} {
		for _, plugin := range d.Get("configDependencies").Children {
			if strings.HasPrefix(path.Base(plugin.Name), "pnpm-plugin-") || strings.HasPrefix(plugin.Name, "@pnpm/plugin-") {
				in.add(native.Scripted, d.at(plugin), "The plugin "+plugin.Name+" can change pnpm's settings.", review)
			}
		}
		if list := d.Get("onlyBuiltDependenciesFile"); list.Exists() {
			in.add(native.Scripted, d.at(list), list.Name+" approves install scripts in a file that is not checked.", "List them in the policy instead.")
		}
	}
	if named.Exists() && strings.Contains(named.Text, "node_modules") {
		_, at := setting("pnpmfile", "pnpmfile")
		in.add(native.Scripted, at, "A dependency's pnpmfile can change pnpm's settings.", review)
	}
}
