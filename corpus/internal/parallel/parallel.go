// Package parallel spreads the rounds of the corpus over the processors.
package parallel

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for every index below count, and stops early once a call fails.
func Each(count int, do func(index int) error) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		faults  = make([]error, runtime.GOMAXPROCS(0))
	)
	for worker := range faults {
		workers.Go(func() {
			for index := int(next.Add(1) - 1); index < count; index = int(next.Add(1) - 1) {
				if faults[worker] = do(index); faults[worker] != nil {
					next.Store(int64(count))
					return
				}
			}
		})
	}
	workers.Wait()
	return errors.Join(faults...)
}
