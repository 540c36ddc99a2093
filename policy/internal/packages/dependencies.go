package packages

import (
	"context"
	"fmt"
	"slices"
	"time"

	"curfew/internal/phrase"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/tree"
	"curfew/registry"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

// A forest is the dependency trees of one command.
type forest struct {
	in *install
	// wants holds the package that each root stands for.
	wants map[*tree.Node]*want
	nodes []*tree.Node
}

// judgeDependencies walks the tree under each npm and PyPI package of a command.
// What it finds there is a finding of that package.
func (c *checker) judgeDependencies(ctx context.Context, in *install) {
	f := forest{in: in, wants: map[*tree.Node]*want{}}
	var roots []*tree.Node
	for _, w := range in.wants {
		hasTree := w.spec.Ecosystem == spec.NPM || w.spec.Ecosystem == spec.PyPI
		if hasTree && len(w.places) > 0 && w.resolved() && w.denial(finding.KnownMalicious) == nil {
			root := &tree.Node{Query: w.query, Result: w.result}
			roots, f.wants[root] = append(roots, root), w
		}
	}
	if len(roots) == 0 {
		return
	}
	walking := ctx
	if deadline, ok := ctx.Deadline(); ok && c.pass.Lookups.OSV {
		// The service is asked afterwards, and needs some of the time.
		var cancel context.CancelFunc
		walking, cancel = context.WithTimeout(ctx, time.Until(deadline)*4/5)
		defer cancel()
	}
	walker := tree.Walker{Client: c.client, Query: f.query, Locked: in.lockedVersions(), SkipsPeer: in.SkipsPeer}
	f.nodes = walker.Walk(walking, roots)
	c.findMalwareIn(ctx, f)
	below := map[*tree.Node][]*tree.Node{}
	for _, n := range f.nodes {
		below[n.Root()] = append(below[n.Root()], n)
	}
	for _, root := range roots {
		f.judgeAges(f.wants[root], below[root])
		f.noteGaps(f.wants[root], append(below[root], root))
	}
}

func (f forest) wantOf(n *tree.Node) *want { return f.wants[n.Root()] }

// fetching returns how the command's manager would fetch a dependency of root.
func (f forest) fetching(root *want, dependency spec.Spec) *want {
	text := dependency.Raw
	if dependency.Ecosystem == spec.PyPI {
		text = "pypi:" + text
	}
	if f.in.Dependency != nil {
		return newWant(f.in, f.in.Dependency(text))
	}
	pkg := intent.Package{Spec: text, Registry: root.Registry, Choice: root.Choice, Scripts: root.Scripts}
	if pkg.Scripts == intent.ScriptsApproved {
		pkg.Scripts = intent.ScriptsRun
	}
	return newWant(f.in, pkg)
}

func (f forest) query(parent *tree.Node, dependency spec.Spec) (q registry.Query, gap string) {
	w := f.fetching(f.wantOf(parent), dependency)
	endpoint, trusted := Trusted(f.in.pass.Lookups, f.in.Policies, w.spec.Ecosystem, w.Registry)
	q = registry.Query{Spec: w.spec, Registry: endpoint, Choice: w.choice()}
	switch {
	case w.spec.Kind != spec.Registry:
		return q, "it does not come from a registry"
	case !trusted:
		return q, "its registry is not trusted"
	default:
		return q, ""
	}
}

func (c *checker) findMalwareIn(ctx context.Context, f forest) {
	var unlisted []*tree.Node
	var versions []malware.Version
	for _, n := range f.nodes {
		s, version := n.Query.Spec, n.Result.Release.Version
		if s.Kind != spec.Registry {
			continue
		}
		if version == "" {
			version, _ = s.Exact()
		}
		if ids := c.listed(s.Package(), version); len(ids) > 0 {
			f.malicious(n, ids, "osv-local")
		} else if version != "" {
			unlisted, versions = append(unlisted, n), append(versions, malware.Version{Package: s.Package(), Version: version})
		}
	}
	ids, err := c.askService(ctx, versions)
	for i, n := range unlisted {
		if i < len(ids) && len(ids[i]) > 0 {
			f.malicious(n, ids[i], "osv-api")
		} else if err != nil && n.Gap == "" {
			n.Gap = "OSV.dev could not be asked: " + err.Error()
		}
	}
}

func (f forest) malicious(n *tree.Node, ids []string, source string) {
	var names []string
	for _, link := range n.Chain() {
		names = append(names, link.Query.Spec.Name)
	}
	f.wantOf(n).malware("depends on "+n.Label()+", which "+isMalware(ids)+": "+phrase.Chain(names), source)
}

// judgeAges reports the young releases below a package: one question for those
// that would run code, and one warning for the rest.
func (f forest) judgeAges(w *want, below []*tree.Node) {
	// A release that is denied for its age is often published with its dependencies.
	if w.denial(finding.TooYoung) != nil {
		return
	}
	var quiet, running []string
	for _, n := range below {
		release := n.Result.Release
		delay, _ := f.in.Policies.Delay(n.Query.Spec.Package().String(), release.Version)
		old := f.in.pass.Now.Sub(release.Published)
		if delay == 0 || release.Published.IsZero() || old >= delay {
			continue
		}
		text := n.Label() + " (" + phrase.Age(old) + " old)"
		if release.RunsCode() && f.fetching(w, n.Query.Spec).Scripts != intent.ScriptsOff {
			running = append(running, text)
		} else {
			quiet = append(quiet, text)
		}
	}
	if len(running) > 0 {
		w.add(finding.YoungDependency, finding.Ask, "brings in what is younger than the policy allows and runs code as it is installed: "+phrase.Some(running), "Tell the user.")
	}
	if len(quiet) > 0 {
		w.add(finding.YoungDependency, finding.Pass, "brings in what is younger than the policy allows: "+phrase.Some(quiet), "Mention it to the user.")
	}
}

func (f forest) noteGaps(w *want, nodes []*tree.Node) {
	gaps := slices.DeleteFunc(nodes, func(n *tree.Node) bool { return n.Gap == "" || n.Absent() })
	if len(gaps) == 0 {
		return
	}
	where := gaps[0].Label()
	if gaps[0].Query.Spec.Kind != spec.Registry {
		where = gaps[0].Query.Spec.Raw
	}
	if len(gaps) > 1 {
		where += fmt.Sprintf(" and %d more", len(gaps)-1)
	}
	if where = ", from " + where + " on"; gaps[0].Parent == nil {
		where = ""
	}
	w.add(finding.DependenciesUnchecked, finding.Pass, "has dependencies that were not checked"+where+": "+gaps[0].Gap, "Mention it to the user.")
}
