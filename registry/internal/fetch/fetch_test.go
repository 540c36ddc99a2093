package fetch

import (
	"compress/gzip"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func get(t *testing.T, env map[string]string, r Request) string {
	r.Limit = 1 << 20
	reply, err := New(nil, func(name string) string { return env[name] }).Get(t.Context(), r)
	if err != nil {
		return err.Error()
	}
	return string(reply.Body)
}

func TestReplies(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was asked") }))
	defer elsewhere.Close()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first := requests.Add(1) == 1; {
		case r.URL.Path == "/flaky" && first, r.URL.Path == "/down":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/cut" && first:
			w.Header().Set("Content-Length", "100")
		case r.URL.Path == "/busy":
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(http.StatusTooManyRequests)
		case r.URL.Path == "/closed":
			w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/unasked":
			w.WriteHeader(http.StatusNotModified)
		case r.URL.Path == "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			out := gzip.NewWriter(w)
			_, _ = out.Write(make([]byte, 2<<20))
			out.Close()
		case r.URL.Query().Has("to"):
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
		case r.URL.Path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		default:
			fmt.Fprint(w, r.Header.Get("Authorization"))
		}
	}))
	defer server.Close()
	signedIn := strings.Replace(server.URL, "//", "//u:p@", 1)
	for _, tt := range []struct {
		path, body, want string
		requests         int32
	}{
		{"/flaky", "", Basic("u", "p"), 2},
		{"/cut", "", Basic("u", "p"), 2},
		{"/down", "", "it answered 502 Bad Gateway", 2},
		{"/busy", "", "it answered 429 Too Many Requests", 1},
		{"/closed", "", "it answered 503 Service Unavailable", 1},
		{"/unasked", "", "it answered 304 Not Modified", 1},
		{"/bomb", "", "its reply is larger than 1 MiB", 1},
		{"/?to=" + server.URL, "", Basic("u", "p"), 2},
		{"/?to=" + elsewhere.URL, "", "it redirects to another origin", 1},
		{"/?to=/", "{}", "it answered with a redirect", 1},
		{"/loop", "", "it redirects too often", 6},
	} {
		requests.Store(0)
		r := Request{URL: signedIn + tt.path}
		if tt.body != "" {
			r.Body = []byte(tt.body)
		}
		if got := get(t, nil, r); got != tt.want || requests.Load() != tt.requests {
			t.Errorf("%+v: got %q in %d requests", tt, got, requests.Load())
		}
	}
}

// A flood answers every request with 2*largeSize bytes, and then stalls.
type flood struct{ sent atomic.Int64 }

func (f *flood) RoundTrip(r *http.Request) (*http.Response, error) {
	body, sender := io.Pipe()
	context.AfterFunc(r.Context(), func() { sender.CloseWithError(r.Context().Err()) })
	go func() {
		chunk := make([]byte, largeSize/8)
		for range 16 {
			n, _ := sender.Write(chunk)
			f.sent.Add(int64(n))
		}
	}()
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: body}, nil
}

func TestFewRepliesGrowLargeAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests, admitted = 8, 5
		server := &flood{}
		client := New(server, nil).AtMost(admitted)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var group sync.WaitGroup
		for range requests {
			group.Go(func() {
				if _, err := client.Get(ctx, Request{URL: "http://127.0.0.1/", Limit: 1 << 30}); !errors.Is(err, ErrLate) {
					t.Errorf("got %v", err)
				}
			})
		}
		if synctest.Wait(); server.sent.Load() != (admitted+maxLarge)*largeSize {
			t.Errorf("%d bytes are held", server.sent.Load())
		}
		group.Wait()
	})
}

// Building a request opens no connection, so this test reaches no address.
func TestRefusedAddresses(t *testing.T) {
	for _, address := range []string{"http://169.254.0.1/", "http://[fe80::1%25eth0]/", "http://[::ffff:169.254.0.1]/", "file:///a", "http://"} {
		if _, err := (Request{URL: address}).build(t.Context()); err == nil {
			t.Errorf("%s is accepted", address)
		}
	}
}

func TestProxyVariables(t *testing.T) {
	const proxy = "http://127.0.0.1:1"
	for _, tt := range []struct {
		env     map[string]string
		proxied bool
	}{
		{map[string]string{"HTTPS_PROXY": proxy}, true},
		{map[string]string{"npm_config_proxy": proxy}, true},
		{map[string]string{"all_proxy": proxy}, true},
		{map[string]string{"http_proxy": proxy}, false},
		{map[string]string{"https_proxy": proxy, "NO_PROXY": ".example"}, false},
	} {
		made := newTransport(func(name string) string { return tt.env[name] }).RoundTripper.(*http.Transport)
		got, err := made.Proxy(httptest.NewRequest(http.MethodGet, "https://r.example/", nil))
		if err != nil || (got != nil) != tt.proxied {
			t.Errorf("%v: got %v, %v", tt.env, got, err)
		}
	}
}

func TestExtraAuthorities(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "trusted") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	for content, want := range map[string]string{
		certificate:                "trusted",
		"# Our CA\n" + certificate: "trusted",
		"\uFEFF" + strings.ReplaceAll(certificate, "\n", "\r\n"): "trusted",
		"": "no certificate could be read from NODE_EXTRA_CA_CERTS)",
	} {
		file := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := get(t, map[string]string{"NODE_EXTRA_CA_CERTS": file}, Request{URL: server.URL}); !strings.HasSuffix(got, want) {
			t.Errorf("with %.20q: got %q, want %q", content, got, want)
		}
	}
}
