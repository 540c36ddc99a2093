// Package expand runs a command line symbolically, and returns a trace of every
// command that it may run. Nothing is executed.
package expand

import (
	"curfew/expand/host"
	"curfew/expand/internal/bash"
	"curfew/expand/internal/cmd"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// Options say where and how a command line would run.
type Options struct {
	Shell trace.Shell
	Host  host.Host
	// Dir is the working directory, an absolute path.
	Dir string
	// Launcher says what programs start, beyond the shells and the common
	// wrappers. It may be nil.
	Launcher trace.Launcher
}

// Run reads a command line. What it cannot read is a gap in the trace.
func Run(line string, options Options) *trace.Trace {
	walker := walk.Walker{Host: options.Host, Launcher: options.Launcher, Dialect: dialectOf}
	return walker.Run(line, options.Shell, options.Dir)
}

func dialectOf(shell trace.Shell) walk.Dialect {
	if shell == trace.Cmd {
		return cmd.New()
	}
	if shell == trace.PowerShell {
		return nil
	}
	return bash.Dialect{}
}
