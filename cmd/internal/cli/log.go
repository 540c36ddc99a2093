package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/log"
	"curfew/cmd/internal/screen"
	"curfew/internal/phrase"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

type logVerb struct {
	since, until, project string
	codes                 []string
	limit                 uint
	asJSON                bool
}

func newLog() *cobra.Command {
	verb := &logVerb{}
	command := &cobra.Command{
		Use:     "log",
		GroupID: groupPeople,
		Short:   "Show the calls that were stopped or warned about",
		Long: `Shows the calls that the hook stopped or warned about, and which codes came up most.
A TIME is an age such as 30m, 12h, 7d or 2w, a date, or an RFC 3339 time.`,
		Example:           "  curfew log --since 7d --project . --code too-young",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              verb.run,
	}
	flags := command.Flags()
	flags.StringVar(&verb.since, "since", "", "only calls from this `TIME` on")
	flags.StringVar(&verb.until, "until", "", "only calls before this `TIME`")
	flags.StringVar(&verb.project, "project", "", "only calls in this `directory` or under it")
	flags.StringSliceVar(&verb.codes, "code", nil, "only calls with this `code`")
	flags.UintVar(&verb.limit, "limit", 0, "list only the last `N` calls (default: 30 on a terminal, else all)")
	flags.BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	return command
}

func (v *logVerb) run(command *cobra.Command, _ []string) error {
	filter, err := v.filter(time.Now())
	if err != nil {
		return err
	}
	if ownDirs().State == "" {
		return errNoHome()
	}
	entries, err := log.In(ownDirs().State).Read()
	switch {
	case err != nil && len(entries) == 0:
		return fail(exitFailed, codeCannotRead, err, "If the file is damaged, delete it.")
	case err != nil:
		warn("a part of the log is left out: " + err.Error())
	}
	entries = filter.Apply(entries)
	s := screen.For(os.Stdout)
	if s.Width > 0 && !v.asJSON && !command.Flags().Changed("limit") {
		v.limit = 30
	}
	shown := entries
	if v.limit > 0 && v.limit < uint(len(entries)) {
		shown = entries[len(entries)-int(v.limit):]
	}
	if v.asJSON {
		return printJSON(struct {
			SchemaVersion int         `json:"schemaVersion"`
			Entries       []log.Entry `json:"entries"`
			Summary       []log.Tally `json:"summary"`
		}{policy.SchemaVersion, shown, log.Summarize(entries)}, exitOK)
	}
	for _, entry := range shown {
		printEntry(s, entry)
	}
	printSummary(s, entries, len(shown))
	return nil
}

func (v *logVerb) filter(now time.Time) (log.Filter, error) {
	since, sinceErr := parseMoment(v.since, now)
	until, untilErr := parseMoment(v.until, now)
	filter := log.Filter{Since: since, Until: until}
	if v.project != "" {
		filter.Project = realDir(v.project)
	}
	for _, code := range v.codes {
		filter.Codes = append(filter.Codes, finding.Code(strings.Trim(code, "[]")))
	}
	return filter, errors.Join(sinceErr, untilErr)
}

// realDir returns the one spelling of a directory under which the log files it.
func realDir(path string) string {
	if resolved, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return resolved
	}
	return absolute(path)
}

// parseMoment reads an age, a local date or a time. "" is the zero time.
func parseMoment(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if count, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 16); err == nil && strings.HasSuffix(text, unit) {
			return now.AddDate(0, 0, -days*int(count)), nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither an age such as 12h or 7d, nor a date such as 2026-12-24", text)
}

// printEntry escapes the entry again, since any program of the user's can write the file.
func printEntry(s *screen.Screen, e log.Entry) {
	style := map[log.Answer]screen.Style{log.Denied: screen.Bad, log.Asked: screen.Caution, log.Warned: screen.Aside}[e.Answer]
	var codes []string
	for _, code := range e.Codes {
		codes = append(codes, string(code))
	}
	s.Line(s.Paint(e.Time.Local().Format(time.DateTime), screen.Faint), "  ",
		s.Paint(safetext.Escape(fmt.Sprintf("%-4s  %s", e.Answer, strings.Join(codes, ", "))), style), "  ", s.Paint(safetext.Escape(e.Project), screen.Faint))
	s.Prose("  "+safetext.Escape(e.Tool)+"  ", safetext.Escape(e.Call))
}

func printSummary(s *screen.Screen, entries []log.Entry, shown int) {
	if len(entries) == 0 {
		s.Line("No such call is in the log.")
		return
	}
	title := phrase.Count(len(entries), "call")
	if shown < len(entries) {
		title += fmt.Sprintf(", the last %d of them above", shown)
	}
	s.Heading(title)
	var table rows
	for _, tally := range log.Summarize(entries) {
		table.add(safetext.Escape(string(tally.Code)), strconv.Itoa(tally.Count))
	}
	s.Table(table)
}
