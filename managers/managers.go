// Package managers says what the commands of a trace mean to their package
// managers, by reading options, variables and settings files as each tool does.
// It never runs a manager and makes no request.
package managers

import (
	"path"
	"slices"
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/composer"
	"curfew/managers/internal/containers"
	"curfew/managers/internal/core"
	"curfew/managers/internal/node"
	"curfew/managers/internal/uv"
)

// A Reader reads the commands of package managers on one host.
type Reader struct {
	Host host.Host
	// Dir is where the line starts. Its settings stand in for those of a
	// directory that is unknown.
	Dir string
	// Now is the time from which delays count.
	Now time.Time
	// NPMRegistry returns the address that stands for npm's default registry, so
	// that the user's credentials for it can be found. It may be nil.
	NPMRegistry func() string
}

// Read returns the meaning of each command of the trace that starts a package
// manager, in order.
func (r Reader) Read(t *trace.Trace) []intent.Intent {
	return read(r.line(t))
}

func read(line *core.Line) []intent.Intent {
	var calls []*core.Call
	for _, command := range line.Trace.Commands {
		if manager, call := find(line, command); call != nil {
			if manager.Read(call); call.Manager != "" {
				composer.NoteProtectionsOff(call)
				calls = append(calls, call)
			}
		}
	}
	noteCreators(line, calls)
	noteNewDirs(calls)
	editors := slices.DeleteFunc(slices.Clone(calls), func(call *core.Call) bool { return len(call.Edits) == 0 })
	var intents []intent.Intent
	for _, call := range calls {
		shareEdits(call, editors)
		in := finish(call)
		if len(call.Members) == 0 {
			intents = append(intents, in)
		}
		for _, dir := range call.Members {
			in.Dir = trace.Text(dir)
			intents = append(intents, in)
			// What is the whole workspace's is told once.
			in.Locks, in.Packages = nil, slices.DeleteFunc(slices.Clone(in.Packages), func(p intent.Package) bool { return p.File != "" })
		}
	}
	return intents
}

// Launch says what further commands a program starts: the scripts of a manifest,
// the tool that npx runs, the command in a container. It is a [trace.Launcher].
func (r Reader) Launch(command *trace.Command) []trace.Launch {
	line := r.line(nil)
	if manager, call := find(line, command); call != nil && manager.Launch != nil {
		return manager.Launch(call)
	}
	return slices.Concat(containers.Launch(command), node.Corepack(command), node.RunOption(line, command),
		node.RunAll(line, command), uv.Shebang(line, command))
}

func (r Reader) line(t *trace.Trace) *core.Line {
	return &core.Line{Host: r.Host, Start: r.Dir, Now: r.Now, Trace: t, NPMRegistry: r.NPMRegistry}
}

func find(line *core.Line, command *trace.Command) (*core.Manager, *core.Call) {
	if len(command.Args) == 0 || command.Builtin {
		return nil, nil
	}
	for _, manager := range all() {
		if call := manager.Call(line, command); call != nil {
			return manager, call
		}
	}
	return nil, nil
}

// maxChanges is the number of changes that one command is told of. One is enough
// for a question, and a line may hold thousands.
const maxChanges = 16

// shareEdits tells a call of the changes of settings that bear on it.
func shareEdits(call *core.Call, editors []*core.Call) {
	for _, editor := range editors {
		for _, edit := range editor.Edits {
			var bears bool
			switch {
			case editor.Command == call.Command:
				bears = edit.Alone
			case edit.Affects != nil:
				bears = edit.Affects(&call.Intent)
			default:
				bears = editor.Manager == call.Manager && call.Op != intent.Configure
			}
			if bears && len(call.Changes) < maxChanges && !slices.Contains(call.Changes, edit.Change) {
				call.Changes = append(call.Changes, edit.Change)
			}
		}
	}
}

// finish applies the rules that hold for every manager.
func finish(call *core.Call) intent.Intent {
	in := call.Intent
	if in.Global || in.Command.Container {
		in.Project = intent.Untouched
	}
	if in.Command.Container {
		in.Global = false
	}
	if len(in.Packages) == 0 {
		entry, _ := Find(call.Program)
		in.Unread = slices.DeleteFunc(slices.Clone(in.Unread), func(unread intent.Unread) bool {
			isManifest := call.ReadsProject() && slices.Contains(entry.Manifests, path.Base(unread.File))
			return !isManifest && !slices.ContainsFunc(call.Inputs, func(input trace.Word) bool { return input.Is(unread.File) })
		})
	}
	return in
}
