package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/policy"
)

func newPolicy() *cobra.Command {
	var l lookups
	var asJSON, schema bool
	command := &cobra.Command{
		Use:               "policy [DIR]",
		GroupID:           groupPeople,
		Short:             "Show the policy in force",
		Long:              "Shows the policy in force in DIR or the current directory, and where packages are looked up.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(_ *cobra.Command, args []string) error {
			if schema {
				return printJSON(json.RawMessage(policy.JSONSchema()), exitOK)
			}
			judge, err := l.judge("")
			if err != nil {
				return err
			}
			description := judge.Describe(absolute(cmp.Or(cmp.Or(args...), l.dir)))
			if asJSON {
				return printJSON(description, exitFor(description.Errors))
			}
			screen.For(os.Stderr).Notices(slices.Concat(description.Notices, description.Errors)...)
			if len(description.Errors) == 0 {
				s := screen.For(os.Stdout)
				s.Line(s.Paint("Policy", screen.Strong))
				s.Table(policyRows(description))
				s.Heading("Look-ups")
				s.Table(lookupRows(description.Lookups))
			}
			return exitWith(exitFor(description.Errors))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	command.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of a policy instead")
	l.register(command, "the same as `DIR`")
	return command
}

// rows are the rows of a table of names and values.
type rows [][]string

// add appends a row unless it has no values.
func (r *rows) add(name string, values ...string) {
	if len(values) > 0 {
		*r = append(*r, []string{name, strings.Join(values, ", ")})
	}
}

func policyRows(d policy.Description) rows {
	var r rows
	for _, file := range d.Files {
		r.add("File", file.Path+" ("+file.Role+")")
	}
	if len(d.Files) == 0 {
		r.add("File", "none, so the defaults apply")
	}
	if cooldown := d.Values.Cooldown; cooldown == nil {
		r.add("Minimum age", "off")
	} else {
		r.add("Minimum age", cooldown.Minimum)
		r.add("  except", cooldown.Exclude...)
	}
	if scripts := d.Values.InstallScripts; scripts == nil {
		r.add("Install scripts", "allow")
	} else {
		r.add("Install scripts", scripts.Default)
		r.add("  allowed for", scripts.Allow...)
		r.add("  not needed by", scripts.Deny...)
	}
	sources := *cmp.Or(d.Values.Sources, &policy.Sources{})
	r.add("From git", cmp.Or(sources.Git, "allow"))
	r.add("From a URL", cmp.Or(sources.RemoteTarball, "allow"))
	r.add("From a file", cmp.Or(sources.File, "allow"))
	r.add("From a directory", cmp.Or(sources.Directory, "allow"))
	if packages := d.Values.Packages; packages != nil {
		r.add("Blocked", packages.Block...)
		r.add("No look-alikes", packages.Trust...)
	}
	for _, code := range slices.Sorted(maps.Keys(d.Values.Guards)) {
		r.add("Guard "+string(code), d.Values.Guards[code])
	}
	return r
}

func lookupRows(l policy.Lookups) rows {
	var r rows
	r.add("npm", l.NPMRegistry)
	for _, scope := range l.Scopes {
		r.add("  "+scope.Scope, scope.Registry)
	}
	r.add("PyPI", l.PythonIndex)
	r.add("Composer", l.ComposerRepository)
	r.add("JSR", l.JSR)
	if l.OSV != nil {
		r.add("OSV.dev", *l.OSV)
	}
	return r
}
