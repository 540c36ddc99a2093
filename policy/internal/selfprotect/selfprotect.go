// Package selfprotect is the guard that keeps the agent from quietly changing
// curfew's policy, rules, data or hook.
package selfprotect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
	"curfew/policy/tool"
)

const usersCall = "If this is refused, tell the user which change you wanted and why, and do not make it in another way."

// Guard reports the calls that would change what curfew enforces.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.SelfProtection, Level: finding.Ask, Run: run,
		Watches: func(program string) bool { return program == "curfew" },
		Codes: []finding.Kind{{
			Code: finding.SelfProtection, Decision: finding.Ask,
			When: "The call changes curfew's policy, rules, data or hook settings. `curfew approvals approve` is denied",
			Then: "Read the change before you allow it",
		}},
	}
}

func run(ctx context.Context, pass *guard.Pass) {
	own := &places{Input: pass.Input}
	if pass.Call.Kind == tool.Write {
		fileTool(pass, own)
		return
	}
	for _, change := range pass.Changes() {
		if what := own.changedBy(change); what != "" {
			ask(pass, change.Command, "changes "+what)
		}
	}
	for _, call := range pass.GitCalls(ctx) {
		restores(pass, own, call)
	}
	for command := range pass.OnHost() {
		ownCommand(pass, command)
		if name := writtenByCode(command.Code); name != "" {
			ask(pass, command, "runs code that may change "+name)
		}
	}
}

func ask(pass *guard.Pass, command *trace.Command, clause string) {
	pass.Object(command, finding.SelfProtection, finding.Ask, clause, usersCall)
}

func fileTool(pass *guard.Pass, own *places) {
	path := pass.Host.Join(pass.Call.Dir, pass.Call.Path)
	if what := cmp.Or(own.describe(path), own.describe(pass.Follow(path))); what != "" {
		pass.Report(guard.Finding{Finding: finding.Finding{
			Code: finding.SelfProtection, Decision: finding.Ask, Message: "The call changes " + what + ".", Fix: usersCall, Instructs: true,
		}})
	}
}

// restores reports git putting back another version of a file that it names.
func restores(pass *guard.Pass, own *places, call guard.GitCall) {
	if call.Verb != "checkout" && call.Verb != "restore" {
		return
	}
	line := plainOptions.Parse(call.Args)
	if line.Has("staged", "S") && !line.Has("worktree", "W") {
		return
	}
	moved := trace.Command{Dir: call.Dir, Shell: call.Command.Shell}
	for _, operand := range line.Operands {
		if what := own.describe(effects.Resolve(pass.Host, &moved, operand).String()); what != "" {
			ask(pass, call.Command, "changes "+what)
		}
	}
}

var plainOptions = argv.Table{Style: argv.Clap, Spec: "dir= from="}

// ownCommand reads curfew's own commands, and those of Claude Code and the managers that remove it.
func ownCommand(pass *guard.Pass, command *trace.Command) {
	name, args := guard.Tool(command)
	isCurfew := func(w trace.Word) bool { name, _, _ := strings.Cut(w.Program(), "@"); return name == "curfew" }
	if name == "go" && len(args) > 1 && args[0].Is("run") && isCurfew(args[1]) {
		name, args = "curfew", args[2:]
	}
	if !guard.Listed("curfew claude npm pnpm yarn bun", name) {
		return
	}
	line := plainOptions.Parse(args)
	removes := func(w trace.Word) bool { return guard.Listed("disable uninstall remove rm un", w.String()) }
	switch verb := line.Operand(0); {
	case line.Has("help", "h"):
	case name != "curfew":
		if slices.ContainsFunc(line.Operands, removes) && (slices.ContainsFunc(line.Operands, isCurfew) || name == "claude" && line.Has("all")) {
			ask(pass, command, "removes curfew")
		}
	case verb == "approvals" && line.Operand(1) == "approve":
		pass.Object(command, finding.SelfProtection, finding.Deny, "approves a call, which only a person may do",
			"Tell the user what is waiting, and try the call again once they have approved it.").Fixed = true
	case verb == "approvals" && len(line.Operands) > 1 && line.Operand(1) == "", verb == "" && len(line.Operands) > 0:
		if !command.Origin.OnDisk {
			ask(pass, command, "runs a command of curfew that is not known")
		}
	case verb == "setup" && !line.Has("dry-run"):
		ask(pass, command, "changes curfew's hook settings")
	case verb == "init":
		ask(pass, command, "writes curfew's policy")
	case verb == "osv" && line.Has("from"):
		ask(pass, command, "replaces curfew's malware data from another source")
	}
}

// writtenByCode returns a file of curfew's that an interpreter's inline code names,
// if the code also has a word for changing files.
func writtenByCode(code *trace.Code) string {
	if code == nil || code.Kind != trace.InlineCode {
		return ""
	}
	text := strings.ToLower(trace.Join(append([]trace.Word{code.Text}, code.Args...), " ").String())
	holds := func(part string) bool { return strings.Contains(text, part) }
	for _, name := range ownFiles {
		if (holds(name+`'`) || holds(name+`"`) || strings.HasSuffix(text, name)) && slices.ContainsFunc(changingWords[:], holds) {
			return name
		}
	}
	return ""
}

var changingWords = [...]string{
	`'w'`, `"w"`, `'a'`, `"a"`, `'wb'`, `"wb"`, `'r+'`, `"r+"`, "writefile", "write_text", "write_bytes", "file.write", "appendfile",
	"file_put_contents", "unlink", "os.remove", "rmsync", "rename", "os.replace", "shutil.", "copyfile", "truncate",
}
