package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/registry/internal/facts"
	"curfew/registry/spec"
)

// An upload is one entry of "files" in the JSON simple API (PEP 691 and 700).
type upload struct {
	facts.File
	version, stamp string
	yanked         gjson.Result
	metadata       string // the address of its core metadata (PEP 658), if served
}

func readPyPI(root gjson.Result, pkg spec.Package) (*facts.Package, error) {
	// PEP 629: a client must refuse a major version that it does not know.
	if major, _, _ := strings.Cut(root.Get("meta.api-version").Str, "."); major != "" && major != "1" {
		return nil, errors.New("it speaks an unknown version of the simple API")
	}
	files := root.Get("files")
	if !files.IsArray() {
		return nil, errShape
	}
	if files.Get("#").Int() > maxEntries {
		return nil, fmt.Errorf("it lists more than %d files", maxEntries)
	}
	var uploads []upload
	var versions []string
	for _, file := range files.ForEach {
		if u, ok := readUpload(file, pkg.Name); ok {
			uploads, versions = append(uploads, u), append(versions, u.version)
		}
	}
	status := root.Get("project-status")
	p := &facts.Package{Status: note(status.Get("status").Str), StatusReason: note(status.Get("reason").Str)}
	// Files are grouped by comparing, since 1.0 and 1.0.0 are one release.
	var group []upload
	for _, i := range spec.PyPI.Descending(versions) {
		if len(group) > 0 && versions[i] != group[0].version && spec.PyPI.Compare(versions[i], group[0].version) != 0 {
			p.Releases, group = append(p.Releases, releaseOf(group)), group[:0]
		}
		group = append(group, uploads[i])
	}
	if len(group) > 0 {
		p.Releases = append(p.Releases, releaseOf(group))
	}
	return p, nil
}

func readUpload(file gjson.Result, project string) (u upload, ok bool) {
	var address string
	var hasMetadata bool
	for key, value := range file.ForEach {
		switch key.Str {
		case "filename":
			u.version, u.Sdist = versionOfFile(value.Str, project)
		case "upload-time":
			u.stamp, u.Uploaded = value.Str, parseTime(value.Str)
		case "yanked":
			u.yanked = value
		case "url":
			address, _, _ = strings.Cut(value.Str, "#")
		case "core-metadata", "dist-info-metadata", "data-dist-info-metadata":
			hasMetadata = hasMetadata || value.Bool() || value.IsObject()
		}
	}
	if hasMetadata && len(address) <= maxNoteLength {
		u.metadata = address + ".metadata"
	}
	return u, u.version != ""
}

// versionOfFile returns "" for eggs, installers and files of other projects.
func versionOfFile(filename, project string) (version string, sdist bool) {
	stem, sdist := spec.CutSdistEnding(filename)
	stem, wheel := strings.CutSuffix(stem, ".whl")
	if !sdist && !wheel || len(stem) > maxNoteLength {
		return "", false
	}
	// Old sdists keep the dashes of their name, so the name ends where it matches.
	for i, c := range stem {
		if c != '-' || spec.PyPI.Normalize(stem[:i]) != project {
			continue
		}
		if version = stem[i+1:]; wheel {
			version, _, _ = strings.Cut(version, "-")
			version = strings.ReplaceAll(version, "_", "-")
		}
		break
	}
	return version, sdist
}

// releaseOf leaves out yanked files unless there are no others, as installers do.
func releaseOf(uploads []upload) facts.Release {
	r := facts.Release{Version: uploads[0].version}
	isYanked := func(u upload) bool { return isSet(u.yanked) }
	if live := slices.DeleteFunc(slices.Clone(uploads), isYanked); len(live) > 0 {
		uploads = live
	} else {
		r.Traits, r.YankReason = facts.Yanked, note(uploads[0].yanked.Str)
	}
	slices.SortStableFunc(uploads, func(a, b upload) int { return cmp.Compare(a.Uploaded, b.Uploaded) })
	for _, u := range uploads {
		r.Files, r.Metadata = append(r.Files, u.File), cmp.Or(r.Metadata, u.metadata)
		if r.PublishedAt == "" && u.Uploaded != 0 {
			r.PublishedAt = note(u.stamp)
		}
	}
	return r
}

// ReadRequires returns the dependencies in a Python core metadata file.
func ReadRequires(metadata []byte) (facts.Needs, error) {
	var list []byte
	recognised := false
	unfolded := strings.NewReplacer("\r\n ", " ", "\r\n\t", " ", "\n ", " ", "\n\t", " ").Replace(string(metadata))
	for line := range strings.Lines(unfolded) {
		field, value, isField := strings.Cut(line, ":")
		if !isField {
			break // the description follows
		}
		recognised = recognised || strings.EqualFold(field, "Name")
		if strings.EqualFold(field, "Requires-Dist") {
			list = facts.AppendNeed(list, facts.Required, strings.TrimSpace(value))
		}
	}
	if !recognised {
		return "", errShape
	}
	return facts.Needs(list), nil
}
