// Package remote keeps many repositories' documents in an OpenSearch cluster.
//
// There are two indexes. "files" holds immutable documents, all routed by repository:
// one for each version of a file, with its chunks nested in it, and one manifest for
// each push, which lists the files of its revision. "repos" holds one small record
// for each repository, which names the current manifest. Writing it is a push's commit.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/opensearch-project/opensearch-go/v5/opensearchtransport"
)

// Options say where a cluster is and how to get in.
type Options struct {
	URLs                  []string
	CAFile                string
	User, Password, Token string
	// Prefix starts the names of the indexes. Empty means "lean-ctx".
	Prefix string
	// Patience is how long a read is retried. One attempt gets a third of it, and a write six times as much. Zero means 30 s.
	Patience time.Duration
}

// FromEnvironment completes the addresses with what the environment holds.
func FromEnvironment(urls []string, caFile string) (o Options, err error) {
	get := func(name string) string { return strings.TrimSpace(os.Getenv("LEAN_CTX_REMOTE_" + name)) }
	o = Options{URLs: urls, CAFile: caFile, User: get("USER"), Password: os.Getenv("LEAN_CTX_REMOTE_PASSWORD"), Token: get("TOKEN"), Prefix: get("INDEX")}
	if text := get("TIMEOUT"); text != "" {
		if o.Patience, err = time.ParseDuration(text); err != nil || o.Patience <= 0 {
			return o, fmt.Errorf("LEAN_CTX_REMOTE_TIMEOUT is %q: give a time such as 30s", text)
		}
	}
	return o, nil
}

// Cluster is a connection to a team's index, safe for concurrent use.
type Cluster struct {
	options      Options
	transport    *opensearchtransport.Transport
	files, repos string
	manifests    manifestCache
}

// Open checks the options. It sends nothing.
func Open(o Options) (*Cluster, error) {
	o.Prefix, o.Patience = cmp.Or(o.Prefix, "lean-ctx"), cmp.Or(o.Patience, 30*time.Second)
	switch {
	case len(o.URLs) == 0:
		return nil, errors.New("no cluster is named: give --remote URL, or set remote in the settings")
	case !regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,99}$`).MatchString(o.Prefix):
		return nil, fmt.Errorf("LEAN_CTX_REMOTE_INDEX is %q: use lower-case letters, digits, - and _", o.Prefix)
	case (o.User == "") != (o.Password == ""), o.User != "" && o.Token != "":
		return nil, errors.New("set both LEAN_CTX_REMOTE_USER and LEAN_CTX_REMOTE_PASSWORD, or only LEAN_CTX_REMOTE_TOKEN")
	}
	connections := http.DefaultTransport.(*http.Transport).Clone()
	connections.DialContext = (&net.Dialer{Timeout: 3 * time.Second}).DialContext
	connections.MaxIdleConnsPerHost = 64
	connections.DisableCompression = true // what is large is packed already
	config := opensearchtransport.Config{
		Username: o.User, Password: o.Password, Transport: connections,
		DisableRetry: true, // retry covers failures inside a 200 as well
		// Only the given addresses are used. Those that nodes publish may be out of reach, and would get the credentials.
		Router: opensearchtransport.NewRoundRobinRouter(), DiscoverNodesInterval: -1,
		NodeStatsInterval: -1, MaxRetryClusterHealth: -1, // these need rights that a reader lacks
	}
	if o.Token != "" {
		config.Header = http.Header{"Authorization": {"Bearer " + o.Token}}
	}
	for _, address := range o.URLs {
		u, err := parseAddress(address, o.User+o.Token != "")
		if err != nil {
			return nil, err
		}
		config.URLs = append(config.URLs, u)
	}
	// A command makes few requests, so it must not always start with the same node.
	rand.Shuffle(len(config.URLs), func(i, j int) { config.URLs[i], config.URLs[j] = config.URLs[j], config.URLs[i] })
	var err error
	if o.CAFile != "" {
		if config.CACert, err = os.ReadFile(o.CAFile); err != nil {
			return nil, fmt.Errorf("remote_ca: %w", err)
		}
	}
	c := &Cluster{options: o, files: o.Prefix + "-files", repos: o.Prefix + "-repos"}
	if c.transport, err = opensearchtransport.New(config); err != nil {
		return nil, fmt.Errorf("remote_ca %s: %w", o.CAFile, err)
	}
	return c, nil
}

// parseAddress never quotes an address that may hold a password.
func parseAddress(address string, credentials bool) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	switch {
	case strings.ContainsAny(address, "@?"):
		return nil, errors.New("the cluster's address must hold no credentials or query: set LEAN_CTX_REMOTE_USER and LEAN_CTX_REMOTE_PASSWORD, or LEAN_CTX_REMOTE_TOKEN")
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the cluster's address must look like https://search.example.com:9200")
	case credentials && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return nil, fmt.Errorf("credentials would travel in the clear to %s: use https", u.Host)
	}
	return u, nil
}

// Close ends the connection's background work.
func (c *Cluster) Close() { _ = c.transport.Close() }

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
