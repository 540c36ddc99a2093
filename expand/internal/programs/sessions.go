package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// This file reads the programs that run a command apart from the caller: in
// another terminal, or later.

var (
	tmuxWindowOptions = argv.Table{Style: leading, Spec: "dir,c= e= f= F= l= n= p= s= t= x= y="}
	tmuxKeyOptions    = argv.Table{Style: leading, Spec: "t= N= c= literal,l"}
)

// tmux reads each of the commands that a ";" separates.
func tmux(_ *trace.Command, line argv.Line) (launches []Launch) {
	for rest := line.Operands; len(rest) > 0; {
		words := rest
		if end := slices.IndexFunc(rest, func(w trace.Word) bool { return w.Is(";") }); end >= 0 {
			words = rest[:end]
		}
		rest = rest[min(len(words)+1, len(rest)):]
		if len(words) == 0 {
			continue
		}
		switch verb, _ := words[0].Known(); verb {
		case "new-session", "new", "new-window", "neww", "split-window", "splitw", "respawn-pane", "respawnp", "run-shell", "run":
			options := tmuxWindowOptions.Parse(words[1:])
			launch := scriptOrCommand(options.Operands)
			if dir, ok := options.Value("dir"); ok {
				launch.Dir = &dir
			}
			launches = append(launches, launch)
		case "send-keys", "send":
			launches = append(launches, typed(tmuxKeyOptions.Parse(words[1:]).Operands)...)
		}
	}
	for i := range launches {
		launches[i].Background = true
	}
	return launches
}

// typed reads keys as a command line if they are all known. The pane may hold any
// program, so keys that are not known are not taken for code.
func typed(keys []trace.Word) []Launch {
	var text strings.Builder
	for _, key := range keys {
		switch known, ok := key.Known(); {
		case !ok:
			return nil
		case hasName("Enter C-m C-j C-c KPEnter", known):
			text.WriteByte('\n')
		case known == "Space":
			text.WriteByte(' ')
		default:
			text.WriteString(known)
		}
	}
	span := Joined(keys).Span
	return inUnknownDir([]Launch{runScript(trace.Text(text.String()).At(span))}, span, "the directory of a tmux pane")
}

func screen(command *trace.Command, line argv.Line) []Launch {
	if slices.ContainsFunc(command.Args, func(w trace.Word) bool { return w.Is("-ls") || w.Is("-list") || w.Is("-wipe") }) {
		return nil
	}
	return []Launch{run(line.Operands)}
}

// at has sh run its input, or a file.
func at(command *trace.Command, line argv.Line) []Launch {
	launch := run(append([]trace.Word{trace.Text("sh").At(command.Span)}, line.Values("file")...))
	launch.Background = true
	return []Launch{launch}
}
