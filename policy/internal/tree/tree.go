// Package tree finds the releases that would be installed along with some others.
//
// It goes level by level, with the requests of a level in parallel, so the result
// does not depend on which answer comes first. It does not lay the tree out as a
// manager would. Each range is resolved by itself, which can only find more than
// a manager that shares versions installs.
package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"curfew/registry"
	"curfew/registry/spec"
)

// maxNodes ends the walk of a registry that invents dependencies without end.
const maxNodes = 10_000

// A Node is one release in the tree, or a dependency that could not be resolved.
type Node struct {
	Query  registry.Query
	Result registry.Result
	// Parent is nil for a root.
	Parent *Node
	// Gap is a clause that says why the tree is not known from here on, or "".
	Gap string

	optional bool
}

// Label names the node's package, with its version if that is known.
func (n *Node) Label() string { return n.Query.Spec.Package().Label(n.Result.Release.Version) }

// Root returns the node at the top of n's chain.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Chain returns the nodes from a root down to n.
func (n *Node) Chain() []*Node {
	var chain []*Node
	for at := n; at != nil; at = at.Parent {
		chain = append(chain, at)
	}
	slices.Reverse(chain)
	return chain
}

// A Walker walks the trees of one install.
type Walker struct {
	Client *registry.Client
	// Query says how a dependency is looked up. If it cannot be, gap says why.
	Query func(parent *Node, dependency spec.Spec) (q registry.Query, gap string)
	// Locked holds the versions that a lockfile has settled, whose trees it holds too.
	Locked map[spec.Package][]string
	// SkipsPeer reports whether nothing is fetched for a peer dependency. It may be nil.
	SkipsPeer func(spec string) bool

	found map[spec.Package][]string // versions in the tree, those of the roots first
	roots map[spec.Package][]string
	asked map[string]bool // ranges
	known map[string]bool // releases
	peers []*Node
}

// Walk returns the nodes below the roots, the nearest first. Roots may get a Gap.
func (w *Walker) Walk(ctx context.Context, roots []*Node) []*Node {
	w.found, w.roots = map[spec.Package][]string{}, map[spec.Package][]string{}
	w.asked, w.known = map[string]bool{}, map[string]bool{}
	for _, root := range roots {
		pkg := root.Query.Spec.Package()
		w.roots[pkg] = append(w.roots[pkg], root.Result.Release.Version)
		w.add(root)
	}
	var nodes []*Node
	for level := roots; len(level) > 0 || len(w.peers) > 0; {
		if len(nodes) > maxNodes {
			roots[0].Gap = fmt.Sprintf("the tree has more than %d packages", maxNodes)
			break
		}
		next := w.children(ctx, level)
		if len(next) == 0 {
			next = w.missingPeers()
		}
		next = w.resolve(ctx, next)
		nodes = append(nodes, next...)
		level = slices.DeleteFunc(next, func(n *Node) bool { return n.Gap != "" })
	}
	return nodes
}

// children returns the dependencies of a level that the tree does not have yet.
func (w *Walker) children(ctx context.Context, level []*Node) []*Node {
	var next []*Node
	for i, dependencies := range w.dependencies(ctx, level) {
		for _, dependency := range dependencies {
			key := dependency.Spec.Raw
			if dependency.Peer {
				key = "peer " + key
			}
			if w.asked[key] {
				continue
			}
			w.asked[key] = true
			child := &Node{Parent: level[i], optional: dependency.Optional}
			child.Query, child.Gap = w.Query(level[i], dependency.Spec)
			switch s := child.Query.Spec; {
			case satisfied(s, w.Locked), satisfied(s, w.roots):
			case s.Ecosystem == spec.PyPI && satisfied(s, w.found): // an environment has one version of each
			case dependency.Peer && w.SkipsPeer != nil && w.SkipsPeer(dependency.Spec.Raw):
			case dependency.Peer:
				w.peers = append(w.peers, child)
			default:
				next = append(next, child)
			}
		}
	}
	return next
}

// dependencies reads what each node declares. For PyPI that takes a request.
func (w *Walker) dependencies(ctx context.Context, level []*Node) [][]registry.Dependency {
	lists := make([][]registry.Dependency, len(level))
	var group sync.WaitGroup
	for i, node := range level {
		group.Go(func() {
			defer func() {
				if fault := recover(); fault != nil { // the caller cannot catch it
					node.Gap = fmt.Sprintf("internal error: %v", fault)
				}
			}()
			var err error
			// What a release without a wheel needs is known only to its build.
			if lists[i], err = w.Client.Dependencies(ctx, node.Result); err != nil && !node.Result.Release.SdistOnly {
				node.Gap = err.Error()
			}
		})
	}
	group.Wait()
	return lists
}

// missingPeers returns the peers that nothing else has brought in. They wait for
// the rest of the tree, since any version in their range will do.
func (w *Walker) missingPeers() []*Node {
	peers := slices.DeleteFunc(w.peers, func(n *Node) bool { return satisfied(n.Query.Spec, w.found) })
	w.peers = nil
	return peers
}

// resolve looks nodes up, and drops those whose release the tree already has.
func (w *Walker) resolve(ctx context.Context, nodes []*Node) []*Node {
	open := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n.Gap != "" })
	queries := make([]registry.Query, len(open))
	for i, node := range open {
		queries[i] = node.Query
	}
	for i, result := range w.Client.LookupAll(ctx, queries) {
		if open[i].Result = result; result.Err != nil {
			open[i].Gap = result.Err.Cause
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n.Gap == "" && !w.add(n) })
}

// Absent reports whether the node is an optional dependency that the registry
// lacks, so that the install goes on without it.
func (n *Node) Absent() bool {
	err := n.Result.Err
	return n.optional && err != nil && (err.Kind != registry.Unverifiable || err.Hidden)
}

// add records a release, and reports whether it is new. Extras make it another.
func (w *Walker) add(n *Node) bool {
	key := n.Label() + " " + strings.Join(n.Query.Spec.Extras, ",")
	if w.known[key] {
		return false
	}
	pkg := n.Query.Spec.Package()
	w.known[key], w.found[pkg] = true, append(w.found[pkg], n.Result.Release.Version)
	return true
}

// satisfied reports whether one of the versions that are there will do. None does
// for a spec with extras, which need dependencies of their own.
func satisfied(s spec.Spec, versions map[spec.Package][]string) bool {
	there := versions[s.Package()]
	if len(there) == 0 || s.Kind != spec.Registry || s.Tag != "" || len(s.Extras) > 0 {
		return false
	}
	allowed, err := s.Ecosystem.ParseRange(s.Range)
	return err == nil && slices.ContainsFunc(there, allowed.Contains)
}
