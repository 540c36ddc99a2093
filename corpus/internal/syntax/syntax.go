// Package syntax compares what curfew's grammar accepts with what a real shell
// accepts. The shell only parses: nothing that it is given here is executed.
package syntax

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"time"

	mvdan "mvdan.cc/sh/v3/syntax"

	"curfew/corpus/internal/parallel"
	"curfew/grammar"
)

// A Judge is a real shell that is asked to parse.
type Judge struct {
	Path  string
	POSIX bool // it is dash rather than bash
}

// A Verdict holds each parser's complaint about one command, or "" where the
// parser accepts it.
type Verdict struct {
	Command              string
	Shell, Curfew, Mvdan string
}

// Agrees reports whether curfew accepts the command just if the shell does.
func (v Verdict) Agrees() bool { return (v.Shell == "") == (v.Curfew == "") }

// Compare gives the verdicts on commands, in their order.
func (j Judge) Compare(commands []string) ([]Verdict, error) {
	verdicts := make([]Verdict, len(commands))
	err := parallel.Each(len(commands), func(i int) (err error) {
		verdicts[i], err = j.Verdict(commands[i])
		return err
	})
	return verdicts, err
}

// Verdict gives one command to all three parsers.
func (j Judge) Verdict(command string) (Verdict, error) {
	v := Verdict{Command: command, Curfew: j.curfew(command), Mvdan: j.mvdan(command)}
	var err error
	if v.Shell, err = j.shell(command); err == nil && v.Shell == "" && v.Curfew != "" && !j.POSIX {
		v.Shell, err = j.silentStop(command)
	}
	return v, err
}

// parse returns all that the shell prints as it parses a command.
func (j Judge) parse(options, command string) (output string, failed bool, err error) {
	// After "--" no command can be taken for an option that turns -n off.
	shell := exec.Command(j.Path, "-n", options, "--", command)
	shell.Env = []string{"PATH=/nonexistent", "LC_ALL=C"}
	printed, err := shell.CombinedOutput()
	if _, failed = errors.AsType[*exec.ExitError](err); err != nil && !failed {
		return "", false, fmt.Errorf("start %s: %w", j.Path, err)
	}
	return string(printed), failed, nil
}

// silentStop finds the faults, such as [[ ]], at which bash gives up without a
// word and runs nothing. It echoes each line that it reads, and never gets to the last.
func (j Judge) silentStop(command string) (complaint string, err error) {
	const last = "# the last line"
	output, _, err := j.parse("-vc", command+"\n\n"+last)
	if err != nil || strings.Contains(output, last) {
		return "", err
	}
	return "stops reading", nil
}

func (j Judge) shell(command string) (complaint string, err error) {
	output, failed, err := j.parse("-c", command)
	// bash exits with 0 after some faults inside [[ ]], yet prints them and runs nothing.
	for line := range strings.Lines(output) {
		if message, ok := strings.CutPrefix(line, j.Path+": "); ok && !strings.Contains(line, ": warning: ") {
			return strings.TrimSpace(message), nil
		}
	}
	if failed {
		return "fails", nil
	}
	return "", err
}

// Speed returns how many bytes of the commands curfew parses in a second, at
// best of a few rounds.
func (j Judge) Speed(commands []string) float64 {
	size, best := len(strings.Join(commands, "")), time.Duration(math.MaxInt64)
	for range 5 {
		start := time.Now()
		for _, command := range commands {
			j.curfew(command)
		}
		best = min(best, time.Since(start))
	}
	return float64(size) / best.Seconds()
}

func (j Judge) curfew(command string) (complaint string) {
	config := grammar.BashConfig{POSIX: j.POSIX, Budget: new(grammar.Budget)}
	for script := grammar.Bash(command); script.Rest() != ""; {
		var err error
		if _, script, err = script.Next(config); err != nil {
			return err.Error()
		}
	}
	return ""
}

func (j Judge) mvdan(command string) (complaint string) {
	language := mvdan.LangBash
	if j.POSIX {
		language = mvdan.LangPOSIX
	}
	if _, err := mvdan.NewParser(mvdan.Variant(language)).Parse(strings.NewReader(command), ""); err != nil {
		return err.Error()
	}
	return ""
}

// A Tally counts verdicts.
type Tally struct {
	Commands    int
	Rejected    int // by the shell
	Agreed      int // curfew with the shell
	MvdanAgreed int // mvdan/sh with the shell
}

// Count sums verdicts up.
func Count(verdicts []Verdict) Tally {
	tally := Tally{Commands: len(verdicts)}
	for _, v := range verdicts {
		if v.Shell != "" {
			tally.Rejected++
		}
		if v.Agrees() {
			tally.Agreed++
		}
		if (v.Shell == "") == (v.Mvdan == "") {
			tally.MvdanAgreed++
		}
	}
	return tally
}

func (t Tally) String() string {
	share := func(n int) float64 { return 100 * float64(n) / float64(max(t.Commands, 1)) }
	return fmt.Sprintf("%d commands, of which the shell rejects %d (%.1f%%); curfew agrees on %d (%.3f%%), mvdan/sh on %d (%.3f%%)",
		t.Commands, t.Rejected, share(t.Rejected), t.Agreed, share(t.Agreed), t.MvdanAgreed, share(t.MvdanAgreed))
}

// Shrink cuts pieces out of a command for as long as curfew and the shell
// still disagree on it in the same direction.
func (j Judge) Shrink(v Verdict) (Verdict, error) {
	for size := len(v.Command) / 2; size > 0; size = min(size-1, size*2/3+1) {
		for at := 0; at+size <= len(v.Command); {
			shorter := v.Command[:at] + v.Command[at+size:]
			if (j.curfew(shorter) == "") == (v.Curfew == "") {
				next, err := j.Verdict(shorter)
				if err != nil {
					return v, err
				}
				if !next.Agrees() {
					v = next
					continue
				}
			}
			at += max(1, size/4)
		}
	}
	return v, nil
}
