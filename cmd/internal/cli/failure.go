package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

// The errors of the command line itself.
const (
	codeUsage           finding.Code = "usage"
	codeEventUnreadable finding.Code = "hook-event-unreadable"
	codePolicyExists    finding.Code = "policy-exists"
	codeCannotWrite                  = finding.CannotWrite
	codeCannotRead      finding.Code = "cannot-read"
	codeCannotEdit                   = finding.CannotEdit
	codeHomeMissing     finding.Code = "home-missing"
	codeNotInstalled    finding.Code = "not-installed"
	codeKeyMissing      finding.Code = "key-missing"
	codeNoSuchApproval  finding.Code = "no-such-approval"
	codeHookFailed      finding.Code = "hook-failed"
)

// A failure ends a verb with an exit code, and with whatever is still to be said about it.
type failure struct {
	exit   int
	errors []finding.Notice
}

func (f *failure) Error() string { return fmt.Sprint("exit status ", f.exit) }

// exitWith ends a verb that has printed all that it has to say.
func exitWith(exit int) error {
	if exit == exitOK {
		return nil
	}
	return &failure{exit: exit}
}

func fail(exit int, code finding.Code, cause error, fix string) *failure {
	// cobra spreads its suggestions over several lines.
	message := safetext.Clean(strings.Join(strings.Fields(cause.Error()), " "))
	return &failure{exit, []finding.Notice{{Level: finding.Error, Code: code, Message: message, Fix: fix}}}
}

func usage(command *cobra.Command, cause error) *failure {
	return fail(exitUsage, codeUsage, cause, fmt.Sprintf("Run `%s --help` to see how it is used.", command.CommandPath()))
}

// exitFor returns the exit code for the errors of a report.
func exitFor(errors []finding.Notice) int {
	switch {
	case slices.ContainsFunc(errors, isDirectoryError):
		return exitUsage
	case len(errors) > 0:
		return exitFailed
	default:
		return exitOK
	}
}

func isDirectoryError(n finding.Notice) bool {
	return n.Code == finding.DirectoryNotFound || n.Code == finding.NotADirectory
}

func (f *failure) print(asJSON bool) {
	switch {
	case len(f.errors) == 0:
	case asJSON:
		_ = screen.WriteJSON(os.Stdout, struct { // the exit code tells of the failure in any case
			SchemaVersion int              `json:"schemaVersion"`
			Errors        []finding.Notice `json:"errors"`
		}{policy.SchemaVersion, f.errors})
	default:
		screen.For(os.Stderr).Remarks(f.errors...)
	}
}

// wantsJSON looks at the words as well as the flag, since a usage error stops the parser before it gets there.
func wantsJSON(command *cobra.Command, args []string) bool {
	flag := command.Flags().Lookup("json")
	if flag == nil || command.Flags().Changed("hook") {
		return false
	}
	return flag.Value.String() == "true" || !flag.Changed && slices.Contains(args, "--json")
}
