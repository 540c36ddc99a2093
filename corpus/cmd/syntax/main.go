// Command syntax compares curfew's grammar with a real shell's parser, on files
// of commands and on mutations of them. It executes none of the commands.
//
//	go run ./corpus/cmd/syntax [--shell bash|dash|pwsh] [--seed N] [--count N] FILE...
//
// Each line of a FILE is a JSON object with a "command". One whose "shell" names
// another language than the judge's is passed over.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"curfew/corpus/internal/syntax"
)

func main() {
	shell := flag.String("shell", "bash", "the judge: bash, dash or pwsh")
	seed := flag.Uint64("seed", 1, "the seed of the mutations")
	count := flag.Int("count", 10_000, "how many mutations to compare")
	originals := flag.Bool("originals", true, "compare the files' own commands too")
	flag.Parse()
	if err := run(*shell, *seed, *count, *originals, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "syntax:", err)
		os.Exit(1)
	}
}

func run(shell string, seed uint64, count int, originals bool, files []string) error {
	if shell != "bash" && shell != "dash" && shell != "pwsh" || len(files) == 0 || count < 0 {
		return errors.New("usage: syntax [--shell bash|dash|pwsh] [--seed N] [--count N] FILE")
	}
	path, err := exec.LookPath(shell)
	if err != nil {
		return err
	}
	sh := syntax.Judge{Path: path, POSIX: shell == "dash"}
	language, judge := "bash", func(title string, commands []string) error {
		return compare(sh, title, commands)
	}
	if shell == "pwsh" {
		language, judge = "powershell", comparePowerShell
	}
	var all []string
	var faults []error
	for _, file := range files {
		commands, err := readCommands(file, language)
		if err != nil {
			return err
		}
		if all = append(all, commands...); originals {
			faults = append(faults, judge(file, commands))
			if language == "bash" {
				fmt.Printf("  curfew parses them at %.1f MB/s\n", sh.Speed(commands)/1e6)
			}
		}
	}
	return errors.Join(append(faults, judge("mutations", syntax.Mutations(all, count, seed)))...)
}

func readCommands(file, language string) ([]string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var commands []string
	for number, line := range strings.Split(strings.TrimPrefix(string(data), "\uFEFF"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var record struct{ Command, Shell string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, number+1, err)
		}
		if record.Command != "" && (record.Shell == "" || record.Shell == language) {
			commands = append(commands, record.Command)
		}
	}
	if len(commands) == 0 {
		return nil, fmt.Errorf("%s holds no %s command", file, language)
	}
	return commands, nil
}

// compare prints the tally of commands, and each disagreement at its smallest.
func compare(judge syntax.Judge, title string, commands []string) error {
	verdicts, err := judge.Compare(commands)
	if err != nil {
		return err
	}
	tally := syntax.Count(verdicts)
	fmt.Printf("%s: %s\n", title, tally)
	for _, v := range verdicts {
		if v.Agrees() {
			continue
		}
		if v, err = judge.Shrink(v); err != nil {
			return err
		}
		fmt.Printf("  %q\n    shell: %q, curfew: %q, mvdan/sh: %q\n", v.Command, v.Shell, v.Curfew, v.Mvdan)
	}
	if tally.Agreed < tally.Commands {
		return fmt.Errorf("%s: %d disagreements", title, tally.Commands-tally.Agreed)
	}
	return nil
}
