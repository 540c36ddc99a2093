// Package devserver is the guard that keeps a development server from blocking
// the agent's own shell.
package devserver

import (
	"context"
	"slices"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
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

var managers = argv.Table{Style: argv.Clap, Spec: "filter,F= workspace= prefix= dir,C= cwd="}

// runsDevScript goes by a script's name, since its text may be any program at all.
func runsDevScript(it *intent.Intent) bool {
	const runs = "run run-script task"
	if it.Op != intent.Run || it.Manager == intent.UV {
		return false
	}
	line := managers.Parse(it.Command.Args[1:])
	at := 0
	if line.Operand(0) == "workspace" {
		at = 2
	} else if line.Has("w") && it.Manager == intent.NPM && !usage.Listed(runs, line.Operand(0)) {
		at = 1 // the value of -w, which is a switch in pnpm
	}
	if usage.Listed(runs, line.Operand(at)) {
		at++
	}
	return usage.Listed("dev serve dev:server start:dev", line.Operand(at)) && !line.Has("help", "h")
}

var servers = usage.Forms{
	{Programs: "vite", Except: "build optimize", Options: "unless,version,v config,c= mode,m= base="},
	{Programs: "next", Verbs: "$ dev start", Options: "unless,version,v port,p= hostname,H="},
	{Programs: "nuxt nuxi astro remix react-router svelte-kit wrangler netlify vercel fastapi vitepress storybook", Verbs: "dev"},
	{Programs: "turbo nx", Verbs: "dev run,dev serve", Options: "filter,F="},
	{Programs: "ng vue-cli-service webpack webpack-cli rspack artisan mkdocs jekyll parcel", Verbs: "serve", Options: "unless,detach"},
	{Programs: "react-scripts craco expo docusaurus nest", Verbs: "start"},
	{Programs: "gatsby", Verbs: "develop"},
	{Programs: "rails hugo", Verbs: "server s serve", Options: "unless,daemon,d"},
	{Programs: "manage.py django-admin django", Verbs: "runserver"},
	{Programs: "flask streamlit", Verbs: "run", Options: "app,A= env-file,e= host,h="},
	{Programs: "mix", Verbs: "phx.server"},
	{Programs: "dotnet tsx", Verbs: "watch"},
	{Programs: "webpack-dev-server nodemon http-server live-server serve http.server uvicorn", Options: "unless,version,v"},
}

func serves(command *trace.Command) bool {
	return servers.Fit(usage.Tool(command)) ||
		command.Program() == "php" && slices.ContainsFunc(command.Args, func(w trace.Word) bool { return w.Is("-S") })
}
