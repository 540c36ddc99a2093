package secrets

import (
	"math/bits"
	"strings"
	"sync"
)

// A format is a provider's token: a fixed start, and a random body.
type format struct {
	kind     Kind
	prefixes string // separated by blanks
	body     alphabet
	min, max int // the size of the body
}

const long = 2048

var formats = [...]format{
	{"an AWS access key", "AKIA ASIA", alphanumeric, 16, 16},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", alphanumeric, 36, long},
	{"a GitHub token", "github_pat_", urlSafe, 50, long},
	{"a GitLab token", "glpat- gldt- glrt- glptt-", dotted, 20, long},
	{"a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", urlSafe, 24, long},
	{"a Slack webhook", "hooks.slack.com/services/", base64, 40, long},
	{"a Discord webhook", "discord.com/api/webhooks/", "-_/", 70, long},
	{"a Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_", alphanumeric, 20, long},
	{"a webhook secret", "whsec_", base64, 32, long},
	{"an Anthropic key", "sk-ant-", urlSafe, 32, long},
	{"an OpenRouter key", "sk-or-v1-", alphanumeric, 48, long},
	{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", urlSafe, 32, long},
	{"an API key", "sk-", alphanumeric, 32, long},
	{"a Google API key", "AIza", urlSafe, 35, 35},
	{"a Google OAuth secret", "GOCSPX-", urlSafe, 28, 28},
	{"a Google OAuth token", "ya29.", dotted, 50, long},
	{"an npm token", "npm_", alphanumeric, 36, long},
	{"a PyPI token", "pypi-AgE", urlSafe, 50, long},
	{"a RubyGems key", "rubygems_", alphanumeric, 48, 48},
	{"a Docker token", "dckr_pat_ dckr_oat_", urlSafe, 27, long},
	{"a Hugging Face token", "hf_", alphanumeric, 34, 40},
	{"a Groq key", "gsk_", alphanumeric, 48, long},
	{"an xAI key", "xai-", alphanumeric, 64, long},
	{"a Perplexity key", "pplx-", alphanumeric, 48, long},
	{"a Replicate token", "r8_", alphanumeric, 37, 40},
	{"a SendGrid key", "SG.", dotted, 66, 67},
	{"a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", alphanumeric, 64, 64},
	{"a Shopify token", "shpat_ shpca_ shppa_ shpss_", alphanumeric, 32, 32},
	{"a Square token", "sq0atp- sq0csp-", urlSafe, 22, long},
	{"a Supabase key", "sbp_ sb_secret_", urlSafe, 31, long},
	{"a Vault token", "hvs. hvb.", urlSafe, 24, long},
	{"a Doppler token", "dp.pt. dp.st.", dotted, 40, long},
	{"a Databricks token", "dapi", alphanumeric, 32, 32},
	{"a Linear key", "lin_api_", alphanumeric, 40, 40},
	{"a Notion token", "ntn_", alphanumeric, 40, long},
	{"a Netlify token", "nfp_", alphanumeric, 36, long},
	{"a Postman key", "PMAK-", urlSafe, 59, 59},
	{"a Sentry token", "sntrys_ sntryu_", "+/=_", 60, long},
	{"a Grafana token", "glsa_ glc_", "+/=_", 40, long},
	{"an Atlassian token", "ATATT3", "-_=", 100, long},
	{"a Tailscale key", "tskey-", urlSafe, 30, long},
	{"a Vulnify key", "vln_", urlSafe, 24, long},
	{"an age secret key", "AGE-SECRET-KEY-1", alphanumeric, 58, 58},
}

const shortestToken = 20

// starts holds, for the first two bytes of a word, the formats that may begin so.
type starts struct{ first, second [256]uint64 }

var tokenStarts = sync.OnceValue(newStarts)

func newStarts() *starts {
	s := new(starts)
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			s.first[prefix[0]] |= 1 << i
			s.second[prefix[1]] |= 1 << i
		}
	}
	return s
}

func tokens(text string) (found []Match) {
	if len(text) < shortestToken {
		return nil
	}
	index := tokenStarts()
	for i := 0; i <= len(text)-shortestToken; i++ {
		candidates := index.first[text[i]] & index.second[text[i+1]]
		if candidates == 0 || !startsWord(text, i) {
			continue
		}
		for ; candidates != 0; candidates &= candidates - 1 {
			f := &formats[bits.TrailingZeros64(candidates)]
			size, secret := f.read(text[i:])
			if secret {
				found = append(found, Match{f.kind, i, i + size})
			}
			if size > 0 {
				i += size - 1
				break
			}
		}
	}
	return found
}

// startsWord also holds after an escape such as \n or %20.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlphanumeric(text[i-1]) || i > 1 && text[i-2] == '\\' || i > 2 && text[i-3] == '%'
}

// read returns the size of the token of this format that starts text, or 0.
func (f *format) read(text string) (size int, secret bool) {
	for prefix := range strings.SplitSeq(f.prefixes, " ") {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			body := strings.TrimRight(rest[:f.body.span(rest[:min(len(rest), f.max+2)])], ".")
			if len(body) < f.min || len(body) > f.max && f.max != long {
				return 0, false
			}
			return len(prefix) + len(body), looksRandom(body)
		}
	}
	return 0, false
}
