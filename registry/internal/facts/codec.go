package facts

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"strings"
)

// A hook call decodes a file for each package, so the format is made to be
// read in one pass with few allocations: the header, then varints and
// strings, then a CRC-32. A string is written once and referred to afterwards.
const header = "curfew facts 2\n"

var errDamaged = errors.New("the cached facts are damaged or of another version")

type encoder struct {
	data    []byte
	offsets map[string]int
}

func (e *encoder) number(n int64) { e.data = binary.AppendVarint(e.data, n) }

// text writes a length, then the offset of an earlier copy, or 0 and the bytes.
func (e *encoder) text(s string) {
	e.number(int64(len(s)))
	if s == "" {
		return
	}
	offset := e.offsets[s]
	e.number(int64(offset))
	if offset == 0 {
		e.offsets[s] = len(e.data)
		e.data = append(e.data, s...)
	}
}

// Encode returns p in the cache's format.
func Encode(p *Package) []byte {
	e := encoder{[]byte(header), map[string]int{}}
	e.number(int64(p.Fetched))
	for _, s := range [...]string{p.ETag, p.LastModified, p.Status, p.StatusReason} {
		e.text(s)
	}
	e.number(int64(len(p.Tags)))
	for _, tag := range p.Tags {
		e.text(tag.Name)
		e.text(tag.Version)
	}
	e.number(int64(len(p.Releases)))
	for _, r := range p.Releases {
		for _, s := range [...]string{r.Version, r.PublishedAt, r.Deprecation, r.YankReason, string(r.Needs), r.Metadata} {
			e.text(s)
		}
		e.number(int64(r.Traits))
		e.number(int64(len(r.Files)))
		for _, f := range r.Files {
			packed := int64(f.Uploaded) << 1
			if f.Sdist {
				packed++
			}
			e.number(packed)
		}
	}
	return binary.LittleEndian.AppendUint32(e.data, crc32.ChecksumIEEE(e.data))
}

type decoder struct {
	data    []byte
	shared  string // a copy of data, of which every decoded string is a part
	at      int
	damaged bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.data[d.at:])
	if size <= 0 || n < 0 {
		d.damaged = true
		return 0
	}
	d.at += size
	return n
}

// count reads a number that cannot be greater than most.
func (d *decoder) count(most int) int {
	n := d.number()
	if n > int64(most) {
		d.damaged = true
		return 0
	}
	return int(n)
}

func (d *decoder) items() int { return d.count(len(d.data) - d.at) }

func (d *decoder) text() string {
	length := d.count(len(d.data))
	if length == 0 {
		return ""
	}
	offset := d.count(len(d.data) - length)
	if offset == 0 {
		if length > len(d.data)-d.at {
			d.damaged = true
			return ""
		}
		offset, d.at = d.at, d.at+length
	}
	return d.shared[offset : offset+length]
}

// Decode reads what [Encode] wrote.
func Decode(data []byte) (*Package, error) {
	end := len(data) - crc32.Size
	if end < len(header) || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errDamaged
	}
	d := decoder{data: data[:end], shared: string(data[:end]), at: len(header)}
	if !strings.HasPrefix(d.shared, header) {
		return nil, errDamaged
	}
	p := &Package{Fetched: Time(d.number())}
	p.ETag, p.LastModified, p.Status, p.StatusReason = d.text(), d.text(), d.text(), d.text()
	p.Tags = make([]Tag, d.items())
	for i := range p.Tags {
		p.Tags[i] = Tag{d.text(), d.text()}
	}
	p.Releases = make([]Release, d.items())
	files := make([]File, 0, len(p.Releases))
	for i := range p.Releases {
		r := &p.Releases[i]
		r.Version, r.PublishedAt, r.Deprecation, r.YankReason = d.text(), d.text(), d.text(), d.text()
		r.Needs, r.Metadata, r.Traits = Needs(d.text()), d.text(), Traits(d.count(math.MaxUint8))
		first := len(files)
		for range d.items() {
			packed := d.number()
			files = append(files, File{Time(packed >> 1), packed&1 == 1})
		}
		r.Files = files[first:len(files):len(files)]
	}
	if d.damaged {
		return nil, errDamaged
	}
	return p, nil
}
