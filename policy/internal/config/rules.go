package config

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"curfew/policy/finding"
)

func (s Schema) readGuards(v value) map[finding.Code]finding.Decision {
	section := v.object(names(s.Guards)...)
	levels := map[finding.Code]finding.Decision{}
	for _, code := range s.Guards {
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
	} else if cause := patternFault(pattern); cause != "" {
		match.reject("is not a regular expression: " + cause)
	}
	reason, _ := fields.optional("reason").text()
	return Rule{Match: pattern, Reason: reason}
}

// patternFault returns what is wrong with the structure of a JavaScript pattern,
// or "". What only JavaScript has is first replaced by something that Go has.
func patternFault(pattern string) string {
	standIns := strings.NewReplacer(`\\`, `x`, `(?=`, `(`, `(?!`, `(`, `(?<=`, `(`, `(?<!`, `(`, `[^]`, `.`)
	_, err := syntax.Parse(standIns.Replace(pattern), syntax.Perl)
	// JavaScript takes every escape, and any count of repeats.
	if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Code != syntax.ErrInvalidEscape && fault.Code != syntax.ErrInvalidRepeatSize {
		return fault.Code.String()
	}
	return ""
}

func readActions(v value) Actions {
	section := v.object("approvals", "rules")
	actions := Actions{Approvals: section.optional("approvals").boolean()}
	for _, item := range section.optional("rules").list() {
		actions.Rules = append(actions.Rules, readActionRule(item))
	}
	return actions
}

func readActionRule(v value) ActionRule {
	fields := v.object("action", "destination", "resource", "minRecords", "sensitive", "decision")
	rule := ActionRule{
		Action:      fields.optional("action").oneOf("READ_DATA", "WRITE_DATA", "DELETE_DATA", "EXPORT_DATA", "SEND_EMAIL"),
		Destination: fields.optional("destination").oneOf("INTERNAL", "EXTERNAL_EMAIL", "EXTERNAL_API"),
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
