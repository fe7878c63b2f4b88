package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// object is a piece of JSON.
type object = map[string]any

// request is one call of the cluster.
type request struct {
	method, path string
	// body is a value to marshal, or the bytes of JSON lines.
	body  any
	write bool
}

// failure is an error that the cluster reported, for a request or for one item of it.
type failure struct {
	status int
	cause
}

// cause is OpenSearch's form of an error.
type cause struct {
	Type     string `json:"type"`
	Reason   string `json:"reason"`
	CausedBy *cause `json:"caused_by"`
}

func (f *failure) Error() string {
	text := fmt.Sprintf("%d %s", f.status, cmp.Or(f.Type, http.StatusText(f.status)))
	for c := &f.cause; c != nil && c.Reason != ""; c = c.CausedBy {
		text += fmt.Sprintf(": %.300s", c.Reason)
	}
	return text
}

func hasStatus(err error, status int) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.status == status
}

// transient marks a failure that another attempt, perhaps on another node, may not meet.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

func failed(status int, c cause) error {
	if status == http.StatusTooManyRequests || status >= 500 {
		return transient{&failure{status, c}}
	}
	return &failure{status, c}
}

// attempt sends a request once, and decodes the answer.
func (c *Cluster) attempt(ctx context.Context, r request, answer any) error {
	body, isLines := r.body.([]byte)
	if !isLines && r.body != nil {
		body, _ = json.Marshal(r.body) // plain data
	}
	ctx, cancel := context.WithTimeout(ctx, c.patience(r.write)/3)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, r.method, r.path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	out.Header.Set("Content-Type", "application/json")
	if isLines {
		out.Header.Set("Content-Type", "application/x-ndjson")
	}
	response, err := c.transport.Stream(out)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w; remote_ca names a private certificate authority", untrusted)
	} else if err != nil {
		return transient{err}
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return errors.New("401, the credentials are missing or wrong: check LEAN_CTX_REMOTE_USER and LEAN_CTX_REMOTE_PASSWORD, or LEAN_CTX_REMOTE_TOKEN")
	case status >= 300:
		var refusal struct{ Error cause }
		_ = decoder.Decode(&refusal) // a proxy answers in its own words
		return failed(status, refusal.Error)
	}
	err = decoder.Decode(answer)
	if _, other := errors.AsType[*json.SyntaxError](err); other {
		return errors.New("the answer is not JSON: is this the address of OpenSearch?")
	} else if err != nil {
		return transient{fmt.Errorf("reading the answer: %w", err)}
	}
	return nil
}
