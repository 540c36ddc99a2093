package effects

import (
	"slices"
	"strconv"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

var patchOptions = argv.Table{Style: argv.Getopt, Spec: `input,i= strip,p= directory,d= output,o= reject-file,r= fuzz,F=
	looks,dry-run,check,stat,numstat,cached`}

// patch reads the program patch. Its operands are the file to change and the diff.
func (r *reading) patch(args []trace.Word) {
	switch line := patchOptions.Parse(args); {
	case line.Has("looks"):
	case line.Has("output"):
		r.add(Change{Kind: Write}, line.Values("output")...)
	case len(line.Operands) > 0:
		r.add(Change{Kind: Write}, line.Operands[0])
	default:
		r.applyDiffs(r.Command, &line, line.Values("input"))
	}
}

// applyDiffs records the files that unified diffs name. With no diffs, one is on
// standard input.
func (r *reading) applyDiffs(by *trace.Command, line *argv.Line, diffs []trace.Word) {
	strip := 1
	if given, ok := line.Value("strip"); ok {
		strip, _ = strconv.Atoi(given.String()) // no number strips nothing
	}
	dir, moved := line.Value("directory")
	if !moved {
		dir = trace.Text(".")
	}
	if len(diffs) == 0 {
		diffs = trace.Texts("-")
	}
	for _, diff := range diffs {
		for _, name := range patched(FileText(r.host, by, diff), max(strip, 0)) {
			r.record(Change{Kind: Write}, by, trace.Concat(dir, trace.Text("/"+name)))
		}
	}
}

// patched returns the files of a diff, without as many of their first parts as strip says.
func patched(diff string, strip int) (names []string) {
	previous := ""
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			for _, header := range [...]string{previous, line} {
				name, _, _ := strings.Cut(strings.TrimSpace(header[len("+++ "):]), "\t")
				if parts := strings.Split(name, "/"); name != "/dev/null" {
					names = append(names, strings.Join(parts[min(strip, len(parts)-1):], "/"))
				}
			}
		}
		previous = line
	}
	return slices.Compact(names)
}
