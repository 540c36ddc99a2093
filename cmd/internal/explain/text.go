package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"curfew/cmd/internal/screen"
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// The text is for reading at a glance. The document has everything.
const (
	mostListed  = 60
	mostWords   = 40
	longestWord = 80
)

// Print shows a person how a call's command was read, and the answer last, where the eye ends up.
func Print(s *screen.Screen, call tool.Call, verdict policy.Verdict) {
	p := printer{Screen: s, dir: host.Local().Clean(call.Dir)}
	s.Line()
	printSource(s, call.Command, listed(verdict.Findings))
	p.commands(programs(verdict.Trace))
	p.unknowns(verdict.Trace.Gaps)
	p.packages(verdict.Packages)
	p.actions(verdict.Actions)
	if len(verdict.Notices) > 0 {
		s.Line()
		s.Notices(verdict.Notices...)
	}
	p.answer(verdict)
}

type printer struct {
	*screen.Screen
	dir    string
	causes []string // of the holes shown so far, in the order of their marks
}

func (p *printer) commands(commands []*trace.Command) {
	p.Heading("Would run")
	var rows [][]string
	for _, command := range listed(commands) {
		rows = append(rows, []string{p.argv(command.Args), p.circumstances(command)})
	}
	if len(rows) == 0 {
		rows = [][]string{{p.Paint("nothing that is known", screen.Faint)}}
	}
	p.Table(rows)
	p.unlisted(len(commands))
}

func listed[T any](all []T) []T { return all[:min(len(all), mostListed)] }

func (p *printer) unlisted(total int) {
	if total > mostListed {
		p.Line("  ", p.Paint(fmt.Sprintf("… and %d more, which --json lists", total-mostListed), screen.Faint))
	}
}

func (p *printer) argv(args []trace.Word) string {
	var words []string
	for _, arg := range args[:min(len(args), mostWords)] {
		words = append(words, p.word(arg))
	}
	if len(args) > mostWords {
		words = append(words, "…")
	}
	return strings.Join(words, " ")
}

// word shows a word with a numbered mark for each hole, and in quotes if its ends would be unclear.
func (p *printer) word(word trace.Word) string {
	// A credential may stand on either side of a hole, so the word is redacted whole.
	whole := word.String()
	shown := ""
	if redacted := safetext.Redact(policy.Mask(whole)); redacted != whole {
		shown = safetext.Cut(safetext.Escape(redacted), longestWord)
	} else {
		for text, hole := range word.Pieces() {
			shown += safetext.Cut(safetext.Escape(text), longestWord) + p.mark(hole)
		}
	}
	switch {
	case whole != "" && !strings.ContainsAny(whole, " \t\n'\"|&;<>"):
		return shown
	case strings.Contains(whole, "'"):
		return `"` + shown + `"`
	default:
		return "'" + shown + "'"
	}
}

func (p *printer) mark(hole *trace.Hole) string {
	if hole == nil {
		return ""
	}
	if !slices.Contains(p.causes, hole.Cause) {
		p.causes = append(p.causes, hole.Cause)
	}
	return p.Paint(fmt.Sprintf("‹%d›", slices.Index(p.causes, hole.Cause)+1), screen.Unknown)
}

// circumstances says where a command runs and what starts it.
func (p *printer) circumstances(command *trace.Command) string {
	faint := func(text string) string { return p.Paint(safetext.Clean(text), screen.Faint) }
	place := faint("in ") + p.mark(command.Dir.Hole())
	if dir, known := command.Dir.Known(); command.Container {
		place = faint("in a container")
	} else if known {
		place = faint("in " + p.relative(dir))
	}
	if via := command.Via(); len(via) > 0 {
		place += faint(", via " + strings.Join(via, " › "))
	}
	if file := command.Origin.File; file != "" {
		place += faint(", from " + p.relative(file))
	}
	if command.Background {
		place += faint(", in the background")
	}
	return place
}

func (p *printer) relative(path string) string {
	if rest, ok := strings.CutPrefix(path+"/", p.dir+"/"); ok {
		return strings.TrimSuffix("./"+rest, "/")
	}
	return path
}

func (p *printer) unknowns(gaps []trace.Gap) {
	var rows [][]string
	for _, cause := range p.causes {
		rows = append(rows, []string{p.mark(&trace.Hole{Cause: cause}), safetext.Clean(cause)})
	}
	seen := map[string]bool{}
	for _, gap := range gaps {
		if !seen[gap.Cause] && len(seen) < mostListed {
			seen[gap.Cause] = true
			rows = append(rows, []string{p.Paint("‹?›", screen.Unknown), safetext.Clean(gap.Cause)})
		}
	}
	if len(rows) > 0 {
		p.Heading("Unknown")
		p.Table(rows)
	}
}

func (p *printer) packages(packages []finding.Package) {
	var rows [][]string
	for _, pkg := range packages {
		var codes []string
		for _, f := range pkg.Findings {
			codes = append(codes, p.Paint(string(f.Code), screen.StyleOf(f)))
		}
		age := ""
		if pkg.Age != "" {
			age = p.Paint(pkg.Age+" old", screen.Faint)
		}
		rows = append(rows, []string{pkg.Label, age, cmp.Or(strings.Join(codes, ", "), p.Paint("ok", screen.Good))})
	}
	if len(rows) > 0 {
		p.Heading("Packages")
		p.Table(rows)
	}
}

func (p *printer) actions(actions []action.Action) {
	if len(actions) == 0 {
		return
	}
	p.Heading("Actions")
	for _, a := range listed(actions) {
		p.Prose("  ", safetext.Clean(a.String()))
	}
	p.unlisted(len(actions))
}

func (p *printer) answer(verdict policy.Verdict) {
	style, meaning := screen.Good, "curfew has no objection"
	switch verdict.Decision {
	case finding.Deny:
		style, meaning = screen.Bad, "the command is refused, and the agent is told why"
	case finding.Ask:
		style, meaning = screen.Caution, "the user is asked before the command runs"
	}
	p.Line("\n", p.Paint("Answer: ", screen.Strong), p.Paint(verdict.Decision.String(), style, screen.Strong), p.Paint(" ("+meaning+")", screen.Faint))
	for _, f := range listed(verdict.Findings) {
		p.Finding(f)
	}
	p.unlisted(len(verdict.Findings))
}
