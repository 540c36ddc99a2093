package effects

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// cmdlet reads PowerShell's cmdlets and .NET's methods, and reports whether the
// command is one of PowerShell's own.
func (r *reading) cmdlet() bool {
	if !r.Builtin || r.Shell != trace.PowerShell {
		return false
	}
	if _, pretends := r.Parameter("WhatIf"); pretends {
		return true
	}
	paths := r.items("Path", "LiteralPath", "FilePath")
	_, recursive := r.Parameter("Recurse")
	switch program := r.Program(); program {
	case "remove-item":
		for _, path := range paths {
			r.removeItem(path, recursive)
		}
	case "expand-archive":
		r.unpack(r.items("DestinationPath"), nil)
	case "set-content", "add-content", "clear-content", "out-file", "tee-object", "export-csv", "export-clixml":
		r.add(Change{Kind: Write}, paths...)
	case "new-item", "mkdir":
		r.newItem(paths)
	case "invoke-webrequest", "invoke-restmethod":
		r.add(Change{Kind: Write}, r.items("OutFile")...)
	case "set-acl", "set-itemproperty":
		r.add(Change{Kind: Attributes}, paths...)
	case "copy-item", "move-item":
		target := append(r.items("Destination"), trace.Text("./"))[0]
		r.transfer(paths, target, transferring{trees: recursive || program == "move-item", moves: program == "move-item"})
	case "rename-item":
		r.rename(paths, r.items("NewName"))
	default:
		r.method(program, r.Args[1:])
	}
	return true
}

// items returns the values of parameters that are paths of the file system.
func (r *reading) items(names ...string) []trace.Word {
	values, _ := r.Parameter(names...)
	return slices.DeleteFunc(values, func(w trace.Word) bool {
		drive, _, found := strings.Cut(w.Prefix(), ":")
		return found && len(drive) > 1 && !strings.Contains(drive, "/")
	})
}

// removeItem records one path of Remove-Item. The items of Get-ChildItem -Recurse
// are picked at any depth.
func (r *reading) removeItem(path trace.Word, recursive bool) {
	if dir, name, deep := strings.Cut(path.Pattern, "/**/"); deep && path.Hole() != nil && !strings.Contains(dir, "…") {
		r.deleteAtAnyDepth(trace.Text(dir+"/").At(path.Span), name)
	} else {
		r.add(r.filtered(Change{Kind: Delete, Recursive: recursive}), path)
	}
}

func (r *reading) deleteAtAnyDepth(dir trace.Word, pattern string) {
	change := Change{Kind: Delete, Recursive: true}
	if !matchesAll(pattern) && pattern != "*.*" {
		change.Filtered, change.Names = true, []string{pattern}
	}
	r.add(r.filtered(change), dir)
}

func (r *reading) filtered(change Change) Change {
	_, excludes := r.Parameter("Exclude")
	change.Filtered = change.Filtered || excludes
	patterns, _ := r.Parameter("Include", "Filter")
	for _, pattern := range patterns {
		if !matchesAll(pattern.String()) {
			change.Filtered, change.Names = true, append(change.Names, pattern.String())
		}
	}
	return change
}

func (r *reading) newItem(paths []trace.Word) {
	if names := r.items("Name"); len(names) > 0 {
		paths = []trace.Word{trace.Concat(append(paths, trace.Text("."))[0], trace.Text("/"), names[0])}
	}
	r.add(Change{Kind: Write}, paths...)
}

// rename records new names for files that stay in their directory.
func (r *reading) rename(paths, names []trace.Word) {
	for i := 0; i < len(paths) && len(names) > 0; i++ {
		target := trace.Concat(paths[i], trace.Text("/../"), baseName(slashed(r.Command, names[0])))
		r.transfer(paths[i:i+1], target, transferring{onto: true, trees: true, moves: true})
	}
}

func (r *reading) method(name string, args []trace.Word) {
	if len(args) == 0 {
		return
	}
	isTrue := func(w trace.Word) bool { return strings.EqualFold(w.String(), "true") || w.Is("1") }
	class, method, _ := strings.Cut(name, "::")
	switch ofFiles := class == "[io.file]" || class == "[io.directory]"; {
	case ofFiles && method == "delete", name == ".delete":
		r.add(Change{Kind: Delete, Recursive: slices.ContainsFunc(args[1:], isTrue)}, args[0])
	case class == "[microsoft.visualbasic.fileio.filesystem]" && method == "deletedirectory":
		r.add(Change{Kind: Delete, Recursive: true}, args[0])
	case len(args) > 1 && (ofFiles && (method == "move" || method == "replace") || name == ".moveto"):
		r.transfer(args[:1], args[1], transferring{onto: true, trees: true, moves: true})
	case len(args) > 1 && ofFiles && method == "copy":
		r.transfer(args[:1], args[1], transferring{onto: true})
	case ofFiles && (strings.Contains(method, "write") || strings.HasPrefix(method, "append") || strings.HasPrefix(method, "create")):
		r.add(Change{Kind: Write}, args[0])
	case name == ".downloadfile":
		r.add(Change{Kind: Write}, args[len(args)-1])
	}
}

// batch reads cmd's builtins and Windows' copying programs, and reports whether
// the command is one.
func (r *reading) batch() bool {
	program := r.Program()
	if r.Shell != trace.Cmd && program != "xcopy" && program != "robocopy" {
		return false
	}
	switches, paths := cmdArguments(r.Args[1:])
	recursive := slices.Contains(switches, "s")
	switch last := len(paths) - 1; program {
	case "rd", "rmdir":
		r.add(Change{Kind: Delete, Recursive: recursive}, paths...)
	case "del", "erase":
		for _, path := range paths {
			r.del(slashed(r.Command, path), recursive)
		}
	case "copy", "move", "xcopy", "robocopy":
		if last == 0 {
			paths, last = append(paths, trace.Text("./")), 1
		}
		if last > 0 {
			r.transfer(paths[:last], paths[last], transferring{onto: program == "robocopy", trees: program != "copy", moves: program == "move"})
		}
	case "ren", "rename":
		r.rename(paths[:max(last, 0)], paths[max(last, 0):])
	case "md", "mkdir":
		r.add(Change{Kind: Write}, paths...)
	case "mklink":
		r.add(Change{Kind: Write}, paths[:min(1, len(paths))]...)
	default:
		return false
	}
	return true
}

// cmdArguments sorts out switches such as /S/Q, which it gives in lower case.
func cmdArguments(args []trace.Word) (switches []string, paths []trace.Word) {
	for _, arg := range args {
		parts := strings.Split(strings.ToLower(arg.String()), "/")
		isLong := func(part string) bool { name, _, _ := strings.Cut(part, ":"); return len(name) > 3 || name == "" }
		if len(parts) > 1 && parts[0] == "" && !slices.ContainsFunc(parts[1:], isLong) {
			switches = append(switches, parts[1:]...)
		} else if text, known := arg.Known(); known {
			paths = append(paths, respell(arg, strings.ReplaceAll(text, `"`, "")))
		} else {
			paths = append(paths, arg)
		}
	}
	return switches, withPatterns(paths)
}

// del records one operand of del. With /s, a pattern picks files at any depth.
func (r *reading) del(path trace.Word, recursive bool) {
	text, known := path.Known()
	cut := strings.LastIndexByte(text, '/') + 1
	if name := text[cut:]; known && recursive && strings.ContainsAny(name, "*?") {
		r.deleteAtAnyDepth(trace.Text(text[:cut]+".").At(path.Span), name)
		return
	}
	r.add(Change{Kind: Delete, Recursive: recursive}, path)
}
