package cmd

import "strings"

// A Label is a line of a batch file that goto and call can find.
type Label struct {
	Name string // in lower case
	Next int    // the offset of the line after it
}

// Labels returns the labels of a batch file. cmd looks for them in the raw
// text, so those inside a block count too.
func Labels(text string) (labels []Label) {
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		// Any one character may stand before a label.
		if line[0] != ':' {
			line = line[1:]
		}
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, Delimiters), ":"); ok {
			if name := LabelName(rest); name != "" {
				labels = append(labels, Label{name, offset})
			}
		}
	}
	return labels
}

// LabelName returns the name that text starts with, as it stands after a colon.
func LabelName(text string) string {
	text = strings.TrimLeft(text, Delimiters)
	if end := strings.IndexAny(text, Delimiters+"+:&|<>\r\n"); end >= 0 {
		text = text[:end]
	}
	return strings.ToLower(strings.ReplaceAll(text, "^", ""))
}
