package packages

import (
	"context"
	"slices"
	"strings"

	"curfew/internal/safetext"
	"curfew/managers/intent"
	"curfew/policy/finding"
)

// advise gives the denials of one command their ways out. Each release that it
// offers has been judged as the denied one was, so following the advice works.
func (c *checker) advise(ctx context.Context, in *install) {
	fixes := c.plan(ctx, in)
	offered, oneCommand := false, fixes.Delay > 0 || in.pinningCommand(fixes) != ""
	for _, w := range in.wants {
		if w.denial(finding.KnownMalicious) != nil {
			continue
		}
		young, scripted := w.denial(finding.TooYoung), w.denial(finding.InstallScripts)
		switch {
		case young == nil:
		case w.older == "":
			young.Fix = "No earlier version would get through. " + young.Fix + " Wait until then, or use another package."
		case w.File != "" && oneCommand:
			young.Fix = "The newest version that is old enough is " + w.older + "."
		default:
			young.Fix = w.offerOlder() + " " + young.Fix
		}
		switch {
		case scripted == nil || w.FromSource:
		case young != nil && w.older == "" && w.needsScriptsOff():
			scripted.Fix = "Once it is old enough, add " + addition(in.Advice.ScriptsOff, "") + " to the command. " + scripted.Fix
			continue
		case w.needsScriptsOff():
			scripted.Fix = "Add " + addition(in.Advice.ScriptsOff, "") + " to the command. " + scripted.Fix
		case w.older != "":
			scripted.Fix = w.offerOlder() + " That version needs no build."
		default:
			scripted.Fix = "Use another package, or tell the user. " + scripted.Fix
		}
		if f := w.denial(finding.NoVersion); f != nil && w.result.Latest.Version != "" && c.accepts(w, w.result.Latest, false) {
			f.Fix += " The latest is " + w.result.Latest.Version + "."
		}
		if f := w.question(finding.YoungDependency); f != nil && w.canTurnScriptsOff() {
			f.Fix = in.offer(fixes)
		}
		// The rewritten command settles them all, so the first finding alone offers it.
		switch {
		case offered:
		case scripted != nil && w.needsScriptsOff():
			offered, scripted.Fix = true, in.offer(fixes)+" "+onlyTheUser
		case young != nil && (oneCommand || w.olderHasScripts):
			offered, young.Fix = true, "The newest version that is old enough is "+w.older+". "+in.offer(fixes)
		}
	}
}

// plan chooses how the whole command is rewritten. Young packages are pinned,
// unless there are several or a file names them: then the manager's cutoff serves.
func (c *checker) plan(ctx context.Context, in *install) intent.Fixes {
	fixes := intent.Fixes{Now: in.pass.Now, Pins: map[string]string{}, ScriptsOff: slices.ContainsFunc(in.wants, (*want).needsScriptsOff)}
	young := slices.DeleteFunc(slices.Clone(in.wants), func(w *want) bool { return w.denial(finding.TooYoung) == nil })
	several := slices.ContainsFunc(young, func(w *want) bool { return !isNamed(w.Package) || w.name() != young[0].name() })
	if delay, _ := in.Policies.Delay("", ""); several && c.cutoffHelps(ctx, in, delay) {
		fixes.Delay = delay
		return fixes
	}
	for _, w := range young {
		if w.older != "" {
			fixes.Pins[w.Spec] = w.older
		}
	}
	return fixes
}

func (w *want) offerOlder() string {
	pin, instead := w.pin(), " instead."
	if strings.Contains(pin, "[") {
		pin = "'" + pin + "'"
	}
	switch {
	case w.olderHasScripts:
		instead = " instead, with scripts off."
	case w.olderIsOutside:
		instead = " instead, if an earlier version will do."
	}
	switch {
	case w.File != "":
		return "Require version " + w.older + " in " + w.files() + instead
	case w.in.Op == intent.Exec || w.in.Op == intent.Create:
		return "Use " + pin + instead
	default:
		return "Install " + pin + instead
	}
}

