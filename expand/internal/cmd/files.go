package cmd

import (
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// named returns the files that a name with wildcards stands for.
func (sh *shell) named(name string) []string {
	if strings.ContainsAny(name, "*?") {
		return sh.matches(name, false)
	}
	return []string{name}
}

func (sh *shell) read(name string) trace.Word {
	if strings.EqualFold(name, "con") {
		return sh.Hole("the input", trace.Inherited)
	}
	if isDevice(name) {
		return trace.Word{}
	}
	return sh.ReadFile(sh.file(name))
}

func (sh *shell) typeFiles(tail string) walk.Outcome {
	operands, _ := sh.operands(tail)
	for _, operand := range operands {
		for _, name := range sh.named(operand) {
			sh.Print(sh.read(name))
		}
	}
	return sh.Either()
}

func (sh *shell) mkdir(tail string) walk.Outcome {
	operands, _ := sh.operands(tail)
	for _, name := range operands {
		sh.MakeDir(sh.file(name))
	}
	return sh.Either()
}

func (sh *shell) rmdir(tail string) walk.Outcome {
	operands, switches := sh.operands(tail)
	for _, name := range operands {
		// Without /s only an empty directory goes, and without /q cmd asks first.
		if dir := sh.file(name); strings.Contains(switches, "s") && strings.Contains(switches, "q") && sh.Kind(dir) == host.Dir {
			sh.Remove(dir)
		}
	}
	return sh.Either()
}

func (sh *shell) del(tail string) walk.Outcome {
	operands, switches := sh.operands(tail)
	for _, name := range operands {
		if file := sh.file(name); !strings.ContainsAny(switches, "pa") && sh.Kind(file) == host.File {
			sh.Remove(file)
		}
	}
	return sh.Either()
}

func baseOf(name string) string { return name[strings.LastIndexAny(name, `\/:`)+1:] }

// transfer copies files to a target, or into it if it is a directory. Several
// that go to one file are joined.
func (sh *shell) transfer(sources []string, target string, remove bool) walk.Outcome {
	intoDir := sh.Kind(sh.file(target)) == host.Dir
	var text trace.Word
	for _, source := range sources {
		from, to := sh.file(source), sh.file(target)
		if intoDir {
			to, text = sh.file(target+`\`+baseOf(source)), trace.Word{}
		}
		switch {
		case isDevice(target):
		case sh.Kind(from) == host.Dir:
			sh.MakeDir(to)
		default:
			text = trace.Concat(text, sh.read(source))
			sh.Budget.SpendBytes(text.Size())
			if sh.WriteFile(to, text, trace.Write); remove && !sh.RealPath(from).Equal(sh.RealPath(to)) {
				sh.Remove(from)
			}
		}
	}
	return sh.Either()
}

// copyFiles is copy: copy a b, or copy a+b c.
func (sh *shell) copyFiles(tail string) walk.Outcome {
	operands, _ := sh.operands(tail)
	target := "."
	if last := len(operands) - 1; last > 0 {
		operands, target = operands[:last], operands[last]
	}
	var sources []string
	for name := range strings.FieldsFuncSeq(strings.Join(operands, "+"), func(r rune) bool { return r == '+' }) {
		sources = append(sources, sh.named(name)...)
	}
	return sh.transfer(sources, target, false)
}

func (sh *shell) move(tail string) walk.Outcome {
	operands, _ := sh.operands(tail)
	if len(operands) == 0 {
		return sh.Either()
	}
	return sh.transfer(sh.named(operands[0]), append(operands, ".")[1], true)
}

func (sh *shell) rename(tail string) walk.Outcome {
	operands, _ := sh.operands(tail)
	if len(operands) != 2 || strings.ContainsAny(tail, "*?") {
		return sh.Either()
	}
	return sh.transfer(operands[:1], strings.TrimSuffix(operands[0], baseOf(operands[0]))+operands[1], true)
}

func (sh *shell) mklink(tail string) walk.Outcome {
	if operands, switches := sh.operands(tail); len(operands) == 2 {
		link, target := operands[0], sh.file(operands[1])
		// A symlink's target is relative to the link. That of a junction or a hard link is not.
		if !strings.ContainsAny(switches, "jh") && !host.IsAbs(target.Prefix()) && target.Prefix() != "" {
			target = sh.file(strings.TrimSuffix(link, baseOf(link)) + operands[1])
		}
		sh.Link(sh.file(link), target)
	}
	return sh.Either()
}
