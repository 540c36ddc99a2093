package effects

import (
	"slices"
	"strconv"
	"strings"

	"curfew/policy/internal/usage"
)

// A Statement is what matters of one SQL statement.
type Statement struct {
	// Verb is in upper case: "SELECT", "DELETE", "DROP". After WITH, it is the
	// verb that changes data, if there is one.
	Verb string
	// Object is the kind of thing that is created, altered or dropped, in upper
	// case: "TABLE", "DATABASE". MySQL's SCHEMA is a DATABASE.
	Object string
	// Name is the thing or table that it works on, or "".
	Name string
	// Where is set when the verb has a WHERE of its own, outside any subquery.
	Where bool
	// Limit is the number after the verb's own LIMIT, TOP or FETCH FIRST, or 0.
	// Failing that, it is that of a subquery by which a WHERE picks the rows.
	Limit int64
}

// include is the Verb of a client's command that runs the file in Name.
const include = "SOURCE"

func (d sqlDialect) statements(text string) []Statement {
	var statements []Statement
	tokens := d.tokens(text)
	for start, end := 0, 0; start < len(tokens); start = end {
		if tokens[start].keyword == "" || tokens[start].keyword == "GO" {
			if tokens[start].text == ";" {
				statements = append(statements, clientCommand(tokens[start].inner)...)
			}
			end++
			continue
		}
		for end++; end < len(tokens) && !d.ends(tokens[start:end], tokens[end:]); {
			end++
		}
		statements = append(statements, d.statement(tokens[start:end]))
		if tokens[start].keyword == "DO" && end > start+1 {
			// As in Transact-SQL, a statement of the block may follow BEGIN or THEN.
			statements = append(statements, transact.statements(tokens[start+1].inner)...)
		}
	}
	return statements
}

// clientCommand reads a command of the client itself, such as \dt or .read.
func clientCommand(line string) []Statement {
	name, operand, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch name = strings.ToLower(name); {
	case usage.Listed(`\i \ir \include \. source .read`, name):
		return []Statement{{Verb: include, Name: strings.Trim(operand, " '\";")}}
	case usage.Listed(`\copy \gexec \! .import .restore .shell .system`, name):
		return []Statement{{Verb: "COPY"}}
	case strings.HasPrefix(name, `\d`), usage.Listed(`\l \l+ \list \conninfo .tables .schema .indexes .databases .dump`, name):
		return []Statement{{Verb: "SHOW"}}
	default:
		return nil
	}
}

// ends reports whether a statement ends between two runs of tokens. Transact-SQL
// needs no semicolon.
func (d sqlDialect) ends(before, after []token) bool {
	switch {
	case after[0].text == ";" && after[0].keyword == "":
		return true
	case d != transact:
		return false
	case after[0].keyword == "DROP":
		return len(after) > 1 && after[1].is("DATABASE", "TABLE", "SCHEMA")
	default:
		return after[0].is("GO", "DELETE", "UPDATE", "INSERT", "TRUNCATE") && !before[0].is("GRANT", "REVOKE", "DENY", "CREATE", "ALTER")
	}
}

func (t token) is(keywords ...string) bool { return slices.Contains(keywords, t.keyword) }

func (d sqlDialect) statement(all []token) Statement {
	tokens := fromVerb(all)
	s := Statement{Verb: tokens[0].keyword}
	rest := tokens[1:]
	if tokens[0].is("CREATE", "ALTER", "DROP") {
		if rest = skip(rest, "OR", "REPLACE", "TEMP", "TEMPORARY", "UNIQUE", "MATERIALIZED"); len(rest) > 0 {
			s.Object, rest = rest[0].keyword, rest[1:]
		}
		if d == mysql && s.Object == "SCHEMA" {
			s.Object = "DATABASE"
		}
	}
	if s.Verb != "SELECT" {
		s.Name = name(rest)
	}
	s.readClauses(rest)
	for i := 0; i < len(all) && s.Where && s.Limit == 0; i++ {
		if all[i].keyword == "LIMIT" {
			s.Limit = count(all[i+1:])
		}
	}
	return s
}

// fromVerb skips what may stand before the verb that decides what a statement does.
func fromVerb(tokens []token) []token {
	runs := tokens[0].keyword == "EXPLAIN" && slices.ContainsFunc(tokens, func(t token) bool { return t.is("ANALYZE") })
	if tokens[0].keyword != "WITH" && !runs {
		return tokens
	}
	depth, reading := 0, 0
	for i, t := range tokens {
		depth += t.nesting()
		if t.is("DELETE", "UPDATE", "INSERT", "MERGE") && !tokens[i-1].is("FOR", "KEY") {
			return tokens[i:]
		}
		if t.keyword == "SELECT" && depth == 0 && reading == 0 {
			reading = i
		}
	}
	return tokens[reading:]
}

func (t token) nesting() int {
	switch t.text {
	case "(":
		return 1
	case ")":
		return -1
	default:
		return 0
	}
}

func (s *Statement) readClauses(tokens []token) {
	depth := 0
	for i, t := range tokens {
		switch depth += t.nesting(); {
		case depth < 0:
			return
		case depth > 0:
		case t.keyword == "WHERE":
			s.Where = true
		case t.keyword == "INTO" && s.Verb == "SELECT":
			s.Verb, s.Name = "INSERT", name(tokens[i+1:])
		case t.keyword == "FROM" && (s.Name == "" || s.Verb == "DELETE"):
			s.Name = name(tokens[i+1:])
		case t.is("LIMIT", "TOP", "FIRST", "NEXT"):
			s.Limit = max(s.Limit, count(tokens[i+1:]))
		}
	}
}

// count reads "10", "(10)" or MySQL's "offset, 10".
func count(tokens []token) int64 {
	if len(tokens) > 2 && tokens[1].text == "," {
		tokens = tokens[2:]
	} else if len(tokens) > 1 && tokens[0].text == "(" {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return 0
	}
	n, _ := strconv.ParseInt(tokens[0].text, 10, 64) // too large a number gives the largest
	return n
}

func name(tokens []token) string {
	tokens = skip(tokens, "IF", "NOT", "EXISTS", "FROM", "INTO", "TABLE", "ONLY", "IGNORE")
	var parts []string
	for i := 0; i < len(tokens) && wordSize(tokens[i].text) > 0; i += 2 {
		if parts = append(parts, tokens[i].text); i+1 == len(tokens) || tokens[i+1].text != "." {
			break
		}
	}
	return strings.Join(parts, ".")
}

func skip(tokens []token, keywords ...string) []token {
	for len(tokens) > 0 && tokens[0].is(keywords...) {
		tokens = tokens[1:]
	}
	return tokens
}
