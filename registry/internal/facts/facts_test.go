package facts

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func sample() *Package {
	return &Package{
		Fetched: 1, ETag: "e", LastModified: "m", Status: "s", StatusReason: "r", Tags: []Tag{{"latest", "2"}},
		Releases: []Release{
			{"2", "t", Yanked | Install, "d", "y", "ra@1\n", "u", []File{{5, true}, {0, false}}},
			{Version: "1", Needs: "ra@1\n", Files: []File{{Uploaded: 1 << 42}}},
		},
	}
}

func TestRoundTripAndDamage(t *testing.T) {
	data := Encode(sample())
	got, err := Decode(data)
	if diff := cmp.Diff(sample(), got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, data[:i]} {
			if _, err := Decode(damaged); err == nil {
				t.Errorf("damage at byte %d goes unnoticed", i)
			}
		}
	}
}

func TestSweep(t *testing.T) {
	c := Cache(t.TempDir())
	store := func(key string) {
		if err := c.Store(key, Encode(sample())); err != nil {
			t.Fatal(err)
		}
	}
	store("unused")
	store("recent")
	long := time.Now().Add(-2 * keepFor)
	for _, file := range []string{c.file("unused"), string(c) + "/" + sweepMark} {
		if err := os.Chtimes(file, long, long); err != nil {
			t.Fatal(err)
		}
	}
	store("new")
	if c.Load("unused") != nil || c.Load("recent") == nil || c.Load("new") == nil {
		t.Error("the sweep should delete only the unused file")
	}
}

// FuzzDecode puts a right checksum on what it makes, to get past it.
func FuzzDecode(f *testing.F) {
	data := Encode(sample())
	f.Add(data[:len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Decode(binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
		if err != nil {
			return
		}
		if again, err := Decode(Encode(p)); err != nil || !cmp.Equal(p, again) {
			t.Errorf("%+v became %+v, %v", p, again, err)
		}
	})
}
