package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/finding"
)

// lookups holds the flags that every verb which asks the policy has.
type lookups struct {
	dir     string
	timeout string // parsed late, so that a bad value does not hide the flags after it from the hook
	options policy.Options
}

func (l *lookups) register(command *cobra.Command, dirUsage string) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&l.dir, "dir", "", dirUsage)
	flags.StringVar(&l.options.Registry, "registry", "", "the npm registry's `URL`")
	flags.StringVar(&l.options.Index, "index", "", "the Python index's `URL`")
	flags.StringVar(&l.options.Packagist, "packagist", "", "the Composer repository's `URL`")
	flags.StringVar(&l.options.JSR, "jsr", "", "the JSR registry's `URL`")
	l.registerOSV(command)
	_ = command.MarkFlagDirname("dir") // fails only for a flag that does not exist
}

func (l *lookups) registerOSV(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&l.options.OSV, "osv", false, "also ask OSV.dev about malware, which sends it the packages' names")
	flags.StringVar(&l.options.OSVAPI, "osv-api", "", "the `URL` of the querybatch endpoint that --osv asks")
	flags.StringVar(&l.timeout, "timeout", "", "the `time` for all look-ups of one call together (default "+policy.DefaultTimeout.String()+")")
}

// judge returns the judge that the flags describe, for a project or for none.
func (l *lookups) judge(project string) (*policy.Judge, error) {
	options := l.options
	options.Project = project
	if l.timeout != "" {
		timeout, err := time.ParseDuration(l.timeout)
		if err != nil || timeout <= 0 {
			return nil, fmt.Errorf("--timeout takes a time such as 10s or 500ms, not %q", l.timeout)
		}
		options.Timeout = timeout
	}
	return policy.New(options)
}

// agentProject returns the directory that Claude Code works on, unless --dir says where to look.
func (l *lookups) agentProject() string {
	if project := os.Getenv("CLAUDE_PROJECT_DIR"); l.dir == "" && project != "" {
		return absolute(project)
	}
	return ""
}

// absolute returns where a path leads from the working directory, which "" stands for.
func absolute(path string) string {
	path = host.Local().Clean(path)   // Git Bash's /c/ is a drive
	resolved, _ := filepath.Abs(path) // without a working directory, the path fails where it is used
	return cmp.Or(resolved, path)
}

// existingDir returns the absolute path of a directory that the user named.
func existingDir(path string) (string, error) {
	const fix = "Name a directory that exists."
	dir := absolute(path)
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fail(exitUsage, finding.DirectoryNotFound, fmt.Errorf("the directory %s does not exist", dir), fix)
	case err != nil:
		return "", fail(exitUsage, finding.DirectoryNotFound, err, fix)
	case !info.IsDir():
		return "", fail(exitUsage, finding.NotADirectory, fmt.Errorf("%s is not a directory", dir), fix)
	default:
		return dir, nil
	}
}

func completeDirs(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// completeFlag offers the values that a flag can have.
func completeFlag(command *cobra.Command, name string, values ...string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
