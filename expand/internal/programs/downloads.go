package programs

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

var (
	curlOptions = argv.Table{Style: argv.Grouped, Spec: `output,o= remote-name,remote-name-all,O output-dir= url= header,H= request,X=
		data,d,data-raw,data-binary,data-urlencode,json= form,F= user,u= user-agent,A= write-out,w= max-time,m= connect-timeout= retry=
		retry-delay= proto= proxy,x= cookie,b= cookie-jar,c= dump-header,D= referer,e= upload-file,T= config,K= continue-at,C= range,r=
		cert,E= cacert= time-cond,z=`}
	wgetOptions = argv.Table{Style: argv.Getopt, Spec: `output-document,O= directory-prefix,P= output-file,o= append-output,a= tries,t=
		timeout,T= user-agent,U= header= input-file,i= execute,e= wait,w= user= password= post-data=`}
	aria2Options = argv.Table{Style: argv.Getopt, Spec: "out,o= dir,d= max-connection-per-server,x= split,s= input-file,i= header="}
)

func (u utility) download() trace.Word {
	return trace.Unknown(trace.Hole{Span: u.Span, Cause: "what " + u.Program() + " downloads", Source: trace.Download})
}

func (u utility) curl() {
	line := curlOptions.Parse(u.args)
	files := line.Values("output")
	if line.Has("remote-name") {
		files = append(files, remoteNames(append(line.Operands, line.Values("url")...))...)
	}
	if len(files) == 0 {
		files = trace.Texts("-")
	}
	dir, _ := line.Value("output-dir")
	u.save(dir, files)
}

func (u utility) wget() {
	line := wgetOptions.Parse(u.args)
	if file, ok := line.Value("output-document"); ok {
		u.save(trace.Word{}, []trace.Word{file})
		return
	}
	dir, _ := line.Value("directory-prefix")
	u.save(dir, remoteNames(line.Operands))
}

func (u utility) aria2() {
	line := aria2Options.Parse(u.args)
	files := line.Values("out")
	if len(files) == 0 {
		files = remoteNames(line.Operands)
	}
	dir, _ := line.Value("dir")
	u.save(dir, files)
}

// unpack simulates a clone, and an archiver that is given a download.
func (u utility) unpack() {
	if hasName("git hg gh glab", u.Program()) {
		if slices.ContainsFunc(u.args, func(w trace.Word) bool { return w.Is("clone") }) {
			u.Unpack(u.download())
		}
		return
	}
	for _, arg := range append(trace.Texts("/dev/stdin"), u.args...) {
		if _, file, ok := arg.Cut("--file="); ok {
			arg = file
		}
		if archive := u.ReadFile(arg); archive.From(trace.Download) {
			u.Unpack(archive)
			return
		}
	}
}

// save writes a download to each file, of which "-" is standard output.
func (u utility) save(dir trace.Word, files []trace.Word) {
	for _, file := range files {
		switch {
		case file.Is("-"):
			u.Print(u.download())
		case dir.Size() > 0:
			u.WriteFile(trace.Concat(dir, trace.Text("/"), file), u.download(), trace.Write)
		default:
			u.WriteFile(file, u.download(), trace.Write)
		}
	}
}

// remoteNames returns the names under which the files at some URLs are saved.
func remoteNames(addresses []trace.Word) (names []trace.Word) {
	for _, address := range addresses {
		_, tail, found := strings.Cut(address.Suffix(), "/")
		name, _, _ := strings.Cut(tail, "?")
		if name = path.Base(name); found && name != "." {
			names = append(names, trace.Text(name).At(address.Span))
		}
	}
	return names
}
