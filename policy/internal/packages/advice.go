package packages

import (
	"context"
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/registry"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// advise gives the denials of one command their ways out. Each release that it
// offers has been judged as the denied one was, so following the advice works.
func (c *checker) advise(ctx context.Context, in *install) {
	c.findOlder(ctx, in)
	scriptsOff := slices.ContainsFunc(in.wants, (*want).needsScriptsOff)
	var young []*want
	for _, w := range in.wants {
		if w.denial(finding.KnownMalicious) != nil {
			continue
		}
		if f := w.denial(finding.TooYoung); f != nil {
			young = append(young, w)
			if w.older != "" {
				f.Fix = w.offerOlder() + " " + strings.Replace(f.Fix, "It", w.result.Release.Version, 1)
			}
		}
		if f := w.denial(finding.InstallScripts); f != nil && w.needsScriptsOff() {
			f.Fix = in.offerScriptsOff() + " Only the user can approve the scripts."
		} else if f != nil && w.older != "" {
			f.Fix = w.offerOlder() + " That version needs no build."
		} else if w.older != "" && w.needsScriptsOff() {
			w.denial(finding.TooYoung).Fix = "Use version " + w.older + ", which has install scripts. " + in.offerScriptsOff()
		}
		if f := w.denial(finding.NoVersion); f != nil && w.result.Latest.Version != "" && c.accepts(w, w.result.Latest, false) {
			f.Fix = "Check the version. The latest is " + w.result.Latest.Version + "."
		}
	}
	several := slices.ContainsFunc(young, func(w *want) bool { return !isNamed(w.Package) || w.name() != young[0].name() })
	if several && !scriptsOff && c.cutoffHelps(ctx, in) {
		young[0].denial(finding.TooYoung).Fix = in.offerCutoff()
	}
}

// findOlder finds, for each release that is denied, the newest one that is not.
func (c *checker) findOlder(ctx context.Context, in *install) {
	var found []*want
	var versions []malware.Version
	for _, w := range in.wants {
		scripted := w.denial(finding.InstallScripts) != nil
		needsWheel := scripted && w.result.Release.SdistOnly
		// A release from before the package had its scripts would be of no use.
		hopeless := w.denial(finding.KnownMalicious) != nil || scripted && !needsWheel && !w.canTurnScriptsOff()
		if hopeless || w.denial(finding.TooYoung) == nil && !needsWheel {
			continue
		}
		accepts := func(release registry.Release) bool { return c.accepts(w, release, w.canTurnScriptsOff()) }
		release, ok := w.result.Newest(accepts)
		if !ok {
			release, ok = w.result.Earlier(accepts)
			w.olderIsOutside = ok
		}
		if ok {
			w.older, w.olderHasScripts = release.Version, len(w.objections(release)) > 0
			found, versions = append(found, w), append(versions, malware.Version{Package: w.spec.Package(), Version: w.older})
		}
	}
	ids, _ := c.askService(ctx, versions) // a failure is already a finding
	for i := range ids {
		if len(ids[i]) > 0 {
			found[i].older, found[i].olderHasScripts = "", false
		}
	}
}

// accepts reports whether a release would get through, perhaps with scripts off.
func (c *checker) accepts(w *want, release registry.Release, scriptsOff bool) bool {
	stops := func(code finding.Code) bool { return code != finding.InstallScripts || !scriptsOff }
	return !slices.ContainsFunc(w.objections(release), stops) && len(c.listed(w.spec.Package(), release.Version)) == 0
}

func (w *want) canTurnScriptsOff() bool {
	return w.spec.Ecosystem != spec.PyPI && w.in.Advice.ScriptsOff.Text != ""
}

func (w *want) needsScriptsOff() bool {
	return w.olderHasScripts || w.denial(finding.InstallScripts) != nil && w.canTurnScriptsOff()
}

// cutoffHelps reports whether the manager's own cutoff would leave each package
// with a release that gets through.
func (c *checker) cutoffHelps(ctx context.Context, in *install) bool {
	if in.Advice.Cutoff.Text == "" {
		return false
	}
	delay, _ := in.Policies.Delay("", "")
	unit := in.Advice.CutoffUnit.Size()
	wants := slices.DeleteFunc(slices.Clone(in.wants), func(w *want) bool { return len(w.places) == 0 || !w.resolved() })
	queries := make([]registry.Query, len(wants))
	for i, w := range wants {
		queries[i] = w.query
		queries[i].Choice.Before = in.pass.Now.Add(-(delay + unit - time.Nanosecond).Truncate(unit))
	}
	for i, result := range c.client.LookupAll(ctx, queries) {
		w := wants[i]
		withdrawn := w.denial(finding.TooYoung) != nil && w.older == ""
		if result.Err != nil || result.PastCutoff || withdrawn || !c.accepts(w, result.Release, false) {
			return false
		}
	}
	return true
}

func (w *want) offerOlder() string {
	pin, instead := w.pin(), " instead."
	if strings.Contains(pin, "[") {
		pin = "'" + pin + "'"
	}
	if w.olderIsOutside {
		instead = " instead, if an earlier version will do."
	}
	switch {
	case w.olderHasScripts:
		return "Use version " + w.older + " with install scripts off."
	case w.File != "":
		return "Require version " + w.older + " in " + w.in.pass.Show(w.File) + instead
	case w.in.Op == intent.Exec || w.in.Op == intent.Create:
		return "Use " + pin + instead
	default:
		return "Install " + pin + instead
	}
}

// pin returns the argument that asks the command's manager for the older release.
func (w *want) pin() string {
	if w.in.Command == nil || w.spec.Alias != "" {
		return w.spec.At(w.older)
	}
	// npm create vite runs create-vite, so the name stays as it was written.
	if i := w.argument(); i >= 0 && w.in.Op == intent.Create && w.spec.Ecosystem == spec.NPM {
		word := w.in.Command.Args[i].String()
		if at := strings.LastIndexByte(word, '@'); at > 0 && word[at-1] != ':' {
			word = word[:at]
		}
		return word + "@" + w.older
	}
	name := w.name()
	if len(w.spec.Extras) > 0 {
		name += "[" + strings.Join(w.spec.Extras, ",") + "]"
	}
	return w.in.Pinned(name, w.older)
}

// argument returns the index of the word that names just this package, or -1.
func (w *want) argument() int {
	args := w.in.Command.Args
	here := func(word trace.Word) bool { return word.Span == w.Span && !strings.HasPrefix(word.Prefix(), "-") }
	if i := slices.IndexFunc(args, here); i > 0 && w.File == "" && !slices.ContainsFunc(args[i+1:], here) {
		return i
	}
	return slices.IndexFunc(args, func(word trace.Word) bool { return word.Is(w.Spec) })
}

func (in *install) offerCutoff() string {
	delay, _ := in.Policies.Delay("", "")
	whole := in.settledBy(intent.Delay, func(_ *want, code finding.Code) bool { return code == finding.TooYoung })
	option := in.Advice.Cutoff.Text + in.Advice.CutoffUnit.Format(delay, in.pass.Now)
	return "Have " + string(in.Manager) + " pass over all young versions: " + offer(in.WithCutoff(delay, in.pass.Now), whole, in.Advice.Cutoff, option)
}

func (in *install) offerScriptsOff() string {
	pinned, command := *in.Intent, *in.Command
	pinned.Command, command.Args = &command, slices.Clone(command.Args)
	for _, w := range in.wants {
		if i := w.argument(); w.older != "" && i >= 0 {
			command.Args[i] = trace.Text(w.pin())
		}
	}
	whole := in.settledBy(intent.ScriptsOn, func(w *want, code finding.Code) bool {
		return code == finding.InstallScripts || code == finding.TooYoung && w.older != "" && w.argument() >= 0
	})
	return "Keep the scripts from running: " + offer(pinned.WithScriptsOff(), whole, in.Advice.ScriptsOff, in.Advice.ScriptsOff.Text)
}

// settledBy reports whether a rewritten command would leave no objection. The
// rewriting drops the options of one kind, and settles some findings.
func (in *install) settledBy(dropped intent.OverrideKind, settles func(*want, finding.Code) bool) bool {
	remains := func(o intent.Override) bool {
		return in.weakening(o) != "" && (o.Kind != dropped || o.Setting.Level != intent.Option)
	}
	for _, w := range in.wants {
		if slices.ContainsFunc(w.findings, func(f finding.Finding) bool { return f.Decision != finding.Pass && !settles(w, f.Code) }) {
			return false
		}
	}
	return len(in.Unknowns) == 0 && !slices.ContainsFunc(in.Overrides, remains)
}

// offer shows the rewritten command if that alone gets through and can be shown
// as it is. Otherwise it names what to add.
func offer(command string, whole bool, remedy intent.Remedy, added string) string {
	const room = 280
	private := func(mark string) bool { return strings.Contains(strings.ToLower(command), mark) }
	switch {
	case whole && len(command) <= room && safetext.Clean(command) == command &&
		!slices.ContainsFunc([]string{"…", "`", "_auth", "token=", "password", "--otp", "--token", "--cert", "--key"}, private):
		return "write the command as `" + command + "`."
	case remedy.Variable:
		return "set " + added + " for the command."
	default:
		return "add " + added + " to the command."
	}
}
