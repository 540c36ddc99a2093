package effects

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// read traces a line in a directory that holds dist/a.js and drop.sql.
func read(t *testing.T, shell trace.Shell, line string) (h host.Host, dir string, commands []*trace.Command) {
	h = host.Host{Files: host.Disk{}, OS: host.Local().OS}
	dir = Follow(h, h.Files, h.Clean(t.TempDir()))
	if err := os.Mkdir(filepath.Join(dir, "dist"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"dist/a.js": "", "drop.sql": "\ufeffDROP DATABASE app;\r\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return h, dir, expand.Run(line, expand.Options{Shell: shell, Host: h, Dir: dir}).Commands
}

func checkFiles(t *testing.T, shell trace.Shell, table map[string]string) {
	for line, want := range table {
		h, dir, commands := read(t, shell, line)
		var got []string
		for _, c := range Files(h, commands) {
			text := [...]string{"write", "delete", "trash", "move", "mode"}[c.Kind] + " " + strings.Replace(c.Path.String(), dir, ".", 1)
			if c.Recursive {
				text += " -r"
			}
			if c.Filtered {
				text += fmt.Sprint(" only", c.Names)
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\n got %s\nwant %s", line, strings.Join(got, ", "), want)
		}
	}
}

func TestFilesOfPOSIXTools(t *testing.T) {
	checkFiles(t, trace.Bash, map[string]string{
		`cat a >b 2>/dev/null <c`:                                "write ./b",
		`rm a --rec -- -b`:                                       "delete ./a -r, delete ./-b -r",
		`cd dist && rm "$X" x/$Y`:                                "delete …, delete ./dist/x/…",
		`rm -r 'C:\Windows'`:                                     "delete C:/Windows -r",
		`cp a dist; cp -t x b; cp a c`:                           "write ./dist/a, write ./x/b, write ./c",
		`mv a b`:                                                 "write ./b -r, move ./a -r",
		`rsync -a x/ dist; rsync a host:b`:                       "write ./dist -r",
		`sed -i '' s/a/b/ f; sed s/a/b/ g`:                       "write ./f",
		`perl -pi -e s/a/b/ f`:                                   "write ./f",
		`dd if=a of=b; curl -so c x; chmod -x d`:                 "write ./b, write ./c, mode ./d",
		`git -C dist rm a; git rm --cached b`:                    "trash ./dist/a",
		`find -type f -delete`:                                   "delete . -r",
		`find x -delete -name a`:                                 "delete ./x -r",
		`find x -name a -o -delete`:                              "delete ./x -r only[]",
		`find x \( -name a -o -name b \) -delete`:                "delete ./x -r only[a b]",
		`find x ! -name a -mtime +3 -delete`:                     "delete ./x -r only[]",
		`find x -name a -prune -exec rm -rf {} + -print`:         "delete ./x -r only[a]",
		`find x -type d -delete`:                                 "delete ./x -r only[]",
		`find x -path 'x/y/*' -delete`:                           "delete ./x -r only[]",
		`find x -print0 | xargs -0 rm`:                           "delete ./x -r",
		`find x | grep a | xargs rm`:                             "delete …",
		`find x -exec sh -c 'rm "$1"' _ {} \;`:                   "delete ./x -r",
		`find x -name a -exec sed -i s/a/b/ {} +`:                "write ./x -r only[a]",
		`find x -exec rmdir {} +`:                                "delete …",
		`wget -P x http://a/b?c; curl -O http://a/d; wget -O- e`: "write ./x/b, write ./d",
		`tar xf a -C x b; tar -czf c d; tar tf e`:                "write ./x/b, write ./c",
		`unzip a -d x; gzip b; gzip -k c`:                        "write ./x -r only[], move ./b",
		"git -C x apply <<E\n--- /dev/null\n+++ b/y/z\nE":        "write ./x/y/z",
		"patch -p0 <<E\n--- y/z\t1970\r\n+++ y/z\r\nE":           "write ./y/z",
		`git restore a; git restore --staged b`:                  "write ./a",
		`find x -name -delete`:                                   "",
	})
}

func TestFilesOfWindowsShells(t *testing.T) {
	checkFiles(t, trace.PowerShell, map[string]string{
		`ri a\b -r; ri c -WhatIf; ri Env:X`:           "delete ./a/b -r",
		`ri dist -Recurse -Include *.o`:               "delete ./dist -r only[*.o]",
		`gci dist -Recurse | ri`:                      "delete ./dist -r",
		`gci dist -Recurse -Filter *.o | ri`:          "delete ./dist -r only[*.o]",
		`Copy-Item a dist; Rename-Item dist\a.js b`:   "write ./dist/a, write ./dist/b -r, move ./dist/a.js -r",
		`[IO.Directory]::Delete('a', $true); mkdir b`: "delete ./a -r, write ./b",
	})
	checkFiles(t, trace.Cmd, map[string]string{
		`rd /S/Q a\b & rd c`:           "delete ./a/b -r, delete ./c",
		`del /s *.o & del /s dist\*.*`: "delete . -r only[*.o], delete ./dist -r",
		`copy /y a dist & md b`:        "write ./dist/a, write ./b",
	})
}

func TestSQL(t *testing.T) {
	for line, want := range map[string]string{
		`psql -Atc 'drop database if exists "my app"'`:                        "{DROP DATABASE my app false 0}",
		`psql -c "select 'a;drop database x' from t -- ; drop table t"`:       "{SELECT  t false 0}",
		`psql -c 'select $a$;drop table t$a$ /* /* */ ;drop table u */'`:      "{SELECT   false 0}",
		`psql -c "select '\\'; truncate s.t"`:                                 "{SELECT   false 0}{TRUNCATE  s.t false 0}",
		`mysql -e "select '\\'; truncate t'"`:                                 "{SELECT   false 0}",
		`mysql -pe -e '/*!40000 drop schema app */'`:                          "{DROP DATABASE app false 0}",
		`mysql -e 'update t set a=(select 1 where b limit 9) limit 5'`:        "{UPDATE  t false 5}",
		`psql -c 'with d as (delete from t) select 1 where a'`:                "{DELETE  t false 0}",
		`sqlite3 a.db "delete from t where id=$ID"`:                           "{DELETE  t true 0}",
		`sqlcmd -Q "if db_id('a') is not null drop database [a]"`:             "{IF  db_id false 0}{DROP DATABASE a false 0}",
		"psql <<'E'\n\\c other\ndrop table t\nE":                              "{DROP TABLE t false 0}",
		`psql -c '\dt' -c '\i drop.sql'`:                                      "{SHOW   false 0}{DROP DATABASE app false 0}",
		"mysql <<E\nuse a\ntruncate t;\nsource drop.sql\nE":                   "{TRUNCATE  t false 0}{DROP DATABASE app false 0}",
		`psql -c 'do $$ begin delete from t; end $$'`:                         "{DO   false 0}{BEGIN   false 0}{DELETE  t false 0}{END   false 0}",
		`psql -c 'delete from t where a in (select a from t limit 70)'`:       "{DELETE  t true 70}",
		`psql -c 'select * into u from t'`:                                    "{INSERT  u false 0}",
		"psql -c '-- a\rdrop table t'":                                        "{DROP TABLE t false 0}",
		`sqlcmd /Q 'drop table t'`:                                            "{DROP TABLE t false 0}",
		`psql -f drop.sql`:                                                    "{DROP DATABASE app false 0}",
		`cat drop.sql | mysql`:                                                "{DROP DATABASE app false 0}",
		`echo 'drop database a' > x.sql; prisma db execute --file x.sql`:      "{DROP DATABASE a false 0}",
		`echo 'drop database a' | grep a; prisma format --file drop.sql`:      "",
		`psql -c 'select * from t order by a fetch first 20 rows only' a_db `: "{SELECT  t false 20}",
	} {
		h, _, commands := read(t, trace.Bash, line)
		var got strings.Builder
		for _, command := range commands {
			for _, statement := range SQL(h, command) {
				fmt.Fprint(&got, statement)
			}
		}
		if got.String() != want {
			t.Errorf("%s\n got %s\nwant %s", line, &got, want)
		}
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("with a as (select $x$;$x$) delete top (3) from [t] where e'\\'' /*! limit 1,2")
	f.Fuzz(func(t *testing.T, text string) {
		for dialect := range transact + 1 {
			for _, s := range dialect.statements(text) {
				if s.Verb == "" || s.Limit < 0 {
					t.Errorf("%q gives %+v", text, s)
				}
			}
		}
	})
}
