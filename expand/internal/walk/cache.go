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
	paths map[string]realPath
}

type realPath struct {
	path string
	err  error
}

func newCachedFS(disk host.FS, budget *grammar.Budget) *cachedFS {
	return &cachedFS{FS: disk, budget: budget, kinds: map[string]host.Kind{}, paths: map[string]realPath{}}
}

func (c *cachedFS) Kind(path string) host.Kind {
	return remember(c, c.kinds, path, c.FS.Kind)
}

func (c *cachedFS) RealPath(path string) (string, error) {
	found := remember(c, c.paths, path, func(path string) (found realPath) {
		// One call tells that a path is missing, where following it takes one for each part.
		if c.FS.Kind(path) == host.Missing {
			return realPath{err: fs.ErrNotExist}
		}
		found.path, found.err = c.FS.RealPath(path)
		return found
	})
	return found.path, found.err
}

func remember[V host.Kind | realPath](c *cachedFS, known map[string]V, path string, look func(string) V) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := known[path]
	if !ok {
		if c.budget != nil {
			c.budget.Spend(systemCallCost)
		}
		value = look(path)
		known[path] = value
	}
	return value
}
