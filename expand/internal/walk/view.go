package walk

import (
	"iter"
	"sync"

	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
	"curfew/grammar"
)

// A view is the environment and the files of a traced command. Few commands are
// ever asked for them, so their states are joined only then.
type view struct {
	disk host.FS

	mu     sync.Mutex
	states []*state.State
}

func (v *view) add(s *state.State) {
	if s != v.states[len(v.states)-1] {
		v.states = append(v.states, s)
	}
}

func (v *view) files() state.Files {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.states) > 1 {
		v.states = []*state.State{state.Join(new(grammar.Budget), v.states...)}
	}
	return state.Files{Disk: v.disk, State: v.states[0]}
}

func (v *view) Kind(path string) host.Kind { return v.files().Kind(path) }
func (v *view) ReadText(path string, limit int) (string, error) {
	return v.files().ReadText(path, limit)
}
func (v *view) ReadDir(path string) ([]string, error) { return v.files().ReadDir(path) }
func (v *view) RealPath(path string) (string, error)  { return v.files().RealPath(path) }

// Variables implements [trace.Env].
func (v *view) Variables() iter.Seq[trace.Variable] {
	return func(yield func(trace.Variable) bool) {
		for name, slot := range v.files().State.All(state.Variable, "") {
			variable, unset := trace.Variable{Name: name}, false
			for _, value := range slot {
				unset = unset || value.Kind == state.Unset
				if isExportedText(value) {
					variable.Values = append(variable.Values, value.Text)
				}
			}
			variable.Certain = len(variable.Values) == len(slot)
			if (unset || variable.Values != nil) && !yield(variable) {
				return
			}
		}
	}
}

func isExportedText(value state.Value) bool {
	return value.Kind == state.Text && value.Flags&state.Exported != 0
}
