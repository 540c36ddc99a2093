package walk

import (
	"io/fs"
	"sync"

	"curfew/expand/host"
	"curfew/grammar"
)

// systemCallCost is the budget's price for looking at the disk.
const systemCallCost = 10

// A cachedFS asks the disk once about each path. The commands of a trace go on
// using it after the walk, perhaps in parallel.
type cachedFS struct {
	host.FS
	budget *grammar.Budget // nil once the walk is over

	mu    sync.Mutex
	kinds map[string]host.Kind
	paths map[string]answer
	texts map[textKey]answer
}

type answer struct {
	text string
	err  error
}

type textKey struct {
	path  string
	limit int
}

func newCachedFS(disk host.FS, budget *grammar.Budget) *cachedFS {
	return &cachedFS{FS: disk, budget: budget, kinds: map[string]host.Kind{}, paths: map[string]answer{}, texts: map[textKey]answer{}}
}

func (c *cachedFS) Kind(path string) host.Kind {
	return remember(c, c.kinds, path, c.FS.Kind)
}

func (c *cachedFS) RealPath(path string) (string, error) {
	found := remember(c, c.paths, path, func(path string) (found answer) {
		// One call tells that a path is missing, where following it takes one for each part.
		if c.FS.Kind(path) == host.Missing {
			return answer{err: fs.ErrNotExist}
		}
		found.text, found.err = c.FS.RealPath(path)
		return found
	})
	return found.text, found.err
}

func (c *cachedFS) ReadText(path string, limit int) (string, error) {
	found := remember(c, c.texts, textKey{path, limit}, func(textKey) (found answer) {
		found.text, found.err = c.FS.ReadText(path, limit)
		return found
	})
	return found.text, found.err
}

func remember[K string | textKey, V host.Kind | answer](c *cachedFS, known map[K]V, key K, look func(K) V) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := known[key]
	if !ok {
		if c.budget != nil {
			c.budget.Spend(systemCallCost)
		}
		value = look(key)
		known[key] = value
	}
	return value
}
