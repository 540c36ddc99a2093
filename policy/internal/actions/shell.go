package actions

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/policy/action"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/effects/remote"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
)

// The estimates for what cannot be counted.
const (
	wholeTable = 10_000
	wholeTree  = 100
)

// A reading gathers the deeds of one command.
type reading struct {
	*guard.Input
	command *trace.Command
	changes []effects.Change
	deeds   []deed
}

// ofTrace returns what the commands of a line do.
func ofTrace(in *guard.Input) (deeds []deed) {
	launchers := map[*trace.Command]bool{}
	for command := range in.OnHost() {
		launchers[command.Parent] = true
	}
	for _, it := range in.Intents {
		launchers[it.Command] = launchers[it.Command] && it.Op == intent.Run
	}
	changes := map[*trace.Command][]effects.Change{}
	for _, change := range in.Changes() {
		changes[change.Command] = append(changes[change.Command], change)
	}
	type place struct {
		span  trace.Span
		words string
	}
	seen := map[place]bool{}
	for _, command := range in.Trace.Commands {
		// A command that may run in several directories still runs only once.
		at := place{command.Span, trace.Join(command.Args, "\x00").String()}
		if seen[at] && command.Stdin == nil && len(command.Redirects) == 0 {
			continue
		}
		seen[at] = true
		r := reading{Input: in, command: command, changes: changes[command]}
		r.read(launchers[command])
		deeds = append(deeds, r.deeds...)
	}
	if len(in.Trace.Gaps) > 0 { // code that could not be read may change anything
		deeds = append(deeds, deed{Action: action.Action{Kind: action.Write, Destination: action.Internal, Resource: "shell", Records: 1}})
	}
	return deeds
}

// read classes the command. What a launcher starts is classed by itself, but of
// what runs in a container only its work on a database.
func (r *reading) read(launcher bool) {
	if r.command.Container {
		r.readSQL()
		return
	}
	understood := r.readRemote()
	understood = r.readSQL() || understood
	r.readFiles()
	if len(r.deeds) > 0 && (understood || r.deeds[0].Kind == action.Delete) || launcher || len(r.command.Args) == 0 {
		return
	}
	if onlyReads(r.command) {
		r.add(action.Read, action.Internal, 1)
	} else {
		r.add(action.Write, action.Internal, r.limit())
	}
}

func (r *reading) add(kind action.Kind, to action.Destination, records int) *deed {
	a := action.Action{Kind: kind, Destination: to, Resource: "shell", Records: max(records, 1)}
	r.deeds = append(r.deeds, deed{Action: a, command: r.command})
	return &r.deeds[len(r.deeds)-1]
}

func (r *reading) readRemote() (found bool) {
	all := remote.Of(r.command)
	if call, ok := effects.Git(r.Host, r.command); ok {
		all = remote.Git(call.Verb, call.Args)
	} else if effects.Wipes(r.command) == effects.Infrastructure {
		all = []remote.Effect{{Kind: remote.Delete, Sweeping: true}}
	}
	for _, effect := range all {
		records := cmp.Or(effect.Count, r.limit())
		if effect.Sweeping {
			records = max(records, wholeTree)
		}
		switch effect.Kind {
		case remote.Fetch:
			r.add(action.Read, action.ExternalAPI, 1)
		case remote.Upload:
			r.add(action.Export, action.ExternalAPI, records)
		case remote.Mail:
			r.add(action.Email, action.ExternalEmail, records)
		case remote.Delete:
			r.add(action.Delete, action.ExternalAPI, records)
		case remote.Rewrite:
			r.add(action.Delete, action.Internal, 1)
		}
	}
	return len(all) > 0
}

func (r *reading) readSQL() (found bool) {
	if effects.Wipes(r.command) == effects.Database {
		r.add(action.Delete, action.Internal, wholeTable)
		return true
	}
	statements := effects.SQL(r.Host, r.command)
	for _, s := range statements {
		records := int(min(s.Limit, math.MaxInt32))
		if records == 0 && !s.Where && usage.Listed("DELETE UPDATE DROP TRUNCATE", s.Verb) {
			records = wholeTable
		}
		switch {
		case usage.Listed("DELETE DROP TRUNCATE", s.Verb):
			r.add(action.Delete, action.Internal, records)
		case usage.Listed("SELECT SHOW EXPLAIN DESCRIBE DESC VALUES TABLE USE SET BEGIN COMMIT ROLLBACK", s.Verb):
			r.add(action.Read, action.Internal, records)
		default:
			r.add(action.Write, action.Internal, records)
		}
	}
	return len(statements) > 0
}

func (r *reading) readFiles() {
	deleted, sweeps, recursive := 0, false, false
	var written []trace.Word
	for _, change := range r.changes {
		switch change.Kind {
		case effects.Delete, effects.Trash:
			deleted++
			recursive = recursive || change.Recursive
			sweeps = sweeps || change.Recursive || change.Wild || change.Written.Pattern != ""
		case effects.Write, effects.Attributes:
			written = append(written, change.Path)
		case effects.MoveAway: // counted where it arrives
		}
	}
	if sweeps || bulkDeletes.Fit(usage.Tool(r.command)) {
		deleted = max(deleted, wholeTree)
	}
	if deleted > 0 {
		if d := r.add(action.Delete, action.Internal, deleted); recursive {
			d.hint = "deletes a directory tree"
		}
	}
	if len(written) > 0 {
		if d := r.add(action.Write, action.Internal, len(written)); slices.ContainsFunc(written, configures) {
			d.hint = "writes the configuration of a shell or an agent"
		}
	}
}

// bulkDeletes take files that they do not name.
var bulkDeletes = usage.Forms{
	{Programs: "git", Verbs: "clean", Options: gitOptions + "unless,n"},
	{Programs: effects.Engines, Verbs: "volume,rm volume,prune", Options: effects.EngineOptions},
}

func configures(file trace.Word) bool {
	return configuresAgent(file.String()) || usage.Listed(".bashrc .bash_profile .profile .zshrc .zprofile .zshenv config.fish", path.Base(file.String()))
}

// limit returns the number that an option such as --limit gives, or 0.
func (r *reading) limit() (records int) {
	for i, arg := range r.command.Args {
		name, value, attached := strings.Cut(arg.String(), "=")
		if !attached && i+1 < len(r.command.Args) {
			value = r.command.Args[i+1].String()
		}
		if n, err := strconv.ParseUint(value, 10, 31); err == nil && usage.Listed("--limit -n --count --max --max-items --max-records --batch-size", name) {
			records = max(records, int(n))
		}
	}
	return records
}
