package effects

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/policy/internal/effects/remote"
)

var (
	plainOptions    = argv.Table{Style: argv.Getopt}
	rmOptions       = argv.Table{Style: argv.Getopt, Spec: "recursive,r,R help version interactive=? preserve-root=?"}
	truncateOptions = argv.Table{Style: argv.Getopt, Spec: "size,s= reference,r= date,d= t= time= iterations,n= random-source= remove,u=?"}
	modeOptions     = argv.Table{Style: argv.Getopt, Spec: "recursive,R reference="}
	copyOptions     = argv.Table{Style: argv.Getopt, Spec: `target-directory,t= no-target-directory,T suffix,S= recursive,r,R,archive,a
		mode,m= owner,o= group,g= backup=? preserve=? reflink=? update=?`}
	rsyncOptions = argv.Table{Style: argv.Grouped, Spec: `recursive,r,archive,a dry-run,n rsh,e= exclude= include= filter,f= exclude-from=
		include-from= files-from= chmod= chown= port= bwlimit= timeout= link-dest= log-file=`}
	sedOptions   = argv.Table{Style: argv.Getopt, Spec: "in-place,i,I=? script,expression,e,file,f= line-length,l="}
	perlOptions  = argv.Table{Style: argv.Grouped, Spec: "in-place,i=? script,e,E= M= I= F=?"}
	awkOptions   = argv.Table{Style: argv.Getopt, Spec: "include,i= script,file,f,source,e= assign,v= field-separator,F="}
	yqOptions    = argv.Table{Style: argv.Clap, Spec: "in-place,inplace,i output-format,o= input-format,p= indent,I= script,from-file,expression="}
	sortOptions  = argv.Table{Style: argv.Getopt, Spec: "output,o= k= t= S= T="}
	mkdirOptions = argv.Table{Style: argv.Getopt, Spec: "mode,m="}
	gzipOptions  = argv.Table{Style: argv.Getopt, Spec: "keeps,keep,k,stdout,c,list,l,test,t suffix,S="}
	unzipOptions = argv.Table{Style: argv.Grouped, Spec: "directory,d= looks,l,t,p,v,Z x=* P="}
	tarOptions   = argv.Table{Style: argv.Getopt, Spec: "extract,x,get create,c,append,r,update,u file,f= directory,C= to-stdout,O exclude= strip-components= T= X= I="}
)

// posix reads the usual tools of Linux and macOS.
func (r *reading) posix() {
	args := r.Args[1:]
	switch program := r.Program(); program {
	case "rm", "grm":
		if line := rmOptions.Parse(args); !line.Has("help", "version") {
			r.add(Change{Kind: Delete, Recursive: line.Has("recursive")}, line.Operands...)
		}
	case "rimraf":
		r.add(Change{Kind: Delete, Recursive: true}, withPatterns(plainOptions.Parse(args).Operands)...)
	case "unlink":
		r.add(Change{Kind: Delete}, plainOptions.Parse(args).Operands...)
	case "rmdir": // it takes no file, whatever find hands it
		for _, dir := range plainOptions.Parse(args).Operands {
			r.record(Change{Kind: Delete}, r.Command, dir)
		}
	case "mkdir":
		r.add(Change{Kind: Write}, mkdirOptions.Parse(args).Operands...)
	case "trash", "trash-put":
		r.add(Change{Kind: Trash, Recursive: true}, plainOptions.Parse(args).Operands...)
	case "find", "gfind":
		r.find(args)
	case "tee", "sponge", "ed", "ex", "vi", "vim", "nvim", "nano", "dos2unix", "unix2dos":
		r.add(Change{Kind: Write}, plainOptions.Parse(args).Operands...)
	case "touch":
		r.add(Change{Kind: Attributes}, truncateOptions.Parse(args).Operands...)
	case "truncate", "shred":
		line := truncateOptions.Parse(args)
		if r.add(Change{Kind: Write}, line.Operands...); line.Has("remove") {
			r.add(Change{Kind: Delete}, line.Operands...)
		}
	case "patch":
		r.patch(args)
	case "gzip", "bzip2", "xz":
		if line := gzipOptions.Parse(args); !line.Has("keeps") {
			r.add(Change{Kind: MoveAway}, line.Operands...)
		}
	case "tar", "gtar", "bsdtar":
		r.tar(args)
	case "unzip":
		if line := unzipOptions.Parse(args); !line.Has("looks") && len(line.Operands) > 0 {
			r.unpack(line.Values("directory"), line.Operands[1:])
		}
	case "chmod", "chown", "chgrp", "chattr":
		r.attributes(args)
	case "cp", "mv", "ln", "install", "gcp", "gmv":
		r.copy(args, strings.HasSuffix(program, "mv"))
	case "rsync":
		r.rsync(args)
	case "dd", "dcfldd":
		for _, arg := range args {
			if key, file, _ := arg.Cut("="); key == "of" {
				r.add(Change{Kind: Write}, file)
			}
		}
	case "sed", "gsed":
		r.editInPlace(sedOptions.Parse(args))
	case "perl", "ruby":
		r.editInPlace(perlOptions.Parse(args))
	case "awk", "gawk":
		r.editInPlace(awkOptions.Parse(args))
	case "yq":
		r.editInPlace(yqOptions.Parse(args))
	case "curl", "wget":
		r.add(Change{Kind: Write}, remote.Saved(r.Command)...)
	case "sort":
		line := sortOptions.Parse(args)
		r.add(Change{Kind: Write}, line.Values("output")...)
	case "git":
		r.git()
	}
}

