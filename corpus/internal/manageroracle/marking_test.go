package manageroracle_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"testing"
	"testing/fstest"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/standin"
)

// serveMarkingLib adds an old npm package whose install script leaves the oracle's mark.
func serveMarkingLib(t *testing.T, world *standin.World) {
	const fields = `"name":"marking-lib","version":"1.0.0","bin":{"marking-lib":"index.js"},` +
		`"scripts":{"postinstall":"echo ran > \"$HOME/` + oracle.ScriptMark + `\""}`
	var tarball bytes.Buffer
	zipper := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipper)
	err := archive.AddFS(fstest.MapFS{
		"package":              {Mode: fs.ModeDir | 0o755},
		"package/package.json": {Data: []byte("{" + fields + "}"), Mode: 0o644},
		"package/index.js":     {Data: []byte("#!/usr/bin/env node\n"), Mode: 0o755},
	})
	if err := errors.Join(err, archive.Close(), zipper.Close()); err != nil {
		t.Fatal(err)
	}
	const path = "/npm/marking-lib/-/marking-lib-1.0.0.tgz"
	sum := sha512.Sum512(tarball.Bytes())
	world.Handle("GET "+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(tarball.Bytes()) })
	world.Handle("GET /npm/marking-lib", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"name":"marking-lib","dist-tags":{"latest":"1.0.0"},"time":{"1.0.0":"2020-01-01T00:00:00.000Z"},
			"versions":{"1.0.0":{%s,"hasInstallScript":true,"dist":{"tarball":%q,"integrity":"sha512-%s"}}}}`,
			fields, world.URL+path, base64.StdEncoding.EncodeToString(sum[:]))
	})
}
