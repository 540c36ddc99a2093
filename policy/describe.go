package policy

import (
	"cmp"
	"slices"
	"time"

	"curfew/internal/safetext"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/registry"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// Describe returns the policy in force in dir, an absolute path. It reads local
// files only.
func (j *Judge) Describe(dir string) Description {
	d := Description{SchemaVersion: SchemaVersion, Files: []File{}, Lookups: Lookups{Scopes: []Scope{}}}
	roles := [...]string{config.User: "user", config.Project: "project", config.Adopted: "project", config.Nearer: "nearer"}
	v := j.survey(dir, func(s survey) {
		d.Policy, d.Lookups = s.policyPath(), s.lookups()
		for _, file := range s.Policies.Base() {
			if file.Role != config.Default {
				d.Files = append(d.Files, File{Path: s.show(file.Path), Role: roles[file.Role]})
			}
		}
		if !s.failed() {
			d.Values = valuesOf(slices.DeleteFunc(slices.Clone(s.Policies.Base()), func(f *config.File) bool { return f.Role == config.Nearer }))
		}
	})
	d.Notices, d.Errors = v.Notices, v.Errors
	return d
}

func (s survey) lookups() Lookups {
	named := readerFor(s.Input).Lookups()
	s.noteUnread(named.Unread)
	address := func(ecosystem spec.Ecosystem, named intent.Registry) string {
		return safetext.Clean(s.noteRegistry(ecosystem, named).String())
	}
	lookups := Lookups{
		NPMRegistry:        address(spec.NPM, named.NPM),
		PythonIndex:        address(spec.PyPI, named.PyPI),
		ComposerRepository: address(spec.Composer, named.Composer),
		JSR:                address(spec.JSR, intent.Registry{}),
		Scopes:             []Scope{},
	}
	for _, scope := range named.Scopes {
		lookups.Scopes = append(lookups.Scopes, Scope{safetext.Clean(scope.Scope), safetext.Clean(cmp.Or(scope.URL, "(unknown)"))})
	}
	if s.Lookups.OSV {
		lookups.OSV = new(registry.Endpoint{URL: cmp.Or(s.Lookups.OSVAPI, malware.DefaultService)}.String())
	}
	return lookups
}

// valuesOf merges policies. An exception is listed only if all of them make it.
func valuesOf(set config.Set) Values {
	values := Values{Cooldown: cooldownOf(set), InstallScripts: scriptsOf(set), Sources: sourcesOf(set)}
	var block, trust config.Patterns
	for _, file := range set {
		block, trust = append(block, file.Block...), append(trust, file.Trust...)
		for code := range file.Guards {
			if level, set := set.Level(code, usualLevel(code)); set {
				if values.Guards == nil {
					values.Guards = map[finding.Code]string{}
				}
				values.Guards[code] = [...]string{"off", "ask", "deny"}[level]
			}
		}
	}
	if len(block)+len(trust) > 0 {
		values.Packages = &Packages{Block: block.Texts(), Trust: trust.Texts()}
	}
	return values
}

func usualLevel(key finding.Code) finding.Decision {
	for _, g := range guards() {
		if g.Key == key {
			return g.Level
		}
	}
	return finding.Pass
}

func cooldownOf(set config.Set) *Cooldown {
	delay, by := set.Delay("", "")
	if delay == 0 {
		return nil
	}
	var excluded config.Patterns
	for _, file := range set {
		if file.Cooldown != nil {
			excluded = append(excluded, file.Cooldown.Exclude...)
		}
	}
	excluded = slices.DeleteFunc(excluded, func(p config.Pattern) bool {
		left, _ := set.Delay(p.Name, p.Version)
		return left > 0
	})
	return &Cooldown{Minimum: by.Cooldown.Text, MinimumMinutes: int64(delay / time.Minute), Exclude: excluded.Texts()}
}

func scriptsOf(set config.Set) *InstallScripts {
	var allow, deny config.Patterns
	written := false
	for _, file := range set {
		if rule := file.Scripts; rule != nil {
			allow, deny, written = append(allow, rule.Allow...), append(deny, rule.Deny...), written || !rule.Implied
		}
	}
	if !written {
		return nil
	}
	return &InstallScripts{
		Default: allowOrDeny(set.KeepsScriptsOff("")),
		Allow:   slices.DeleteFunc(allow, func(p config.Pattern) bool { return set.KeepsScriptsOff(p.Name) != nil }).Texts(),
		Deny:    slices.DeleteFunc(deny, func(p config.Pattern) bool { return set.ForbidsScripts(p.Name) != nil }).Texts(),
	}
}

func sourcesOf(set config.Set) *Sources {
	written := func(f *config.File) bool { return len(f.Sources) > 0 && !f.SourcesImplied }
	if !slices.ContainsFunc(set, written) {
		return nil
	}
	return &Sources{
		Git:           allowOrDeny(set.Denies(config.Git)),
		RemoteTarball: allowOrDeny(set.Denies(config.RemoteTarball)),
		File:          allowOrDeny(set.Denies(config.LocalFile)),
		Directory:     allowOrDeny(set.Denies(config.Directory)),
	}
}

func allowOrDeny(deniedBy *config.File) string {
	if deniedBy == nil {
		return "allow"
	}
	return "deny"
}
