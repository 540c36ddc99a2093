package programs

import (
	"path"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// changeFiles simulates the programs that make, move or fetch files, and
// reports whether the command is one.
func (u utility) changeFiles() bool {
	switch u.Program() {
	case "mkdir":
		for _, dir := range mkdirOptions.Parse(u.args).Operands {
			u.MakeDir(dir)
		}
	case "touch":
		for _, file := range touchOptions.Parse(u.args).Operands {
			u.WriteFile(file, trace.Word{}, trace.Append)
		}
	case "rm":
		u.remove()
	case "cp", "mv", "ln", "install":
		u.copy()
	case "sed", "gsed":
		return u.editInPlace()
	case "curl":
		u.curl()
	case "wget", "wget2":
		u.wget()
	case "aria2c":
		u.aria2()
	case "fetch", "http", "https", "xh", "nc", "ncat":
		u.Print(u.download())
	case "git", "hg", "gh", "glab", "tar", "gtar", "bsdtar", "unzip":
		u.unpack()
		return false
	default:
		u.makeEnvironment()
		return false
	}
	return true
}

var (
	mkdirOptions = argv.Table{Style: argv.Getopt, Spec: "mode,m= context=?"}
	touchOptions = argv.Table{Style: argv.Getopt, Spec: "date,d= reference,r= t= time="}
	rmOptions    = argv.Table{Style: argv.Getopt, Spec: "recursive,r,R force,f unsure,i,I,interactive,help,version=?"}
	copyOptions  = argv.Table{Style: argv.Getopt, Spec: `target-directory,t= no-target-directory,T suffix,S= symbolic,symbolic-link,s
		mode,m= owner,o= group,g= backup=? preserve=? reflink=?`}
	sedOptions = argv.Table{Style: argv.Getopt, Spec: "in-place,i=? script,expression,e,file,f= line-length,l="}
)

func (u utility) remove() {
	line := rmOptions.Parse(u.args)
	for _, name := range line.Operands {
		if !line.Has("unsure") && (line.Has("recursive") || u.Kind(name) == host.File) {
			u.Remove(name)
		}
	}
}

func (u utility) copy() {
	line := copyOptions.Parse(u.args)
	sources := line.Operands
	target, intoDir := line.Value("target-directory")
	if !intoDir && len(sources) > 1 {
		target, sources = sources[len(sources)-1], sources[:len(sources)-1]
		intoDir = u.Kind(target) == host.Dir && !line.Has("no-target-directory")
	} else if !intoDir {
		target, intoDir = trace.Text("."), true
	}
	for _, source := range sources {
		name := target
		if intoDir {
			name = trace.Concat(target, trace.Text("/"), onPath(path.Base)(source))
		}
		switch {
		case line.Has("symbolic") && u.Program() != "install":
			u.Link(name, linkTarget(name, source))
		case source.Hole() != nil && source.Program() != "":
			u.Link(name, source) // all that is known of it is which program it is
		case u.Kind(source) == host.Dir:
			u.MakeDir(name)
		default:
			u.WriteFile(name, u.ReadFile(source), trace.Write)
		}
		if u.Program() == "mv" && u.Kind(source) == host.File && !u.RealPath(source).Equal(u.RealPath(name)) {
			u.Remove(source)
		}
	}
}

// linkTarget returns where a symlink leads, from the working directory.
func linkTarget(link, target trace.Word) trace.Word {
	if host.IsAbs(target.Prefix()) || target.Prefix() == "" {
		return target
	}
	return trace.Concat(onPath(dirname)(link), trace.Text("/"), target)
}

// editInPlace simulates sed -i. The text is kept, since most of it will stay,
// and a hole is added for the change.
func (u utility) editInPlace() bool {
	line := sedOptions.Parse(u.args)
	files := line.Operands
	if len(files) > 0 && files[0].Is("") {
		files = files[1:] // the backup suffix of a Mac's sed
	}
	if len(files) > 0 && !line.Has("script") {
		files = files[1:]
	}
	if !line.Has("in-place") {
		return false
	}
	for _, file := range files {
		u.WriteFile(file, derived(u.Span, "the changes that sed makes", u.args...), trace.Append)
	}
	return true
}

var environmentOptions = argv.Table{Style: argv.Argparse, Spec: "python,p= prompt= index-url,i= link-mode="}

// makeEnvironment simulates the making of a Python virtual environment, so that
// its activation can be followed.
func (u utility) makeEnvironment() {
	var args []trace.Word
	switch {
	case u.Code != nil && u.Code.Kind == trace.Module && (u.Code.Text.Is("venv") || u.Code.Text.Is("virtualenv")):
		args = u.Code.Args
	case u.Program() == "virtualenv":
		args = u.args
	case u.Program() == "uv" && len(u.args) > 0 && u.args[0].Is("venv"):
		args = u.args[1:]
	case u.Program() == "uv" && len(u.args) > 0 && u.args[0].Is("sync"):
	default:
		return
	}
	dirs := environmentOptions.Parse(args).Operands
	if len(dirs) == 0 && u.Program() == "uv" {
		dirs = trace.Texts(".venv")
	}
	for _, dir := range dirs {
		in := func(name string) trace.Word { return trace.Concat(dir, trace.Text("/"+name)) }
		activate := trace.Concat(trace.Text("export VIRTUAL_ENV="), Quote(u.RealPath(dir), trace.Bash), trace.Text(activation))
		u.WriteFile(in("pyvenv.cfg"), derived(u.Span, "the settings of a new virtual environment"), trace.Write)
		for _, scripts := range [...]string{"bin", "Scripts"} {
			u.MakeDir(in(scripts))
			u.WriteFile(in(scripts+"/activate"), activate, trace.Write)
		}
	}
}

// activation is what an activation script does, after it has named its environment.
const activation = `
_OLD_VIRTUAL_PATH=$PATH
export PATH=$VIRTUAL_ENV/bin:$PATH
deactivate() { PATH=$_OLD_VIRTUAL_PATH; unset VIRTUAL_ENV; }
`