// pin returns the argument that asks the command's manager for the older release.
func (w *want) pin() string {
	switch {
	case w.in.Command == nil || w.spec.Alias != "":
		return w.spec.At(w.older)
	case w.in.Op == intent.Create && w.Written != "" && strings.Contains(w.spec.Name, "create"):
		// npm create vite runs create-vite, so the name stays as it was written.
		name := w.Written
		if at := strings.LastIndexByte(name, '@'); at > 0 && name[at-1] != ':' {
			name = name[:at]
		}
		return name + "@" + w.older
	case len(w.spec.Extras) > 0:
		return w.in.Pinned(w.name()+"["+strings.Join(w.spec.Extras, ",")+"]", w.older)
	default:
		return w.in.Pinned(w.name(), w.older)
	}
}

// offer shows the rewritten command if that alone gets through and can be shown
// as it is. Otherwise it names what to add.
func (in *install) offer(fixes intent.Fixes) string {
	if command := in.pinningCommand(fixes); command != "" && in.Op == intent.Install {
		return "To take older versions in place of those that the manifest asks for, write the command as `" + command + "`."
	} else if command != "" {
		return "To take older versions in place of those that the manifest asks for, first run `" + command + "`."
	}
	var aims, additions []string
	if fixes.Delay > 0 {
		aims = append(aims, "pass over every young version")
		additions = append(additions, addition(in.Advice.Cutoff, in.Advice.CutoffUnit.Format(fixes.Delay, fixes.Now)))
	}
	if fixes.ScriptsOff {
		aims = append(aims, "keep the scripts from running")
		additions = append(additions, addition(in.Advice.ScriptsOff, ""))
	}
	aim := "To " + strings.Join(aims, " and ") + ", "
	if command := in.Rewrite(fixes); in.settledBy(fixes) && isShowable(command) {
		return aim + "write the command as `" + command + "`."
	}
	return aim + "add " + strings.Join(additions, " and ") + " to the command."
}

func addition(remedy intent.Remedy, value string) string {
	if remedy.Variable {
		return "the variable " + remedy.Text + value
	}
	return remedy.Text + value
}

// settledBy reports whether the rewritten command would meet no objection.
func (in *install) settledBy(fixes intent.Fixes) bool {
	for _, w := range in.wants {
		stays := func(f finding.Finding) bool {
			settled := f.Code == finding.TooYoung && (fixes.Delay > 0 || w.older != "") ||
				(f.Code == finding.InstallScripts || f.Code == finding.YoungDependency) && w.needsScriptsOff()
			return f.Decision != finding.Pass && !settled
		}
		if w.pastLimit || slices.ContainsFunc(w.findings, stays) {
			return false
		}
	}
	stays := func(o intent.Override) bool {
		dropped := fixes.Delay > 0 && in.drops(in.Advice.Cutoff, o) || fixes.ScriptsOff && in.drops(in.Advice.ScriptsOff, o)
		return in.weakening(o) != "" && !dropped
	}
	return len(in.Unknowns) == 0 && !slices.ContainsFunc(in.Overrides, stays)
}

// drops reports whether a remedy takes an override out of the command.
func (in *install) drops(remedy intent.Remedy, o intent.Override) bool {
	isOverride := func(i int) bool { return in.Command.Args[i].Span.Start == o.Setting.Span.Start }
	return o.Setting.Level == intent.Option && slices.ContainsFunc(remedy.Drop, isOverride)
}

// isShowable reports whether a command is short, known in full, and free of what
// may be a credential.
func isShowable(command string) bool {
	const room = 260
	holds := func(mark string) bool { return strings.Contains(strings.ToLower(command), mark) }
	return command != "" && len(command) <= room && safetext.Clean(command) == command &&
		!slices.ContainsFunc([]string{"…", "`", "_auth", "token=", "password", "secret", "--otp", "--token", "--key", "--api-key"}, holds)
}
