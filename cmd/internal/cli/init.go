package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/internal/appdirs"
	"curfew/internal/edit"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

type initVerb struct {
	user, force, asJSON bool
}

func newInit() *cobra.Command {
	verb := &initVerb{}
	command := &cobra.Command{
		Use:     "init [DIR]",
		GroupID: groupPeople,
		Short:   "Write a policy that fits the project, for you to edit",
		Long: `Writes curfew.json in DIR or the current directory: the default policy, with what the managers'
settings already ask for or allow. It lists the locked packages that have install scripts.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE:              verb.run,
	}
	command.Flags().BoolVar(&verb.user, "user", false, "write your own policy, which applies in every project")
	command.Flags().BoolVar(&verb.force, "force", false, "replace a policy that exists")
	command.Flags().BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	return command
}

func (v *initVerb) run(_ *cobra.Command, args []string) error {
	dir, err := v.directory(args)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, policy.FileName)
	for _, taken := range []string{path, filepath.Join(dir, "dep"+policy.FileName)} {
		if _, err := os.Lstat(taken); err == nil && !v.force {
			return fail(exitFailed, codePolicyExists, fmt.Errorf("%s exists already", taken), "Edit it, or pass --force to write a new one anyway.")
		}
	}
	judge, err := policy.New(policy.Options{})
	if err != nil {
		return err
	}
	project := realDir(dir)
	if v.user {
		project = ""
	}
	draft := judge.Draft(project)
	if err := v.write(dir, draft); err != nil {
		return fail(exitFailed, codeCannotWrite, err, "")
	}
	if v.asJSON {
		return printJSON(struct {
			SchemaVersion int    `json:"schemaVersion"`
			Policy        string `json:"policy"`
			policy.Draft
			Errors []finding.Notice `json:"errors"`
		}{policy.SchemaVersion, path, draft, []finding.Notice{}}, exitOK)
	}
	v.print(screen.For(os.Stdout), path, draft, judge.Describe(dir))
	return nil
}

func (v *initVerb) write(dir string, draft policy.Draft) error {
	var files []*edit.File
	for _, wanted := range [...][2]string{{policy.FileName, draft.Text}, {policy.SchemaFileName, policy.JSONSchema()}} {
		path := filepath.Join(dir, wanted[0])
		// A repository could otherwise have any file of the user's written to.
		if _, err := os.Readlink(path); err == nil && !v.user {
			return fmt.Errorf("%s is a link, and is left as it is", path)
		}
		file, err := edit.Open(path)
		if err != nil {
			return err
		}
		file.Write(wanted[1])
		files = append(files, file)
	}
	return edit.Commit(files...)
}

func (v *initVerb) print(s *screen.Screen, path string, draft policy.Draft, inForce policy.Description) {
	s.Prose("", "Wrote "+s.Paint(safetext.Escape(path), screen.Strong)+", and "+policy.SchemaFileName+" for your editor.")
	s.Line()
	table := policyRows(inForce)
	table.add("Projects", draft.Projects...)
	table.add("Settings kept of", draft.KeptFrom...)
	s.Table(table)
	if len(draft.Undecided) > 0 {
		s.Heading("For you to decide")
		s.Prose("  ", "These run code as they are installed. List each under installScripts.allow, or under deny if it works without.")
		s.Line()
		table = nil
		for _, u := range draft.Undecided {
			table = append(table, []string{s.Paint(u.Name, screen.Strong), u.Reason, s.Paint(fmt.Sprint(u.Location.File, ":", u.Location.Line), screen.Faint)})
		}
		s.Table(table)
	}
	if len(draft.Silent) > 0 {
		s.Line()
		s.Prose("", "It is not known which packages of "+strings.Join(draft.Silent, ", ")+" have install scripts. After an install with scripts off, `curfew doctor` lists them.")
	}
	next := map[bool]string{false: "`curfew apply`", true: "`curfew apply --user`"}[v.user]
	s.Line()
	s.Prose("", "Next, "+next+" writes the policy into the package managers' own settings.")
}

func (v *initVerb) directory(args []string) (string, error) {
	switch {
	case !v.user:
		return existingDir(cmp.Or(args...))
	case len(args) > 0:
		return "", errors.New("--user takes no directory")
	case ownDirs().Config == "":
		return "", errNoHome()
	default:
		return ownDirs().Config, nil
	}
}

func ownDirs() appdirs.Dirs { return appdirs.For(os.Getenv, runtime.GOOS) }

func errNoHome() error {
	return fail(exitFailed, codeHomeMissing, errors.New("the environment names no home directory"), "Set HOME, or USERPROFILE on Windows.")
}
