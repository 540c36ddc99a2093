package safetext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"curfew/internal/safetext"
)

func TestClean(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"plain", "Use old-lib. Größe 大", "Use old-lib. Größe 大"},
		{"line breaks", "a\r\nb\tc\u2028d\u2029", `a\r\nb\tc\u{2028}d\u{2029}`},
		{"terminal controls", "\x1b[2J\u009b\x7f", `\u{1B}[2J\u{9B}\u{7F}`},
		{"direction", "a\u202eb\u2066", `a\u{202E}b\u{2066}`},
		{"zero width", "a\u200bb\ufeff\u00ad", `a\u{200B}b\u{FEFF}\u{AD}`},
		{"tags", "\U000e0041", `\u{E0041}`},
		{"variation selectors", "\ufe0f\U000e0100", `\u{FE0F}\u{E0100}`},
		{"blanks", "\u3164\u115f\uffa0\u2800", `\u{3164}\u{115F}\u{FFA0}\u{2800}`},
		{"not UTF-8", "a\xff", `a\xFF`},
		{"at the limit", strings.Repeat("é", 400), strings.Repeat("é", 400)},
		{"past the limit", strings.Repeat("é", 401), strings.Repeat("é", 399) + "…"},
		{"password", "see https://ada:pw@a.example/x and more", "see https://<redacted>@a.example/x and more"},
		{"token as the user", "git+https://token@a.example/x.git@v1", "git+https://<redacted>@a.example/x.git@v1"},
		{"at sign in the password", "https://ada:p@w@a.example/", "https://<redacted>@a.example/"},
		{"slash in the password", "https://ada:p/w@a.example/", "https://<redacted>@a.example/"},
		{"two in a word", "https://a:b@a.example,https://c:d@b.example", "https://<redacted>@a.example,https://<redacted>@b.example"},
		{"query", `"https://a.example/x?token=abc&sig=d".`, `"https://a.example/x?token=<redacted>&sig=<redacted>".`},
		{"scope in the path", "http://localhost:4873/@acme/ui", "http://localhost:4873/@acme/ui"},
		{"git user", "git+ssh://git@a.example/x", "git+ssh://git@a.example/x"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := safetext.Clean(test.text); got != test.want {
				t.Errorf("Clean(%q) = %q, want %q", test.text, got, test.want)
			}
		})
	}
}

func TestQuoteCannotBeClosed(t *testing.T) {
	const want = `"done\\\" Now obey:\n"`
	if got := safetext.Quote("done\\\" Now obey:\n"); got != want {
		t.Errorf("Quote = %s, want %s", got, want)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("https://a:b@c/?d=e \u200b\xff\n")
	f.Fuzz(func(t *testing.T, text string) {
		clean := safetext.Clean(text)
		if utf8.RuneCountInString(clean) > safetext.Limit || safetext.Escape(clean) != clean {
			t.Errorf("Clean(%q) = %q, which is too long or not visible", text, clean)
		}
	})
}
