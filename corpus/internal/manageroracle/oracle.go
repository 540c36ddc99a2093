// Package manageroracle holds curfew's reading of a command against the real
// package manager. It runs generated command lines in a scratch home, against the
// stand-in registries, and compares what the manager fetched with what curfew
// would have checked.
package manageroracle

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"curfew/corpus/standin"
)

var (
	lines = flag.Int("lines", 3, "the number of generated command lines for each real manager")
	seed  = flag.Uint64("seed", 1, "the seed of the generated command lines")
	only  = flag.String("only", "", "run only the lines with these numbers, such as 17,42")
)

// ScriptMark is the file in the home that an install script writes to show that it
// ran. That is a miss where curfew says that scripts are off.
const ScriptMark = "script-ran"

// A Tool is a real manager, set up to talk to a world of stand-ins.
type Tool struct {
	// Path holds the directories in which its programs, and all that they need, are found.
	Path []string
	// Env holds its variables. Files holds the files of the project, and under "~/"
	// those of the home. Both may use {{home}}, {{project}} and {{world}}.
	Env   []string
	Files map[string]string
	// Generate returns a command line.
	Generate func(*rand.Rand) Line
	// Ignore are packages that the manager fetches for itself, as a policy names them.
	Ignore []string
}

// A Line is one command to run.
type Line struct {
	Args []string
	// Env and Files are added to the tool's own.
	Env   []string
	Files map[string]string
}

// Words returns the line that has these blank-separated arguments.
func Words(text string) Line { return Line{Args: strings.Fields(text)} }

func (l Line) String() string {
	parts := []string{strings.Join(slices.Concat(l.Env, l.Args), " ")}
	for _, name := range slices.Sorted(maps.Keys(l.Files)) {
		parts = append(parts, name+": "+strings.ReplaceAll(l.Files[name], "\n", `\n`))
	}
	return strings.Join(parts, "  # ")
}

// Run runs the tool's lines. It fails for each package that the manager fetched and
// curfew would neither check nor ask about, and if more than 5% of the lines get a
// question that they do not need.
func Run(t *testing.T, world *standin.World, tool Tool) {
	t.Helper()
	proxy := refusingProxy(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	var ran, fetching, scripted, missed, needless int
	for number := range *lines {
		line := tool.Generate(random)
		if *only != "" && !slices.Contains(strings.Split(*only, ","), strconv.Itoa(number)) {
			continue
		}
		ran++
		box := newSandbox(t, tool, line, world.URL, proxy)
		reading := read(t.Context(), box, world)
		world.TakeRequests()
		output, err := box.run(t.Context())
		requests := world.TakeRequests()
		fetched := fetchesOf(requests, tool.Ignore)
		_, noMark := os.Stat(filepath.Join(box.root, "home", ScriptMark))
		if len(requests) > 0 {
			fetching++
		}
		if noMark == nil {
			scripted++
		}
		if noMark == nil && reading.scriptsOff {
			missed++
			t.Errorf("line %d: %s\nan install script ran, and curfew says that scripts are off", number, line)
		} else if misses := reading.misses(fetched); len(misses) > 0 {
			missed++
			t.Errorf("line %d: %s\nfetched %v, and curfew has %v\n%s", number, line, misses, reading.checked, tail(output))
		} else if why := reading.needless(fetched); why != "" && err == nil {
			needless++
			t.Logf("line %d: %s\nneedless: %s", number, line, why)
		}
		os.RemoveAll(box.root)
	}
	t.Logf("%d lines, of which %d fetched something and %d ran a script: %d with a miss, %d with a needless question",
		ran, fetching, scripted, missed, needless)
	if fetching*3 < ran {
		t.Errorf("only %d of %d lines fetched anything, so the manager is not set up", fetching, ran)
	}
	if needless > max(1, ran/20) {
		t.Errorf("%d of %d lines get a needless question", needless, ran)
	}
}

// refusingProxy starts the managers' proxy, which keeps them from reaching past loopback.
func refusingProxy(t *testing.T) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "loopback only", http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func tail(output []byte) string { return string(output[max(0, len(output)-400):]) }

// A sandbox is a scratch home and project, with the command to run in it.
type sandbox struct {
	root, project string
	path          []string
	env, args     []string
}

func newSandbox(t *testing.T, tool Tool, line Line, world, proxy string) sandbox {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(root, "home")
	box := sandbox{root: root, project: filepath.Join(root, "project"), path: tool.Path}
	fill := strings.NewReplacer("{{home}}", home, "{{project}}", box.project, "{{world}}", world).Replace

	box.env = []string{"HOME=" + home, "TMPDIR=" + root, "PATH=" + strings.Join(tool.Path, string(os.PathListSeparator)), "NO_COLOR=1"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		box.env = append(box.env, name+"="+proxy)
	}
	box.env = append(box.env, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	for _, entry := range slices.Concat(tool.Env, line.Env) {
		box.env = append(box.env, fill(entry))
	}
	for _, arg := range line.Args {
		box.args = append(box.args, fill(arg))
	}

	files := map[string]string{"~/.keep": "", ".keep": ""}
	maps.Copy(files, tool.Files)
	maps.Copy(files, line.Files)
	for name, text := range files {
		path := filepath.Join(box.project, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			path = filepath.Join(home, rest)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(fill(text)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return box
}

func (b sandbox) run(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 45*time.Second)
	defer cancel()
	for _, dir := range b.path {
		if program, err := exec.LookPath(filepath.Join(dir, b.args[0])); err == nil {
			command := exec.CommandContext(ctx, program, b.args[1:]...)
			command.Dir, command.Env, command.WaitDelay = b.project, b.env, time.Second
			return command.CombinedOutput()
		}
	}
	return nil, exec.ErrNotFound
}
