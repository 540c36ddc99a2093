package config

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A First is a first policy: the default one, but for these values.
type First struct {
	Schema                  string
	Delay                   time.Duration
	Exclude, Allow, Deny    Patterns
	DenyFile, DenyDirectory bool
	Projects                []string
}

// Text returns the file, with the keys that people change most written out.
func (f First) Text() string {
	type cooldown struct {
		Minimum         string   `json:"minimum"`
		Exclude         []string `json:"exclude"`
		SecurityUpdates string   `json:"securityUpdates"`
	}
	type scripts struct {
		Default string   `json:"default"`
		Allow   []string `json:"allow"`
		Deny    []string `json:"deny"`
	}
	type sources struct {
		Git           string `json:"git"`
		RemoteTarball string `json:"remoteTarball"`
		File          string `json:"file"`
		Directory     string `json:"directory"`
	}
	rule := map[bool]string{false: "allow", true: "deny"}
	return indented(struct {
		Schema   string            `json:"$schema"`
		Version  int               `json:"version"`
		Cooldown cooldown          `json:"cooldown"`
		Scripts  scripts           `json:"installScripts"`
		Sources  sources           `json:"sources"`
		Targets  string            `json:"targets"`
		Projects []string          `json:"projects,omitempty"`
		Doctor   map[string]string `json:"doctor"`
	}{
		f.Schema, 1, cooldown{delayText(f.Delay), sorted(f.Exclude), "bypass"}, scripts{"deny", sorted(f.Allow), sorted(f.Deny)},
		sources{"deny", "deny", rule[f.DenyFile], rule[f.DenyDirectory]}, "auto", f.Projects, map[string]string{"failOn": "warning"},
	})
}

func sorted(list Patterns) []string {
	texts := list[:min(len(list), maxPatterns)].Texts()
	slices.Sort(texts)
	return texts
}

// delayText rounds up to whole minutes, and takes the largest unit up to days that is exact.
func delayText(delay time.Duration) string {
	minutes := int((min(delay, longestDelay) + time.Minute - 1) / time.Minute)
	switch {
	case minutes%(24*60) == 0:
		return strconv.Itoa(minutes/(24*60)) + "d"
	case minutes%60 == 0:
		return strconv.Itoa(minutes/60) + "h"
	default:
		return strconv.Itoa(minutes) + "m"
	}
}

func indented(document any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(document) // plain data always encodes
	return out.String()
}
