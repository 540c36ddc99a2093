package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"curfew/internal/appdirs"
	"curfew/internal/phrase"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/health"
	"curfew/policy/internal/config"
	"curfew/registry/malware"
)

// areas sums up what was looked at.
func (s *Subject) areas() []health.Status {
	if s.Plan.Policy == nil {
		s.worst[health.Policy] = cmp.Or(s.worst[health.Policy], finding.Note)
	}
	areas := []health.Status{
		{Area: health.Policy, Summary: s.policySummary()},
		{Area: health.Hook, Summary: s.hookSummary()},
		s.malwareStatus(),
		{Area: health.Managers, Summary: s.managersSummary()},
	}
	if !s.User {
		areas = append(areas, health.Status{Area: health.Lockfiles, Summary: s.locksSummary()}, health.Status{Area: health.Builds, Summary: s.buildsSummary()})
	}
	for i, status := range areas {
		areas[i].Level = cmp.Or(status.Level, s.worst[status.Area])
	}
	return areas
}

func (s *Subject) policySummary() string {
	var files []string
	for _, file := range s.policies {
		if file.Role != config.Default {
			files = append(files, s.Path(file.Path))
		}
	}
	summary := cmp.Or(strings.Join(files, " and "), "none, so the defaults")
	switch delay, _ := s.policies.Delay("", ""); {
	case len(s.policies.Unusable()) > 0:
		return summary + ": unusable, so nothing was compared with it"
	case delay == 0:
		summary += ": no delay"
	default:
		summary += ": a delay of " + phrase.Lasting(delay)
	}
	if s.policies.KeepsScriptsOff("") == nil {
		summary += ", install scripts allowed"
	} else {
		summary += ", install scripts restricted"
	}
	if own := s.Policies.Base().User().Path; own != "" && !s.User {
		summary += ". The hook also obeys " + s.Path(own)
	}
	return summary
}

func (s *Subject) hookSummary() string {
	denied := s.trials(health.Denied)
	switch {
	case len(s.Hooks.Registered) == 0 && len(s.Hooks.Unreadable) > 0:
		return "its settings cannot be read"
	case len(s.Hooks.Registered) == 0:
		return "not registered"
	case s.Hooks.Disabled.Text != "":
		return "registered, and disabled"
	case len(denied) > 0:
		return s.Path(denied[0].File) + ": it ran, and denied a test call"
	case len(s.trials(health.NotRun)) > 0:
		return "registered, and not tried"
	default:
		return "registered, and not working"
	}
}

func (s *Subject) malwareStatus() health.Status {
	store := malware.Open(appdirs.For(s.Host.Getenv, s.Host.OS).Cache)
	defer store.Close()
	status := health.Status{Area: health.MalwareData}
	var missing []string
	var age time.Duration
	records := 0
	for _, ecosystem := range malware.Ecosystems() {
		if data, err := store.Status(ecosystem); err != nil {
			missing = append(missing, string(ecosystem))
		} else {
			records, age = records+data.Records, max(age, s.Now.Sub(data.ExportedAt))
		}
	}
	status.Summary = phrase.Count(records, "record") + ", " + phrase.Age(age) + " old"
	if len(missing) == len(malware.Ecosystems()) {
		status.Summary = "none on this machine"
	} else if len(missing) > 0 {
		status.Summary += "; none for " + strings.Join(missing, " or ")
	}
	if s.Lookups.OSV && !s.User {
		status.Summary += "; OSV.dev is asked"
	} else if len(missing) > 0 || age > malware.OldAfter {
		status.Level = finding.Note
	}
	if age > malware.VeryOldAfter {
		status.Level = finding.Warning
	}
	return status
}

func (s *Subject) managersSummary() string {
	var tools []string
	for _, use := range s.Plan.Uses {
		name := strings.TrimSpace(use.Title + " " + use.Version)
		if use.Version == "" && use.Tool != native.Renovate && use.Tool != native.Dependabot {
			name += " (version unknown)"
		}
		if !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	return cmp.Or(strings.Join(tools, ", "), "none found")
}

func (s *Subject) locksSummary() string {
	var names []string
	count := 0
	for _, lock := range s.locks {
		names, count = append(names, s.Path(lock.File)), count+len(lock.Packages)
	}
	if len(names) == 0 {
		return "none found"
	}
	return phrase.Count(count, "package") + " in " + phrase.Some(names)
}

func (s *Subject) buildsSummary() string {
	var names []string
	for _, file := range s.builds {
		names = append(names, s.Path(file.Path))
	}
	return cmp.Or(phrase.Some(names), "none found")
}
