package edit

import (
	"slices"
	"strconv"
	"strings"
)

// A Path leads to a value through the names of members and the decimal indexes of elements.
type Path []string

// With returns the path that goes on from p.
func (p Path) With(steps ...string) Path { return slices.Concat(p, steps) }

// At returns the path to an element of the array at p.
func (p Path) At(index int) Path { return p.With(strconv.Itoa(index)) }

func (p Path) String() string { return strings.Join(p, ".") }

// A Kind is the shape of a value.
type Kind uint8

const (
	Missing Kind = iota
	Empty        // a YAML key with nothing after it
	Scalar
	List
	Table
)

// A Node is a value in a document, until the next edit. The zero Node is missing.
type Node struct {
	Kind Kind
	Name string // its key, or its index in a list
	Text string // of a scalar, without quotes
	Line int
	// Managed is set when a comment marks the value as written by curfew.
	Managed  bool
	Children []*Node

	start    int // of the key, or of an element
	from, to int // of the value
	// bracketed is set for a container in [] or {}.
	bracketed bool
	// section says where the keys of a table go, in a format that has sections.
	section *section
}

// Get returns the value that a path leads to from n.
func (n *Node) Get(path ...string) *Node {
	if found, depth := n.follow(path); depth == len(path) {
		return found
	}
	return &Node{}
}

// Exists reports whether the node has a value.
func (n *Node) Exists() bool { return n.Kind > Empty }

// follow returns the last value that exists along path, and how many steps lead to it.
func (n *Node) follow(path Path) (found *Node, depth int) {
	for depth, step := range path {
		index := n.locate(step)
		if index < 0 {
			return n, depth
		}
		n = n.Children[index]
	}
	return n, len(path)
}

// locate returns the index of the child that step names, or -1. Of two members
// with one name the last counts, as it does for the programs that read them.
func (n *Node) locate(step string) int {
	for i, child := range slices.Backward(n.Children) {
		if child.Name == step {
			return i
		}
	}
	return -1
}

// add appends a child, which in a list is named by its index.
func (n *Node) add(child *Node) *Node {
	if n.Kind == List {
		child.Name = strconv.Itoa(len(n.Children))
	}
	n.Children = append(n.Children, child)
	return child
}

func (n *Node) last() *Node { return n.Children[len(n.Children)-1] }
