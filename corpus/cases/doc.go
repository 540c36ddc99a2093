// Package cases holds the case files: tool calls with the answer that each must
// get. Its tests build curfew and send it every case as a hook event, with the
// stand-in registries behind it. No case's command is ever executed.
//
// A file is a list of groups. Each group has a home directory of its own, with a
// git repository at ~/project:
//
//	[[group]]
//	name = "a nearer policy tightens the check"
//	entry = "check"  # the default, which is the package guard alone; or "hook"
//	tool = "Bash"    # the default
//	flags = []       # more flags for curfew
//	cwd = "."        # from the project
//	env = {}         # curfew's own environment
//	files = { "web/curfew.json" = '{"version":1,"cooldown":{"minimum":"30d"}}' }
//	deny_says = ["[too-young]"]  # also ask_says and warn_says
//	deny = ['cd web && npm i week-lib']
//	pass = ['npm i week-lib']
//
// The lists are deny, ask, stop (either), warn (context only), pass (no output)
// and through (either). A case is a command, or a table with run (a command) or
// input (a tool's arguments), and perhaps tool, says (in place of the group's)
// and never (what the answer must not hold).
//
// A file name may start with ~/, one that ends in a slash is a directory, and
// the text "-> TARGET" makes a link. Files under committed are committed before
// those under files are written. {{project}}, {{home}}, {{world}},
// {{world_host}}, {{token}} and {{five_days_ago}} are filled in, as are made-up
// credentials such as {{github_token}}.
package cases
