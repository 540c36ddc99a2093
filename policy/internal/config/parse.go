package config

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"curfew/policy/finding"
)

// A Schema holds the names that a policy may use and that others define.
type Schema struct {
	// Guards are the guards whose level can be set, each with its usual level.
	Guards []finding.Kind
	// Codes are the findings that an allow rule can name.
	Codes []finding.Code
}

// Parse reads the text of a policy file with the given base name. The result
// has a Problem if anything is wrong.
func (s Schema) Parse(name, text string) *File {
	doc := &document{text: text}
	top := doc.root().object("$schema", "version", "cooldown", "installScripts", "sources", "packages",
		"registries", "guards", "rules", "actions", "targets", "projects", "doctor")
	top.optional("$schema").text()
	if version := top.required("version"); version.present() && version.json.Num != 1 {
		version.fault("must be the number 1, the only version that this curfew reads")
	}
	packages := top.optional("packages").object("block", "trust")
	file := &File{
		Cooldown:   readCooldown(top.optional("cooldown")),
		Scripts:    readScripts(top.optional("installScripts")),
		Sources:    readSources(top.optional("sources")),
		Block:      readPatterns(packages.optional("block"), namesOnly),
		Trust:      readPatterns(packages.optional("trust"), namesOnly),
		Registries: readRegistries(top.optional("registries")),
		Guards:     s.readGuards(top.optional("guards")),
		Rules:      s.readRules(top.optional("rules")),
		Actions:    readActions(top.optional("actions")),
		Targets:    readTargets(top.optional("targets")),
		Projects:   readProjects(top.optional("projects")),
		FailOn:     finding.Level(top.optional("doctor").object("failOn").optional("failOn").oneOf("error", "warning")),
	}
	if len(doc.faults) > 0 {
		slices.SortStableFunc(doc.faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
		return unusable(finding.PolicyInvalid, doc.faults...)
	}
	if name == LegacyName {
		file.turnOffAbsent()
	}
	return file
}

func readCooldown(v value) *Cooldown {
	section := v.object("minimum", "exclude", "securityUpdates")
	if !section.present() {
		return nil
	}
	minimum := section.required("minimum")
	return &Cooldown{
		Minimum:              readDelay(minimum),
		Text:                 minimum.json.Str,
		Exclude:              readPatterns(section.optional("exclude"), namesOrVersions),
		DelaySecurityUpdates: section.optional("securityUpdates").oneOf("bypass", "delay") == "delay",
	}
}

const longestDelay = 100 * 365 * 24 * time.Hour

func readDelay(v value) time.Duration {
	const day = 24 * time.Hour
	text, ok := v.text()
	if !ok || text == "off" {
		return 0
	}
	suffix := strings.TrimLeft(text, "0123456789")
	digits := strings.TrimSuffix(text, suffix)
	unit := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}[suffix]
	if unit == 0 || digits == "" || digits[0] == '0' {
		v.reject(`is not a delay; write a whole number and one of m, h, d, w, as in "3d"`)
		return 0
	}
	count, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || count > int64(longestDelay/unit) {
		v.reject("is longer than 100 years")
		return 0
	}
	return time.Duration(count) * unit
}

func readScripts(v value) *Scripts {
	section := v.object("default", "allow", "deny")
	if !section.present() {
		return nil
	}
	rule := section.required("default").oneOf("allow", "deny")
	scripts := &Scripts{
		Restricted: rule == "deny",
		Allow:      readPatterns(section.optional("allow"), namesOnly),
		Deny:       readPatterns(section.optional("deny"), namesOnly),
	}
	if rule == "allow" && len(scripts.Allow)+len(scripts.Deny) > 0 {
		section.fault(`the allow and deny lists have no effect unless default is "deny"`)
	}
	for _, allowed := range scripts.Allow {
		if i := slices.IndexFunc(scripts.Deny, allowed.overlaps); i >= 0 {
			section.fault("one package can match both " + allowed.Text + " in allow and " + scripts.Deny[i].Text + " in deny")
		}
	}
	return scripts
}

func readSources(v value) map[Source]bool {
	section := v.object(names(sources[:])...)
	denied := map[Source]bool{}
	for _, source := range sources {
		if rule := section.optional(string(source)).oneOf("allow", "deny"); rule != "" {
			denied[source] = rule == "deny"
		}
	}
	return denied
}

func readRegistries(v value) []string {
	var addresses []string
	for _, item := range v.object("trust").optional("trust").texts() {
		if !IsWebAddress(item.json.Str) {
			item.reject("is not an http or https URL")
		}
		addresses = append(addresses, item.json.Str)
	}
	return addresses
}

// IsWebAddress reports whether text is an http or https URL.
func IsWebAddress(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// targetNames has Bundler, which curfew does not serve, so that depcurfew's policies stay valid.
var targetNames = [...]string{"npm", "pnpm", "yarn", "bun", "deno", "uv", "pip", "pipx", "poetry", "pdm",
	"pipenv", "composer", "bundler", "renovate", "dependabot"}

func readTargets(v value) []string {
	if v.json.Str == "auto" || !v.is(v.json.Get("#").Int() > 0, `"auto" or a list that is not empty`) {
		return nil
	}
	var targets []string
	for _, item := range v.texts() {
		targets = append(targets, item.oneOf(targetNames[:]...))
	}
	return targets
}

func readProjects(v value) []string {
	var dirs []string
	items := v.texts()
	listed := make(map[string]bool, len(items))
	for _, item := range items {
		listed[item.json.Str] = true
	}
	for _, item := range items {
		dir := item.json.Str
		if slices.ContainsFunc(strings.Split(dir, "/"), IsBadSegment) {
			item.reject(`is not a plain directory below the policy, such as "apps/web"`)
		}
		for i := range len(dir) {
			if dir[i] == '/' && listed[dir[:i]] {
				item.reject("lies inside another of the projects")
			}
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// IsBadSegment reports whether a name can be no part of an entry of projects.
func IsBadSegment(segment string) bool {
	return slices.Contains([]string{"", ".", "..", "node_modules", ".git"}, segment) ||
		strings.ContainsAny(segment, `\:*?"<>|`) || strings.ContainsFunc(segment, unicode.IsControl)
}

func names[Name ~string](list []Name) []string {
	texts := make([]string, len(list))
	for i, name := range list {
		texts[i] = string(name)
	}
	return texts
}
