package remote

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A request is what an HTTP client is told to send.
type request struct {
	method  string // "" where the body decides
	urls    []trace.Word
	hasBody bool
	files   int
	args    []trace.Word
}

func (r request) effects() []Effect {
	urls, method := strings.ToLower(trace.Join(r.urls, " ").String()), strings.ToUpper(r.method)
	sends := r.hasBody || !slices.Contains([]string{"", "GET", "HEAD", "OPTIONS"}, method)
	switch {
	case method == "DELETE":
		return []Effect{{Kind: Delete}}
	case strings.Contains(urls, "smtp://") || strings.Contains(urls, "smtps://") || sends && namesMailService(urls):
		return []Effect{{Kind: Mail, Count: recipients(r.args)}}
	case sends || strings.Contains(urls, "hooks.slack.com"):
		return []Effect{{Kind: Upload, Count: r.files}}
	}
	return []Effect{{Kind: Fetch}}
}

var curlOptions = argv.Table{Style: argv.Grouped, Spec: `request,X= data,d,data-raw,data-binary,data-ascii,data-urlencode,json=
	form,F,form-string= upload-file,T= mail-rcpt= mail-from= get,G url= header,H= output,o= user,u= user-agent,A= write-out,w= max-time,m=
	proxy,x= cookie,b= cookie-jar,c= dump-header,D= referer,e= config,K= continue-at,C= range,r= cert,E= time-cond,z=
	remote-name,remote-name-all,O output-dir= connect-timeout= retry=`}

func curl(args []trace.Word) request {
	line := curlOptions.Parse(args)
	method, _ := line.Value("request")
	r := request{method: method.String(), urls: append(line.Values("url"), line.Operands...), args: args}
	r.hasBody, r.files = line.Has("data", "form", "upload-file"), len(line.All("upload-file"))
	for _, field := range line.Values("form") {
		r.files += strings.Count(field.String(), "=@")
	}
	if line.Has("mail-rcpt") {
		r.urls = append(r.urls, trace.Text("smtp://"))
	}
	return r
}

var wgetOptions = argv.Table{Style: argv.Getopt, Spec: `method= body,post-data,post-file,body-data,body-file= header= spider
	output,output-document,O= output-dir,directory-prefix,P= o= a= t= T= U= i= e= w=`}

func wget(args []trace.Word) request {
	line := wgetOptions.Parse(args)
	method, _ := line.Value("method")
	return request{method: method.String(), urls: line.Operands, hasBody: line.Has("body"), args: args}
}

// Saved returns the files in which curl or wget stores what it fetches.
func Saved(command *trace.Command) (files []trace.Word) {
	options, isWget := &curlOptions, command.Program() == "wget"
	if isWget {
		options = &wgetOptions
	}
	line := options.Parse(command.Args[1:])
	files = line.Values("output")
	if line.Has("remote-name") || isWget && !line.Has("output", "spider") {
		for _, url := range append(line.Values("url"), line.Operands...) {
			name, _, _ := strings.Cut(url.String(), "?")
			files = append(files, trace.Text(path.Base(name)))
		}
	}
	files = slices.DeleteFunc(files, func(file trace.Word) bool { return file.Is("-") })
	if dir, moved := line.Value("output-dir"); moved {
		for i, file := range files {
			files[i] = trace.Concat(dir, trace.Text("/"), file)
		}
	}
	return files
}

var ghOptions = argv.Table{Style: argv.Clap, Spec: "method,X= body,field,F,raw-field,f,input= header,H= jq,q="}

func ghAPI(args []trace.Word) request {
	line := ghOptions.Parse(args)
	method, _ := line.Value("method")
	return request{method: method.String(), urls: line.Operands, hasBody: line.Has("body") && !method.Is("GET"), args: args}
}

var httpieOptions = argv.Table{Style: argv.Argparse, Spec: "auth,a= auth-type,A= output,o= print,p= session= raw= timeout="}

// httpie reads [METHOD] URL [name=value ...]. name==value is only a query.
func httpie(args []trace.Word) request {
	line := httpieOptions.Parse(args)
	r, operands := request{hasBody: line.Has("raw"), args: args}, line.Operands
	if first := line.Operand(0); len(operands) > 1 && !strings.ContainsAny(first, ".:/") {
		r.method, operands = first, operands[1:]
	}
	r.urls = operands[:min(1, len(operands))]
	for _, item := range operands[len(r.urls):] {
		text := item.String()
		r.hasBody = r.hasBody || strings.ContainsAny(text, "=@") && !strings.Contains(text, "==")
	}
	return r
}

func webCmdlet(command *trace.Command) request {
	value := func(name string) []trace.Word {
		values, _ := command.Parameter(name)
		return values
	}
	method := trace.Join(append(value("Method"), value("CustomMethod")...), "").String()
	r := request{method: method, urls: value("Uri"), files: len(value("InFile")), args: command.Args}
	r.hasBody = r.files+len(value("Body"))+len(value("Form")) > 0
	return r
}
