package cases

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"curfew/corpus/standin"
	_ "curfew/policy" // see dependOnTheProduct
)

// rig is what all cases share: the binary, the stand-ins, and a cache that holds
// their malware data.
var rig struct {
	root, binary string
	world        *standin.World
	env          []string
}

func TestMain(m *testing.M) {
	// Not under the temporary directory, where deleting anything is harmless.
	cache, err := os.UserCacheDir()
	if err == nil {
		err = os.MkdirAll(cache, 0o700)
	}
	if err == nil {
		rig.root, err = os.MkdirTemp(cache, "curfew-cases-")
	}
	if err != nil {
		log.Fatal(err)
	}
	rig.world = standin.Start()
	code := 1
	if err := setUp(); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	rig.world.Close()
	if err := os.RemoveAll(rig.root); err != nil {
		log.Print(err)
	}
	os.Exit(code)
}

func setUp() (err error) {
	if rig.root, err = filepath.EvalSymlinks(rig.root); err != nil {
		return err
	}
	rig.binary = filepath.Join(rig.root, "curfew")
	if runtime.GOOS == "windows" {
		rig.binary += ".exe"
	}
	if out, err := exec.Command("go", "build", "-o", rig.binary, "curfew/cmd/curfew").CombinedOutput(); err != nil {
		return fmt.Errorf("building curfew: %w\n%s", err, out)
	}
	// No package manager is on PATH, since its version could change an answer.
	bin := filepath.Join(rig.root, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		return err
	}
	for _, name := range []string{"git", "sh"} {
		if path, missing := exec.LookPath(name); missing == nil {
			if err := os.Symlink(path, filepath.Join(bin, filepath.Base(path))); err != nil {
				return err
			}
		}
	}
	// A request for any other host ends at a closed port of this machine.
	const nowhere = "http://127.0.0.1:1"
	rig.env = []string{"PATH=" + bin, "XDG_CACHE_HOME=" + filepath.Join(rig.root, "cache"), "HTTP_PROXY=" + nowhere, "HTTPS_PROXY=" + nowhere, "NO_PROXY=127.0.0.1"}
	update := exec.Command(rig.binary, "osv", "update", "--from", rig.world.URL+"/osv")
	update.Env = rig.env
	if out, err := update.CombinedOutput(); err != nil {
		return fmt.Errorf("fetching the malware data: %w\n%s", err, out)
	}
	return nil
}

// dependOnTheProduct keeps go test from reusing a result after the binary has
// changed. It knows of imports and of files that a test looks at, but not of what
// a child process builds.
func dependOnTheProduct(t *testing.T) {
	check(t, filepath.WalkDir("../../cmd", func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	}))
}

// credentials returns placeholders and their values in turn. The values are put
// together here, so that no file holds anything that looks like a credential.
func credentials() []string {
	const noise = "p4Xw9Rk2Vn7Bq5Hd8Zt3Lc6Jm1Fy0GsEaUiO"
	key := func(edge string) string { return "-----" + edge + " RSA PRIVATE" + " KEY-----" }
	return []string{
		"{{aws_key}}", "AK" + "IA" + "W5T2N7RK4HD6ZQ3B",
		"{{github_token}}", "gh" + "p_" + noise,
		"{{stripe_key}}", "sk" + "_live_" + noise[:24],
		"{{slack_token}}", "xo" + "xb-" + "5930271846157-8261049375284-" + noise[:24],
		"{{private_key}}", key("BEGIN") + "\nMIIE" + strings.Repeat(noise, 5) + "\n" + key("END"),
		"{{db_url}}", "postgres://app:" + noise[:12] + "@db.internal.example/app",
		"{{card_number}}", "4916" + "3385" + "0608" + "2832",
	}
}
