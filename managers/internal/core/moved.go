package core

import (
	"strings"

	"curfew/managers/intent"
)

// NoteMoved records a file of the user's settings as unread if the line gives the
// manager another home, so that it may find another file there or none.
func (c *Call) NoteMoved(path string) {
	homes := [...]struct{ variable, dir string }{
		{"HOME", c.Host.Home()},
		{"XDG_CONFIG_HOME", c.ConfigHome(".")},
		{"APPDATA", c.Host.Clean(c.Host.Getenv("APPDATA"))},
	}
	for _, home := range homes {
		name, under := strings.CutPrefix(path, home.dir+"/")
		if !under || home.dir == "" || c.Command.Container {
			continue
		}
		for _, value := range c.Variable(home.variable, Exact) {
			dir, known := c.Resolve(value.Word).Known()
			moved := value.Setting.Level == intent.Line && dir != home.dir && !value.Is("")
			if moved && (c.Exists(path) || known && c.Exists(c.Host.Join(dir, name))) {
				c.Unreadable(path, "the command moves it by setting "+home.variable)
			}
		}
	}
}
