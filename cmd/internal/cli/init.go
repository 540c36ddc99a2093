package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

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
		Use:               "init [DIR]",
		GroupID:           groupPeople,
		Short:             "Write the default policy, for you to edit",
		Long:              "Writes the default policy to " + policy.FileName + " in DIR or the current directory, for you to edit.",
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
			return fail(exitFailed, codePolicyExists, fmt.Errorf("%s exists already", taken), "Edit it, or pass --force to write the default policy anyway.")
		}
	}
	file, err := edit.Open(path)
	if err == nil {
		file.Write(policy.DefaultText)
		err = edit.Commit(file)
	}
	if err != nil {
		return fail(exitFailed, codeCannotWrite, err, "")
	}
	if v.asJSON {
		return printJSON(struct {
			SchemaVersion int              `json:"schemaVersion"`
			Policy        string           `json:"policy"`
			Errors        []finding.Notice `json:"errors"`
		}{policy.SchemaVersion, path, []finding.Notice{}}, exitOK)
	}
	s := screen.For(os.Stdout)
	s.Line("Wrote ", s.Paint(safetext.Escape(path), screen.Strong), ". `curfew policy` shows what is now in force.")
	return nil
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
