package table

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
)

func TestEveryKeyIsFoundOrDamageShows(t *testing.T) {
	var rows []Row
	for i := range 60 {
		rows = append(rows, Row{fmt.Sprint("key", i/2), fmt.Sprint("a\t", i%2)})
	}
	var file bytes.Buffer
	if err := Write(&file, rows, []byte("note")); err != nil {
		t.Fatal(err)
	}
	read := func(data []byte) error {
		table, err := Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if values, err := table.Get(row.Key); err == nil && !slices.Equal(values, []string{"a\t0", "a\t1"}) {
				t.Fatalf("%s has %q", row.Key, values)
			}
		}
		all, err := table.Rows()
		if err == nil && (len(all) != len(rows) || string(table.Note) != "note") {
			t.Fatalf("got %d rows and the note %q", len(all), table.Note)
		}
		return err
	}
	if err := read(file.Bytes()); err != nil {
		t.Fatal(err)
	}
	for i := range file.Len() {
		flipped := slices.Clone(file.Bytes())
		flipped[i] ^= 4
		if read(flipped) == nil || read(file.Bytes()[:i]) == nil {
			t.Errorf("damage at byte %d goes unnoticed", i)
		}
	}
}
