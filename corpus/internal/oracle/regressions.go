package oracle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"curfew/corpus/internal/generate"
)

// LoadRegressions reads a file of programs that were once missed, one JSON
// object a line. A missing file holds none.
func LoadRegressions(file string) ([]generate.Program, error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var programs []generate.Program
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var program generate.Program
		if err := decoder.Decode(&program); err != nil {
			return nil, fmt.Errorf("%s: program %d: %w", file, len(programs)+1, err)
		}
		programs = append(programs, program)
	}
	return programs, nil
}

// SaveRegressions adds to a file the programs that it does not hold yet.
func SaveRegressions(file string, misses []Outcome) error {
	programs, err := LoadRegressions(file)
	if err != nil {
		return err
	}
	for _, miss := range misses {
		if !slices.ContainsFunc(programs, func(p generate.Program) bool { return p.String() == miss.Program.String() }) {
			programs = append(programs, miss.Program)
		}
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, program := range programs {
		if err := encoder.Encode(program); err != nil {
			return err
		}
	}
	return os.WriteFile(file, data.Bytes(), 0o644)
}
