package screen

import (
	"encoding/json"
	"fmt"
	"io"

	"curfew/policy/finding"
)

// StyleOf returns the style of a finding, by what it alone would lead to.
func StyleOf(f finding.Finding) Style {
	switch f.Decision {
	case finding.Deny:
		return Bad
	case finding.Ask:
		return Caution
	default:
		return Aside
	}
}

// Finding prints a finding and what to do about it.
func (s *Screen) Finding(f finding.Finding) {
	// The mark tells the findings apart, and their weight, where there is no colour.
	mark := [...]string{finding.Pass: "!", finding.Ask: "?", finding.Deny: "×"}[f.Decision]
	s.Prose("  "+s.Paint(mark, StyleOf(f), Strong)+" ", s.Paint("["+string(f.Code)+"]", StyleOf(f), Strong)+" "+f.Message)
	s.fix("    ", f.Fix)
}

// Notices prints the policy's notices, with their remedies in place of the fixes that are worded for the model.
func (s *Screen) Notices(notices ...finding.Notice) {
	for _, n := range notices {
		n.Fix = n.Remedy()
		s.Remarks(n)
	}
}

// Remarks prints notices that are worded for a person.
func (s *Screen) Remarks(notices ...finding.Notice) {
	for _, n := range notices {
		style := Aside
		switch n.Level {
		case finding.Error:
			style = Bad
		case finding.Warning:
			style = Caution
		}
		place := n.Location.File
		if n.Location.Line > 0 {
			place += fmt.Sprint(":", n.Location.Line)
		}
		if place != "" {
			place += ": "
		}
		s.Prose(s.Paint(string(n.Level)+":", style, Strong)+" ", s.Paint("["+string(n.Code)+"]", Faint)+" "+place+n.Message)
		for _, issue := range n.Issues {
			s.Prose("  - ", issue)
		}
		s.fix("  ", n.Fix)
	}
}

func (s *Screen) fix(indent, text string) {
	if text != "" {
		s.Prose(indent+s.Paint("→", Good)+" ", text)
	}
}

// WriteJSON writes one document, in the layout of all that curfew prints.
func WriteJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