// withPatterns marks the words that a program matches against files by itself.
func withPatterns(words []trace.Word) []trace.Word {
	marked := slices.Clone(words)
	for i, word := range marked {
		if word.Pattern == "" && strings.ContainsAny(word.String(), "*?") {
			marked[i].Pattern = word.String()
		}
	}
	return marked
}

func (r *reading) tar(args []trace.Word) {
	if len(args) > 0 && !strings.HasPrefix(args[0].Prefix(), "-") { // tar xf a.tar
		args = append([]trace.Word{trace.Concat(trace.Text("-"), args[0])}, args[1:]...)
	}
	line := tarOptions.Parse(args)
	if archive, _ := line.Value("file"); line.Has("create") && !archive.Is("-") {
		r.add(Change{Kind: Write}, archive)
	} else if line.Has("extract") && !line.Has("to-stdout") {
		r.unpack(line.Values("directory"), line.Operands)
	}
}

// unpack records the members that are taken from an archive into the last of some
// directories. The archive is not read, so with none named it is any files there.
func (r *reading) unpack(dirs, members []trace.Word) {
	dir := trace.Text(".")
	if len(dirs) > 0 {
		dir = dirs[len(dirs)-1]
	}
	if len(members) == 0 {
		r.add(Change{Kind: Write, Recursive: true, Filtered: true}, dir)
	}
	for _, member := range members {
		r.add(Change{Kind: Write}, trace.Concat(dir, trace.Text("/"), member))
	}
}

func (r *reading) attributes(args []trace.Word) {
	line := modeOptions.Parse(args)
	files := line.Operands
	if len(files) > 1 && !line.Has("reference") {
		files = files[1:] // a lone operand follows a mode that looks like an option, such as -x
	}
	r.add(Change{Kind: Attributes, Recursive: line.Has("recursive")}, files...)
}

func (r *reading) copy(args []trace.Word, moves bool) {
	line := copyOptions.Parse(args)
	how := transferring{onto: line.Has("no-target-directory"), trees: moves || line.Has("recursive"), moves: moves}
	sources := line.Operands
	switch target, named := line.Value("target-directory"); {
	case named:
		how.into = true
		r.transfer(sources, target, how)
	case len(sources) > 1:
		r.transfer(sources[:len(sources)-1], sources[len(sources)-1], how)
	case r.Program() == "ln":
		r.transfer(sources, trace.Text("./"), how)
	}
}

func (r *reading) rsync(args []trace.Word) {
	line := rsyncOptions.Parse(args)
	last := len(line.Operands) - 1
	if last < 1 || line.Has("dry-run") || remote.IsPath(line.Operands[last]) {
		return
	}
	for i, source := range line.Operands[:last] {
		r.transfer(line.Operands[i:i+1], line.Operands[last], transferring{onto: strings.HasSuffix(source.Suffix(), "/"), trees: line.Has("recursive")})
	}
}

// editInPlace reads a program that takes a script and then the files to run it on.
func (r *reading) editInPlace(line argv.Line) {
	if library, _ := line.Value("include"); !line.Has("in-place") && !library.Is("inplace") {
		return
	}
	files := slices.DeleteFunc(line.Operands, func(w trace.Word) bool { return w.Is("") }) // the backup suffix of a Mac's sed
	if len(files) > 0 && !line.Has("script") {
		files = files[1:]
	}
	r.add(Change{Kind: Write}, files...)
}
