package bots

import (
	"cmp"
	"slices"
	"strings"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
	"curfew/managers/internal/recipe"
	"curfew/managers/native"
	"curfew/registry/spec"
)

const (
	renovateSince = "35.46.0"
	ageKey        = "minimumReleaseAge"
	// ownRule is the description that marks a rule as curfew's.
	ownRule = "managed by curfew"
)

// Renovate edits the first of its files, which is the only one that it reads.
func Renovate() recipe.Recipe {
	return recipe.Recipe{
		Entry: intent.Entry{Manager: native.Renovate, Title: "Renovate"}, Bot: true, Project: renovateSettings,
		Used: func(s *recipe.Scene) bool {
			file, _ := renovateFile(s)
			return s.Exists(file.Path)
		},
	}
}

// renovateFile also returns the path to Renovate's part of the file.
func renovateFile(s *recipe.Scene) (recipe.File, edit.Path) {
	var names []string
	for _, stem := range [...]string{"renovate", ".github/renovate", ".gitlab/renovate", ".renovaterc"} {
		if stem == ".renovaterc" {
			names = append(names, stem)
		}
		names = append(names, stem+".json", stem+".jsonc", stem+".json5")
	}
	path := s.First(names...)
	if manifest := recipe.JSON(s.Path("package.json")); path == "" && s.Peek(manifest, "renovate").Kind == edit.Table {
		return manifest, edit.Path{"renovate"}
	}
	file := recipe.JSON(cmp.Or(path, s.Path(names[0])))
	if strings.HasSuffix(path, ".json5") || strings.HasSuffix(path, ".renovaterc") {
		file.Parse = edit.ParseJSON5
	}
	return file, nil
}

func renovateAge() recipe.Age { return recipe.Words().Reading(core.Duration, recipe.Months) }

func renovateSettings(s *recipe.Scene) []recipe.Setting {
	file, root := renovateFile(s)
	settings := recipe.In(file, []recipe.Setting{
		{Feature: native.Delay, Key: root.With(ageKey), Value: renovateAge()},
		{Feature: native.Delay, Key: root.With("vulnerabilityAlerts", ageKey), Retired: !s.Rules.DelaySecurityUpdates, Value: renovateAge()},
		{Feature: native.Exemptions, Key: root.With("packageRules"), Value: packageRules{}},
	})
	for i := range settings {
		settings[i].Since, settings[i].Refused = renovateSince, true
	}
	return settings
}

// packageRules has one rule for the exceptions of each ecosystem.
type packageRules struct{}

// A rule frees packages of one of Renovate's datasources from the delay.
type rule struct {
	Description string   `json:"description"`
	Datasources []string `json:"matchDatasources"`
	Names       []string `json:"matchPackageNames"`
	Age         *string  `json:"minimumReleaseAge"`
}

func (r rule) String() string {
	return strings.Join(r.Datasources, ", ") + ": " + strings.Join(r.Names, ", ")
}

func texts(list *edit.Node) (texts []string) {
	for _, item := range list.Children {
		texts = append(texts, item.Text)
	}
	return texts
}

func ruleAt(n *edit.Node) rule {
	return rule{Datasources: texts(n.Get("matchDatasources")), Names: texts(n.Get("matchPackageNames"))}
}

func isOwn(n *edit.Node) bool {
	description := strings.ToLower(n.Get("description").Text)
	return strings.Contains(strings.Replace(description, "depcurfew", "curfew", 1), ownRule)
}

func datasourceOf(ecosystem spec.Ecosystem) string {
	if ecosystem == spec.Composer {
		return "packagist"
	}
	return string(ecosystem)
}

func (packageRules) Wanted(s *recipe.Step) bool { return len(s.Rules.Exempt) > 0 }

func wantedRules(s *recipe.Step) []rule {
	var rules []rule
	for _, p := range s.Rules.Exempt {
		if p.Version != "" {
			s.Remark(native.Remark{Kind: native.Unsupported, Entry: p.String(), Message: p.String() + " is left out of packageRules: a rule cannot free a single version."})
			continue
		}
		source := datasourceOf(p.Ecosystem)
		i := slices.IndexFunc(rules, func(r rule) bool { return r.Datasources[0] == source })
		if i < 0 {
			i, rules = len(rules), append(rules, rule{Description: ownRule, Datasources: []string{source}})
		}
		rules[i].Names = append(rules[i].Names, p.Name)
	}
	return rules
}

func (packageRules) Plan(s *recipe.Step) {
	var wanted []rule
	if s.On {
		wanted = wantedRules(s)
		noteShorter(s)
	}
	var stale []int
	for i, n := range s.Node().Children {
		if !isOwn(n) {
			continue
		}
		same := slices.IndexFunc(wanted, func(r rule) bool { return r.String() == ruleAt(n).String() })
		if same >= 0 && n.Get("description").Text == ownRule && n.Get(ageKey).Text == "null" {
			wanted = slices.Delete(wanted, same, same+1)
		} else {
			s.Changed(n.Name, ruleAt(n).String(), "")
			stale = append(stale, i)
		}
	}
	for _, r := range wanted {
		s.Changed("", "", r.String())
		s.Edit(func(doc *edit.Document) error { return doc.Append(s.At(), r) })
	}
	for _, i := range slices.Backward(stale) {
		s.Remove(s.At().At(i))
	}
}

// noteShorter tells of a person's rules that wait less than the policy.
func noteShorter(s *recipe.Step) {
	for _, n := range s.Node().Children {
		if age := n.Get(ageKey); age.Exists() && !isOwn(n) && renovateAge().Seconds(age, s.Now) < s.Rules.Delay.Seconds() {
			entry := strings.Join(ruleAt(n).Names, ", ")
			s.RemarkAt(n, native.Remark{Kind: native.Extra, Entry: entry,
				Message: "A rule of packageRules waits less than the policy. It stays, since curfew did not write it."})
		}
	}
}

func (packageRules) Found(*recipe.Step, *native.Rules) {}

func (packageRules) String() string {
	return "a rule with names and patterns, and `" + ageKey + ": null`"
}
