package config_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"curfew/expand/host"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
)

type files map[string]string

// write makes the files in a new directory. The text "-> target" makes a link.
func (f files) write(t *testing.T) (root string) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range f {
		path := filepath.Join(root, name)
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			err = cmp.Or(err, os.Symlink(target, path))
		} else {
			err = cmp.Or(err, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(root)
}

func finder(root, project, dir string) *config.Finder {
	places := config.Places{UserFile: root + "/user.json", Dir: root + "/" + dir}
	if project != "" {
		places.Project = root + "/" + project
	}
	return config.NewFinder(host.Local(), schema, places)
}

func delay(text string) string { return `{"version":1,"cooldown":{"minimum":"` + text + `"}}` }

func TestTheDelayInForce(t *testing.T) {
	for _, test := range []struct {
		name             string
		files            files
		project, dir, at string
		hours            int
	}{
		{"no policy", files{"p/.git": ""}, "p", "p", "p", 72},
		{"absent section", files{"p/curfew.json": `{"version":1}`}, "p", "p", "p", 72},
		{"absent section under the other name", files{"p/depcurfew.json": `{"version":1}`}, "p", "p", "p", 0},
		{"byte order mark", files{"p/curfew.json": "\ufeff" + delay("1h") + "\r\n"}, "p", "p", "p", 1},
		{"both names", files{"p/curfew.json": delay("1h"), "p/depcurfew.json": delay("2h")}, "p", "p", "p", 2},
		{"user alone", files{"user.json": delay("1h"), "p/curfew.json": `{"version":1}`}, "p", "p", "p", 1},
		{"user stricter", files{"user.json": delay("2h"), "p/curfew.json": delay("off")}, "p", "p", "p", 2},
		{"nearer tightens", files{"p/curfew.json": delay("1h"), "p/a/curfew.json": delay("2h")}, "p", "p", "p/a/new", 2},
		{"nearer does not relax", files{"p/curfew.json": `{"version":1}`, "p/a/curfew.json": delay("1h")}, "p", "p/a", "p/a", 72},
		{"one between", files{"p/curfew.json": delay("1h"), "p/a/curfew.json": delay("5h"), "p/a/b/curfew.json": delay("2h")}, "p", "p/a/b", "p/a/b", 5},
		{"leaving keeps it", files{"p/curfew.json": delay("1h"), "p/a/curfew.json": delay("2h")}, "p", "p/a", "p", 2},
		{"through a link", files{"p/curfew.json": delay("1h"), "p/a/curfew.json": delay("2h"), "l": "-> p/a"}, "p", "p", "l", 2},
		{"adopted", files{"p/.git": "", "p/a/curfew.json": delay("1h"), "p/a/b/x": ""}, "p", "p/a/b", "p/a/b", 1},
		{"not adopted by a cd", files{"p/.git": "", "p/a/curfew.json": delay("1h")}, "p", "p", "p/a", 72},
		{"above the project", files{".git": "", "curfew.json": delay("1h"), "p/x": ""}, "p", "p", "p", 1},
		{"above the repository", files{"p/.git": "", "curfew.json": delay("1h")}, "p", "p", "p", 72},
		{"above, with no repository", files{"p/x": "", "curfew.json": delay("1h")}, "", "p", "p", 72},
		{"outside the project", files{"p/curfew.json": delay("1h"), "q/curfew.json": delay("2h")}, "p", "p", "q", 1},
		{"in node_modules", files{"p/.git": "", "p/node_modules/a/curfew.json": delay("1h")}, "", "p/node_modules/a", "p", 72},
	} {
		t.Run(test.name, func(t *testing.T) {
			root := test.files.write(t)
			set := finder(root, test.project, test.dir).At(root + "/" + test.at)
			if got, _ := set.Delay("lodash", "1.0.0"); got != time.Duration(test.hours)*time.Hour || len(set.Unusable()) > 0 {
				t.Errorf("the delay is %v with %d unusable files, want %d hours", got, len(set.Unusable()), test.hours)
			}
		})
	}
}

func TestUnreadablePolicies(t *testing.T) {
	for name, files := range map[string]files{
		"directory":    {"p/curfew.json/x": ""},
		"too large":    {"p/curfew.json": delay("1h") + strings.Repeat(" ", 1<<20)},
		"link outside": {"p/.git": "", "p/curfew.json": "-> ../secret", "secret": "{"},
		"link loop":    {"p/curfew.json": "-> curfew.json"},
	} {
		broken := finder(files.write(t), "p", "p").Base().Unusable()
		if len(broken) != 1 || broken[0].Problem.Code != finding.PolicyUnreadable {
			t.Errorf("%s: the unusable policies are %v, want one that is unreadable", name, broken)
		}
	}
}

func TestAParentThatOthersCanWriteIsSkipped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such rule")
	}
	root := files{"p/.git": "", "p/curfew.json": delay("off"), "p/a/x": ""}.write(t)
	if err := os.Chmod(root+"/p", 0o777); err != nil {
		t.Fatal(err)
	}
	found := finder(root, "p/a", "p/a")
	if got, _ := found.Base().Delay("", ""); got != 72*time.Hour || len(found.Skipped()) != 1 {
		t.Errorf("the delay is %v and %q is skipped, want the default and one file", got, found.Skipped())
	}
}

func TestOnlyTheUserAndTheProjectLowerAGuard(t *testing.T) {
	level := func(to string) string { return `{"version":1,"guards":{"secret":"` + to + `"}}` }
	for _, test := range []struct {
		files files
		want  finding.Decision
	}{
		{files{"p/a/x": ""}, finding.Deny},
		{files{"p/a/x": "", "user.json": level("off")}, finding.Pass},
		{files{"p/a/x": "", "user.json": level("ask"), "p/curfew.json": level("off")}, finding.Ask},
		{files{"p/curfew.json": level("off"), "p/a/curfew.json": level("ask")}, finding.Ask},
		{files{"p/a/curfew.json": level("off")}, finding.Deny},
	} {
		if got, _ := finder(test.files.write(t), "p", "p/a").Base().Level(finding.Secret, finding.Deny); got != test.want {
			t.Errorf("with %v the level is %v, want %v", test.files, got, test.want)
		}
	}
}
