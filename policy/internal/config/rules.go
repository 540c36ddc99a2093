package config

import (
	"slices"

	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/internal/jsregexp"
)

func (s Schema) readGuards(v value) map[finding.Code]finding.Decision {
	codes := codesOf(s.Guards)
	section := v.object(names(codes)...)
	levels := map[finding.Code]finding.Decision{}
	for _, code := range codes {
		switch section.optional(string(code)).oneOf("off", "ask", "deny") {
		case "off":
			levels[code] = finding.Pass
		case "ask":
			levels[code] = finding.Ask
		case "deny":
			levels[code] = finding.Deny
		}
	}
	return levels
}

func codesOf(kinds []finding.Kind) []finding.Code {
	codes := make([]finding.Code, len(kinds))
	for i, kind := range kinds {
		codes[i] = kind.Code
	}
	return codes
}

func (s Schema) readRules(v value) Rules {
	section := v.object("ask", "block", "allow")
	rules := Rules{Ask: readStops(section.optional("ask")), Block: readStops(section.optional("block"))}
	for _, item := range section.optional("allow").list() {
		fields := item.object("match", "code", "reason")
		rule := readRule(fields)
		code := fields.required("code")
		text, ok := code.text()
		if rule.Code = finding.Code(text); ok && !slices.Contains(s.Codes, rule.Code) {
			code.reject("is not the code of a finding")
		}
		rules.Allow = append(rules.Allow, rule)
	}
	return rules
}

// ParseRules reads the text of .claude/machine-guard.json. That file is another
// tool's too, so unknown keys are left alone, and a faulty rule spoils no other.
func ParseRules(text string) (Rules, []Fault) {
	doc := &document{text: text, anyKeys: true}
	top := doc.root().object()
	read := func(key string) (rules []Rule) {
		for _, item := range top.optional(key).list() {
			before := len(doc.faults)
			if rule := readRule(item.object()); len(doc.faults) == before && rule.Match != "" {
				rules = append(rules, rule)
			}
		}
		return rules
	}
	return Rules{Ask: read("ask"), Block: read("block")}, doc.faults
}

func readStops(v value) []Rule {
	var rules []Rule
	for _, item := range v.list() {
		rules = append(rules, readRule(item.object("match", "reason")))
	}
	return rules
}

func readRule(fields object) Rule {
	match := fields.required("match")
	pattern, ok := match.text()
	if ok && pattern == "" {
		match.fault("is empty, and would match every command")
	} else if _, err := jsregexp.Compile(pattern); err != nil {
		match.reject("is not a regular expression: " + err.Error())
	}
	reason, _ := fields.optional("reason").text()
	return Rule{Match: pattern, Reason: reason}
}

func readActions(v value) Actions {
	section := v.object("approvals", "rules")
	actions := Actions{Approvals: section.optional("approvals").boolean()}
	for _, item := range section.optional("rules").list() {
		actions.Rules = append(actions.Rules, readActionRule(item))
	}
	return actions
}

var (
	actionKinds  = [...]action.Kind{action.Read, action.Write, action.Delete, action.Export, action.Email}
	destinations = [...]action.Destination{action.Internal, action.ExternalEmail, action.ExternalAPI}
)

func readActionRule(v value) ActionRule {
	fields := v.object("action", "destination", "resource", "minRecords", "sensitive", "decision")
	rule := ActionRule{
		Action:      fields.optional("action").oneOf(names(actionKinds[:])...),
		Destination: fields.optional("destination").oneOf(names(destinations[:])...),
		MinRecords:  fields.optional("minRecords").count(),
		Decision:    finding.Ask,
	}
	rule.Resource, _ = fields.optional("resource").text()
	if sensitive := fields.optional("sensitive"); sensitive.present() {
		rule.Sensitive = new(sensitive.boolean())
	}
	if fields.required("decision").oneOf("review", "block") == "block" {
		rule.Decision = finding.Deny
	}
	return rule
}
