package inspect

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/internal/edit"
	"curfew/managers/intent"
	"curfew/managers/internal/composer"
	"curfew/managers/internal/core"
	"curfew/managers/native"
)

// composerSwitches are the values under config that turn a protection off.
var composerSwitches = [...]struct{ key, value, effect string }{
	{"policy", "false", "turns off all of Composer's blocking"},
	{"policy.malware", "false", "turns off Composer's blocking of malware"},
	{"policy.malware.block", "false", "turns off Composer's blocking of malware"},
	{"secure-http", "false", "lets Composer download over plain http"},
	{"disable-tls", "true", "makes Composer download over plain http"},
}

func (in *inspection) composer() {
	name := "composer.json"
	if in.use.Dir == "" {
		name = composer.Home(in.Call) + "/config.json"
	} else {
		in.composerLock()
	}
	file := in.open(name, parseJSON)
	overrides := func(kind intent.OverrideKind, key, weak string) {
		if value := file.Get(strings.Split(key, ".")...); value.Kind == edit.Scalar && value.Text == weak {
			in.add(native.ProtectionOff, file.at(value), key, "Take it out.").Override = &intent.Override{Kind: kind}
		}
	}
	overrides(intent.Delay, "config.policy.cooldown", "false")
	overrides(intent.Delay, "config.policy.cooldown.block", "false")
	overrides(intent.ScriptsOn, "config.allow-plugins", "true")
	for _, s := range composerSwitches {
		value := file.Get("config").Get(strings.Split(s.key, ".")...)
		if value.Kind == edit.Scalar && value.Text == s.value {
			in.add(native.ProtectionOff, file.at(value), "config."+s.key+" is "+s.value+", which "+s.effect+".", "Take it out.")
		}
	}
}

// composerLock finds the options whose value Composer calls as a function.
func (in *inspection) composerLock() {
	path := in.Host.Join(in.use.Dir, "composer.lock")
	text, err := in.Files().ReadText(path, maxLockfile)
	if err != nil || !json.Valid([]byte(text)) {
		return // told of with the lockfile's packages
	}
	lines := core.LinesOf(text)
	var search func(owner string, options gjson.Result)
	search = func(owner string, options gjson.Result) {
		for key, value := range options.ForEach {
			if strings.HasSuffix(key.Str, "_callable") || key.Str == "notification" {
				in.add(native.Tampered, native.Place{File: path, Line: lines.At(key.Index)},
					"The transport-options of "+owner+" have "+key.Str+", which makes Composer call a function. Composer never writes that.",
					"Do not install from this lockfile. Restore it, and find out who changed it.")
			} else if value.IsObject() {
				search(owner, value)
			}
		}
	}
	for _, p := range composer.Locked(text) {
		for key, value := range p.ForEach { // of a key that is given twice, Composer takes the last
			if key.Str == "transport-options" {
				search(p.Get("name").Str, value)
			}
		}
	}
}
