package remote

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"regexp"
	"strings"
	"time"
)

func (c *Cluster) patience(write bool) time.Duration {
	if write {
		return 6 * c.options.Patience
	}
	return c.options.Patience
}

// retry calls attempt until it succeeds, fails for good, or patience runs out.
func (c *Cluster) retry(ctx context.Context, write bool, attempt func(context.Context) error) error {
	start, patience := time.Now(), c.patience(write)
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unreachable := 0
	for tries, pause := 1, c.options.Patience/600; ; tries, pause = tries+1, min(2*pause, patience/10) {
		err := attempt(limited)
		if _, again := errors.AsType[transient](err); !again || ctx.Err() != nil {
			return c.explain(ctx, err)
		}
		// Where no node even takes a connection, waiting is of little use.
		if op, ok := errors.AsType[*net.OpError](err); !ok || op.Op != "dial" {
			unreachable = 0
		} else if unreachable++; unreachable >= 3*len(c.options.URLs) {
			return c.explain(ctx, fmt.Errorf("unreachable: %w", op))
		} else {
			pause = min(pause, c.options.Patience/200)
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("too slow to answer; LEAN_CTX_REMOTE_TIMEOUT sets the time to wait")
		}
		select {
		case <-time.After(pause/2 + rand.N(pause+1)):
		case <-limited.Done():
			return c.explain(ctx, fmt.Errorf("%w (tried %d times in %s)", err, tries, time.Since(start).Round(100*time.Millisecond)))
		}
	}
}

// clusterError names the cluster, and holds no credentials even if a server echoed them.
type clusterError struct {
	text  string
	cause error
}

func (e clusterError) Error() string { return e.text }
func (e clusterError) Unwrap() error { return e.cause }

func (c *Cluster) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	o, text := &c.options, err.Error()
	for _, secret := range []string{base64.StdEncoding.EncodeToString([]byte(o.User + ":" + o.Password)), o.Token, o.Password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	if o.User != "" { // a name such as "ci" is part of many words
		text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(o.User)+`($|\W)`).ReplaceAllString(text, "$1***$2")
	}
	return clusterError{"the cluster at " + strings.Join(o.URLs, ", ") + ": " + text, err}
}

// checked is an answer that can report a failure in spite of its status.
type checked interface{ check() error }

// call sends a request until its answer is whole.
func call[A checked](ctx context.Context, c *Cluster, r request) (answer A, err error) {
	err = c.retry(ctx, r.write, func(ctx context.Context) error {
		answer = *new(A)
		if err := c.attempt(ctx, r, &answer); err != nil {
			return err
		}
		return answer.check()
	})
	return answer, err
}

// plain is an answer whose status says it all.
type plain struct{}

func (plain) check() error { return nil }

// shards is the part of an answer that tells whether all of the index took part.
type shards struct {
	Total, Successful, Failed int
	Failures                  []struct{ Reason cause }
}

func (s shards) partial() error {
	text := fmt.Sprintf("a partial result, from %d of %d shards", s.Successful, s.Total)
	if len(s.Failures) > 0 {
		text += fmt.Sprintf(": %.300s", s.Failures[0].Reason.Reason)
	}
	return transient{errors.New(text)}
}
