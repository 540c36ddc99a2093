// Package sensitive finds the numbers that identify a person or an account:
// card numbers, IBANs, US social security numbers and Brazilian CPFs. Each must
// pass its own checksum or rule, so that an order number is none.
package sensitive

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A kind is one sort of number.
type kind struct {
	name  string
	shape *regexp.Regexp
	// valid gets the letters and digits of a match.
	valid func(plain string) bool
	// longest, if set, gives the length at which a match that ran on into other text is cut.
	longest func(plain string) int
}

var kinds = sync.OnceValue(func() []kind {
	return []kind{
		{name: "an IBAN", shape: regexp.MustCompile(`(?i)\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]){11,30}\b`), valid: isIBAN, longest: ibanLength},
		{name: "a card number", shape: regexp.MustCompile(`\b(?:\d{13,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:[ -]\d{4}){3})\b`), valid: isCard},
		{name: "a US social security number", shape: regexp.MustCompile(`\b(?:\d{3}-\d{2}-\d{4}|\d{3} \d{2} \d{4})\b`), valid: isSSN},
		{name: "a Brazilian CPF", shape: regexp.MustCompile(`\b(?:\d{3}\.\d{3}\.\d{3}-\d{2}|\d{9}-?\d{2})\b`), valid: isCPF},
	}
})

// Find names the first kind of number that a text holds, or returns "".
func Find(text string) string {
	for _, k := range kinds() {
		if slices.ContainsFunc(k.shape.FindAllString(text, -1), k.matches) {
			return k.name
		}
	}
	return ""
}

// Mask returns a text with each such number replaced by as many stars.
func Mask(text string) string {
	for _, k := range kinds() {
		text = k.shape.ReplaceAllStringFunc(text, func(match string) string {
			if k.matches(match) {
				return strings.Repeat("*", len(match))
			}
			return match
		})
	}
	return text
}

func (k kind) matches(match string) bool {
	plain := strings.ToUpper(strings.NewReplacer(" ", "", "-", "", ".", "").Replace(match))
	if k.longest != nil {
		size := k.longest(plain)
		return size > 0 && size <= len(plain) && k.valid(plain[:size])
	}
	return k.valid(plain)
}

// isCard checks Luhn's sum, and that a network issues such numbers.
func isCard(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0 && isIssued(digits)
}

// isIssued keeps a time such as 20260304093000 from counting once in ten.
func isIssued(digits string) bool {
	switch size, start := len(digits), digits[:2]; {
	case digits[0] == '4':
		return size == 13 || size == 16 || size == 19
	case start == "34", start == "37":
		return size == 15
	case start == "30", start == "36", start == "38", start == "39":
		return size >= 14
	default:
		return size >= 16 && ("22" <= start && start <= "27" || start == "35" || "50" <= start && start <= "69")
	}
}

// ibanLengths has each country of the IBAN registry with the length of its numbers.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 " +
	"ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 " +
	"LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 " +
	"SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30"

func ibanLength(plain string) int {
	_, after, found := strings.Cut(ibanLengths, plain[:2])
	if !found {
		return 0
	}
	return int(after[0]-'0')*10 + int(after[1]-'0')
}

// isIBAN checks the remainder by 97, with the first four characters last and letters as 10 to 35.
func isIBAN(plain string) bool {
	remainder := 0
	for _, c := range plain[4:] + plain[:4] {
		if c >= 'A' {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		} else {
			remainder = (remainder*10 + int(c-'0')) % 97
		}
	}
	return remainder == 1
}

// isSSN leaves out the areas, groups and serials that are never issued.
func isSSN(digits string) bool {
	area, group, serial := digits[:3], digits[3:5], digits[5:]
	return area != "000" && area != "666" && area[0] != '9' && group != "00" && serial != "0000"
}

// isCPF checks both check digits. A number of one repeated digit passes them, and is not issued.
func isCPF(digits string) bool {
	for size := 9; size <= 10; size++ {
		sum := 0
		for i := range size {
			sum += int(digits[i]-'0') * (size + 1 - i)
		}
		if sum*10%11%10 != int(digits[size]-'0') {
			return false
		}
	}
	return strings.Trim(digits, digits[:1]) != ""
}
