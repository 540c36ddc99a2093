// Package devserver is the guard that keeps a development server from blocking
// the agent's own shell.
package devserver

import (
	"context"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
)

// Guard reports a development server in the foreground. It is off until a policy turns it on.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.DevServer, Level: finding.Pass, Run: run,
		Codes: []finding.Kind{{
			Code: finding.DevServer, Decision: finding.Deny,
			When: "A development server starts in the foreground",
			Then: "Start it in the background, or in a terminal of your own",
		}},
	}
}

func run(_ context.Context, pass *guard.Pass) {
	if pass.Call.Background {
		return
	}
	servers := map[*trace.Command]bool{}
	for i := range pass.Intents {
		servers[pass.Intents[i].Command] = runsDevScript(&pass.Intents[i])
	}
	for command := range pass.OnHost() {
		servers[command] = servers[command] || serves(command)
		if servers[command] && !command.Background && !within(command, servers) {
			pass.Object(command, finding.DevServer, finding.Deny, "starts a development server, which would never return",
				"Use the server that the user runs, or start it in the background (run_in_background).")
		}
	}
}

// within reports whether a command is started in the background, or by a server.
func within(command *trace.Command, servers map[*trace.Command]bool) bool {
	for parent := command.Parent; parent != nil; parent = parent.Parent {
		if parent.Background || servers[parent] {
			return true
		}
	}
	return false
}

var options = argv.Table{Style: argv.Clap, Spec: `stays,help,version,detach,daemon,d config,c= mode,m= port,p= host,h,H= env,e= app=
	filter,F= workspace= prefix= dir,C= cwd= base=`}

// runsDevScript goes by a script's name, since its text may be any program at all.
func runsDevScript(it *intent.Intent) bool {
	if it.Op != intent.Run || it.Manager == intent.UV {
		return false
	}
	line := options.Parse(it.Command.Args[1:])
	for i, operand := range line.Operands {
		if line.OperandAt[i] < line.End && guard.Listed("dev serve dev:server start:dev", operand.String()) {
			return !line.Has("stays")
		}
	}
	return false
}

// A server is some tools, and the commands with which they serve. "-" is no
// command, and "*" any.
type server struct{ tools, verbs string }

var servers = [...]server{
	{"vite", "- dev serve preview"},
	{"next nuxt nuxi astro remix react-router svelte-kit wrangler netlify vercel fastapi turbo vitepress storybook", "dev"},
	{"ng vue-cli-service webpack webpack-cli rspack artisan mkdocs jekyll parcel", "serve"},
	{"react-scripts craco expo docusaurus", "start"},
	{"gatsby", "develop"},
	{"rails hugo", "server s serve"},
	{"manage.py django-admin django", "runserver"},
	{"flask streamlit", "run"},
	{"mix", "phx.server"},
	{"dotnet", "watch"},
	{"webpack-dev-server nodemon http-server live-server serve http.server uvicorn", "*"},
}

func serves(command *trace.Command) bool {
	if command.Program() == "php" && slices.ContainsFunc(command.Args, func(w trace.Word) bool { return w.Is("-S") }) {
		return true
	}
	name, args := guard.Tool(command)
	for _, s := range servers {
		if !guard.Listed(s.tools, name) {
			continue
		}
		line := options.Parse(args)
		verb := "-"
		if len(line.Operands) > 0 && !strings.ContainsAny(line.Operand(0), "/") && line.Operand(0) != "." {
			verb = line.Operand(0)
		}
		return !line.Has("stays", "v") && (s.verbs == "*" || guard.Listed(s.verbs, verb))
	}
	return false
}
