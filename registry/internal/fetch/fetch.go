// Package fetch is the one HTTP client of the registry packages. It bounds
// every reply, keeps redirects and credentials within an origin, and words its
// errors so that they can be shown: none repeats a URL.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	maxParallel  = 32
	maxRedirects = 5
	retryPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second // that a Retry-After header may ask for

	// Few replies at a time may grow past largeSize, so that endless ones cannot fill the memory.
	largeSize = 8 << 20
	maxLarge  = 2
)

// A Client makes requests, a bounded number at a time.
type Client struct {
	transport func() http.RoundTripper
	slots     gate
	large     gate
}

// A gate admits as many at a time as it has room for.
type gate chan struct{}

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }

// New returns a client. With a nil transport it makes its own on first use,
// with the proxies and certificate authorities that the environment names.
func New(transport http.RoundTripper, getenv func(string) string) *Client {
	return &Client{
		slots: make(gate, maxParallel), large: make(gate, maxLarge),
		transport: sync.OnceValue(func() http.RoundTripper {
			if transport != nil {
				return transport
			}
			return newTransport(getenv)
		}),
	}
}

// AtMost returns a client with the same connections that makes up to n requests at a time.
func (c *Client) AtMost(n int) *Client { return &Client{c.transport, make(gate, n), c.large} }

// A Request is a GET, or with a body a POST of JSON, which follows no redirect.
type Request struct {
	URL           string
	Accept        string
	Authorization string
	Body          []byte
	Unless        Validators // the reply is 304 while these hold
	Limit         int64      // of the reply's size, once decompressed
}

// Validators identify one state of a document.
type Validators struct{ ETag, LastModified string }

// A Reply is a successful answer.
type Reply struct {
	Validators
	Unchanged bool // 304: there is no body
	Body      []byte
	Size      int64 // as announced; -1 if unknown
}

// A StatusError is an answer other than 200 and 304.
type StatusError struct {
	Code       int
	retryAfter time.Duration
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s", e.Code, http.StatusText(e.Code)))
}

// HasStatus reports whether err is an answer with one of the codes.
func HasStatus(err error, codes ...int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, status.Code)
}

// A refusal is a fault of the other side that a second try would meet again.
type refusal string

func (r refusal) Error() string { return string(r) }

// Get returns the whole reply. It tries once more after a fault that may pass.
func (c *Client) Get(ctx context.Context, r Request) (Reply, error) {
	var whole Reply
	err := c.Stream(ctx, r, func(reply Reply, body io.Reader) (err error) {
		whole = reply
		whole.Body, err = c.readAll(ctx, body)
		return err
	})
	return whole, err
}

func (c *Client) readAll(ctx context.Context, body io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(body, largeSize))
	if err != nil || len(start) < largeSize {
		return start, err
	}
	if err := c.large.enter(ctx); err != nil {
		return nil, err
	}
	defer c.large.leave()
	return io.ReadAll(io.MultiReader(bytes.NewReader(start), body))
}

// Stream hands the reply's body to consume, and does so again from the start
// after a fault that may pass.
func (c *Client) Stream(ctx context.Context, r Request, consume func(Reply, io.Reader) error) error {
	err := c.try(ctx, r, consume)
	if pause, passing := retryDelay(err); passing {
		select {
		case <-time.After(pause):
			err = c.try(ctx, r, consume)
		case <-ctx.Done():
		}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrLate
	}
	return err
}

// ErrLate means that the deadline passed first.
var ErrLate = errors.New("it did not answer in time")

func retryDelay(err error) (pause time.Duration, passing bool) {
	if status, ok := errors.AsType[*StatusError](err); ok {
		passing = status.Code >= 500 || status.Code == http.StatusTooManyRequests || status.Code == http.StatusRequestTimeout
		return max(retryPause, status.retryAfter), passing && status.retryAfter <= longestPause
	}
	_, refused := errors.AsType[refusal](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, network := errors.AsType[net.Error](err)
	return retryPause, !refused && !untrusted && (network || errors.Is(err, io.ErrUnexpectedEOF))
}

func (c *Client) try(ctx context.Context, r Request, consume func(Reply, io.Reader) error) error {
	request, err := r.build(ctx)
	if err != nil {
		return err
	}
	if err := c.slots.enter(ctx); err != nil {
		return err
	}
	defer c.slots.leave()
	client := http.Client{Transport: c.transport(), CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply := Reply{
		Validators: Validators{response.Header.Get("ETag"), response.Header.Get("Last-Modified")},
		Unchanged:  response.StatusCode == http.StatusNotModified && r.Unless != Validators{},
		Size:       response.ContentLength,
	}
	if response.StatusCode != http.StatusOK && !reply.Unchanged {
		return &StatusError{response.StatusCode, parseRetryAfter(response.Header.Get("Retry-After"))}
	}
	if reply.Size <= r.Limit {
		err = consume(reply, http.MaxBytesReader(nil, response.Body, r.Limit))
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || reply.Size > r.Limit {
		return refusal(fmt.Sprintf("its reply is larger than %d MiB", r.Limit>>20))
	}
	return err
}

// parseRetryAfter reads a number of seconds or a date. Anything else asks for no pause.
func parseRetryAfter(value string) time.Duration {
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(value, 10, 16)
	return time.Duration(seconds) * time.Second
}

func (r Request) build(ctx context.Context) (*http.Request, error) {
	u, err := ParseURL(r.URL)
	if err != nil {
		return nil, err
	}
	if IsLinkLocal(u) {
		return nil, refusal("its address is link-local")
	}
	method, contentType := http.MethodGet, ""
	if r.Body != nil {
		method, contentType = http.MethodPost, "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, errAddress
	}
	for _, header := range [...][2]string{
		{"User-Agent", "curfew"},
		{"Accept", r.Accept},
		{"Content-Type", contentType},
		{"Authorization", cmp.Or(r.Authorization, basicFrom(u))},
		{"If-None-Match", r.Unless.ETag},
		{"If-Modified-Since", r.Unless.LastModified},
	} {
		if header[1] != "" {
			request.Header.Set(header[0], header[1])
		}
	}
	return request, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case via[0].Method != http.MethodGet:
		return refusal("it answered with a redirect")
	case len(via) > maxRedirects:
		return refusal("it redirects too often")
	case Origin(next.URL) != Origin(via[0].URL):
		return refusal("it redirects to another origin")
	}
	return nil
}
