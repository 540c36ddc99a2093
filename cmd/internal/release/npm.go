package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed" // the launcher
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"curfew/cmd/internal/version"
)

//go:embed curfew.js
var launcher []byte

const launcherPath = "bin/curfew.js"

// A manifest is a package.json. The main package has each platform's as an
// optional dependency, and npm installs the one that fits: no script has to run.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Bin                  map[string]string `json:"bin,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	PreferUnplugged      bool              `json:"preferUnplugged,omitempty"` // Yarn must not keep a binary zipped
}

func mainManifest() manifest {
	m := manifest{
		Name: "curfew", Version: version.Number, License: "MIT",
		Description:          "Reads a coding agent's shell commands before they run, and stops bad installs",
		Bin:                  map[string]string{"curfew": launcherPath},
		OptionalDependencies: map[string]string{},
	}
	for _, p := range platforms {
		m.OptionalDependencies[platformManifest(p).Name] = version.Number
	}
	return m
}

func platformManifest(p platform) manifest {
	return manifest{
		Name: "@curfew/" + p.npmOS + "-" + p.npmCPU, Version: version.Number, License: "MIT",
		Description: "The curfew binary for " + p.String(),
		OS:          []string{p.npmOS}, CPU: []string{p.npmCPU}, PreferUnplugged: true,
	}
}

// tarball returns the name that npm pack would give the package.
func (m manifest) tarball() string {
	return strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + m.Version + ".tgz"
}

// A member is a file of a package.
type member struct {
	name string
	mode int64
	data []byte
}

func (r *release) pack(m manifest, members ...member) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, f := range append(members, member{"package.json", 0o644, append(text, '\n')}, member{"LICENSE", 0o644, r.license}) {
		header := &tar.Header{Name: "package/" + f.name, Mode: f.mode, Size: int64(len(f.data)), ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		return err
	}
	r.list(m.tarball(), packed.Bytes())
	return os.WriteFile(filepath.Join(r.dir, m.tarball()), packed.Bytes(), 0o644)
}
