package ci

import (
	"encoding/json"
	"slices"
	"strings"

	"curfew/expand/trace"
)

// An instruction is one of a Dockerfile, with its continued lines joined.
type instruction struct {
	name     string // in upper case
	flags    []string
	rest     string
	line     int
	heredocs string // the lines that follow it, up to the last delimiter
}

// A stage is what the instructions from one FROM on have set.
type stage struct {
	variables []variable
	shell     trace.Shell
	job       int
}

func (f *File) readDockerfile(string) {
	f.Image = true
	var now stage
	var name string
	stages := map[string]stage{}
	for _, in := range instructionsIn(f.lines) {
		step := newStep(trace.Bash, nil)
		switch words := strings.Fields(strings.ToLower(in.rest)); in.name {
		case "FROM":
			stages[name] = now
			if base, ok := stages[words[0]]; ok {
				now = base
			} else {
				now = stage{job: in.line}
			}
			name = strings.Join(words[min(len(words), 2):], "") // after AS
		case "ENV", "ARG":
			set := variable{line: in.line, export: "export " + in.rest}
			if key, value, _ := strings.Cut(strings.ReplaceAll(in.rest, "\t", " "), " "); in.name == "ENV" && !strings.Contains(key, "=") {
				set.export = "export " + key + "=" + quoted(strings.Trim(value, `"' `))
			}
			now.variables = append(slices.Clip(now.variables[max(len(now.variables)-maxVariables, 0):]), set)
			step = newStep(trace.Bash, now.variables)
		case "SHELL":
			now.shell, _ = shellNamed(strings.Join(in.arguments(), " "))
		case "COPY", "ADD":
			if words := in.arguments(); len(words) > 0 {
				step.Copies = words[:len(words)-1]
			}
		case "RUN", "CMD", "ENTRYPOINT":
			step = newStep(now.shell, now.variables)
			step.add(in.script(), in.line)
		}
		// What comes from another stage or from a mount may be any file.
		if slices.ContainsFunc(in.flags, func(flag string) bool {
			return strings.HasPrefix(flag, "--from") || strings.HasPrefix(flag, "--mount") && !strings.Contains(flag, "type=cache")
		}) {
			step.Copies = []string{"."}
		}
		if step.Job = now.job; len(f.Steps) <= maxSteps && (step.Script != "" || step.Copies != nil) {
			f.Steps = append(f.Steps, step)
		}
	}
}

func (in instruction) list() (words []string, isList bool) {
	err := json.Unmarshal([]byte(in.rest), &words)
	return words, err == nil
}

func (in instruction) arguments() []string {
	if words, isList := in.list(); isList {
		return words
	}
	return strings.Fields(in.rest)
}

func (in instruction) script() string {
	if words, isList := in.list(); isList {
		for i, word := range words {
			words[i] = quoted(word)
		}
		return strings.Join(words, " ")
	}
	if in.heredocs == "" {
		return in.rest
	}
	if strings.HasPrefix(in.rest, "<<") && !strings.Contains(in.rest, " ") { // the heredoc is the script
		return in.heredocs[:strings.LastIndexByte(in.heredocs, '\n')]
	}
	return in.rest + in.heredocs
}

func instructionsIn(lines []string) (found []instruction) {
	escape := `\`
	for i := 0; i < len(lines); i++ {
		in := instruction{line: i + 1}
		var text strings.Builder
		for continued := true; continued && i < len(lines); i++ {
			line := strings.TrimRight(lines[i], " \t")
			switch content := strings.TrimSpace(line); {
			case len(found) == 0 && strings.EqualFold(strings.ReplaceAll(content, " ", ""), "#escape=`"):
				escape = "`"
			case content != "" && content[0] != '#':
				if text.Len() == 0 {
					in.line = i + 1
				}
				line, continued = strings.CutSuffix(line, escape)
				text.WriteString(line)
			}
		}
		in.split(text.String())
		start := i
		for _, delimiter := range in.delimiters() {
			for ended := false; !ended && i < len(lines); i++ {
				ended = strings.TrimLeft(lines[i], "\t") == delimiter
			}
		}
		if i > start {
			in.heredocs = "\n" + strings.Join(lines[start:i], "\n")
		}
		if i--; in.rest != "" {
			found = append(found, in)
		}
	}
	return found
}

func (in *instruction) split(text string) {
	next := func() (word string) {
		text = strings.TrimSpace(text)
		end := strings.IndexAny(text+" ", " \t")
		word, text = text[:end], strings.TrimSpace(text[end:])
		return word
	}
	if in.name = strings.ToUpper(next()); in.name == "ONBUILD" {
		in.name = strings.ToUpper(next())
	}
	for strings.HasPrefix(text, "--") {
		in.flags = append(in.flags, next())
	}
	in.rest = text
}

func (in *instruction) delimiters() (names []string) {
	for word := range strings.FieldsSeq(in.rest) {
		if name, ok := strings.CutPrefix(word, "<<"); ok && isName(strings.Trim(name, `-"'`)) {
			names = append(names, strings.Trim(name, `-"'`))
		}
	}
	return names
}
