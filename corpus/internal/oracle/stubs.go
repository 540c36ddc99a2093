package oracle

import (
	"fmt"
	"strconv"
	"strings"
)

// StubScripts returns each of [Stubs] as a script for dash, which starts several
// times faster than a Go program. It reports through a redirection, in one write.
func StubScripts(redirection string) map[string]string {
	scripts := map[string]string{
		"fails": "exit 1\n",
		"curl":  "echo 'npm i downloaded'\n",
		"probe": "case $1 in script) echo 'npm i printed';; directory) echo web;; *) echo 'printed words';; esac\n",
	}
	var report strings.Builder
	report.WriteString(`cd -P .; printf '%s\0' "$PWD"`)
	for _, variable := range Watched {
		fmt.Fprintf(&report, ` "${%s+=$%[1]s}"`, variable)
	}
	for _, name := range Stubs {
		scripts[name] = fmt.Sprintf("%s $# %s \"$@\" %s\n%s", &report, name, redirection, scripts[name])
	}
	return scripts
}

// ParseReports reads what stubs write, as fields that end in NUL: the directory,
// each watched variable (after "=" if it is set), the number of arguments, the
// stub's name and the arguments.
func ParseReports(data string) ([]Start, error) {
	var starts []Start
	head := 1 + len(Watched)
	for fields := strings.Split(data, "\x00"); len(fields) > 1; {
		count, err := strconv.Atoi(fields[min(head, len(fields)-1)])
		end := head + 2 + count
		if err != nil || count < 0 || end >= len(fields) {
			return nil, fmt.Errorf("a stub's report is garbled: %q", data)
		}
		start := Start{Dir: fields[0], Args: fields[head+1 : end], Env: map[string]string{}}
		for i, name := range Watched {
			if value, set := strings.CutPrefix(fields[1+i], "="); set {
				start.Env[name] = value
			}
		}
		starts, fields = append(starts, start), fields[end:]
	}
	return starts, nil
}
