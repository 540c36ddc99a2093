package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func command(t *testing.T, home, program string, args ...string) *exec.Cmd {
	c := exec.CommandContext(t.Context(), program, args...)
	c.Env, c.Stderr = append(os.Environ(), sealed(home)...), t.Output()
	return c
}

func TestMCPWithTypeScriptSDK(t *testing.T) {
	node := realtool.Find(t, "node")
	if exec.Command(node, "-e", `require.resolve("@modelcontextprotocol/client")`).Run() != nil {
		realtool.Missing(t, "the TypeScript SDK for MCP, on NODE_PATH,")
	}
	world := standin.Start()
	defer world.Close()
	for _, mode := range []string{"handshake", "stateless"} {
		args := append([]string{filepath.Join("testdata", "client.cjs"), mode, "curfew", "mcp", "--dir", t.TempDir()}, world.Flags()...)
		output, err := command(t, t.TempDir(), node, args...).Output()
		const want = `[["check_command","check_packages","explain_policy"],"too-young"]` + "\n"
		if err != nil || string(output) != want {
			t.Errorf("%s: got %s (%v), want %s", mode, output, err, want)
		}
	}
}

func TestMCPEndsOnASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		server := command(t, t.TempDir(), "curfew", "mcp")
		in, err := server.StdinPipe()
		must(t, err)
		out, err := server.StdoutPipe()
		must(t, err)
		must(t, server.Start())
		// An answer shows that the server is listening for signals.
		_, err = io.WriteString(in, "rubbish\n")
		must(t, err)
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		must(t, server.Process.Signal(signal))
		if err := server.Wait(); err != nil {
			t.Errorf("after %v: %v, want exit code 0", signal, err)
		}
	}
}

func TestSessionStartRefreshesOldData(t *testing.T) {
	world := standin.Start()
	defer world.Close()
	home := t.TempDir()
	options := malware.UpdateOptions{
		CacheDir: filepath.Join(home, "cache", "curfew"), From: world.URL + "/osv", Ecosystems: []spec.Ecosystem{spec.NPM},
		Now: func() time.Time { return time.Now().Add(-2 * standin.Day) },
	}
	if report := malware.Update(t.Context(), options)[0]; report.Err != nil {
		t.Fatal(report.Err)
	}
	world.AddAdvisory(standin.Advisory{ID: "MAL-9999-", Package: "old-lib"})
	startSession := func(env ...string) {
		hook := command(t, home, "curfew", "hook")
		hook.Env, hook.Stdin = append(hook.Env, env...), strings.NewReader(`{"hook_event_name":"SessionStart"}`)
		if output, err := hook.Output(); err != nil || len(output) > 0 {
			t.Fatalf("the hook printed %q (%v)", output, err)
		}
	}

	startSession("CURFEW_NO_UPDATE=1")
	if _, err := os.Stat(filepath.Join(malware.Dir(options.CacheDir), "refreshed")); err == nil {
		t.Fatal("an update was started although it was turned off")
	}

	startSession("CURFEW_NO_UPDATE=")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		store := malware.Open(options.CacheDir)
		ids, _ := store.Lookup(spec.NPM.Package("old-lib"), "1.0.0")
		if must(t, store.Close()); len(ids) > 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("the new record never arrived")
		}
	}
}
