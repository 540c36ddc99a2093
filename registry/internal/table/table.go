// Package table is a read-only file of lines that are found by their key.
//
// It is a hash table: a look-up is two small reads whatever the file's size,
// with no lock and no mapping. Each bucket has a checksum, so that damage is an
// error, never a crash or a key that is silently missing.
//
//	magic, bucket count n      16 + 4 bytes
//	n+2 offsets                4 bytes each
//	n buckets, then the note   a CRC-32, then lines of "key\tvalue\n"
package table

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"hash/fnv"
	"io"
	"strings"
)

const (
	magic         = "curfew table 1\n\x00"
	word          = 4
	headerSize    = len(magic) + word
	rowsPerBucket = 8
)

// ErrDamaged means that the file is not as [Write] left it.
var ErrDamaged = errors.New("the file is damaged, or was written by another version")

// A Row is a key and a value. Neither has a line feed, and the key has no tab.
type Row struct{ Key, Value string }

func bucketOf(key string, buckets uint32) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(key)) // cannot fail
	return hash.Sum32() % buckets
}

// checksum covers the bucket's place too, so that a damaged header or offset shows.
func checksum(bucket, buckets uint32, lines []byte) uint32 {
	return crc32.Update(bucket^buckets<<8, crc32.IEEETable, lines)
}

// Write writes rows that take less than 4 GiB, and a note about them all.
func Write(w io.Writer, rows []Row, note []byte) error {
	count := uint32(len(rows)/rowsPerBucket + 1)
	buckets := make([][]byte, count, count+1)
	for _, row := range rows {
		b := &buckets[bucketOf(row.Key, count)]
		*b = append(*b, row.Key+"\t"+row.Value+"\n"...)
	}
	buckets = append(buckets, note)
	head := binary.LittleEndian.AppendUint32([]byte(magic), count)
	offset := uint32(headerSize) + (count+2)*word
	for _, lines := range buckets {
		head = binary.LittleEndian.AppendUint32(head, offset)
		offset += word + uint32(len(lines))
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	_, _ = out.Write(binary.LittleEndian.AppendUint32(head, offset))
	for i, lines := range buckets {
		_, _ = out.Write(binary.LittleEndian.AppendUint32(nil, checksum(uint32(i), count, lines)))
		_, _ = out.Write(lines)
	}
	return out.Flush()
}

// A Table is an open file. It is safe for concurrent use.
type Table struct {
	Note []byte

	file    io.ReaderAt
	size    int64
	buckets uint32
}

// Open reads the header and the note of a file of the given size.
func Open(file io.ReaderAt, size int64) (*Table, error) {
	t := &Table{file: file, size: size}
	head, err := t.read(0, int64(headerSize))
	if err != nil {
		return nil, err
	}
	if t.buckets = binary.LittleEndian.Uint32(head[len(magic):]); string(head[:len(magic)]) != magic || t.buckets == 0 {
		return nil, ErrDamaged
	}
	if t.Note, err = t.bucket(t.buckets); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) read(start, end int64) ([]byte, error) {
	if end-start < word || end > t.size {
		return nil, ErrDamaged
	}
	data := make([]byte, end-start)
	_, err := t.file.ReadAt(data, start)
	return data, err
}

func (t *Table) bucket(i uint32) ([]byte, error) {
	at := int64(headerSize) + int64(i)*word
	bounds, err := t.read(at, at+2*word)
	if err != nil {
		return nil, err
	}
	data, err := t.read(int64(binary.LittleEndian.Uint32(bounds)), int64(binary.LittleEndian.Uint32(bounds[word:])))
	if err != nil {
		return nil, err
	}
	if binary.LittleEndian.Uint32(data) != checksum(i, t.buckets, data[word:]) {
		return nil, ErrDamaged
	}
	return data[word:], nil
}

func (t *Table) visit(bucket uint32, visit func(Row)) error {
	lines, err := t.bucket(bucket)
	for line := range strings.Lines(string(lines)) {
		key, value, _ := strings.Cut(line[:len(line)-1], "\t")
		visit(Row{key, value})
	}
	return err
}

// Get returns the values under key.
func (t *Table) Get(key string) (values []string, err error) {
	err = t.visit(bucketOf(key, t.buckets), func(row Row) {
		if row.Key == key {
			values = append(values, row.Value)
		}
	})
	return values, err
}

// Rows returns all rows, in no useful order.
func (t *Table) Rows() (rows []Row, err error) {
	for i := uint32(0); i < t.buckets && err == nil; i++ {
		err = t.visit(i, func(row Row) { rows = append(rows, row) })
	}
	return rows, err
}
