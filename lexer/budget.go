package lexer

// MaxDepth is how deeply commands, words and command lines may nest. Nesting
// far beyond it would overflow the stack, which cannot be recovered from.
const MaxDepth = 200

const (
	// maxWork is in units of about one token, or one step of the expander.
	maxWork = 4_000_000
	// A command of a few bytes may do leastWork, and a longer one workPerByte more for each.
	leastWork, workPerByte = 500_000, 20
	// maxTokens bounds what is parsed at once, since its tree is held in memory.
	maxTokens = 300_000
	// bytesPerUnit is how much text may be scanned or copied for one unit.
	bytesPerUnit = 32
)

// A LimitError says which limit a command went past.
type LimitError string

// The limits of a [Budget].
const (
	ErrTooDeep     LimitError = "the command nests more than 200 levels deep"
	ErrTooMuchWork LimitError = "the command expands to more than can be read"
)

func (e LimitError) Error() string { return string(e) }

// A Budget bounds the reading of one command together with all the command
// lines, aliases and loops inside it. It counts work and never time, so a busy
// machine changes no answer. The zero value is a full budget.
//
// Its methods panic with a [LimitError] once a limit is passed, since that ends
// all reading at once. Whoever starts the reading recovers.
type Budget struct {
	spent    int
	withheld int // of the full budget
	depth    int
}

// Fit cuts the budget down to what a command of that many bytes can fairly
// need, so that a short one that expands without end is refused soon.
func (b *Budget) Fit(size int) { b.withheld = max(0, maxWork-leastWork-workPerByte*size) }

// Lift undoes [Budget.Fit], for a command that brings in text from elsewhere.
func (b *Budget) Lift() { b.withheld = 0 }

// Spend records units of work.
func (b *Budget) Spend(units int) {
	if b.spent += units; b.spent > b.Size() {
		panic(ErrTooMuchWork)
	}
}

// SpendToken records one more token of a command that has so many already.
func (b *Budget) SpendToken(before int) {
	if b.Spend(2); before >= maxTokens {
		panic(ErrTooMuchWork)
	}
}

// SpendBytes records the work of scanning or producing n bytes.
func (b *Budget) SpendBytes(n int) { b.Spend(1 + n/bytesPerUnit) }

// Size returns the units of work that may be spent in all.
func (b *Budget) Size() int { return maxWork - b.withheld }

// Spent returns the units of work recorded so far.
func (b *Budget) Spent() int { return b.spent }

// Descend records one more level of nesting, which [Budget.Ascend] ends.
func (b *Budget) Descend() {
	if b.depth++; b.depth > MaxDepth {
		panic(ErrTooDeep)
	}
}

// Ascend ends a level of nesting.
func (b *Budget) Ascend() { b.depth-- }

// Depth returns the present level of nesting.
func (b *Budget) Depth() int { return b.depth }

// Unwind returns to an earlier level of nesting, as after a syntax error.
func (b *Budget) Unwind(depth int) { b.depth = depth }
