// Package node holds what the JavaScript managers share: .npmrc, package.json with
// its scripts and workspaces, the version in use, and the way from an argument to
// a package.
package node

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// An RC is a file in the format of .npmrc.
type RC struct {
	File    core.File
	entries []entry
}

type entry struct {
	key   string
	value trace.Word
}

// RCs are several such files, the one that takes precedence first.
type RCs []RC

// ParseRC reads a file as npm's ini package does. ${NAME} is filled from the host's
// environment in the user's own file alone: a project's file could otherwise put
// any variable into an address.
func ParseRC(c *core.Call, file core.File) RC {
	rc := RC{File: file}
	for line := range Lines(file.Text) {
		if strings.HasPrefix(line, "[") && strings.HasSuffix(strings.TrimSpace(line), "]") {
			break // what stands in a section is no setting
		}
		key, value, hasValue := strings.Cut(line, "=")
		if key = unquote(key); key == "" {
			continue
		}
		if value = unquote(value); !hasValue {
			value = "true"
		}
		filled, known := Fill(c, key, file.Level).Known()
		if known {
			key = filled
		} else if strings.HasPrefix(key, "${") && !strings.Contains(key, ":_") {
			c.Unreadable(file.Path, "the name of a setting depends on a variable")
		}
		rc.entries = append(rc.entries, entry{strings.TrimSuffix(key, "[]"), Fill(c, value, file.Level)})
	}
	return rc
}

// Lines yields the lines of a file that are not empty, however they end.
func Lines(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// unquote removes the quotes around a key or a value, or else the comment after it.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		if text[0] == '\'' {
			text = text[1:last]
		}
		var decoded string
		if json.Unmarshal([]byte(text), &decoded) == nil {
			return decoded
		}
		return text
	}
	var plain []byte
	for i := 0; i < len(text) && text[i] != ';' && text[i] != '#'; i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\;#`, text[i+1]) >= 0 {
			i++
		}
		plain = append(plain, text[i])
	}
	return strings.TrimSpace(string(plain))
}

// Fill replaces ${NAME}, npm's ${NAME?} and Yarn's ${NAME:-fallback} in a value.
func Fill(c *core.Call, text string, level intent.Level) trace.Word {
	var b trace.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		inner, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			b.AddText(text)
			return b.Word()
		}
		b.AddText(before)
		b.AddWord(fillOne(c, inner, level))
		text = after
	}
}

func fillOne(c *core.Call, inner string, level intent.Level) trace.Word {
	name, fallback, optional := strings.Cut(inner, "-")
	name = strings.TrimRight(name, ":?")
	unknown := trace.Unknown(trace.Hole{Cause: "the variable " + name, Source: trace.Inherited})
	if level != intent.User || slices.ContainsFunc(c.Variable(name, core.Exact), setByLine) {
		return unknown
	}
	switch value := c.Host.Getenv(name); {
	case value != "":
		return trace.Text(value)
	case optional || strings.HasSuffix(inner, "?"):
		return trace.Text(fallback)
	default:
		return unknown
	}
}

func setByLine(value core.Value) bool { return value.Setting.Level == intent.Line }

// Values returns the last value of a key.
func (rc RC) Values(key string) core.Values {
	for _, e := range slices.Backward(rc.entries) {
		if e.key == key {
			return core.Values{rc.File.Value(key, e.value)}
		}
	}
	return nil
}

// Values returns the value that each file has for a key.
func (rcs RCs) Values(key string) core.Values {
	var values core.Values
	for _, rc := range rcs {
		values = append(values, rc.Values(key)...)
	}
	return values
}

// List returns all values of a key that may be repeated, from all the files.
func (rcs RCs) List(key string) core.Values {
	var values core.Values
	for _, rc := range rcs {
		for _, e := range rc.entries {
			if e.key == key {
				values = append(values, rc.File.Value(key, e.value))
			}
		}
	}
	return values
}

// Scopes returns the scopes that the files give a registry.
func (rcs RCs) Scopes() []string {
	var scopes []string
	for _, rc := range rcs {
		for _, e := range rc.entries {
			if scope, ok := strings.CutSuffix(e.key, ":registry"); ok && strings.HasPrefix(scope, "@") {
				scopes = append(scopes, scope)
			}
		}
	}
	return scopes
}

// ProjectRCs reads the .npmrc of each directory that is not "", once. That of the
// home directory is left to [UserRCs].
func ProjectRCs(c *core.Call, dirs ...string) RCs {
	var rcs RCs
	for i, dir := range dirs {
		if dir != "" && dir != c.Host.Home() && !slices.Contains(dirs[:i], dir) {
			rcs = append(rcs, ParseRC(c, c.Settings(c.Host.Join(dir, ".npmrc"), intent.Project)))
		}
	}
	return rcs
}

// UserRCs reads ~/.npmrc, or the files that moved names in its place.
func UserRCs(c *core.Call, moved core.Values) RCs {
	return parseAll(c, c.UserSettings(moved, ".npmrc"))
}

// GlobalRCs reads the npmrc of Node's installation, or the files that moved names
// in its place. Prefixes are the values of npm's prefix setting.
func GlobalRCs(c *core.Call, moved, prefixes core.Values) RCs {
	prefix := ""
	if exe := c.Which("node"); exe != "" && !c.Host.Windows() {
		prefix = host.Parent(host.Parent(exe))
	} else if data := c.Host.Getenv("APPDATA"); data != "" {
		prefix = c.Host.Join(c.Host.Clean(data), "npm")
	}
	for _, value := range slices.Backward(prefixes.Possible()) {
		if dir, known := c.ExpandHome(value.Word).Known(); known && dir != "" {
			prefix = c.Host.Join(c.WorkDir(), dir)
		}
	}
	fallback := ""
	if prefix != "" {
		fallback = c.Host.Join(prefix, "etc/npmrc")
	}
	return parseAll(c, c.SettingsAt(moved, fallback, intent.System))
}

func parseAll(c *core.Call, files []core.File) RCs {
	var rcs RCs
	for _, file := range files {
		rcs = append(rcs, ParseRC(c, file))
	}
	return rcs
}

// NPMVariable returns the values of npm_config_KEY. npm passes over an empty one.
func NPMVariable(c *core.Call, key string) core.Values {
	name := "npm_config_" + strings.ReplaceAll(key, "-", "_")
	if strings.HasPrefix(key, "@") {
		name = "npm_config_" + key
	}
	return WithoutEmpty(c.Variable(name, core.AnyCase))
}

// WithoutEmpty drops the values that are empty, for a tool that passes over them.
func WithoutEmpty(values core.Values) core.Values {
	return slices.DeleteFunc(values, func(value core.Value) bool { return value.Is("") })
}

// IsTrue reports whether a manager is sure to take a switch's value for true.
func IsTrue(text string) bool { return strings.EqualFold(text, "true") || text == "1" }

// IsFalse reports whether a manager is sure to take a switch's value for false.
func IsFalse(text string) bool { return text == "false" || text == "0" }

// NotTrue is the opposite of [IsTrue].
func NotTrue(text string) bool { return !IsTrue(text) }

// NotFalse is the opposite of [IsFalse].
func NotFalse(text string) bool { return !IsFalse(text) }

// Filled returns the values of a file with their variables replaced, as by [Fill].
func Filled(c *core.Call, values core.Values) core.Values {
	filled := slices.Clone(values)
	for i, value := range filled {
		if text, known := value.Known(); known {
			filled[i].Word = Fill(c, text, value.Setting.Level)
		}
	}
	return filled
}
