package state

import (
	"cmp"
	"hash/maphash"
	"strings"
)

// A node is the root of an immutable treap. Its shape depends only on its keys,
// so two trees that come from one ancestor share every subtree that neither has
// changed, and a merge skips those by comparing pointers.
type node struct {
	key         Key
	priority    uint64
	slot        Slot
	left, right *node
}

// seed keeps chosen names from making the tree deep. It changes no result.
var seed = maphash.MakeSeed()

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Space, other.Space), strings.Compare(k.Name, other.Name))
}

func (n *node) get(key Key) Slot {
	for n != nil {
		switch order := key.compare(n.key); {
		case order < 0:
			n = n.left
		case order > 0:
			n = n.right
		default:
			return n.slot
		}
	}
	return nil
}

func (n *node) set(key Key, slot Slot) *node {
	return n.insert(&node{key: key, priority: maphash.Comparable(seed, key), slot: slot})
}

func (n *node) insert(leaf *node) *node {
	if n == nil || leaf.priority >= n.priority {
		leaf.left, _, leaf.right = n.split(leaf.key)
		return leaf
	}
	if leaf.key.compare(n.key) < 0 {
		return n.with(n.left.insert(leaf), n.right)
	}
	return n.with(n.left, n.right.insert(leaf))
}

// with returns n with other children, or n itself if they are the same.
func (n *node) with(left, right *node) *node {
	if left == n.left && right == n.right {
		return n
	}
	return &node{n.key, n.priority, n.slot, left, right}
}

// split returns the keys below key, its slot, and the keys above it.
func (n *node) split(key Key) (below *node, slot Slot, above *node) {
	if n == nil {
		return nil, nil, nil
	}
	switch order := key.compare(n.key); {
	case order < 0:
		below, slot, above = n.left.split(key)
		return below, slot, n.with(above, n.right)
	case order > 0:
		below, slot, above = n.right.split(key)
		return n.with(n.left, below), slot, above
	}
	return n.left, n.slot, n.right
}

// merge combines the slots of the keys in which a and b may differ.
func merge(a, b *node, combine func(key Key, a, b Slot) Slot) *node {
	if a == b {
		return a
	}
	top := a
	if a == nil || b != nil && b.priority > a.priority {
		top = b
	}
	aBelow, aSlot, aAbove := a.split(top.key)
	bBelow, bSlot, bAbove := b.split(top.key)
	left, right := merge(aBelow, bBelow, combine), merge(aAbove, bAbove, combine)
	slot := combine(top.key, aSlot, bSlot)
	if slot.same(top.slot) {
		return top.with(left, right)
	}
	return &node{top.key, top.priority, slot, left, right}
}

// each yields the set keys of one space whose names start with a prefix, in order.
func (n *node) each(from Key, yield func(string, Slot) bool) bool {
	switch {
	case n == nil:
		return true
	case n.key.compare(from) < 0:
		return n.right.each(from, yield)
	case n.key.Space != from.Space || !strings.HasPrefix(n.key.Name, from.Name):
		return n.left.each(from, yield)
	}
	return n.left.each(from, yield) && (n.slot == nil || yield(n.key.Name, n.slot)) && n.right.each(from, yield)
}
