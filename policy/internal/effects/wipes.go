package effects

import (
	"strings"

	"curfew/expand/trace"
	"curfew/policy/internal/usage"
)

// A Wipe is a noun phrase for what a tool is told to wipe.
type Wipe string

// The things that get wiped.
const (
	Database       Wipe = "a database"
	Volumes        Wipe = "volumes, and any database in them"
	Infrastructure Wipe = "live infrastructure"
)

var databaseWipes = usage.Forms{
	{Programs: "dropdb", Options: "host,h= unless,version,V"},
	{Programs: "mysqladmin mariadb-admin", Verbs: "**,drop", Options: "host,h= user,u= password,p=?"},
	{Programs: "redis-cli valkey-cli", Verbs: "flushall flushdb", Options: "host,h= p= a= n= u= s= user= pass="},
	{Programs: "prisma", Verbs: "migrate,reset", Options: "schema= config="},
	{Programs: "prisma", Verbs: "db,push", Options: "schema= config= needs,force-reset,accept-data-loss"},
	{Programs: "artisan", Verbs: "migrate:fresh migrate:refresh migrate:reset db:wipe", Options: "env= database= unless,pretend"},
	{Programs: "rails rake", Verbs: "**,db:drop* **,db:reset **,db:purge* **,db:migrate:reset **,db:schema:load **,db:truncate_all **,db:seed:replant"},
	{Programs: "manage.py django-admin django", Verbs: "flush reset_db", Options: "settings="},
	{Programs: "supabase wp", Verbs: "db,reset db,drop", Options: "workdir= path="},
	{Programs: "sequelize sequelize-cli typeorm", Verbs: "**,db:drop **,db:migrate:undo:all **,schema:drop"},
	{Programs: "console symfony", Verbs: "**,doctrine:database:drop **,doctrine:schema:drop"},
	{Programs: "mix", Verbs: "**,ecto.drop **,ecto.reset"},
	{Programs: "dotnet dotnet-ef", Verbs: "ef,database,drop database,drop"},
	{Programs: "alembic", Verbs: "downgrade,base", Options: "config,c= name,n= x="},
	{Programs: "flyway liquibase", Verbs: "**,clean **,dropall **,drop-all", OneDash: true},
	{Programs: "heroku", Verbs: "pg:reset"},
}

// The programs that run containers, and their options that take a value before the verb.
const (
	Engines        = "docker podman nerdctl"
	EngineOptions  = "config= context,c= host,H= log-level,l= tlscacert= tlscert= tlskey= connection= url= namespace,n= "
	ComposeOptions = EngineOptions + "file,f= project-name,p= profile= env-file= project-directory= ansi= progress= parallel= "
)

var volumeWipes = usage.Forms{
	{Programs: Engines, Verbs: "compose,down", Options: ComposeOptions + "timeout,t= needs,volumes,volume,v"},
	{Programs: "docker-compose podman-compose sail", Verbs: "down", Options: ComposeOptions + "timeout,t= needs,volumes,volume,v"},
	{Programs: Engines, Verbs: "system,prune", Options: EngineOptions + "needs,volumes"},
	{Programs: Engines, Verbs: "volume,rm volume,remove volume,prune", Options: EngineOptions},
}

var infrastructureWipes = usage.Forms{
	{Programs: "terraform tofu terragrunt", Verbs: "destroy run,destroy run-all,destroy", OneDash: true},
	{Programs: "terraform tofu terragrunt", Verbs: "apply", Options: "needs,destroy", OneDash: true},
	{Programs: "pulumi cdk cdktf", Verbs: "destroy down", Options: "cwd,C= stack,s= profile= app,a= unless,preview-only"},
}

// MayWipe reports whether a program has a command that wipes something.
func MayWipe(program string) bool {
	return databaseWipes.Mention(program) || volumeWipes.Mention(program) || infrastructureWipes.Mention(program)
}

// Wipes returns what a command wipes, or "".
func Wipes(command *trace.Command) Wipe {
	switch name, args := usage.Tool(command); {
	case databaseWipes.Fit(name, args), scriptWipes(name, args, command.Stdin):
		return Database
	case volumeWipes.Fit(name, args):
		return Volumes
	case infrastructureWipes.Fit(name, args):
		return Infrastructure
	default:
		return ""
	}
}

// scriptWipes looks into what the shells of MongoDB and Redis are given to run.
// JavaScript is not read beyond the name of one method.
func scriptWipes(name string, args []trace.Word, stdin *trace.Word) bool {
	if !usage.Listed("mongosh mongo redis-cli valkey-cli", name) {
		return false
	}
	input := ""
	if stdin != nil {
		input = stdin.String()
	}
	if strings.HasPrefix(name, "mongo") {
		return strings.Contains(trace.Join(args, " ").String()+input, ".dropDatabase(")
	}
	for line := range strings.Lines(input) {
		if databaseWipes.Fit(name, trace.Texts(strings.Fields(line)...)) {
			return true
		}
	}
	return false
}
