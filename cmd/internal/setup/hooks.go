package setup

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"curfew/cmd/internal/hook"
	"curfew/expand/trace"
	"curfew/internal/edit"
	"curfew/policy"
)

const (
	preToolUse   = hook.PreToolUse
	sessionStart = hook.SessionStart
	// guardedTools are those that run a command or write a file.
	guardedTools = "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit"
	// margin is how much longer Claude Code waits than curfew's look-ups may take.
	margin = 20 * time.Second
)

// A group is a list of handlers for the tools that its matcher names.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// A handler is one hook. Without Args, its Command is a line for the shell.
type handler struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args,omitempty"`
	Timeout   float64  `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
}

// A registration is a handler and its place in the settings.
type registration struct {
	handler
	matcher  string
	group    edit.Path
	index    int
	siblings int
}

// addHooks registers the hook for each event in place of the handlers that it replaces, whose flags it takes over.
func (p *Plan) addHooks(doc *edit.JSON, replaced func(handler) bool) error {
	earlier, err := registered(doc, preToolUse, replaced)
	if err != nil {
		return err
	}
	var flags []string
	if len(earlier) > 0 {
		flags = earlier[0].flags()
	}
	p.hook = p.launch(append([]string{"hook"}, flags...))
	p.hook.Timeout, p.hook.OnFailure = (lookupTimeout(flags) + margin).Round(time.Second).Seconds(), "block"
	if err := register(doc, preToolUse, guardedTools, p.hook, replaced); err != nil {
		return err
	}
	atStart := p.launch([]string{"hook"})
	atStart.Timeout = margin.Seconds()
	return register(doc, sessionStart, "", atStart, p.isCurfew)
}

func register(doc *edit.JSON, event, matcher string, wanted handler, replaced func(handler) bool) error {
	earlier, err := registered(doc, event, replaced)
	if err != nil || len(earlier) == 1 && earlier[0].serves(matcher, wanted) {
		return err
	}
	// Adding comes first: a list that became empty would go, and lose its place in the file.
	if err := doc.Append(edit.Path{"hooks", event}, group{matcher, []handler{wanted}}); err != nil {
		return err
	}
	return remove(doc, earlier)
}

func unregister(doc *edit.JSON, event string, match func(handler) bool) error {
	found, err := registered(doc, event, match)
	if err != nil {
		return err
	}
	return remove(doc, found)
}

// remove takes out handlers, from the last so that the places of the others hold.
func remove(doc *edit.JSON, found []registration) error {
	removed := map[string]int{}
	for _, r := range slices.Backward(found) {
		path := r.group.With("hooks").At(r.index)
		if removed[r.group.String()]++; removed[r.group.String()] == r.siblings {
			path = r.group
		}
		if err := doc.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

func registered(doc *edit.JSON, event string, match func(handler) bool) ([]registration, error) {
	path := edit.Path{"hooks", event}
	var groups []group
	if err := doc.Decode(path, &groups); err != nil {
		return nil, err
	}
	var found []registration
	for i, g := range groups {
		for j, h := range g.Hooks {
			if match(h) {
				found = append(found, registration{h, g.Matcher, path.At(i), j, len(g.Hooks)})
			}
		}
	}
	return found, nil
}

// serves reports whether a registration does all that wanted would. The user may have made it do more.
func (r registration) serves(matcher string, wanted handler) bool {
	names := strings.Split(r.matcher, "|")
	misses := func(tool string) bool { return tool != "" && !slices.Contains(names, tool) }
	return r.Command == wanted.Command && slices.Equal(r.Args, wanted.Args) &&
		r.Timeout >= wanted.Timeout && r.OnFailure == wanted.OnFailure &&
		(r.matcher == "" || r.matcher == "*" || !slices.ContainsFunc(strings.Split(matcher, "|"), misses))
}

func (p *Plan) isCurfew(h handler) bool {
	if strings.HasPrefix(h.Command, launcherStart) && strings.Contains(h.Command, linkInHome) {
		return true
	}
	words := h.words()
	if len(words) == 0 || len(words) > 1 && words[1] != "hook" && words[1] != "check" {
		return false
	}
	// A line that goes on to do something else is the user's own.
	return (trace.ProgramName(words[0]) == "curfew" || words[0] == p.machine.Binary) &&
		(h.Args != nil || !strings.ContainsAny(h.Command, ";&|\n"))
}

func (h handler) isDepcurfew() bool {
	words := h.words()
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--hook") }) &&
		slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(word, "depcurfew") || trace.ProgramName(word) == "dcf"
		})
}

// words returns the handler's program and arguments. Variables stay as they are written.
func (h handler) words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	var words []string
	for _, word := range regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;&|<>"'])+|[;&|<>]`).FindAllString(h.Command, -1) {
		words = append(words, regexp.MustCompile(`"([^"]*)"|'([^']*)'`).ReplaceAllString(word, "$1$2"))
	}
	return words
}

// flags returns the look-up flags that the handler passes, such as the user's --registry.
func (h handler) flags() []string {
	var flags []string
	words := h.words()
	for i, word := range words {
		switch name, _, attached := strings.Cut(word, "="); name {
		case "--osv":
			flags = append(flags, word)
		case "--dir", "--registry", "--index", "--packagist", "--jsr", "--osv-api", "--timeout":
			if attached {
				flags = append(flags, word)
			} else if i+1 < len(words) {
				flags = append(flags, word, words[i+1])
			}
		}
	}
	return flags
}

func lookupTimeout(flags []string) time.Duration {
	timeout := policy.DefaultTimeout
	for i, flag := range flags {
		value, given := strings.CutPrefix(flag, "--timeout=")
		if parsed, err := time.ParseDuration(value); err == nil && (given || i > 0 && flags[i-1] == "--timeout") {
			timeout = parsed
		}
	}
	return timeout
}
