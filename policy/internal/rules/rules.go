// Package rules is the guard for a project's own rules on commands, and applies
// the user's rules that settle questions.
package rules

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/jsregexp"
)

// File is where a project keeps rules outside its policy.
const File = ".claude/machine-guard.json"

// Guard reports the commands that an ask or a block rule matches.
func Guard() guard.Guard {
	return guard.Guard{
		Run: run,
		Codes: []finding.Kind{{
			Code: finding.ProjectRule, Decision: finding.Ask,
			When: "An `ask` rule of a policy or of `" + File + "` matches. A `block` rule denies",
			Then: "Follow the rule's reason",
		}},
	}
}

// A rule is an ask or a block rule, ready to be tried.
type rule struct {
	re *jsregexp.Regexp
	config.Rule
	decision finding.Decision
	file     string
}

func run(_ context.Context, pass *guard.Pass) {
	if len(pass.Trace.Commands) == 0 {
		return
	}
	b := book{pass: pass, byFile: map[string][]rule{}, byDir: map[string][]rule{}}
	var m matcher
	for command := range pass.OnHost() {
		dir, known := command.Dir.Known()
		if !known {
			dir = pass.Call.Dir
		}
		rules := b.at(dir)
		if len(rules) == 0 {
			continue
		}
		texts := spellings(pass.Input, command)
		for _, r := range rules {
			of := " a rule of " + pass.Show(r.file)
			switch matches, err := m.matchesAny(r.re, texts); {
			case err != nil:
				pass.Object(command, finding.ProjectRule, finding.Ask, "may match"+of+", whose pattern "+safetext.Quote(r.Match)+" takes too much work to tell",
					"Tell the user, who can simplify the pattern.")
			case matches && r.decision == finding.Deny:
				pass.Object(command, finding.ProjectRule, finding.Deny, "is blocked by"+of+r.because(), "Do not run it in another way; tell the user if it is needed.")
			case matches:
				pass.Object(command, finding.ProjectRule, finding.Ask, "needs consent by"+of+r.because(), "If this is refused, give the user the command to run.")
			}
		}
	}
}

func (r rule) because() string {
	if r.Reason == "" {
		return ", which matches " + safetext.Quote(r.Match)
	}
	return ": " + strings.TrimSuffix(r.Reason, ".")
}

// A book holds the rules of one call, so that each file is read once.
type book struct {
	pass          *guard.Pass
	byFile, byDir map[string][]rule
}

// at returns the rules for a command that runs in dir.
func (b *book) at(dir string) []rule {
	if rules, ok := b.byDir[dir]; ok {
		return rules
	}
	policies := b.pass.Policies.Base()
	if dir != b.pass.Call.Dir {
		policies = b.pass.Policies.At(dir)
	}
	var rules []rule
	for _, file := range policies {
		rules = append(rules, b.of(file.Path, func(string) config.Rules { return file.Rules })...)
	}
	for _, holder := range b.holders(dir) {
		rules = append(rules, b.of(b.pass.Host.Join(holder, File), b.read)...)
	}
	b.byDir[dir] = rules
	return rules
}

// holders returns the directories whose rules file counts: the project's, the
// working directory, and those in the project on the way to there or to dir.
func (b *book) holders(dir string) []string {
	root := b.pass.Policies.Root()
	dirs := []string{root, b.pass.Call.Dir}
	for _, start := range [...]string{b.pass.Call.Dir, dir} {
		for at := range host.Upward(start) {
			if b.pass.Host.Within(root, at) {
				dirs = append(dirs, at)
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (b *book) of(path string, read func(path string) config.Rules) []rule {
	rules, ok := b.byFile[path]
	if ok {
		return rules
	}
	written := read(path)
	for _, r := range written.Block {
		rules = append(rules, rule{compile(r.Match), r, finding.Deny, path})
	}
	for _, r := range written.Ask {
		rules = append(rules, rule{compile(r.Match), r, finding.Ask, path})
	}
	b.byFile[path] = rules
	return rules
}

// read reads a rules file. A fault in it is a warning, so that it locks nobody out.
func (b *book) read(path string) config.Rules {
	text, err := b.pass.Host.Files.ReadText(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return config.Rules{}
	}
	rules, faults := config.ParseRules(text)
	if len(faults) == 0 {
		return rules
	}
	cause := faults[0].String()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err.Error()
	} else if strings.TrimSpace(text) == "" {
		cause = "the file is empty"
	}
	b.pass.Report(guard.Finding{Finding: finding.Finding{
		Code:    finding.ProjectRule,
		Message: "Not every rule of " + b.pass.Show(path) + " is in force: " + cause + ".",
		Fix:     "Tell the user, who has to correct it.",
	}})
	return rules
}
