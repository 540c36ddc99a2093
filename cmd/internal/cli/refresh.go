package cli

import (
	"context"
	"os"
	"os/exec"
	"time"

	"curfew/registry/malware"
)

// noUpdate is the variable that turns the background update off.
const noUpdate = "CURFEW_NO_UPDATE"

// refreshInBackground starts an update of the malware data if one is due, and
// does not wait for it. A failure is silent: old data gets a notice of its own.
func refreshInBackground(ctx context.Context) {
	cache := ownDirs().Cache
	if !updatesInBackground() || !malware.ClaimRefresh(cache, time.Now()) {
		return
	}
	self, err := os.Executable()
	if err != nil {
		return
	}
	// The update gets none of the hook's streams, since the client waits until they close.
	update := exec.CommandContext(context.WithoutCancel(ctx), self, "osv", "update", "--refresh")
	update.Dir, update.SysProcAttr = cache, detached()
	if update.Start() == nil {
		_ = update.Process.Release()
	}
}

func updatesInBackground() bool {
	value := os.Getenv(noUpdate)
	return value == "" || value == "0"
}
