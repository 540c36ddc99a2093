// Package expand runs a command line symbolically, and returns a trace of every
// command that it may run. Nothing is executed.
package expand

import (
	"curfew/expand/host"
	"curfew/expand/internal/bash"
	"curfew/expand/internal/cmd"
	"curfew/expand/internal/powershell"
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
	switch shell {
	case trace.Cmd:
		return cmd.New()
	case trace.PowerShell:
		return powershell.Dialect{}
	default:
		return bash.Dialect{}
	}
}
