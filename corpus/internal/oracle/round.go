package oracle

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/parallel"
)

// A Round is a run of generated programs. The same round gives the same programs.
type Round struct {
	Shell Shell
	Read  Reader
	Seed  uint64
	Count int
	// Misses and Inexact say how many programs of each kind are shrunk for the report.
	Misses, Inexact int
	// Watch is told of each program as it ends, with the report so far. It may be nil.
	Watch func(Outcome, *Report)
}

// A Report sums a round up.
type Report struct {
	Programs int
	Starts   int // of stubs
	Covered  int // starts that only a gap accounts for
	Missing  int // programs with a miss
	Closed   int // programs that use no outside input
	Exact    int // of those
	// Uses counts each production and each terminal.
	Uses map[string]int
	// Misses and Inexact hold shrunk programs, each once.
	Misses, Inexact []Outcome
}

func (r *Report) String() string {
	return fmt.Sprintf("%d programs made %d starts, of which %d are covered only by a gap\n"+
		"%d programs have a miss\n%d of the %d programs without outside input are read exactly (%.2f%%)",
		r.Programs, r.Starts, r.Covered, r.Missing, r.Exact, r.Closed, 100*float64(r.Exact)/float64(max(r.Closed, 1)))
}

// Run runs the round in sandboxes below dir.
func (r Round) Run(dir string) (*Report, error) {
	if r.Shell.Close != nil {
		defer r.Shell.Close()
	}
	idle, err := r.sandboxes(dir)
	if err != nil {
		return nil, err
	}
	var (
		report          = &Report{Uses: map[string]int{}}
		misses, inexact []int
		lock            sync.Mutex
	)
	err = parallel.Each(r.Count, func(index int) error {
		sandbox := <-idle
		defer func() { idle <- sandbox }()
		outcome, err := Try(sandbox, r.Read, r.Shell.Grammar.Program(r.tree(index)))
		if err != nil {
			return err
		}
		terminals := r.Shell.Scan(outcome.Program)
		lock.Lock()
		defer lock.Unlock()
		if report.add(outcome, terminals); r.Watch != nil {
			r.Watch(outcome, report)
		}
		if outcome.Misses() {
			misses = append(misses, index)
		} else if outcome.Inexact() {
			inexact = append(inexact, index)
		}
		return nil
	})
	if err == nil {
		report.Misses, err = r.shrinkFirst(idle, misses, r.Misses, Outcome.Misses)
	}
	if err == nil {
		report.Inexact, err = r.shrinkFirst(idle, inexact, r.Inexact, Outcome.Inexact)
	}
	return report, err
}

func (r Round) tree(index int) *generate.Tree {
	return r.Shell.Grammar.Tree(r.Shell.Dialect, r.Seed, index)
}

// sandboxes makes one for each worker.
func (r Round) sandboxes(dir string) (chan Sandbox, error) {
	idle := make(chan Sandbox, runtime.GOMAXPROCS(0))
	for range cap(idle) {
		own, err := os.MkdirTemp(dir, "")
		if err != nil {
			return nil, err
		}
		sandbox, err := r.Shell.NewSandbox(own)
		if err != nil {
			return nil, err
		}
		idle <- sandbox
	}
	return idle, nil
}

func (r *Report) add(outcome Outcome, terminals []string) {
	r.Programs++
	r.Starts += len(outcome.Starts)
	r.Covered += outcome.Covered
	if outcome.Misses() {
		r.Missing++
	}
	if outcome.Program.Traits&generate.Outside == 0 {
		if r.Closed++; !outcome.Inexact() {
			r.Exact++
		}
	}
	for _, name := range slices.Concat(outcome.Program.Productions, terminals) {
		r.Uses[name]++
	}
}

// shrinkFirst shrinks the programs with the lowest of the indexes, and drops repeats.
func (r Round) shrinkFirst(idle chan Sandbox, indexes []int, most int, faulty func(Outcome) bool) ([]Outcome, error) {
	slices.Sort(indexes)
	shrunk := make([]Outcome, min(most, len(indexes)))
	err := parallel.Each(len(shrunk), func(i int) (err error) {
		sandbox := <-idle
		defer func() { idle <- sandbox }()
		shrunk[i], err = r.Shell.shrink(sandbox, r.Read, r.tree(indexes[i]), faulty)
		return err
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(shrunk, func(o Outcome) bool {
		repeated := seen[o.Program.String()]
		seen[o.Program.String()] = true
		return repeated
	}), err
}
