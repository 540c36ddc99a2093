package appdirs

import "testing"

func TestFor(t *testing.T) {
	tests := []struct {
		name, goos string
		env        map[string]string
		want       Dirs
	}{
		{"no home", "linux", nil, Dirs{}},
		{"linux", "linux", map[string]string{"HOME": "/h"}, Dirs{"/h/.cache/curfew", "/h/.local/state/curfew", "/h/.config/curfew"}},
		{
			"only absolute XDG variables count", "linux",
			map[string]string{"HOME": "/h", "XDG_CACHE_HOME": "/c/", "XDG_STATE_HOME": "s", "XDG_CONFIG_HOME": "/etc"},
			Dirs{"/c/curfew", "/h/.local/state/curfew", "/etc/curfew"},
		},
		{
			"macOS", "darwin", map[string]string{"HOME": "/h"},
			Dirs{"/h/Library/Caches/curfew", "/h/Library/Application Support/curfew", "/h/.config/curfew"},
		},
		{
			"Windows with a roaming profile", "windows", map[string]string{"USERPROFILE": `C:\U`, "APPDATA": `\\server\u`},
			Dirs{"C:/U/AppData/Local/curfew/cache", "C:/U/AppData/Local/curfew/state", "//server/u/curfew"},
		},
	}
	for _, tt := range tests {
		if got := For(func(name string) string { return tt.env[name] }, tt.goos); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}
