package sensitive

import "testing"

func TestFind(t *testing.T) {
	card := "4539" + "1488" + "0343" + "6467"
	for text, want := range map[string]string{
		"card=" + card: "a card number",
		card[:4] + " " + card[4:8] + " " + card[8:12] + " " + card[12:] + " 12 29": "a card number",
		"3782-822463-10005":                   "a card number",
		card[:15] + "8":                       "",
		"order 1234567890123452":              "",
		"backup-20260304093004":               "",
		"id_" + card:                          "",
		"GB82WEST12345698765432":              "an IBAN",
		"gb82 west 1234 5698 7654 32 by noon": "an IBAN",
		"GB83WEST12345698765432":              "",
		"ZZ82WEST12345698765432":              "",
		"234-56-7890":                         "a US social security number",
		"666-56-7890 234-00-7890 934-56-7890": "",
		"234567890 2026-12-25":                "",
		"111.444.777-35":                      "a Brazilian CPF",
		"cpf=11144477735":                     "a Brazilian CPF",
		"111.444.777-36 111.111.111-11":       "",
	} {
		if got := Find(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMaskLeavesTheRest(t *testing.T) {
	got := Mask("ssn=234-56-7890&order=1234567890123456")
	if want := "ssn=***********&order=1234567890123456"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
