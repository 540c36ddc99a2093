package escapes

import "testing"

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		style      Style
		text, want string
	}{
		{DollarQuote, `\x6e\160\u006d\t\'\z`, "npm\t'\\z"},
		{DollarQuote, `\x{16e}\cI\c?\x\`, "n\t\x7f\\x\\"},
		{Format, `\1560\c`, `n0\c`},
		{Echo, `\0156\156\'a\cb`, `n\156\'a`},
		{Argument, `\0156\156\cb`, "nn"},
	} {
		if got, _ := Decode(c.text, c.style); got != c.want {
			t.Errorf("%s in style %d: got %q, want %q", c.text, c.style, got, c.want)
		}
	}
}
