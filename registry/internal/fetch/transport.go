package fetch

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"curfew/internal/diskfile"
)

const maxBundle = 16 << 20

// A transport names the certificate files that it could not use, when it meets a certificate that it cannot verify.
type transport struct {
	http.RoundTripper
	unusable []string
}

func newTransport(getenv func(string) string) transport {
	if getenv == nil {
		getenv = os.Getenv
	}
	anyCase := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToUpper(name))) }
	proxies := httpproxy.Config{
		HTTPProxy:  cmp.Or(anyCase("http_proxy"), anyCase("npm_config_proxy"), anyCase("all_proxy")),
		HTTPSProxy: cmp.Or(anyCase("https_proxy"), anyCase("npm_config_https_proxy"), anyCase("npm_config_proxy"), anyCase("all_proxy")),
		NoProxy:    cmp.Or(anyCase("no_proxy"), anyCase("npm_config_noproxy")),
	}
	proxy := proxies.ProxyFunc()
	roots, unusable := authorities(anyCase)
	return transport{unusable: unusable, RoundTripper: &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		TLSClientConfig:        &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    maxParallel,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}}
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(r)
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok && len(t.unusable) > 0 {
		err = fmt.Errorf("%w (no certificate could be read from %s)", err, strings.Join(t.unusable, ", "))
	}
	return response, err
}

// authorities adds the certificates that the managers' variables name to the
// system's. A nil pool stands for the system's alone.
func authorities(getenv func(string) string) (pool *x509.CertPool, unusable []string) {
	read := map[string]bool{"": true}
	for _, variable := range [...]string{
		"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "npm_config_cafile", "DENO_CERT",
		"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT", "COMPOSER_CAFILE",
	} {
		file := getenv(variable)
		if read[file] {
			continue
		}
		read[file] = true
		if pool == nil {
			system, _ := x509.SystemCertPool() // a machine may have none
			pool = cmp.Or(system, x509.NewCertPool())
		}
		if !appendBundle(pool, file) {
			unusable = append(unusable, variable)
		}
	}
	return pool, unusable
}

func appendBundle(pool *x509.CertPool, file string) bool {
	pem, err := diskfile.Read(file, maxBundle)
	return err == nil && pool.AppendCertsFromPEM(bytes.TrimPrefix(pem, []byte("\uFEFF")))
}
