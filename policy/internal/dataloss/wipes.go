package dataloss

import (
	"slices"
	"strings"
	"unicode"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/guard"
)

// A wipe is the commands by which some tools wipe one kind of thing.
type wipe struct {
	tools string
	// options lists those that take a value. The option "needs", if it is listed,
	// must be given, and "pretends" changes nothing.
	options string
	// verbs have a comma between the words of one. With none, every command wipes.
	verbs string
	// anywhere is set when a verb of one word counts in any place, as rake's tasks do.
	anywhere bool
	what     string
}

const (
	database       = "a database"
	volumes        = "volumes, and any database in them"
	infrastructure = "live infrastructure"

	engines = "docker podman nerdctl"
	compose = `context,c= host,H= config= log-level,l= file,f= project-name,p= profile= env-file= project-directory= ansi= progress=
		timeout,t= rmi= `
)

var wipes = [...]wipe{
	{tools: "dropdb", options: "host,h= pretends,version,V", what: database},
	{tools: "mysqladmin mariadb-admin", options: "host,h= user,u= password,p=?", verbs: "drop", anywhere: true, what: database},
	{tools: "redis-cli valkey-cli", options: "host,h= p= a= n= u=", verbs: "flushall flushdb", what: database},
	{tools: "prisma", options: "schema= config=", verbs: "migrate,reset", what: database},
	{tools: "prisma", options: "schema= config= needs,force-reset,accept-data-loss", verbs: "db,push", what: database},
	{tools: "artisan", options: "env= database= pretends,pretend", verbs: "migrate:fresh migrate:refresh migrate:reset db:wipe", what: database},
	{
		tools: "rails rake", anywhere: true, what: database,
		verbs: "db:drop db:drop:all db:reset db:purge db:migrate:reset db:schema:load db:truncate_all db:seed:replant",
	},
	{tools: "manage.py django-admin django", options: "settings=", verbs: "flush reset_db", what: database},
	{tools: "supabase wp", options: "workdir= path=", verbs: "db,reset db,drop", what: database},
	{tools: "sequelize sequelize-cli typeorm", verbs: "db:drop db:migrate:undo:all schema:drop", anywhere: true, what: database},
	{tools: "console symfony", verbs: "doctrine:database:drop doctrine:schema:drop", anywhere: true, what: database},
	{tools: "mix", verbs: "ecto.drop ecto.reset", anywhere: true, what: database},
	{tools: "dotnet dotnet-ef", verbs: "ef,database,drop database,drop", what: database},
	{tools: "alembic", options: "config,c= name,n= x=", verbs: "downgrade,base", what: database},
	{tools: "flyway liquibase", verbs: "clean dropall drop-all", anywhere: true, what: database},
	{tools: "heroku", verbs: "pg:reset", what: database},

	{tools: engines, options: compose + "needs,volumes,v", verbs: "compose,down system,prune", what: volumes},
	{tools: "docker-compose podman-compose sail", options: compose + "needs,volumes,v", verbs: "down", what: volumes},
	{tools: engines, options: "context,c= host,H=", verbs: "volume,rm volume,remove volume,prune", what: volumes},

	{tools: "terraform tofu terragrunt", verbs: "destroy run-all,destroy", what: infrastructure},
	{tools: "terraform tofu terragrunt", options: "needs,destroy", verbs: "apply", what: infrastructure},
	{tools: "pulumi cdk cdktf", options: "cwd,C= stack,s= profile= app,a= pretends,preview-only", verbs: "destroy down", what: infrastructure},
}

// mongoShells take JavaScript, which is not read beyond the name of one method.
var mongoShells = wipe{tools: "mongosh mongo", what: database}

// wipeOf returns what a command wipes, or nil.
func wipeOf(command *trace.Command) *wipe {
	name, args := guard.Tool(command)
	var found *wipe
	for i := range wipes {
		if guard.Listed(wipes[i].tools, name) && wipes[i].matches(args) {
			found = &wipes[i]
		}
	}
	drops := func(w trace.Word) bool { return strings.Contains(w.String(), ".dropDatabase(") }
	if guard.Listed(mongoShells.tools, name) && (slices.ContainsFunc(args, drops) || command.Stdin != nil && drops(*command.Stdin)) {
		found = &mongoShells
	}
	if found == nil || forTests(command, args) {
		return nil
	}
	return found
}

func (w *wipe) matches(args []trace.Word) bool {
	table := argv.Table{Style: argv.Clap, Spec: "pretends,help,h,dry-run " + w.options}
	if guard.Listed(w.tools, "terraform") || guard.Listed(w.tools, "flyway") {
		table.Style = 0 // one dash starts a long name
	}
	line := table.Parse(args)
	if line.Has("pretends") || table.Lookup("needs") != nil && !line.Has("needs") {
		return false
	}
	for i := range line.Operands {
		words := strings.ToLower(trace.Join(line.Operands[i:min(i+3, len(line.Operands))], ",").String()) + ","
		if slices.ContainsFunc(strings.Fields(w.verbs), func(verb string) bool { return strings.HasPrefix(words, verb+",") }) {
			return true
		}
		if !w.anywhere {
			break
		}
	}
	return w.verbs == ""
}

// forTests reports whether a command names a test database, in its arguments or
// in a variable by which the line picks one.
func forTests(command *trace.Command, args []trace.Word) bool {
	for _, name := range [...]string{"RAILS_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV", "DATABASE_URL", "DB_DATABASE", "PGDATABASE"} {
		if value, set := effects.Getenv(command, name); set && namesTest(value) {
			return true
		}
	}
	return slices.ContainsFunc(args, namesTest)
}

func namesTest(word trace.Word) bool {
	return slices.Contains(strings.FieldsFunc(strings.ToLower(word.String()), func(r rune) bool { return !unicode.IsLetter(r) }), "test")
}
