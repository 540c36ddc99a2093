package standin

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"slices"
	"time"
)

// files maps paths to contents. The same files always give the same archive, so its hash holds.
type files map[string]string

func must(err error) {
	if err != nil {
		panic(err) // writing to memory does not fail
	}
}

func (f files) tarball(folder string) []byte {
	var buffer bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&buffer, gzip.NoCompression)
	must(err)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(archive.WriteHeader(&tar.Header{Name: folder + "/" + name, Mode: 0o755, Size: int64(len(f[name])), ModTime: time.Unix(1e9, 0)}))
		_, err := io.WriteString(archive, f[name])
		must(err)
	}
	must(archive.Close())
	must(compressed.Close())
	return buffer.Bytes()
}

func (f files) zip() []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Unix(1e9, 0).UTC()}
		header.SetMode(0o755)
		entry, err := archive.CreateHeader(header)
		must(err)
		_, err = io.WriteString(entry, f[name])
		must(err)
	}
	must(archive.Close())
	return buffer.Bytes()
}
