package powershell

import (
	"path"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// This file has the cmdlets that only read: an item, a directory or an address.

func (sh *shell) getContent(b *binding) {
	for _, it := range sh.items(b) {
		switch {
		case b.has("TotalCount", "Tail", "Delimiter", "ReadCount", "AsByteStream"):
			sh.emit(sh.unknown("a part of "+it.spelled().String(), sh.content(it)))
		case it.drive == files && b.isOn("Raw"):
			sh.emit(state.TextOf(sh.ReadFile(it.name)))
		default:
			sh.emit(present(sh.content(it))...)
		}
	}
}

func (sh *shell) getItem(b *binding) {
	for _, it := range sh.items(b) {
		switch {
		case it.drive == elsewhere || b.has("Relative"):
			sh.emit(sh.unknown("the item " + it.spelled().String()))
		case it.drive != files:
			sh.emit(sh.withEntry(sh.withEntry(sh.objectOf("item"), "Value", sh.content(it)), "PSPath", state.TextOf(it.spelled())))
		case it.name.Pattern != "":
			sh.emit(sh.listed(it.name, it.name.Pattern))
		default:
			missing := it.name.Hole() == nil && sh.Kind(it.name) == host.Missing
			sh.when(surely(!missing), func() { sh.emit(flagged(sh.fullPath(state.TextOf(it.name)), located)) })
		}
	}
}

func (sh *shell) getChildItem(b *binding) {
	items := sh.items(b)
	if len(items) == 0 {
		items = []item{sh.itemAt(trace.Text("."))}
	}
	filter := "*"
	if v, ok := b.lookup("Filter", "Include"); ok {
		filter = sh.text(v).String()
	}
	if b.has("Exclude", "Attributes", "Directory", "Hidden", "ReadOnly", "System") && filter == "*" {
		filter = "…"
	}
	if b.isOn("Recurse") || b.has("Depth") {
		filter = "**/" + filter
	}
	for _, it := range items {
		switch {
		case it.drive != files || b.has("Name"):
			sh.emit(sh.unknown("the output of Get-ChildItem"))
		case it.name.Pattern != "" && strings.HasPrefix(filter, "**/"):
			// The last part of the path is then a filter too.
			dir, last := path.Split(it.name.Pattern)
			if last != "*" {
				filter = "**/" + last
			}
			sh.emit(sh.listed(it.name, dir+filter))
		case it.name.Pattern != "":
			sh.emit(sh.listed(it.name, it.name.Pattern))
		case sh.Kind(it.name) == host.File:
			sh.emit(flagged(sh.fullPath(state.TextOf(it.name)), located))
		default:
			name := state.TextOf(sh.Hole("a name that Get-ChildItem finds", trace.Output))
			sh.emit(sh.listed(sh.joinPath(it.name, name), strings.TrimSuffix(it.name.String(), "/")+"/"+filter))
		}
	}
}

// listed returns any number of files, whose paths are known in part.
func (sh *shell) listed(name trace.Word, pattern string) state.Value {
	full := splitting(sh.JoinPath(sh.LogicalDir(), name), true)
	full.Pattern = sh.JoinPath(sh.LogicalDir(), trace.Text(pattern)).String()
	return flagged(full, located|alike)
}

func (sh *shell) download(b *binding) {
	text := sh.anything("a download", trace.Download)
	file := b.value("OutFile", "Destination")
	if file.Kind != state.Unset {
		name := sh.pathOf(file)
		if sh.Kind(name) == host.Dir {
			name = sh.joinPath(name, sh.partOfPath(b.value("Uri", "Source"), "Leaf"))
		}
		sh.WriteFile(name, sh.text(text), trace.Write)
	}
	if sh.setCommonVariables(b, text); !b.has("OutFile") || b.has("PassThru") {
		sh.emit(text)
	}
}
