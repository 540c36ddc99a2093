// Package selfprotect is the guard that keeps the agent from quietly changing
// curfew's policy, rules, data or hook.
package selfprotect

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/finding"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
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

func run(_ context.Context, pass *guard.Pass) {
	own := &places{Input: pass.Input}
	for _, path := range writtenByTool(pass.Call) {
		path = pass.Host.Join(pass.Call.Dir, path)
		if what := cmp.Or(own.describe(path), own.describe(pass.Follow(path))); what != "" {
			pass.Report(guard.Finding{Finding: finding.Finding{
				Code: finding.SelfProtection, Decision: finding.Ask, Message: "The call changes " + what + ".", Fix: usersCall,
			}})
		}
	}
	for _, change := range pass.Changes() {
		if what := own.changedBy(change); what != "" {
			ask(pass, change.Command, "changes "+what)
		}
	}
	for command := range pass.OnHost() {
		ownCommand(pass, command)
		inlineCode(pass, command)
	}
}

func ask(pass *guard.Pass, command *trace.Command, clause string) {
	pass.Object(command, finding.SelfProtection, finding.Ask, clause, usersCall)
}

func denyApproval(pass *guard.Pass, command *trace.Command) {
	pass.Object(command, finding.SelfProtection, finding.Deny, "approves a call, which only a person may do",
		"Tell the user what is waiting, and try the call again once they have approved it.").Fixed = true
}

// writtenByTool returns the paths that a file tool changes, also one of an MCP server.
func writtenByTool(call tool.Call) (paths []string) {
	if call.Kind == tool.Write {
		return []string{call.Path}
	}
	if call.Kind != tool.MCP {
		return nil
	}
	for _, field := range gjson.GetManyBytes(call.Input, "path", "file_path", "filePath", "source", "destination") {
		if field.Str != "" {
			paths = append(paths, field.Str)
		}
	}
	if len(paths) == 0 || actions.OnlyReads(call) {
		return nil
	}
	return paths
}

var plainOptions = argv.Table{Style: argv.Clap, Spec: "dir= from="}

// ownCommand reads curfew's own commands, and those of Claude Code and the managers that remove it.
func ownCommand(pass *guard.Pass, command *trace.Command) {
	name, args := usage.Tool(command)
	isCurfew := func(w trace.Word) bool { name, _, _ := strings.Cut(w.Program(), "@"); return name == "curfew" }
	if name == "go" && len(args) > 1 && args[0].Is("run") && isCurfew(args[1]) {
		name, args = "curfew", args[2:]
	}
	if !usage.Listed("curfew claude npm pnpm yarn bun", name) {
		return
	}
	line := plainOptions.Parse(args)
	removes := func(w trace.Word) bool { return usage.Listed("disable uninstall remove rm un", w.String()) }
	switch verb := line.Operand(0); {
	case line.Has("help", "h"):
	case name != "curfew":
		if slices.ContainsFunc(line.Operands, removes) && (slices.ContainsFunc(line.Operands, isCurfew) || name == "claude" && line.Has("all")) {
			ask(pass, command, "removes curfew")
		}
	case verb == "approvals" && line.Operand(1) == "approve":
		denyApproval(pass, command)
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

// inlineCode goes by the words in an interpreter's inline code: a file of curfew's
// beside a word for changing files, or an approval beside one for starting programs.
func inlineCode(pass *guard.Pass, command *trace.Command) {
	code := command.Code
	if code == nil || code.Kind != trace.InlineCode {
		return
	}
	text := strings.ToLower(trace.Join(append([]trace.Word{code.Text}, code.Args...), " ").String())
	holds := func(part string) bool { return strings.Contains(text, part) }
	if holds("curfew") && slices.ContainsFunc(startingWords[:], holds) {
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		if strings.Contains(strings.Join(words, " "), "curfew approvals approve") {
			denyApproval(pass, command)
		}
	}
	for _, name := range ownFiles {
		named := holds(name+`'`) || holds(name+`"`) || holds("(`"+name) || strings.HasSuffix(text, name)
		if named && slices.ContainsFunc(changingWords[:], holds) {
			ask(pass, command, "runs code that may change "+name)
			return
		}
	}
}

var startingWords = [...]string{"system(", "subprocess", "popen", "child_process", "execsync", "spawn"}

var changingWords = [...]string{
	`'w'`, `"w"`, `'a'`, `"a"`, `'wb'`, `"wb"`, `'w+'`, `"w+"`, `'r+'`, `"r+"`, "writefile", "write_text", "write_bytes", "file.write", "appendfile",
	"file_put_contents", "unlink", "os.remove", "rmsync", "rename", "os.replace", "shutil.", "copyfile", "truncate",
}
