package programs

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A Machine is what a utility acts on. Paths may be relative to the working directory.
type Machine interface {
	Print(text trace.Word)
	// Touch notes that some of the text on a descriptor has been read.
	Touch(descriptor int)
	Kind(name trace.Word) host.Kind
	RealPath(name trace.Word) trace.Word
	ReadFile(name trace.Word) trace.Word
	WriteFile(name, text trace.Word, mode trace.RedirectMode)
	MakeDir(name trace.Word)
	Remove(name trace.Word)
	Link(name, target trace.Word)
	// Unpack notes that a download has become files whose names are not known.
	Unpack(download trace.Word)
}

// A utility is one command that is being simulated.
type utility struct {
	Machine
	*trace.Command
	args []trace.Word // without the program
}

// Simulate does to a machine what a command would do to its files, and prints
// what the command would. Most programs just print unknown text.
func Simulate(m Machine, command *trace.Command) {
	u := utility{m, command, command.Args[1:]}
	if !u.print() && !u.changeFiles() {
		u.Print(u.output())
	}
}

// output returns what the program prints, where that is not known.
func (u utility) output() trace.Word {
	from := u.args
	if u.Stdin != nil {
		from = append(from[:len(from):len(from)], *u.Stdin)
	}
	return derived(u.Span, "the output of "+cmp.Or(u.Program(), "an unknown program"), from...)
}

// print simulates the programs whose output can be known, and reports whether it could.
func (u utility) print() bool {
	switch u.Program() {
	case "true", "false", "sleep", "test", "[", "chmod", "chown":
	case "echo":
		u.Print(Echo(u.args, false))
	case "printf":
		u.Print(Printf(u.args))
	case "pwd":
		u.Print(line(u.Dir))
	case "cat":
		return u.cat()
	case "tee":
		u.tee()
	case "head", "dd":
		u.Touch(0)
		return false
	case "which":
		return u.printEach(Located)
	case "wslpath", "cygpath":
		return u.convertPath()
	case "realpath":
		return u.printEach(u.RealPath)
	case "readlink", "greadlink":
		return u.readlink()
	case "dirname":
		return u.printEach(onPath(dirname))
	case "basename":
		return u.basename()
	case "mktemp":
		u.mktemp()
	case "seq":
		return u.seq()
	default:
		return false
	}
	return true
}

func line(text trace.Word) trace.Word { return trace.Concat(text, trace.Text("\n")) }

// operands returns the arguments of a utility that is given no option.
func (u utility) operands() (words []trace.Word, plain bool) {
	if len(u.args) > 0 && u.args[0].Is("--") {
		return u.args[1:], true
	}
	return u.args, !slices.ContainsFunc(u.args, func(w trace.Word) bool {
		return w.Splits() || strings.HasPrefix(w.Prefix(), "-") && !w.Is("-")
	})
}

func (u utility) printEach(result func(trace.Word) trace.Word) bool {
	operands, plain := u.operands()
	if !plain {
		return false
	}
	for _, operand := range operands {
		u.Print(line(result(operand)))
	}
	return true
}

// Located returns the path at which a program is found: its last part is known.
func Located(program trace.Word) trace.Word {
	if program.Hole() != nil || strings.Contains(program.Prefix(), "/") {
		return program
	}
	return trace.Concat(derived(program.Span, "the directory of "+program.Prefix()), trace.Text("/"), program)
}

// onPath lifts a function of a known path to any word.
func onPath(change func(string) string) func(trace.Word) trace.Word {
	return func(name trace.Word) trace.Word {
		if text, ok := name.Known(); ok {
			return trace.Text(change(text))
		}
		return derived(name.Span, "a part of "+name.Hole().Cause, name)
	}
}

// dirname differs from path.Dir in that it leaves "." and ".." alone.
func dirname(name string) string {
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	if trimmed := strings.TrimRight(dir, "/"); trimmed != "" {
		return trimmed
	}
	if strings.HasPrefix(name, "/") {
		return "/"
	}
	return "."
}

func (u utility) basename() bool {
	operands, plain := u.operands()
	if !plain || len(operands) == 0 || len(operands) > 1 && operands[1].Hole() != nil {
		return false
	}
	u.Print(line(onPath(func(name string) string {
		base := path.Base(name)
		if len(operands) > 1 && !operands[1].Is(base) {
			return strings.TrimSuffix(base, operands[1].Prefix())
		}
		return base
	})(operands[0])))
	return true
}

func (u utility) readlink() bool {
	if len(u.args) == 0 || !hasName("-f -e -m", u.args[0].String()) {
		return false
	}
	u.args = u.args[1:]
	return u.printEach(u.RealPath)
}

func (u utility) cat() bool {
	files, plain := u.operands()
	if len(files) == 0 {
		files = trace.Texts("-")
	}
	for i, file := range files {
		if file.Is("-") {
			file = trace.Text("/dev/stdin")
		}
		if text := u.ReadFile(file); plain {
			u.Print(text)
		} else if text.From(trace.Download) || i == len(files)-1 {
			u.Print(derived(u.Span, "the output of cat", text))
		}
	}
	return true
}

var teeOptions = argv.Table{Style: argv.Getopt, Spec: "append,a ignore-interrupts,i output-error=?"}

func (u utility) tee() {
	line, text, mode := teeOptions.Parse(u.args), u.ReadFile(trace.Text("/dev/stdin")), trace.Write
	if line.Has("append") {
		mode = trace.Append
	}
	for _, file := range line.Operands {
		u.WriteFile(file, text, mode)
	}
	u.Print(text)
}

var mktempOptions = argv.Table{Style: argv.Getopt, Spec: "directory,d p= tmpdir=? suffix= t"}

// mktemp prints a path of which the directory is known, and the last part is not.
func (u utility) mktemp() {
	options := mktempOptions.Parse(u.args)
	dir, ok := options.Value("p", "tmpdir")
	if !ok {
		dir = trace.Text("/tmp")
	}
	stem := trace.Concat(dir, trace.Text("/tmp."))
	if len(options.Operands) > 0 && !options.Has("t", "p", "tmpdir") {
		stem = onPath(func(name string) string { return strings.TrimRight(name, "X") })(options.Operands[0])
	}
	// The letters are random, so like digits they add no words and no syntax.
	random := trace.Hole{Span: u.Span, Cause: "the output of mktemp", Source: trace.Number}
	u.Print(line(trace.Concat(stem, trace.Unknown(random))))
}

func (u utility) seq() bool {
	const maxNumbers = 256
	numbers := make([]int, len(u.args))
	for i, arg := range u.args {
		n, err := strconv.ParseInt(arg.String(), 10, 32)
		if numbers[i] = int(n); err != nil {
			return false
		}
	}
	first, step := 1, 1
	switch len(numbers) {
	case 1:
	case 3:
		step = numbers[1]
		fallthrough
	case 2:
		first = numbers[0]
	default:
		return false
	}
	last := numbers[len(numbers)-1]
	if step <= 0 || (last-first)/step >= maxNumbers {
		u.Print(trace.Unknown(trace.Hole{Span: u.Span, Cause: "the output of seq", Source: trace.Number, Splits: true}))
		return true
	}
	var b strings.Builder
	for n := first; n <= last; n += step {
		b.WriteString(strconv.Itoa(n) + "\n")
	}
	u.Print(trace.Text(b.String()))
	return true
}
