package dataloss

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/repo"
	"curfew/policy/internal/usage"
)

const gitStyle = argv.Getopt | argv.Negatable

var (
	resetOptions    = argv.Table{Style: gitStyle, Spec: "hard help,h"}
	checkoutOptions = argv.Table{Style: gitStyle, Spec: "force,f,discard-changes create,b,B,c,C,orphan= patch,p pathspec-from-file= conflict= help,h"}
	restoreOptions  = argv.Table{Style: gitStyle, Spec: "source,s= staged,S worktree,W patch,p pathspec-from-file= conflict= help,h"}
	cleanOptions    = argv.Table{Style: gitStyle, Spec: "force,f dry-run,n interactive,i exclude,e= d x X help,h"}
	stashOptions    = argv.Table{Style: gitStyle, Spec: "message,m= include-untracked,u all,a partial,patch,p,staged,S,keep-index,k"}
)

// A discard is a git command that throws away some kinds of uncommitted work.
type discard struct {
	unstaged, staged bool
	// clean holds the options of git clean, which takes untracked files.
	clean *argv.Line
	// paths limit it. With none it takes the whole tree, or for git clean its directory.
	paths []trace.Word
	// unlessCommit is a word that names a path only if it names no commit.
	unlessCommit string
	backslashes  bool // they separate the parts of its paths
}

func discards(ctx context.Context, pass *guard.Pass) {
	stashes := map[*repo.Repository]*argv.Line{} // the latest git stash that changed each
	var root trace.Word                          // what the latest git rev-parse --show-toplevel prints, at its place
	for _, call := range pass.GitCalls() {
		if hole := call.Dir.Hole(); hole != nil && call.Dir.Size() == 1 && guard.MayPrint(root.Span, hole) {
			call.Dir = root
		}
		switch {
		case call.Verb == "stash":
			line := stashOptions.Parse(call.Args)
			if line.Operand(0) == "clear" && !line.Has("help") {
				ask(pass, call.Command, "deletes every stash", "If this is refused, drop only a stash that you made yourself.")
			}
			if !usage.Listed("list show", line.Operand(0)) {
				stashes[pass.Repository(call.GitCall)] = &line
			}
		case call.Verb == "rev-parse" && len(call.Args) == 1 && call.Args[0].Is("--show-toplevel"):
			if r := pass.Repository(call.GitCall); r != nil {
				root = trace.Text(r.Top).At(call.Command.Span)
			}
		}
		if d, ok := discardOf(ctx, pass, call); ok && !d.keptBy(stashes[pass.Repository(call.GitCall)]) {
			d.check(ctx, pass, call)
		}
	}
}

func (d discard) check(ctx context.Context, pass *guard.Pass, call guard.GitCall) {
	const saveFirst = "If this is refused, keep the work: git stash --include-untracked puts it aside."
	if call.PlaceUnknown() && !call.Command.Origin.OnDisk {
		ask(pass, call.Command, "may discard uncommitted work, in a directory that is not known", saveFirst)
	}
	r := pass.Repository(call.GitCall)
	if r == nil {
		return
	}
	if call.Command.Origin.OnDisk && len(d.paths) > 0 { // there, what is unknown does not ask
		if d.paths = slices.DeleteFunc(slices.Clone(d.paths), func(w trace.Word) bool { return w.Hole() != nil }); len(d.paths) == 0 {
			return
		}
	}
	d.backslashes = call.Command.Backslashes()
	switch lost, err := d.lost(ctx, r, call.Dir.String()); {
	case err != nil:
		ask(pass, call.Command, "may discard uncommitted work, which could not be checked: "+err.Error(), saveFirst)
	case len(lost) == 0:
	case d.clean == nil:
		ask(pass, call.Command, "discards the uncommitted changes to "+some(lost), saveFirst)
	case d.clean.Has("x", "X"):
		ask(pass, call.Command, "deletes files that git has no copy of: "+some(lost), "If this is refused, delete only what you made yourself, by name.")
	default:
		ask(pass, call.Command, "deletes files that git has no copy of: "+some(lost), saveFirst)
	}
}

func some(paths []string) string {
	const named = 3
	if len(paths) <= named {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:named], ", "), len(paths)-named)
}

func discardOf(ctx context.Context, pass *guard.Pass, call guard.GitCall) (discard, bool) {
	switch call.Verb {
	case "reset":
		line := resetOptions.Parse(call.Args)
		return discard{unstaged: true, staged: true}, line.Has("hard") && !line.Has("help")
	case "checkout", "switch":
		return checkout(pass, call)
	case "restore":
		line := restoreOptions.Parse(call.Args)
		return discard{unstaged: true, staged: line.Has("staged"), paths: line.Operands},
			(line.Has("worktree") || !line.Has("staged")) && !line.Has("patch", "help") && (len(line.Operands) > 0 || line.Has("pathspec-from-file"))
	case "clean":
		line := cleanOptions.Parse(call.Args)
		return discard{clean: &line, paths: line.Operands}, !line.Has("dry-run", "interactive", "help") &&
			(line.Has("force") || len(line.Opaque) > 0 || usage.Listed("false no off 0", pass.GitSetting(ctx, call.GitCall, "clean.requireforce")))
	default:
		return discard{}, false
	}
}

