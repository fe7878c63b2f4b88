// Package remote keeps many repositories' documents in an OpenSearch cluster.
//
// There are two indexes. "files" holds immutable documents, all routed by repository:
// one for each version of a file, with its chunks nested in it, and one manifest for
// each push, which lists the files of its revision. "repos" holds one small record
// for each repository, which names the current manifest. Writing it is a push's commit.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/opensearch-project/opensearch-go/v5/opensearchtransport"

	"github.com/leanctx/lean-ctx/internal/endpoint"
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
		u, err := endpoint.Parse(address, "https://search.example.com:9200", o.User+o.Token != "")
		if err != nil {
			return nil, fmt.Errorf("the cluster's address %w", err)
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

// Close ends the connection's background work.
func (c *Cluster) Close() { _ = c.transport.Close() }
