package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/internal/phrase"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

type updateVerb struct {
	options    malware.UpdateOptions
	ecosystems []string
	asJSON     bool
}

func newOSV() *cobra.Command {
	verb := &updateVerb{}
	update := &cobra.Command{
		Use:   "update",
		Short: "Download or refresh the local malware data",
		Long: `Downloads OSV.dev's records of malicious packages for npm, PyPI and Packagist. After the first
time it fetches only what has changed. If an update fails, the data that was there stays whole.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              verb.run,
	}
	flags := update.Flags()
	flags.StringVar(&verb.options.From, "from", "", "the base `URL` that holds npm/all.zip and the others (default: OSV.dev's)")
	flags.BoolVar(&verb.options.Refresh, "refresh", false, "update only the data that is there, from the source of its last update")
	flags.StringSliceVar(&verb.ecosystems, "ecosystem", nil, "update only this `name`: "+strings.Join(ecosystemNames(), ", "))
	flags.BoolVar(&verb.options.AcceptFewer, "accept-fewer", false, "take data with under half the records of the last")
	flags.BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	update.MarkFlagsMutuallyExclusive("from", "refresh")
	completeFlag(update, "ecosystem", ecosystemNames()...)

	command := &cobra.Command{
		Use:     "osv",
		GroupID: groupPeople,
		Short:   "Keep the local malware data up to date",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(update)
	return command
}

// ecosystemName returns the name by which OSV.dev's users know an ecosystem.
func ecosystemName(e spec.Ecosystem) string {
	if e == spec.Composer {
		return "packagist"
	}
	return string(e)
}

func ecosystemNames() (names []string) {
	for _, e := range malware.Ecosystems() {
		names = append(names, ecosystemName(e))
	}
	return names
}

func (v *updateVerb) run(command *cobra.Command, _ []string) error {
	if from, err := url.Parse(v.options.From); v.options.From != "" && (err != nil || from.Host == "" || from.Scheme != "http" && from.Scheme != "https") {
		return errors.New("--from takes an http or https URL")
	}
	for _, name := range v.ecosystems {
		i := slices.Index(ecosystemNames(), strings.ToLower(name))
		if i < 0 {
			return fmt.Errorf("--ecosystem takes %s, not %q", strings.Join(ecosystemNames(), ", "), name)
		}
		v.options.Ecosystems = append(v.options.Ecosystems, malware.Ecosystems()[i])
	}
	result := updateMalware(command.Context(), v.options, !v.asJSON)
	if v.asJSON {
		return printJSON(result, exitFor(result.Errors))
	}
	s := screen.For(os.Stdout)
	if s.Table(result.rows()); len(result.Ecosystems)+len(result.Errors) == 0 {
		s.Line("There is no data to refresh. `curfew osv update` downloads it.")
	}
	screen.For(os.Stderr).Remarks(slices.Concat(result.Warnings, result.Errors)...)
	return exitWith(exitFor(result.Errors))
}

// An updateResult is the document of `osv update --json`.
type updateResult struct {
	SchemaVersion int              `json:"schemaVersion"`
	Directory     string           `json:"directory"`
	Ecosystems    []updated        `json:"ecosystems"`
	Errors        []finding.Notice `json:"errors"`
	Warnings      []finding.Notice `json:"warnings"`
}

type updated struct {
	Ecosystem string `json:"ecosystem"`
	malware.Status
	// Changed counts the records that were fetched one by one. It is nil after a whole export.
	Changed *int `json:"changed,omitempty"`
}

// updateMalware runs an update, which an interrupt ends cleanly.
func updateMalware(ctx context.Context, options malware.UpdateOptions, showProgress bool) updateResult {
	ctx, stop := interruptible(ctx)
	defer stop()
	options.CacheDir, options.StateDir = ownDirs().Cache, ownDirs().State
	if s := screen.For(os.Stderr); showProgress && s.Width > 0 {
		meter := s.Meter()
		defer meter.Clear()
		options.Progress = func(p malware.Progress) {
			meter.Show(ecosystemName(p.Ecosystem)+": "+string(p.Stage), p.Done, p.Total, p.Stage == malware.Downloading)
		}
	}
	result := updateResult{policy.SchemaVersion, malware.Dir(options.CacheDir), []updated{}, []finding.Notice{}, []finding.Notice{}}
	for _, report := range malware.Update(ctx, options) {
		result.add(report)
	}
	return result
}

func (r *updateResult) add(report malware.Report) {
	name := ecosystemName(report.Ecosystem)
	if report.Err != nil {
		fix := "Any earlier data is unchanged. Run `curfew osv update` to try again."
		if report.Err.Code == malware.ExportShrunk {
			fix = "The earlier data is unchanged. If the drop is expected, pass --accept-fewer."
		}
		r.Errors = append(r.Errors, finding.Notice{
			Level: finding.Error, Code: finding.Code(report.Err.Code), Message: name + ": " + safetext.Clean(report.Err.Error()), Fix: fix,
		})
		return
	}
	entry := updated{Ecosystem: name, Status: report.Status}
	if report.Incremental {
		entry.Changed = &report.Changed
	}
	r.Ecosystems = append(r.Ecosystems, entry)
	if report.Status.Shared {
		r.Warnings = append(r.Warnings, finding.Notice{
			Level: finding.Warning, Code: finding.OSVCacheShared, Location: finding.Location{File: safetext.Clean(report.Status.File)},
			Message: "Other users can change this file or its directory.", Fix: "Make both writable by you alone.",
		})
	}
}

func (r *updateResult) rows() (table rows) {
	for _, e := range r.Ecosystems {
		details := []string{phrase.Count(e.Records, "malware record")}
		if e.Changed != nil {
			details = append(details, fmt.Sprint(*e.Changed, " changed"))
		}
		table.add(e.Ecosystem, append(details, "as of "+e.ExportedAt.Format("2006-01-02 15:04 MST"))...)
	}
	return table
}