func checkout(pass *guard.Pass, call guard.GitCall) (discard, bool) {
	line := checkoutOptions.Parse(call.Args)
	d := discard{unstaged: true, paths: line.Operands}
	switch {
	case line.Has("patch", "help"):
		return d, false
	case call.Verb == "switch" || line.Has("create"):
		d.paths = nil
	case len(d.paths) == 0:
	case line.Dashes && line.OperandAt[0] < line.End, !line.Dashes && !mayBePath(pass, call, d.paths[0]):
		d.staged, d.paths = true, d.paths[1:] // the first is a commit
	case !line.Dashes && len(d.paths) == 1 && !line.Has("force"):
		d.unlessCommit = d.paths[0].String()
	}
	if len(d.paths) == 0 {
		return discard{unstaged: true, staged: true}, line.Has("force", "pathspec-from-file")
	}
	return d, true
}

// mayBePath spares the usual git checkout BRANCH a call of git.
func mayBePath(pass *guard.Pass, call guard.GitCall, word trace.Word) bool {
	text, known := word.Known()
	return known && (text == "." || strings.ContainsAny(text, "*?") || strings.HasPrefix(text, ":") ||
		call.Dir.Hole() == nil && pass.Host.Files.Kind(pass.Host.Join(call.Dir.String(), text)) != host.Missing)
}

// keptBy reports whether an earlier git stash, which may be nil, has put aside all
// that the command discards.
func (d discard) keptBy(stash *argv.Line) bool {
	if stash == nil {
		return false
	}
	whole := len(stash.Operands) == 0 || stash.Operand(0) == "save" || stash.Operand(0) == "push" && len(stash.Operands) == 1
	covers := d.clean == nil || stash.Has("all") || stash.Has("include-untracked") && !d.clean.Has("x", "X")
	return whole && covers && !stash.Has("partial")
}

// lost asks git which files hold work that the command would throw away.
func (d discard) lost(ctx context.Context, r *repo.Repository, dir string) (paths []string, err error) {
	pathspecs := d.pathspecs(r, dir)
	if len(d.paths) > 0 && len(pathspecs) == 0 {
		return nil, nil
	}
	if d.clean != nil {
		return d.untracked(ctx, r, dir, pathspecs)
	}
	edits, err := r.Edits(ctx, dir, pathspecs)
	for _, edit := range edits {
		// Bringing a deleted file back loses nothing, and neither does taking a side in a conflict.
		conflict := edit.Index == 'U' || edit.Worktree == 'U' || edit.Index == 'A' && edit.Worktree == 'A'
		if (!conflict || len(d.paths) == 0) && (d.unstaged && holdsWork(edit.Worktree) || d.staged && holdsWork(edit.Index)) {
			paths = append(paths, edit.Path)
		}
	}
	if len(paths) > 0 && d.unlessCommit != "" && r.IsCommit(ctx, d.unlessCommit) {
		return nil, nil
	}
	return paths, err
}

func holdsWork(status byte) bool { return status != ' ' && status != 'D' }

// pathspecs leaves out the paths that git would refuse. An unknown one may be any file.
func (d discard) pathspecs(r *repo.Repository, dir string) (pathspecs []string) {
	for _, path := range d.paths {
		text, known := path.Known()
		if !known {
			text = path.Prefix() + "*"
		}
		if d.backslashes {
			text = strings.ReplaceAll(text, `\`, "/")
		}
		if text != "" && (host.IsAbs(text) || r.Host.Within(r.Top, r.Host.Join(dir, text)) || !r.Host.Within(r.Top, dir)) {
			pathspecs = append(pathspecs, text)
		}
	}
	return pathspecs
}

func (d discard) untracked(ctx context.Context, r *repo.Repository, dir string, pathspecs []string) ([]string, error) {
	var options []string
	if !d.clean.Has("x") {
		options = append(options, "--exclude-standard")
	}
	if d.clean.Has("X") {
		options = append(options, "--ignored")
	}
	for _, pattern := range d.clean.Values("exclude") {
		options = append(options, "--exclude="+pattern.String())
	}
	paths, err := r.Untracked(ctx, dir, options, pathspecs)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return strings.HasSuffix(path, "/") && path != "./" && !d.clean.Has("d") && len(pathspecs) == 0
	}), err
}
