package spec

import (
	"slices"
	"strings"
	"testing"
)

// The real libraries judge far more cases in corpus/versions. These hold with Go alone.

func TestOrder(t *testing.T) {
	for e, text := range map[Ecosystem]string{
		NPM:      "0.9.0 1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0=v1.0.0+b 1.10.0",
		PyPI:     "1.dev1 1a1.dev1 1a1=1.0-ALPHA.1 1rc1 1=1.0.0 1+a 1+2 1+10 1.post1.dev1 1.post1=1-1 1.1 1!0",
		Composer: "1-dev 1-alpha 1-a2 1-b1-dev 1-b1 1-RC1 1=v1.0.0.0 1-p1 1.0.0.1",
	} {
		ascending := []string{"junk"}
		for same := range strings.FieldsSeq(text) {
			v, twin, hasTwin := strings.Cut(same, "=")
			if e.Compare(ascending[len(ascending)-1], v) >= 0 || hasTwin && e.Compare(v, twin) != 0 {
				t.Errorf("%s: %s is out of place", e, same)
			}
			ascending = append(ascending, v)
		}
		order := e.Descending(ascending)
		if slices.Reverse(order); len(order) != len(ascending)-1 || !slices.IsSorted(order) {
			t.Errorf("%s: sorted as %v", e, order)
		}
	}
}

func TestRanges(t *testing.T) {
	for _, tt := range []struct {
		e             Ecosystem
		text, in, out string
	}{
		{NPM, "", "0.0.0 9.0.0", "1.0.0-a junk"},
		{NPM, "^*", "0.0.1 9.0.0", ""},
		{NPM, "~0.0.0", "0.0.9", "0.1.0"},
		{NPM, "^0.0.3 || ^0.2", "0.0.3 0.2.9", "0.0.4 0.3.0"},
		{NPM, ">= 1.0.0-b <2", "1.0.0-c 1.9.0", "1.0.0-a 1.1.0-c 2.0.0-a"},
		{NPM, "1.2 - 2", "1.2.0 2.9.0", "1.1.9 3.0.0"},
		{NPM, ">=1, <2", "0.1.0", "2.0.0"},
		{PyPI, "~=1.4.2,!=1.4.5", "1.4.2 1.4.9", "1.4.1 1.4.5+x 1.5"},
		{PyPI, ">1,<2", "1.0.1 1.9rc1", "1.post1 1+x 2rc1"},
		{PyPI, "==1.0.*", "1 1.0.7a1", "1.1 1!1.0"},
		{PyPI, "===1.0", "1.0", "1.0.0"},
		{PyPI, "^0.2.3 || ~2", "0.2.9 2.9", "0.3 3"},
		{Composer, "~1.2", "1.2.0-beta v1.9", "2.0.0-alpha"},
		{Composer, "1.0 - 2.0 | 3.*", "2.0.9 3.1", "2.1 4.0"},
		{Composer, ">1.0@beta,!=1.1", "1.0-RC1", "1.0-alpha 1.1.0"},
		{Composer, "dev-main as 1.0.0", "", "1.0.0"},
	} {
		r, err := tt.e.ParseRange(tt.text)
		if err != nil {
			t.Fatalf("%s %q: %v", tt.e, tt.text, err)
		}
		if !all(strings.Fields(tt.in), r.Contains) || slices.ContainsFunc(strings.Fields(tt.out), r.Contains) {
			t.Errorf("%s %q should hold %q and not %q", tt.e, tt.text, tt.in, tt.out)
		}
	}
}

func TestMayApply(t *testing.T) {
	for marker, want := range map[string]bool{
		`os_name == "nt"`: true,
		`extra == "A_b"`:  true,
		`'docs'==extra`:   false,
		`extra == "docs" or os_name not in 'a or b'`:   true,
		`(os_name<"x" or a=="b") and extra == "docs"`:  false,
		`(extra == "x" or extra == "a-b") and a > "1"`: true,
		`extra == "docs")`:                             true,
		`((extra == "docs`:                             true,
	} {
		if got := ParsePython("p; " + marker).MayApply([]string{"a-b"}); got != want {
			t.Errorf("%s: got %v", marker, got)
		}
	}
}
