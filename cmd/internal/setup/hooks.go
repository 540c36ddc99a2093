package setup

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/jobs"
	"curfew/expand/trace"
	"curfew/internal/edit"
	"curfew/policy"
)

const (
	writingTools = "Write|Edit|MultiEdit|NotebookEdit"
	// guardedTools include those that only action rules look at: a rule added later must not need a new set-up.
	guardedTools = "Bash|PowerShell|Monitor|" + writingTools + "|WebFetch|mcp__.*"
	// longestReview is how long the hook may wait for a person at the decision service.
	longestReview = 130 * time.Second
	// margin is how much longer Claude Code waits than curfew's work may take.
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

// A need is one event's hook, which setup takes out when it is not wanted.
type need struct {
	event, matcher string
	wanted         bool
	flags          []string
	work           time.Duration // the most that curfew may take
}

// addHooks registers the hook for the events that it needs. It takes over the flags of the handlers that it replaces.
func (p *Plan) addHooks(doc *edit.JSON, o Options, replaced func(handler) bool) error {
	earlier, err := registered(doc, hook.PreToolUse, replaced)
	if err != nil {
		return err
	}
	guard := need{event: hook.PreToolUse, matcher: guardedTools, wanted: true}
	if len(earlier) > 0 {
		guard.flags = earlier[0].flags()
	}
	if guard.work = lookupTimeout(guard.flags); o.ServiceKey != "" {
		guard.work += longestReview
	}
	var jobFlags []string
	if o.Jobs.Format {
		jobFlags = append(jobFlags, "--format")
	}
	if o.Jobs.Typecheck {
		jobFlags = append(jobFlags, "--typecheck")
	}
	if o.Jobs.Timer {
		jobFlags = append(jobFlags, "--timer")
	}
	for _, n := range []need{
		guard,
		{hook.SessionStart, "", true, nil, 0},
		{hook.UserPromptSubmit, "", o.Jobs.Typecheck || o.Jobs.Timer, jobFlags, 0},
		{hook.PostToolUse, writingTools, o.Jobs.Format || o.Jobs.Typecheck, jobFlags, jobs.FormatTimeout},
		{hook.Stop, "", o.Jobs.Typecheck || o.Jobs.Timer, jobFlags, jobs.TypecheckTimeout},
	} {
		if err := p.provide(doc, n, replaced); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) provide(doc *edit.JSON, n need, replaced func(handler) bool) error {
	if !n.wanted {
		return unregister(doc, n.event, p.isCurfew)
	}
	h := p.launch(n.event, append([]string{"hook"}, n.flags...))
	h.Timeout = (n.work + margin).Round(time.Second).Seconds()
	if n.event == hook.PreToolUse {
		h.OnFailure = "block"
		p.hook = h
	}
	return register(doc, n.event, n.matcher, h, replaced)
}

func events() []string {
	return []string{hook.PreToolUse, hook.SessionStart, hook.UserPromptSubmit, hook.PostToolUse, hook.Stop}
}

// Jobs returns the jobs that an earlier set-up turned on.
func (p *Plan) Jobs() jobs.Choice {
	var words []string
	for _, event := range events() {
		for _, r := range handlersIn(p.settings, event, p.isCurfew) {
			words = append(words, r.words()...)
		}
	}
	return jobs.Choice{
		Format: slices.Contains(words, "--format"), Typecheck: slices.Contains(words, "--typecheck"), Timer: slices.Contains(words, "--timer"),
	}
}

// handlersIn returns none for a file whose hooks cannot be read, which [Plan.Install] reports.
func handlersIn(file *edit.File, event string, match func(handler) bool) (found []registration) {
	if doc, err := edit.ParseJSON(file.After.Text); err == nil {
		found, _ = registered(doc, event, match)
	}
	return found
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
