package walk

import (
	"path"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// The standard descriptors.
const (
	Stdin  = 0
	Stdout = 1
	Stderr = 2
)

// A descriptor is a redirection that is in force in a frame. It holds Text to
// be read, a Reference to a file or a pipe, or Unset for nothing.
//
// Redirections belong to frames, so that they end with their command however
// that is left. What exec does to one is kept in the state, under a key
// of that descriptor's own.
type descriptor struct {
	outer  *descriptor
	number int
	depth  int
	values state.Slot
}

func (d *descriptor) push(s *state.State, number int, values state.Slot) (*descriptor, *state.State) {
	pushed := &descriptor{outer: d, number: number, depth: d.level() + 1, values: values}
	key, _ := pushed.find(number)
	return pushed, s.Set(key).Set(pushed.touchedKey(number))
}

func (d *descriptor) level() int {
	if d == nil {
		return 0
	}
	return d.depth
}

// find returns the key under which a descriptor's changes are kept, and what it
// holds without them.
func (d *descriptor) find(number int) (key state.Key, values state.Slot) {
	for d != nil && d.number != number {
		d = d.outer
	}
	if d == nil {
		return state.Key{Space: state.Descriptor, Name: strconv.Itoa(number)}, nil
	}
	return state.Key{Space: state.Descriptor, Name: strconv.Itoa(number) + "@" + strconv.Itoa(d.depth)}, d.values
}

// Descriptor returns what a descriptor leads to.
func (st *Step) Descriptor(number int) state.Value {
	key, values := st.descriptors.find(number)
	if changed := st.Get(key); changed.Kind != state.Inherited || values == nil {
		return changed
	}
	value := st.Pick(values)
	if len(values) > 1 {
		st.Redirect(number, value)
	}
	return value
}

// Redirect points a descriptor elsewhere for the rest of the step.
func (st *Step) Redirect(number int, value state.Value) {
	st.Budget.Spend(1 + st.descriptors.level()/8)
	st.edit().descriptors, st.State = st.descriptors.push(st.State, number, state.Slot{value})
}

// Reopen points a descriptor elsewhere for good, as exec does.
func (st *Step) Reopen(number int, value state.Value) {
	key, _ := st.descriptors.find(number)
	st.Set(key, value)
}

// Open returns what a descriptor holds once a file is opened on it.
func (st *Step) Open(name trace.Word, mode trace.RedirectMode) state.Value {
	if number, ok := descriptorOf(name); ok {
		return st.Descriptor(number)
	}
	if strings.HasPrefix(name.Prefix(), "/dev/tcp/") || strings.HasPrefix(name.Prefix(), "/dev/udp/") {
		return state.TextOf(st.Hole("data from the network", trace.Download))
	}
	if name.Is("/dev/null") || name.Is("/dev/tty") {
		return state.Value{Kind: state.Unset}
	}
	file := state.Value{Kind: state.Reference, Text: st.resolve(name)}
	if mode != trace.Read {
		st.writeFile(file.Text, trace.Word{}, mode)
	}
	return file
}

// descriptorOf recognises the paths that stand for a descriptor.
func descriptorOf(name trace.Word) (number int, ok bool) {
	text, _ := name.Known()
	text = path.Clean(text)
	for number, standard := range [...]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		if text == standard {
			return number, true
		}
	}
	dir, base := path.Split(text)
	number, err := strconv.Atoi(base)
	return number, err == nil && (dir == "/dev/fd/" || dir == "/proc/self/fd/")
}

// Input returns the text on a descriptor, or nil if the line supplies none.
func (st *Step) Input(number int) *trace.Word { return st.contents(st.Descriptor(number)) }

func (st *Step) contents(opened state.Value) *trace.Word {
	switch opened.Kind {
	case state.Text:
		return &opened.Text
	case state.Reference:
		text := st.readFile(opened.Text)
		return &text
	}
	return nil
}

// Touch notes that some of the text on a descriptor has been read, so that what
// is left of it is not known.
func (st *Step) Touch(number int) {
	if st.Descriptor(number).Kind != state.Inherited {
		st.Set(st.descriptors.touchedKey(number), state.Value{Kind: state.Text})
	}
}

// Touched reports whether some of the text on a descriptor may have been read.
func (st *Step) Touched(number int) bool {
	return st.State.Get(st.descriptors.touchedKey(number)) != nil
}

// touchedKey is among the files, since all processes share the place in a stream.
func (d *descriptor) touchedKey(number int) state.Key {
	key, _ := d.find(number)
	return state.Key{Space: state.File, Name: pipePrefix + "read " + key.Name}
}

// Print writes to standard output.
func (st *Step) Print(text trace.Word) { st.write(st.Descriptor(Stdout), text) }

func (st *Step) write(opened state.Value, text trace.Word) {
	if opened.Kind == state.Reference && text.Size() > 0 {
		st.writeFile(opened.Text, text, trace.Append)
	}
}

// pipePrefix starts the names under which pipes are kept among the files.
const pipePrefix = "|"

// Capture runs body in a subshell, and returns the texts that it may print.
func (f *Frame) Capture(s *state.State, body func(*Frame, *state.State) Outcome) (Outcome, state.Slot) {
	pipe := state.Key{Space: state.File, Name: pipePrefix + strconv.Itoa(f.descriptors.level())}
	inner := *f
	inner.descriptors, s = f.descriptors.push(s, Stdout, state.Slot{{Kind: state.Reference, Text: trace.Text(pipe.Name)}})
	outcome := inner.Subshell(s.Set(pipe, state.Value{Kind: state.Text}), body)
	printed := f.After(outcome).Get(pipe)
	return outcome.Map(func(end *state.State) *state.State { return s.After(end.Set(pipe)) }), printed
}
