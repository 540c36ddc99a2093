package actions

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"curfew/expand/trace"
	"curfew/policy/action"
	"curfew/policy/internal/effects/remote"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
	"curfew/policy/internal/vulnify"
	"curfew/policy/tool"
)

// A deed is an action with the command that does it.
type deed struct {
	action.Action
	command *trace.Command // nil for a tool other than a shell
	// hint tells the decision service of a danger that the action's kind does not show.
	hint string
}

// Of returns the actions of a tool call.
func Of(in *guard.Input) []action.Action {
	list := []action.Action{}
	for _, d := range merged(classify(in)) {
		list = append(list, d.Action)
	}
	return list
}

// classify returns what a call does. What only reads is left out, unless the
// environment asks for it.
func classify(in *guard.Input) []deed {
	call, getenv := in.Call, in.Host.Getenv
	skipped := slices.ContainsFunc(strings.Split(getenv("VULNIFY_HOOK_SKIP"), ","), func(pattern string) bool {
		matches, _ := path.Match(strings.TrimSpace(pattern), call.Name)
		return matches && call.Name != ""
	})
	if skipped || isSkippedByDefault(call) && vulnify.Switch(getenv("VULNIFY_HOOK_SKIP_DEFAULTS"), true) {
		return nil
	}
	one := func(kind action.Kind, to action.Destination, resource string) []deed {
		return []deed{{Action: action.Action{Kind: kind, Destination: to, Resource: resource, Records: 1}}}
	}
	var deeds []deed
	switch {
	case call.Kind == tool.Shell:
		deeds = ofTrace(in)
	case call.Kind == tool.MCP:
		deeds = []deed{ofMCP(call)}
	case call.Kind == tool.Write:
		return one(action.Write, action.Internal, "local files")
	case call.Kind == tool.Fetch || call.Name == "Monitor":
		return one(action.Read, action.ExternalAPI, "web")
	case isSkippedByDefault(call):
		return one(action.Read, action.Internal, "tool:"+call.Name)
	default:
		return one(action.Write, action.Internal, "tool:"+call.Name)
	}
	if vulnify.Switch(getenv("VULNIFY_HOOK_CHECK_READS"), false) {
		return deeds
	}
	return slices.DeleteFunc(deeds, func(d deed) bool { return d.Kind == action.Read })
}

// isSkippedByDefault reports whether a tool only reads or plans, or is a guard's own.
func isSkippedByDefault(call tool.Call) bool {
	if server, _ := mcpNames(call.Name); call.Kind == tool.MCP {
		return slices.ContainsFunc(nameWords(server), func(word string) bool { return word == "vulnify" || word == "curfew" })
	}
	return usage.Listed(`Read Glob Grep LS TodoWrite TodoRead WebSearch NotebookRead ToolSearch Task Agent Skill AskUserQuestion
		EnterPlanMode ExitPlanMode BashOutput TaskOutput TaskCreate TaskUpdate TaskList TaskGet`, call.Name)
}

// mcpNames splits mcp__server__tool.
func mcpNames(name string) (server, toolName string) {
	server, toolName, _ = strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	return server, toolName
}

// nameWords splits a name in snake, kebab or camel case.
func nameWords(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// OnlyReads reports whether the name of an MCP tool says that it changes nothing.
func OnlyReads(call tool.Call) bool { return ofMCP(call).Kind == action.Read }

// ofMCP judges a tool by the first verb in its name, so that get_post only reads.
func ofMCP(call tool.Call) deed {
	server, name := mcpNames(call.Name)
	input := gjson.ParseBytes(call.Input)
	a := action.Action{Kind: action.Write, Destination: action.Internal, Resource: "mcp:" + server, Records: 1}
	words := nameWords(name)
	for i, word := range words {
		// In get_and_delete, the later verb counts too.
		if kind := kindOfVerb(word); kind != "" && (kind != action.Read || !slices.Contains(words[i:], "and") && !slices.Contains(words[i:], "or")) {
			a.Kind = kind
			break
		}
	}
	addresses := 0
	input.ForEach(func(key, value gjson.Result) bool {
		field := nameWords(key.Str)
		switch has := func(words string) bool {
			return slices.ContainsFunc(field, func(w string) bool { return usage.Listed(words, w) })
		}; {
		case has("cc bcc recipients recipient") || len(field) > 0 && field[0] == "to":
			addresses += len(remote.Addresses(value.String()))
			a.Records = max(a.Records, addresses, lengthOf(value))
		case has("ids id"):
			a.Records = max(a.Records, lengthOf(value))
		case has("limit count"):
			a.Records = max(a.Records, int(min(value.Float(), math.MaxInt32)))
		}
		return true
	})
	switch {
	case a.Kind == action.Export && (addresses > 0 || isMailServer(server) || slices.Contains(words, "email") || slices.Contains(words, "mail")):
		a.Kind, a.Destination = action.Email, action.ExternalEmail
	case a.Kind == action.Export:
		a.Destination = action.ExternalAPI
	}
	return deed{Action: a}
}

func lengthOf(value gjson.Result) int {
	if !value.IsArray() {
		return 0
	}
	return len(value.Array())
}

func kindOfVerb(word string) action.Kind {
	switch {
	case usage.Listed("send post reply forward publish upload share export notify broadcast push", word):
		return action.Export
	case usage.Listed("delete remove destroy drop purge erase truncate trash wipe clear", word):
		return action.Delete
	case usage.Listed("create update add set edit write insert put patch modify rename move merge close save upsert run execute", word):
		return action.Write
	case usage.Listed("get list read search find fetch query describe show view lookup count check retrieve browse inspect resolve download", word):
		return action.Read
	}
	return ""
}

func isMailServer(server string) bool {
	return slices.ContainsFunc(nameWords(server), func(word string) bool {
		return strings.Contains(word, "mail") || usage.Listed("outlook smtp imap sendgrid resend postmark ses", word)
	})
}

// merged returns one deed for each kind, destination and resource, the gravest
// first. What is deleted or mailed adds up; otherwise the largest estimate counts.
func merged(deeds []deed) (all []deed) {
	for _, d := range deeds {
		i := slices.IndexFunc(all, func(other deed) bool { return sameAction(d, other) })
		switch {
		case i < 0:
			all = append(all, d)
			continue
		case d.Kind == action.Delete || d.Kind == action.Email:
			all[i].Records += d.Records
		default:
			all[i].Records = max(all[i].Records, d.Records)
		}
		all[i].hint = cmp.Or(all[i].hint, d.hint)
	}
	gravity := []action.Kind{action.Delete, action.Email, action.Export, action.Write, action.Read}
	slices.SortStableFunc(all, func(a, b deed) int { return slices.Index(gravity, a.Kind) - slices.Index(gravity, b.Kind) })
	return all
}

func sameAction(a, b deed) bool {
	return a.Kind == b.Kind && a.Destination == b.Destination && a.Resource == b.Resource
}
