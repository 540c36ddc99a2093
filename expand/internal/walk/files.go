package walk

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// Files returns the file system as it is at this step.
func (st *Step) Files() state.Files { return state.Files{Disk: st.Host.Files, State: st.State} }

// resolve returns the absolute path of a file, with its symlinks followed where
// it is known.
func (st *Step) resolve(name trace.Word) trace.Word {
	absolute := st.Absolute(name)
	if text, ok := absolute.Known(); ok {
		st.Budget.SpendBytes(len(text) * strings.Count(text, "/"))
		return trace.Text(st.Files().Resolve(text))
	}
	return absolute
}

// fileKey returns where a file is kept. A path with holes is kept under their
// causes, so that what is written to "$T" is found again there.
func fileKey(resolved trace.Word) state.Key {
	name, ok := resolved.Known()
	if !ok {
		for text, hole := range resolved.Pieces() {
			if name += text; hole != nil {
				name += state.HoleMark + hole.Cause + state.HoleMark
			}
		}
	}
	return state.Key{Space: state.File, Name: name}
}

// versions returns the texts that a file may have. The one on disk is a hole of
// the source FileText, since most are never needed.
func (st *Step) versions(resolved trace.Word) (texts state.Slot) {
	key := fileKey(resolved)
	versions := st.Files().Versions(key.Name)
	written := slices.ContainsFunc(versions, func(v state.Value) bool { return v.Kind == state.Text })
	for _, version := range versions {
		if version.Kind == state.Text {
			texts = append(texts, version)
		} else if !written || version.Kind == state.Inherited && st.Host.Files.Kind(key.Name) == host.File {
			texts = append(texts, state.TextOf(st.textOnDisk(resolved)))
		}
	}
	return texts
}

func (st *Step) textOnDisk(resolved trace.Word) trace.Word {
	hole := trace.Hole{Span: st.Span, Cause: "the text of " + path.Base(resolved.String()), Source: trace.FileText}
	if !st.container {
		hole.Path, _ = resolved.Known()
	}
	return trace.Unknown(hole)
}

func (st *Step) readFile(resolved trace.Word) trace.Word { return st.Pick(st.versions(resolved)).Text }

func (st *Step) writeFile(resolved, text trace.Word, mode trace.RedirectMode) {
	key := fileKey(resolved)
	if st.container && !strings.HasPrefix(key.Name, pipePrefix) {
		return
	}
	switch {
	case mode == trace.Write && resolved.Hole() != nil:
		// Another file may be kept under the same causes.
		st.Add(key, state.TextOf(text))
	case mode == trace.Write:
		st.Set(key, state.TextOf(text))
	case len(st.State.Get(key)) > maxVersions || st.State.Get(key).IsOpen():
		// Each conditional append would double the versions.
		st.Set(key, append(slices.Clip(st.State.Get(key)), state.TextOf(text)).Blur("text that depends on many conditions"))
	default:
		st.Update(key, func(old state.Value) state.Value {
			if old.Kind == state.Inherited && resolved.Hole() == nil && st.Files().Kind(key.Name) == host.File {
				old.Text = st.textOnDisk(resolved)
			}
			return state.TextOf(appendText(old.Text, text))
		})
	}
}

// How many versions a file, and how many holes its text, may gather.
const (
	maxVersions    = 8
	maxOutputHoles = 32
)

func appendText(old, more trace.Word) trace.Word {
	if old.Size() == 0 {
		return more
	}
	holes := 0
	for range old.Pieces() {
		holes++
	}
	if holes > maxOutputHoles {
		return state.Slot{state.TextOf(old), state.TextOf(more)}.Blur("text with many unknown parts").Text
	}
	return trace.Concat(old, more)
}

// ReadFile returns the text of a file. It implements part of [programs.Machine].
func (st *Step) ReadFile(name trace.Word) trace.Word {
	if text := st.contents(st.Open(name, trace.Read)); text != nil {
		return *text
	}
	if name.Is("/dev/null") {
		return trace.Word{}
	}
	return st.Hole("the input", trace.Inherited)
}

// WriteFile writes text to a file.
func (st *Step) WriteFile(name, text trace.Word, mode trace.RedirectMode) {
	st.write(st.Open(name, mode), text)
}

// Kind says what a path leads to. An unknown path leads to nothing.
func (st *Step) Kind(name trace.Word) host.Kind {
	absolute, ok := st.Absolute(name).Known()
	if !ok || st.container {
		return host.Missing
	}
	return st.Files().Kind(absolute)
}

// RealPath returns a path with its symlinks followed.
func (st *Step) RealPath(name trace.Word) trace.Word { return st.resolve(name) }

// MakeDir makes a directory and those above it.
func (st *Step) MakeDir(name trace.Word) {
	resolved, ok := st.resolve(name).Known()
	if !ok || st.container {
		return
	}
	// It may exist on only some of the ways here, and from now on does on all.
	if key := fileKey(trace.Text(resolved)); len(st.State.Get(key)) > 1 {
		st.Set(key, state.Value{Kind: state.Directory})
	}
	for dir := range host.Upward(resolved) {
		if st.Files().Kind(dir) != host.Missing {
			return
		}
		st.Set(fileKey(trace.Text(dir)), state.Value{Kind: state.Directory, Flags: state.Fresh})
	}
}

// Remove deletes a file, or a directory with all that is in it.
func (st *Step) Remove(name trace.Word) {
	entry, ok := st.entry(name)
	if !ok {
		return
	}
	for inside := range st.State.All(state.File, entry+"/") {
		st.Set(fileKey(trace.Text(inside)))
	}
	st.Set(fileKey(trace.Text(entry)), state.Value{Kind: state.Unset})
}

// Link makes name a symlink to target, which is relative to the working directory.
func (st *Step) Link(name, target trace.Word) {
	if entry, ok := st.entry(name); ok {
		st.Set(fileKey(trace.Text(entry)), state.Value{Kind: state.Reference, Text: st.Absolute(target)})
	}
}

// unpackedKey holds the download from which any missing file may have come.
var unpackedKey = state.Key{Space: state.File, Name: state.HoleMark + "unpacked"}

// Unpack notes that a download has become files whose names are not known.
func (st *Step) Unpack(download trace.Word) {
	if !st.container {
		st.Set(unpackedKey, state.TextOf(download))
	}
}

// unpacked returns the download that a missing script is taken to be part of.
// Only a script's ending tells it from a program that the line builds.
func (st *Step) unpacked(script trace.Word) (download trace.Word, found bool) {
	if st.OnDisk() || !programs.HasScriptEnding(script.Suffix()) {
		return trace.Word{}, false
	}
	for _, value := range st.State.Get(unpackedKey) {
		if value.Kind == state.Text && st.Kind(script) == host.Missing {
			return value.Text, true
		}
	}
	return trace.Word{}, false
}

// entry resolves all of a path but its last part.
func (st *Step) entry(name trace.Word) (string, bool) {
	absolute, ok := st.Absolute(name).Known()
	if !ok || st.container {
		return "", false
	}
	return st.Host.Join(st.Files().Resolve(host.Parent(absolute)), path.Base(absolute)), true
}
