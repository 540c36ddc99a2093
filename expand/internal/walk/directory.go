package walk

import (
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// dirKey holds the working directory as the shell spells it, symlinks and all.
var dirKey = state.Key{Space: state.Own, Name: "dir"}

// LogicalDir returns the working directory as the shell spells it.
func (st *Step) LogicalDir() trace.Word { return st.Get(dirKey).Text }

// Dir returns the working directory with its symlinks followed, as a program sees it.
func (st *Step) Dir() trace.Word {
	dir := st.LogicalDir()
	if text, ok := dir.Known(); ok && host.IsAbs(text) {
		return trace.Text(st.Files().Resolve(text)).At(dir.Span)
	}
	return dir
}

// SetDir changes the working directory to an absolute or unknown path.
func (st *Step) SetDir(dir trace.Word) { st.Set(dirKey, state.TextOf(dir)) }

// ForgetSymlinks notes that the working directory may go by its real path from here on.
func (st *Step) ForgetSymlinks() { st.Add(dirKey, state.TextOf(st.Dir())) }

// LoseDir notes that the working directory may be anywhere now.
func (st *Step) LoseDir(cause string) {
	st.Add(dirKey, state.TextOf(st.Hole(cause, trace.Computed)))
}

// Absolute returns where the system takes a path from the working directory:
// ".." leaves the directory that a symlink leads to.
func (st *Step) Absolute(name trace.Word) trace.Word {
	if st.Shell.Backslashes() && strings.Contains(name.String(), `\`) {
		name = programs.Replace(name, `\`, trace.Text("/"))
	}
	dir := trace.Word{}
	if !host.IsAbs(st.Host.Clean(name.Prefix())) {
		dir = st.Dir()
	}
	text, _ := name.Known()
	if at := strings.LastIndex(text+"/", "/../"); at > 0 {
		st.Budget.SpendBytes(len(text))
		st.Budget.Descend()
		defer st.Budget.Ascend()
		return st.JoinPath(st.resolve(trace.Text(text[:at])), trace.Text(text[at+1:])).At(name.Span)
	}
	return st.JoinPath(dir, name)
}

// JoinPath returns where a path leads from dir, by its text alone.
func (w *Walker) JoinPath(dir, name trace.Word) trace.Word {
	prefix := name.Prefix()
	switch absolute := host.IsAbs(w.Host.Clean(prefix)); {
	case name.Hole() == nil && (absolute || dir.Hole() == nil):
		if joined := w.Host.Join(dir.Prefix(), prefix); !host.TooLong(joined) {
			return trace.Text(joined).At(name.Span)
		}
		return trace.Unknown(trace.Hole{Span: name.Span, Cause: "a very long path"})
	case absolute || prefix == "" && name.Hole() != nil:
		return name
	}
	for strings.HasPrefix(name.Prefix(), "./") {
		name = name.Skip(len("./"))
	}
	return trace.Concat(dir, trace.Text("/"), name).At(name.Span)
}
