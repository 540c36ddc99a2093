// Package sarif turns a report of curfew doctor into SARIF 2.1.0, which code hosts
// show on the lines of a pull request.
package sarif

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// A Log is a SARIF document.
type Log struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    []run  `json:"runs"`
}

type run struct {
	Tool struct {
		Driver driver `json:"driver"`
	} `json:"tool"`
	Invocations []invocation `json:"invocations"`
	Results     []result     `json:"results"`
}

type driver struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Rules   []rule `json:"rules"`
}

type rule struct {
	ID            finding.Code `json:"id"`
	Description   message      `json:"shortDescription"`
	Configuration struct {
		Level finding.Level `json:"level"`
	} `json:"defaultConfiguration"`
}

type invocation struct {
	Successful    bool           `json:"executionSuccessful"`
	Notifications []notification `json:"toolExecutionNotifications,omitempty"`
}

type notification struct {
	Descriptor struct {
		ID finding.Code `json:"id"`
	} `json:"descriptor"`
	Level   finding.Level `json:"level"`
	Message message       `json:"message"`
}

type result struct {
	RuleID    finding.Code  `json:"ruleId"`
	RuleIndex int           `json:"ruleIndex"`
	Level     finding.Level `json:"level"`
	Message   message       `json:"message"`
	Locations [1]location   `json:"locations"`
}

type message struct {
	Text string `json:"text"`
}

type location struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// New describes a report. Paths count from the root of the repository. A finding that
// has no place there is a notification, since code hosts refuse such a result.
func New(report health.Report, rules []health.Rule, version string) Log {
	r := run{Results: []result{}}
	r.Tool.Driver = driver{Name: "curfew", Version: version}
	for _, described := range rules {
		own := rule{ID: described.Code, Description: message{described.When + "."}}
		own.Configuration.Level = described.Level
		r.Tool.Driver.Rules = append(r.Tool.Driver.Rules, own)
	}
	unplaced := slices.Concat(report.Errors, report.Notices)
	for _, f := range report.Findings {
		if file := f.Location.File; file == "" || host.IsAbs(file) || strings.HasPrefix(file, "~/") {
			f.Message = strings.TrimPrefix(file+": "+f.Message, ": ")
			unplaced = append(unplaced, f)
			continue
		}
		index := slices.IndexFunc(rules, func(rule health.Rule) bool { return rule.Code == f.Code })
		found := result{RuleID: f.Code, RuleIndex: index, Level: f.Level, Message: messageOf(f)}
		place := &found.Locations[0].Physical
		place.Artifact.URI, place.Region.StartLine = (&url.URL{Path: path.Join(report.Root, f.Location.File)}).String(), max(f.Location.Line, 1)
		r.Results = append(r.Results, found)
	}
	outcome := invocation{Successful: len(report.Errors) == 0}
	for _, notice := range unplaced {
		told := notification{Level: notice.Level, Message: messageOf(notice)}
		told.Descriptor.ID = notice.Code
		outcome.Notifications = append(outcome.Notifications, told)
	}
	r.Invocations = []invocation{outcome}
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	return Log{Schema: schema, Version: "2.1.0", Runs: []run{r}}
}

// messageOf escapes the brackets that would make a link of a repository's text.
func messageOf(n finding.Notice) message {
	return message{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(strings.TrimSpace(n.Message + " " + n.Fix))}
}
