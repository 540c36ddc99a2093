package effects

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/usage"
)

const (
	maxScript   = 4 << 20 // the size of the largest file that is read
	maxIncludes = 16      // how many files are read that a script names in turn
)

// In a client's table, "sql" is the option that holds statements and "script" the
// one that names a file of them.
var (
	psqlOptions = argv.Table{Style: argv.Getopt, Spec: `sql,command,c= script,file,f= dbname,d= host,h= port,p= username,U= list,l
		variable,set,v= output,o= log-file,L= field-separator,F= record-separator,R= pset,P= table-attr,T=`}
	mysqlOptions    = argv.Table{Style: argv.Getopt, Spec: "sql,execute,e,init-command= password,p=? user,u= host,h= port,P= database,D= socket,S="}
	sqliteOptions   = argv.Table{Spec: "sql,cmd,c,s= script,init,f= separator= newline= nullvalue="}
	sqlcmdOptions   = argv.Table{Style: argv.Grouped, Spec: "sql,Q,q,query= script,i,input-file= S= U= P= d= o= H= l= t= s= w= h= v="}
	queryOptions    = argv.Table{Style: argv.Clap, Spec: "sql,query,q,execute,e,command,c= script,file,filename,queries-file,f= u= h= d="}
	operandsOptions = argv.Table{Style: argv.Clap}
)

type client struct {
	options *argv.Table
	dialect sqlDialect
	// verb holds the words that make a tool a client, such as "db execute".
	verb string
	// skip is how many operands come before those that are SQL, or 0 if none is.
	skip int
}

func clientOf(program string) (client, bool) {
	switch program {
	case "psql", "pgcli", "usql":
		return client{options: &psqlOptions, dialect: postgres}, true
	case "mysql", "mariadb", "mycli", "mysqlsh":
		return client{options: &mysqlOptions, dialect: mysql}, true
	case "sqlite3", "sqlite", "duckdb", "litecli":
		return client{options: &sqliteOptions, skip: 1}, true
	case "sqlcmd", "osql", "mssql-cli", "invoke-sqlcmd":
		return client{options: &sqlcmdOptions, dialect: transact}, true
	case "clickhouse", "clickhouse-client", "snowsql", "sqlplus", "trino", "cqlsh":
		return client{options: &queryOptions}, true
	case "manage.py", "django-admin":
		return client{options: &psqlOptions, verb: "dbshell"}, true
	case "cockroach":
		return client{options: &queryOptions, dialect: postgres, verb: "sql"}, true
	case "prisma":
		return client{options: &queryOptions, verb: "db execute"}, true
	case "wrangler":
		return client{options: &queryOptions, verb: "d1 execute"}, true
	case "turso":
		return client{options: &operandsOptions, verb: "db shell", skip: 3}, true
	case "wp":
		return client{options: &operandsOptions, dialect: mysql, verb: "db query", skip: 2}, true
	case "bq":
		return client{options: &operandsOptions, verb: "query", skip: 1}, true
	default:
		return client{}, false
	}
}

// IsClient reports whether a program takes SQL for a database.
func IsClient(program string) bool {
	_, ok := clientOf(program)
	return ok
}

// SQL returns the statements that a command hands to a database client in its
// arguments, on standard input or in a file. Unknown text counts as a name.
func SQL(h host.Host, command *trace.Command) []Statement {
	program, args := usage.Tool(command)
	c, ok := clientOf(program)
	if !ok {
		return nil
	}
	if c.dialect == transact {
		args = withDashes(args)
	}
	line := c.options.Parse(args)
	if !strings.HasPrefix(trace.Join(line.Operands, " ").Prefix(), c.verb) {
		return nil
	}
	texts, scripts := line.Values("sql"), line.Values("script")
	if command.Builtin {
		texts, _ = command.Parameter("Query", "")
		scripts, _ = command.Parameter("InputFile")
	}
	if line.Has("list") {
		texts = trace.Texts(`\list`)
	}
	if c.skip > 0 {
		texts = slices.Concat(texts, line.Operands[min(c.skip, len(line.Operands)):])
	}
	if command.Stdin != nil {
		texts = append(texts, *command.Stdin)
	}
	var pending []string
	for _, text := range texts {
		pending = append(pending, Text(h, command, text))
	}
	for _, script := range scripts {
		if !script.Is("-") {
			pending = append(pending, FileText(h, command, script))
		}
	}
	var statements []Statement
	for i, includes := 0, 0; i < len(pending); i++ {
		for _, s := range c.dialect.statements(pending[i]) {
			if s.Verb == include && includes < maxIncludes {
				pending, includes = append(pending, FileText(h, command, trace.Text(s.Name))), includes+1
			} else {
				statements = append(statements, s)
			}
		}
	}
	return statements
}

// withDashes turns the options that Windows' programs take as /Q into -Q.
func withDashes(args []trace.Word) []trace.Word {
	args = slices.Clone(args)
	for i, arg := range args {
		if text := arg.String(); len(text) == 2 && text[0] == '/' {
			args[i] = trace.Text("-" + text[1:])
		}
	}
	return args
}

// FileText returns the text of a file that a command names, of which "-" is its
// standard input, or an ellipsis if that is unknown.
func FileText(h host.Host, command *trace.Command, name trace.Word) string {
	if (name.Is("-") || name.Is("/dev/stdin")) && command.Stdin != nil {
		return Text(h, command, *command.Stdin)
	}
	if path, known := Resolve(h, command, name).Known(); known && !command.Container {
		return Text(h, command, trace.Unknown(trace.Hole{Source: trace.FileText, Path: path}))
	}
	return "…"
}

// Text returns a word's text, with the files that it stands for read, and an
// ellipsis for anything else that is unknown.
func Text(h host.Host, command *trace.Command, word trace.Word) string {
	var b strings.Builder
	for text, hole := range word.Pieces() {
		if b.WriteString(text); hole == nil {
			continue
		}
		content, files := "…", command.Files
		if command.Container {
			files = h.Files
		}
		if hole.Path != "" && b.Len() < maxScript {
			if read, err := files.ReadText(hole.Path, maxScript); err == nil {
				content = read
			}
		}
		b.WriteString(content)
	}
	return b.String()
}
